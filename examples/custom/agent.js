#!/usr/bin/env node
// A starter agent for any custom game, or any game of OpenSpiel. Make `move` cleverer.

/**
 * Returns one of the `legal` moves. Use console.error for anything that you want to print.
 * @param {{view: string[], legal: string[], seconds: number, seat: number}} turn
 */
function move({ legal }) {
  return legal[Math.floor(Math.random() * legal.length)];
}

async function main() {
  // This form of import works whether Node.js takes the file for a script or for a module.
  const { createInterface } = await import("node:readline");
  let seat = 0;
  /** @type {string[]} */
  let view = [];
  /** @type {string[]} */
  let legal = [];
  for await (const line of createInterface({ input: process.stdin })) {
    const [word] = line.split(" ", 1);
    const rest = line.slice(word.length + 1);
    if (word === "new") seat = Number(rest);
    if (word === "view") view.push(rest);
    if (word === "legal") legal.push(rest);
    if (word === "go") console.log(move({ view, legal, seconds: Number(rest), seat }));
    if (word === "new" || word === "go") [view, legal] = [[], []];
  }
}

main();
