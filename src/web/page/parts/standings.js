// The standings.

import { h } from "../dom.js";
import { percent } from "../words.js";
import { badge, entrantLink, table } from "./common.js";

/**
 * @param {HallEvent} event
 * @param {Place[]} places
 */
export function standings(event, places) {
  const hasDraws = event.standings.some((place) => place.draws > 0);
  const row = (
    /** @type {Place} */ { place, entrant, name, wins, draws, losses, forfeits, presence, is_yours: isYours },
  ) => ({
    isMarked: isYours,
    cells: [
      place,
      [
        entrantLink(event.id, entrant, name),
        isYours && badge("you"),
        presence && presence !== "here" && badge(presence),
      ],
      wins,
      ...(hasDraws ? [draws] : []),
      losses,
      forfeits,
      h("b", {}, percent([wins, draws, losses])),
    ],
  });
  return table(
    ["#Place", "Entrant", "#Won", ...(hasDraws ? ["#Drawn"] : []), "#Lost", "#~Forfeits", "#Score"],
    places.map(row),
  );
}
