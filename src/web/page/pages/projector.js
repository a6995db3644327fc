// The view for a room: it turns the pages of the standings and moves from game to game by itself.

import { h } from "../dom.js";
import { badge, progress, waitingFor } from "../parts/common.js";
import { standings } from "../parts/standings.js";
import { Theatre } from "../parts/theatre.js";
import { ask } from "../source.js";
import { verdict } from "../words.js";
import { joinCommand } from "./lobby.js";

const ROWS = 10;
const TURN_PAGE_MS = 8000;
/** How long a finished game's last position stays up. */
const LINGER_MS = 4000;
/** A replay shows no more than the end of a long game. */
const REPLAYED_FRAMES = 50;

/**
 * @param {string | undefined} wanted The event, or else whichever is on.
 * @returns {Page}
 */
export function projectorPage(wanted) {
  /** @type {Hall} */
  let hall;
  /** @type {HallEvent | null} */
  let event = null;
  /** @type {GameRow[]} */
  let live = [];
  let [theatre, busyAt] = [new Theatre(), 0];

  const isBusy = () => theatre.game?.live || theatre.steppedAt !== null;
  const isDone = () => !isBusy() && Date.now() - busyAt > LINGER_MS;

  /** A game in the open if there is one in play, and else a replay of the latest to finish. */
  const nextGame = async (/** @type {number} */ id) => {
    const row =
      live.find((game) => !game.is_hidden) ?? (await ask(`games?event=${id}&live=false&limit=1`)).games[0];
    busyAt = Date.now();
    if (!row || row.id === theatre.game?.id) return;
    const next = new Theatre();
    next.show(await ask(`games/${row.id}`));
    if (!next.game?.live && next.last > 0)
      [next.frame, next.steppedAt] = [Math.max(0, next.last - REPLAYED_FRAMES), Date.now()];
    theatre = next;
  };
  const load = async () => {
    hall = await ask("hall");
    const isGathering = hall.hosting.some((hosted) => hosted.state === "waiting") && !event;
    const id =
      wanted ??
      hall.hosting.find((hosted) => hosted.id !== null)?.id ??
      event?.id ??
      (isGathering ? null : hall.default_event);
    if (!id) return;
    [event, { games: live }] = await Promise.all([
      ask(`events/${id}`),
      ask(`games?event=${id}&live=true&limit=6`),
    ]);
    // A game that was broken off is simply gone.
    if (theatre.game?.live) theatre.show(await ask(`games/${theatre.game.id}`).catch(() => null));
    else if (isDone()) await nextGame(Number(id));
  };
  const gathering = () =>
    h(
      "div.gathering",
      {},
      h("h1", {}, "Matchhall"),
      hall.hosting.map((hosted) => [
        h("h2", {}, `${hosted.title}${hosted.awaits ? `: waiting for ${hosted.awaits}` : ""}`),
        h("code", {}, joinCommand(hall, hosted)),
        h(
          "ul.chips",
          {},
          hosted.entrants.slice(-80).map(({ name, alias }) => h("li", {}, alias ?? name)),
        ),
      ]),
      hall.hosting.length === 0 && h("h2", {}, "No event is being hosted"),
    );
  const feature = () => {
    const { game } = theatre;
    if (!game)
      return h(
        "div.curtain",
        {},
        live.length > 0 ? "Hidden games are replayed here as they finish." : "No game has started yet.",
      );
    const caption = game.live ? "live" : theatre.at < theatre.last ? "replay" : verdict(game);
    return [
      theatre.players((seat) => game.players[seat]),
      h("div.screen", {}, theatre.board()),
      h("p.caption", {}, `Game ${game.id}: ${caption}`),
    ];
  };
  const draw = () => {
    if (!event) return gathering();
    const first = ROWS * (Math.floor(Date.now() / TURN_PAGE_MS) % Math.ceil(event.standings.length / ROWS));
    return h(
      "div.projector",
      {},
      h(
        "header",
        {},
        h(
          "h1",
          {},
          h(
            "a",
            { href: `#/event/${event.id}` },
            ["serve", "local"].includes(event.name) ? event.title : `${event.title}: ${event.name}`,
          ),
          " ",
          badge(event.state),
        ),
        progress(event),
        waitingFor(hall, event.id),
      ),
      h("div.ranks", {}, standings(event, event.standings.slice(first, first + ROWS))),
      h("div.feature", {}, feature()),
      h(
        "footer",
        {},
        live.length > 0 && [
          h("b", {}, "In play: "),
          live
            .map((game) =>
              game.players
                .map((name) => (name.length > 20 ? `${name.slice(0, 9)}…${name.slice(-10)}` : name))
                .join(" v "),
            )
            .join("  ·  "),
        ],
      ),
    );
  };
  const tick = () => {
    if (isBusy()) busyAt = Date.now();
    theatre.tick();
    return true;
  };
  return { title: () => "Projector", load, draw, tick, polls: isDone, pace: 500, isBare: true };
}
