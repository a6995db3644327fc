// The table of an event's standings.

import { h } from "../dom.js";
import { eloInWords, percent } from "../format.js";
import { badge, entrantLink, table } from "./common.js";

const TIE_BREAKS = { head_to_head: "H2H", sonneborn_berger: "SB", buchholz: "Buch" };

/**
 * @param {EventDetails} event
 * @param {Place[]} places
 */
export function standings(event, places) {
  const name = (/** @type {Place} */ { entrant, name, presence, is_yours: isYours }) => [
    entrantLink(event.id, entrant, name),
    isYours && badge("you"),
    presence && presence !== "here" && badge(presence),
  ];
  // The column that decides the order is the bold one.
  const [byPoints, byScore, isLadder] = [
    event.tie_breaks.length > 0,
    event.format === "gauntlet",
    event.format === "ladder",
  ];
  const anyHas = (/** @type {"draws" | "forfeits" | "byes"} */ key) =>
    event.standings.some((place) => place[key] > 0);
  /** @type {[string, (place: Place) => Child, boolean?][]} Each with whether it is shown. */
  const all = [
    ["#Place", (place) => place.place],
    ["Entrant", name],
    ["#Won", (place) => place.wins],
    ["#Drawn", (place) => place.draws, anyHas("draws")],
    ["#Lost", (place) => place.losses],
    ["#~Forfeits", (place) => place.forfeits, anyHas("forfeits")],
    ["#~Byes", (place) => place.byes, anyHas("byes")],
    [
      byPoints || isLadder ? "#~Score" : "#Score",
      ({ wins, draws, losses }) => h(byScore ? "b" : "span", {}, percent([wins, draws, losses])),
    ],
    ["#Points", (place) => h("b", {}, place.points), byPoints],
    ...event.tie_breaks.map(
      (key) => /** @type {(typeof all)[0]} */ ([`#~${TIE_BREAKS[key]}`, (place) => place[key]]),
    ),
    [isLadder ? "#Elo" : "#~Elo", (place) => h(isLadder ? "b" : "span", {}, eloInWords(place.rating))],
  ];
  const columns = all.filter(([, , isShown]) => isShown ?? true);
  const row = (/** @type {Place} */ place) => ({
    isMarked: place.is_yours,
    cells: columns.map(([, cell]) => cell(place)),
  });
  return table(
    columns.map(([heading]) => heading),
    places.map(row),
  );
}
