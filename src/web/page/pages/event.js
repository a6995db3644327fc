// One event: standings, crosstable, the games in play and the latest results.

import { h } from "../dom.js";
import { bracket } from "../parts/bracket.js";
import { lineChart, ratingBars } from "../parts/charts.js";
import { badge, card, masthead, progress, waitingFor } from "../parts/common.js";
import { crosstable } from "../parts/crosstable.js";
import { Games } from "../parts/games.js";
import { matchCard, trialCard } from "../parts/match.js";
import { standings } from "../parts/standings.js";
import { ask, exported } from "../source.js";

/** A crosstable grows with the square of the field, so a large one is fetched once in so many games. */
const CELLS_PER_GAME = 100;

/**
 * @param {string} id
 * @returns {Page}
 */
export function eventPage(id) {
  /** @type {HallEvent} */
  let event;
  /** @type {Hall | null} */
  let hall;
  /** @type {Crosstable} */
  let cross;
  let crossedAt = { played: -Infinity, time: 0 };
  const [live, results, corner] = [
    new Games(`event=${id}&live=true`, 8),
    new Games(`event=${id}&live=false`, 12),
    { down: 0, across: 0 },
  ];
  const load = async () => {
    [event, hall] = await Promise.all([
      ask(`events/${id}`),
      exported === null ? ask("hall") : null,
      live.load(),
      results.load(),
    ]);
    const cells = event.standings.length ** 2;
    const isDue =
      event.played - crossedAt.played >= cells / CELLS_PER_GAME && Date.now() - crossedAt.time > cells / 2;
    if (isDue || cells < 1000 || event.state !== "running") {
      [cross, crossedAt] = [await ask(`events/${id}/crosstable`), { played: event.played, time: Date.now() }];
    }
  };
  const draw = () => {
    const { match, history } = event;
    const [heatMap, isNarrow] = [
      card("Crosstable", crosstable(event.id, cross, corner)),
      cross.entrants.length <= 12,
    ];
    const notes = [event.counts_pairs && "Each contest of two legs counts once.", ...event.notes]
      .filter(Boolean)
      .join(" ");
    return [
      masthead(
        [event.name, " ", badge(event.state)],
        event.headline,
        exported === null && h("a.button", { href: `#/projector/${id}` }, "Projector"),
      ),
      progress(event),
      hall && waitingFor(hall, event.id),
      event.bracket && card("Bracket", bracket(event.id, event.bracket)),
      h(
        "div.columns.leaning",
        {},
        h(
          "div.stack",
          {},
          match?.sprt && trialCard(match.sprt, event.sprt_path ?? []),
          match && matchCard(match),
          card("Standings", standings(event, event.standings), h("small.faint", {}, notes)),
          history && card("Ratings over time", lineChart(history, "games")),
          isNarrow && heatMap,
        ),
        h(
          "div.stack",
          {},
          event.total !== null && card("In play", live.draw("No game is in play.")),
          card("Ratings", ratingBars(event)),
          card("Results", results.draw("No game has finished yet.")),
        ),
      ),
      !isNarrow && heatMap,
    ];
  };
  return { title: () => event.name, load, draw, pace: 1000 };
}
