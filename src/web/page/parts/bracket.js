// A knockout's bracket.

import { h } from "../dom.js";
import { brief, rounded } from "../format.js";
import { entrantLink } from "./common.js";

const LAST_STAGES = ["Final", "Semi-finals", "Quarter-finals"];

/**
 * @param {Tie} tie
 * @param {number} place
 */
function figure({ mean_scores: means, points }, place) {
  return means ? brief(means[place]) : rounded(points[place]);
}

/**
 * @param {number} event
 * @param {Tie[][]} stages
 */
export function bracket(event, stages) {
  // Only ties of two make a tree. Larger tables are listed stage by stage.
  const isTree = stages[0][0].entrants.length === 2;
  const side = (/** @type {Tie} */ tie, /** @type {number} */ place) => {
    const [entrant, name] = [tie.entrants[place], tie.players[place]];
    if (entrant === null || name === null)
      return !(tie.is_bye && place > 1) && h("div.faint", {}, tie.is_bye ? "bye" : "to come");
    const [opponent, goesOn] = [tie.entrants[1 - place], tie.went_on.includes(name)];
    const href = `#/event/${event}/entrant/${entrant}${isTree ? `/against/${opponent}` : ""}`;
    const points =
      (isTree ? opponent !== null : !tie.is_bye) && h("a", { href, title: "The games" }, figure(tie, place));
    const merits = tie.mean_scores ?? tie.points;
    const isBySeed = tie.players.some(
      (other, at) => other !== null && !tie.went_on.includes(other) && merits[at] === merits[place],
    );
    const mark = goesOn && !tie.is_bye && (isBySeed ? "by seed ✓" : "✓");
    return h(
      goesOn ? "div.through" : "div",
      {},
      !("hides_seeds" in tie) && h("span.faint", {}, entrant + 1),
      entrantLink(event, entrant, name),
      mark && h("span", { title: "Goes on" }, mark),
      points,
    );
  };
  const heading = (/** @type {Tie[]} */ ties, /** @type {number} */ place) => {
    if (isTree) return LAST_STAGES[stages.length - 1 - place] ?? `Last ${2 * ties.length}`;
    return place === stages.length - 1 ? "Final" : `Stage ${place + 1}`;
  };
  const slot = (/** @type {Tie} */ tie) =>
    h(
      "div.slot",
      {},
      h(
        "div.tie",
        {},
        tie.entrants.map((_, place) => side(tie, place)),
      ),
    );
  const stage = (/** @type {Tie[]} */ ties, /** @type {number} */ place) =>
    h("div.stage", {}, h("h3", {}, heading(ties, place)), ties.map(slot));
  return h("div.scroller", {}, h(isTree ? "div.bracket.tree" : "div.bracket", {}, stages.map(stage)));
}
