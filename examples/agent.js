#!/usr/bin/env node
// A starter agent for Kriegspiel Hex. Copy it, give it a name, and make `choose` cleverer.

const NAME = "js-starter";

/** Knows its own stones and the ones that it ran into. */
class Agent {
  size = 11;
  seconds = 10;
  colour = "black"; // Black joins top to bottom, White left to right.
  /** @type {Set<string>} */
  mine = new Set();
  /** @type {Set<string>} */
  theirs = new Set();
  tried = "";

  /** Picks a cell such as "c3" that is not known to be taken. */
  choose() {
    const letters = [..."abcdefghijklmnopqrstuvwxyz".slice(0, this.size)];
    const cells = letters.flatMap((letter) => letters.map((_, row) => `${letter}${row + 1}`));
    const unknown = cells.filter((cell) => !this.mine.has(cell) && !this.theirs.has(cell));
    return unknown[Math.floor(Math.random() * unknown.length)];
  }

  /**
   * Obeys one command and returns the reply.
   * @param {string} command
   * @param {string} argument
   */
  answer(command, argument) {
    switch (command) {
      case "name":
        return `= ${NAME}`;
      case "boardsize":
        this.size = Number(argument);
        return "=";
      case "set_time":
        this.seconds = Number(argument);
        return "=";
      case "clear_board":
        this.mine.clear();
        this.theirs.clear();
        return "=";
      case "genmove":
        this.colour = argument;
        this.tried = this.choose();
        return `= ${this.tried}`;
      case "occupied":
        this.theirs.add(this.tried);
        this.tried = this.choose();
        return `= ${this.tried}`;
      case "valid":
        this.mine.add(this.tried);
        return "=";
      default:
        return "? unknown command";
    }
  }
}

async function main() {
  // This form of import works whether Node.js takes the file for a script or for a module.
  const { createInterface } = await import("node:readline");
  const agent = new Agent();
  for await (const line of createInterface({ input: process.stdin })) {
    const [command, argument = ""] = line.trim().split(" ");
    // Node.js needs no flush. Use console.error for anything that is not a reply.
    console.log(`${agent.answer(command, argument)}\n`);
  }
}

main();
