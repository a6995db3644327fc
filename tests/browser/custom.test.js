import assert from "node:assert/strict";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";

import { roomTest, shows } from "./support.js";

const REFEREE = join(import.meta.dirname, "../../examples/connect4/referee.py");

roomTest("a custom game replays as text once its referee is gone", async (room) => {
  copyFileSync(REFEREE, room.path("referee.py"));
  for (const [name, column] of Object.entries({ ann: 1, bob: 2 }))
    room.write(`${name}.sh`, `while read -r word _; do [ $word = go ] && echo ${column}; done`);
  room.run("referee ann.sh bob.sh --game custom --referee referee.py");
  rmSync(room.path("referee.py"));
  const page = await room.open(`${(await room.host("play --web")).url}#/game/1`);
  await shows(page, "ann connected four");
  const discs = async () => (await page.locator("pre.board").textContent()).replace(/[^XO]/g, "");
  assert.equal(await discs(), "XXOXOXO");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await shows(page, "1 / 7");
  assert.equal(await discs(), "X");
});

roomTest("a referee's markup stays text", async (room) => {
  const view = "<img src=x onerror=alert(1)>";
  const answers = [
    { title: view, hidden: false },
    { turn: 0, view, legal: [view] },
    { winner: 0, why: view },
  ];
  room.write("referee.sh", answers.map((answer) => `read -r _; echo '${JSON.stringify(answer)}'`).join("\n"));
  room.run("referee bot:random bot:random --game custom --referee referee.sh");
  const page = await room.open(`${(await room.host("play --web")).url}#/game/1`);
  assert.equal(await page.locator("pre.board").textContent(), view);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});
