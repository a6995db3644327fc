// A knockout's bracket.

import { h } from "../dom.js";
import { entrantLink } from "./common.js";

const LAST_STAGES = ["Final", "Semi-finals", "Quarter-finals"];

/**
 * @param {number} event
 * @param {Tie[][]} stages
 */
export function bracket(event, stages) {
  const side = (/** @type {Tie} */ tie, /** @type {number} */ place) => {
    const [entrant, name] = [tie.entrants[place], tie.players[place]];
    if (entrant === null || name === null) return h("div.faint", {}, tie.is_bye ? "bye" : "to come");
    const [opponent, hasWon] = [tie.entrants[1 - place], tie.winner === name];
    const points =
      opponent !== null &&
      h(
        "a",
        { href: `#/event/${event}/entrant/${entrant}/against/${opponent}`, title: "The games" },
        tie.points[place],
      );
    const mark = hasWon && !tie.is_bye && (tie.points[0] === tie.points[1] ? "by seed ✓" : "✓");
    return h(
      hasWon ? "div.through" : "div",
      {},
      !("hides_seeds" in tie) && h("span.faint", {}, entrant + 1),
      entrantLink(event, entrant, name),
      mark && h("span", { title: "Goes on" }, mark),
      points,
    );
  };
  const stage = (/** @type {Tie[]} */ ties, /** @type {number} */ place) =>
    h(
      "div.stage",
      {},
      h("h3", {}, LAST_STAGES[stages.length - 1 - place] ?? `Last ${2 * ties.length}`),
      ties.map((tie) => h("div.slot", {}, h("div.tie", {}, side(tie, 0), side(tie, 1)))),
    );
  return h("div.scroller", {}, h("div.bracket", {}, stages.map(stage)));
}
