// One game, live or replayed. Its address follows the move and the view that are shown.

import { h } from "../dom.js";
import { badge, card, select, entrantLink, pageHeader } from "../parts/common.js";
import { GameViewer } from "../parts/game_viewer.js";
import { request } from "../api.js";
import { resultInWords } from "../format.js";

/** @param {{name: string, text: string}} record */
function download({ name, text }) {
  const address = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  /** @type {HTMLElement} */ (h("a", { href: address, download: name })).click();
  setTimeout(() => URL.revokeObjectURL(address), 10_000);
}

/** @param {Game} game */
export function resultCard(game) {
  const { record, corrections = [] } = game;
  return card(
    game.void ? "Void" : resultInWords(game),
    h("p.detail", {}, game.detail),
    "stored_id" in game && h("p.faint", {}, `To void or overrule it, call it game ${game.stored_id}.`),
    game.original && h("p.detail.faint", {}, `As it was played: ${game.original}`),
    corrections
      .filter((correction) => correction.void)
      .map(({ reason }) => h("p.faint", {}, `This game does not count: ${reason}`)),
    record && h("button", { onclick: () => download(record) }, `Download ${record.name}`),
  );
}

/** @param {Game} game */
function logs({ players, transcripts = [], stderr = [] }) {
  const log = (/** @type {string} */ heading, /** @type {string | null | undefined} */ text) =>
    typeof text === "string" &&
    h("details", {}, h("summary", {}, heading), h("pre.log", { tabindex: 0 }, text || "Nothing."));
  const all = players.map((name, seat) => [
    log(`Transcript of ${name}`, transcripts[seat]),
    log(`Standard error of ${name}`, stderr[seat]),
  ]);
  return (
    transcripts.length > 0 &&
    card("Logs", h("p.faint", {}, "> went to the agent, < came from it, and # is a note of the hall's."), all)
  );
}

/**
 * @param {string} id
 * @param {string | undefined} frame
 * @param {string | undefined} view `first` or `second`, for what one seat of a hidden game knew.
 * @returns {Page}
 */
export function gamePage(id, frame, view) {
  const linkTo = (/** @type {number | null} */ frame) =>
    `#/game/${id}${frame === null ? "" : `/${frame}`}${view ? `/${view}` : ""}`;
  const viewer = new GameViewer((frame) => history.replaceState(null, "", linkTo(frame)));
  viewer.frame = frame === undefined ? null : Number(frame);
  const load = async () => viewer.show(await request(`games/${id}${view ? `?view=${view}` : ""}`));
  const changeView = async (/** @type {string} */ other) => {
    const turn = viewer.frame === null ? Infinity : viewer.frames[viewer.at].turn;
    view = other || undefined;
    await load().catch(() => undefined);
    const place = viewer.frames.findIndex((frame) => frame.turn >= turn);
    viewer.seek(place < 0 ? Infinity : place);
  };
  const draw = () => {
    const game = /** @type {Game} */ (viewer.game);
    // While a game is live, only the organiser can choose a view. Everyone else gets the public one.
    const hasViews = !game.live || game.transcripts !== undefined;
    const views = [
      ["", "The referee"],
      ["first", game.seats[0]],
      ["second", game.seats[1]],
    ];
    return [
      pageHeader(
        [`Game ${id} `, game.live && badge("live")],
        [h("a", { href: `#/event/${game.event_id}` }, game.event_name), `, ${game.title}, ${game.limit}`],
        game.is_hidden && game.frames && hasViews && select("Seen by", view ?? "", views, changeView),
      ),
      h(
        "div.game-viewer",
        {},
        h(
          "div.stack",
          {},
          viewer.players((seat) => entrantLink(game.event_id, game.entrants[seat], game.players[seat])),
          viewer.board(),
          viewer.controls(),
        ),
        h(
          "div.stack",
          {},
          !game.live && resultCard(game),
          game.frames && card("Moves", viewer.moves(linkTo)),
          viewer.panel(),
        ),
      ),
      logs(game),
    ];
  };
  return {
    title: () => `Game ${id}`,
    load,
    draw,
    // The stream says nothing when a hidden move is made, so whoever may watch has to poll.
    polls: () => Boolean(viewer.game?.live && viewer.game.is_hidden && viewer.game.frames),
    tick: () => viewer.tick(),
    key: (event) => viewer.key(event),
    get minIntervalMs() {
      return viewer.game?.live ? 250 : 30_000;
    },
  };
}
