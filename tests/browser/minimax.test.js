import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";

import { roomTest } from "./support.js";

const script = readFileSync(new URL("../../src/games/hex/minimax.js", import.meta.url), "utf8");
const HexPosition = runInThisContext(`${script}; HexPosition`);
const COLOURS = ["black", "white"];

roomTest("the page's minimax gives the values of bot:minimax", async (room) => {
  let seed = 1;
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  for (const depth of [1, 2, 3, 4, 5]) {
    const [commands, values] = [["set_time 600"], []];
    for (let round = 0; round < 60; round++) {
      const size = 2 + below(depth < 5 ? 6 : 3);
      const board = new HexPosition(size);
      commands.push(`boardsize ${size}`);
      for (let stones = below(size * size), seat = 0; stones > 0; stones--, seat = 1 - seat) {
        const empty = board.cells.filter((cell) => board.owners[cell] < 0);
        const cell = empty[below(empty.length)];
        board.owners[cell] = seat;
        commands.push(`play ${COLOURS[seat]} ${"abcdefg"[cell % size]}${Math.floor(cell / size) + 1}`);
      }
      commands.push(`value ${COLOURS[round % 2]}`);
      values.push(`= ${board.value(round % 2, depth)}`);
    }
    const replies = room.run(`bot minimax,depth=${depth} --game hex`, commands.join("\n")).split("\n");
    assert.deepEqual(
      replies.filter((reply) => reply.length > 2),
      values,
    );
  }
});
