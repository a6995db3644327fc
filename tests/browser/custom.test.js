import assert from "node:assert/strict";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { boardFrame } from "./seats.js";
import { roomTest, shows } from "./support.js";

const EXAMPLE = join(import.meta.dirname, "../../examples/connect4");
const FILES = ["referee.py", "board.js"];

roomTest("a custom game replays on its own board once its referee and its module are gone", async (room) => {
  for (const file of FILES) copyFileSync(join(EXAMPLE, file), room.path(file));
  for (const [name, column] of Object.entries({ ann: 1, bob: 2 }))
    room.write(`${name}.sh`, `while read -r word _; do [ $word = go ] && echo ${column}; done`);
  room.run("referee ann.sh bob.sh --game custom --referee referee.py");
  for (const file of FILES) rmSync(room.path(file));
  room.run("export site -o site");
  for (const url of [(await room.host("play --web")).url, pathToFileURL(room.path("site/index.html")).href]) {
    const page = await room.open(`${url}#/game/1`);
    await shows(page, "ann connected four");
    const discs = boardFrame(page).locator('button div:not([style*="rgb(255, 255, 255)"])');
    await discs.nth(6).waitFor();
    assert.equal(await discs.count(), 7);
    await page.keyboard.press("Home");
    await page.keyboard.press("ArrowRight");
    await discs.nth(1).waitFor({ state: "detached" });
    await discs.waitFor();
  }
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
