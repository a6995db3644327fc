// The crosstable as a heat map. Each cell has its figure too, and leads to its games.

import { changing, h } from "../dom.js";
import { percent, scoreInWords, share } from "../words.js";
import { choice, entrantLink } from "./common.js";

/** A larger table is shown in blocks of so many rows and columns. */
const BLOCK = 25;

/**
 * @param {number} event
 * @param {Crosstable} crosstable
 * @param {{down: number, across: number}} corner Where the block that is shown begins.
 */
export function crosstable(event, { entrants, names, cells }, corner) {
  const all = [...entrants.keys()];
  const [rows, columns] = [corner.down, corner.across].map((first) => all.slice(first, first + BLOCK));
  const cell = (/** @type {number} */ down, /** @type {number} */ across) => {
    const score = cells[down][across];
    const rate = share(score);
    if (down === across) return h("td.self");
    if (rate === null) return h("td.faint", {}, "·");
    const words = `${names[down]} against ${names[across]}: ${scoreInWords(score)}`;
    const href = `#/event/${event}/entrant/${entrants[down]}/against/${entrants[across]}`;
    return h(
      `td.heat-${Math.round(rate * 6)}`,
      {},
      h("a", { href, title: words, "aria-label": words }, percent(score).slice(0, -1)),
    );
  };
  const blocks = all
    .filter((place) => place % BLOCK === 0)
    .map((first) => [first, `${first + 1} to ${Math.min(first + BLOCK, all.length)}`]);
  return [
    h(
      "p.faint",
      {},
      "The row's share of the points against the column, in percent. Choose a cell for its games.",
    ),
    blocks.length > 1 &&
      h(
        "div.row",
        {},
        choice(
          "Rows",
          corner.down,
          blocks,
          changing((first) => (corner.down = Number(first))),
        ),
        choice(
          "Columns",
          corner.across,
          blocks,
          changing((first) => (corner.across = Number(first))),
        ),
      ),
    h(
      "div.scroller",
      {},
      h(
        "table.cross",
        {},
        h(
          "tr",
          {},
          h("td"),
          columns.map((across) => h("th", { scope: "col", title: names[across] }, across + 1)),
        ),
        rows.map((down) =>
          h(
            "tr",
            {},
            h(
              "th",
              { scope: "row" },
              h("span.faint", {}, `${down + 1} `),
              entrantLink(event, entrants[down], names[down]),
            ),
            columns.map((across) => cell(down, across)),
          ),
        ),
      ),
    ),
  ];
}
