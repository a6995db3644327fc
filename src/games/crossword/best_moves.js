// The best moves at one turn of a finished game, each of which can be tried on the board.

import { changing, h } from "../dom.js";
import { card } from "./common.js";

/** @param {import("./theatre.js").Theatre} theatre */
export function bestMoves({ game, frames, at, state }) {
  const { best } = frames[at] ?? {};
  if (!frames.some((frame) => frame.best)) return null;
  if (!best) return card("Best moves", h("p.faint", {}, "Step back to a turn to see them."));
  const next = frames[at + 1];
  const row = (/** @type {BestMove} */ { move, score, leave, equity, laid }) => {
    const isShown = state.preview?.frame === at && state.preview.move === move;
    const onclick = changing(() => (state.preview = isShown ? undefined : { frame: at, move, laid }));
    return h(
      move === next?.move ? "tr.marked" : "tr",
      {},
      h("td", {}, h("button", { onclick, "aria-pressed": String(isShown) }, move)),
      h("td.faint", {}, leave),
      h("td.number", {}, score),
      h("td.number", {}, equity?.toFixed(1) ?? "–"),
    );
  };
  const headings = [
    h("th", {}, "Move"),
    h("th", {}, "Keeps"),
    h("th.number", {}, "Score"),
    h("th.number", {}, "Equity"),
  ];
  return card(
    "Best moves",
    h(
      "div.scroller",
      {},
      h("table.best", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, best.map(row))),
    ),
    next &&
      h(
        "p.faint.detail",
        {},
        `${game?.players[next.seat ?? 0]} played ${next.kind === "refused" ? next.move : next.picture.label}.`,
      ),
  );
}
