import assert from "node:assert/strict";

import { TOUCH_PHONE, tap, tapAt } from "./driver.js";
import { startGame } from "./play.js";
import { SMALL_PHONE, SMALL_PROJECTOR, assertAccessible, roomTest, shows } from "./support.js";

/** Measures the graph as it is drawn: each edge's middle on the screen, and the nodes that it runs into. */
function measureEdges(page, selector = ".edges") {
  return page.locator("svg.graph").evaluate((graph, selector) => {
    const nodes = [...graph.querySelectorAll(".node")].map((node) => {
      const { x, y, width } = node.firstChild.getBBox();
      const toScreen = node.getScreenCTM();
      const centre = new DOMPoint(x + width / 2, y + width / 2).matrixTransform(toScreen);
      return { name: node.dataset.cell, centre, radius: (width / 2) * toScreen.a };
    });
    const nodeAt = ({ x, y }) =>
      nodes.find(({ centre, radius }) => Math.hypot(centre.x - x, centre.y - y) < radius)?.name;
    // Firefox draws every curve rightly, but its `getPointAtLength` takes some of them for straight lines.
    const bezier = ([first, ...rest], share) =>
      rest.length === 0
        ? first
        : (1 - share) * bezier([first, ...rest.slice(0, -1)], share) + share * bezier(rest, share);
    return graph
      .querySelector(selector)
      .getAttribute("d")
      .split(/(?=M)/)
      .map((outline) => {
        const numbers = outline.match(/-?[\d.]+/g).map(Number);
        const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, place) => place % 2 === axis));
        const at = (share) =>
          new DOMPoint(bezier(xs, share), bezier(ys, share)).matrixTransform(graph.getScreenCTM());
        const touched = new Set(Array.from({ length: 101 }, (_, step) => nodeAt(at(step / 100))));
        const { x, y } = at(0.5);
        return { x, y, nodes: [...touched].filter(Boolean) };
      });
  }, selector);
}

roomTest(
  "on a phone, a tap on each edge's middle chooses that edge, and only a second tap plays it",
  async (room) => {
    const hall = await room.host("play --web");
    const page = await startGame(
      room,
      hall,
      { Game: "path", Opponent: "bot:greedy", "Your side": "1" },
      TOUCH_PHONE,
    );
    const raise = page.getByRole("button", { name: "Raise" });
    // Each game has a new graph.
    for (const graph of [1, 2, 3]) {
      await raise.waitFor();
      await page.locator("svg.graph").evaluate((graph) => graph.scrollIntoView({ block: "center" }));
      const edges = await measureEdges(page);
      assert.equal(edges.length, 36);
      for (const { x, y, nodes } of edges) {
        assert.equal(nodes.length, 2, `an edge touches the nodes ${nodes}`);
        await tapAt(page, x, y);
        assert.equal(await raise.textContent(), `Raise ${nodes.toSorted((a, b) => a - b).join("–")}`);
      }
      assert.equal(await page.locator("text.cost").count(), 0);
      if (graph === 1) await assertAccessible(page);
      await tap(raise);
      const [a, b] = edges.at(-1).nodes;
      await shows(page.locator(".moves"), new RegExp(`(${a}–${b}|${b}–${a}) → 2`));
      await page.getByRole("button", { name: "Resign" }).click();
      await page.getByRole("link", { name: "Play again" }).click();
      await page.getByText("Start the game").click();
    }
  },
);

roomTest(
  "the path's player sees the goal and the cost so far, and walks by keyboard and by mouse",
  async (room) => {
    const page = await startGame(room, await room.host("play --web"), {
      Game: "path",
      Opponent: "bot:greedy",
    });
    await shows(page, /Reach node \d+ at the least cost/);
    await shows(page, "Cost so far: 0");
    await page.getByLabel("Node", { exact: true }).press("ArrowDown");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows(page, "Cost so far: 1");
    await page.locator(".graph-move select:focus").waitFor();
    await assertAccessible(page);
    await page.locator(".node.open").first().click();
    await shows(page, "4 / 4");
  },
);

roomTest("a replay shows the goal and the cost, and no edge passes behind another node", async (room) => {
  const sizes = [
    "8 --edges 20 --distance 2",
    "20 --edges 40 --distance 4",
    "30 --edges 60 --distance 5",
    "200",
  ];
  for (const size of sizes) {
    room.run(`graph --nodes ${size} --seed 1 -o graph.txt`);
    room.run("referee bot:greedy bot:greedy --game path -f graph.txt");
  }
  const { url } = await room.host("play --web");
  const page = await room.open(url, { viewport: SMALL_PROJECTOR });
  for (const game of [1, 3, 5, 7]) {
    await page.goto(`${url}#/game/${game}`);
    await shows(page, `Game ${game}`);
    await shows(page, /The player walks from \d+ to \d+$/);
    await shows(page, /^Final cost: \d+/);
    // The largest graph has room only for the edges that are marked.
    const edges = await measureEdges(page, game === 7 ? ".walk" : ".edges");
    for (const { nodes } of edges) assert.equal(nodes.length, 2, `${nodes}`);
  }
});

roomTest(
  "on a small phone the adversary sees the whole graph, a sorted list and a steady Resign",
  async (room) => {
    const settings = { Game: "path", Opponent: "bot:greedy", "Your side": "1" };
    const page = await startGame(room, await room.host("play --web"), settings, { viewport: SMALL_PHONE });
    await page.waitForFunction(() => {
      const [graph, bar] = ["svg.graph", ".graph-move"].map((part) =>
        document.querySelector(part)?.getBoundingClientRect(),
      );
      return bar && graph.top >= 0 && graph.bottom <= bar.top && bar.bottom <= innerHeight + 1;
    });
    const edges = (await page.locator(".graph-move option").allTextContents())
      .slice(1)
      .map((edge) => edge.split("–").map(Number));
    assert.deepEqual(
      edges,
      edges.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]),
    );
    await page.getByRole("button", { name: "Find the player" }).click();
    await page.locator("svg.graph.zoomed").waitFor();
    await page.evaluate(() => {
      const resign = () =>
        [...document.querySelectorAll("button")].find((each) => each.textContent === "Resign");
      window.places = new Set();
      new MutationObserver(() => window.places.add(resign().offsetTop)).observe(document.body, {
        childList: true,
        subtree: true,
      });
    });
    await page.getByLabel("Edge", { exact: true }).selectOption({ index: 1 });
    await page.getByRole("button", { name: "Raise" }).click();
    await shows(page, "3 / 3");
    assert.equal(await page.evaluate(() => window.places.size), 1);
  },
);
