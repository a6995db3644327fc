// A game in the browser, from one of its seats or as a spectator.

import { h } from "../dom.js";
import { ActionStatus, card, copyable, field, form, pageHeader, playerCard } from "../parts/common.js";
import { GameViewer } from "../parts/game_viewer.js";
import { moveList } from "../parts/move_list.js";
import { cardGrid, playerCards } from "../parts/players.js";
import { request } from "../api.js";
import { capitalised } from "../format.js";
import { boardOf } from "../games.js";
import { resultCard } from "./game.js";
import { keepSeat, ownSeats } from "./play.js";

/** More choices than this are offered in a list, and not as buttons. */
const BUTTON_LIMIT = 60;

/** @param {Game} game */
function choiceHint({ choices = [], movers = [] }) {
  const how = choices.length > 0 ? "Choose a move." : "Type a move.";
  return movers.length > 1 ? `${how} Nobody sees it until all have chosen.` : how;
}

/**
 * @param {string} id
 * @returns {Page}
 */
export function browserGamePage(id) {
  /** @type {BrowserGame} */
  let browserGame;
  /** Counted so that an answer which was requested before the last move can be ignored. */
  let movesSent = 0;
  let key = ownSeats().find((seat) => seat.table === id)?.key ?? "";
  const [viewer, status] = [new GameViewer(), new ActionStatus()];

  const show = (/** @type {BrowserGame} */ answer) => viewer.show((browserGame = answer).game);
  const load = async () => {
    const sent = movesSent;
    let answer = /** @type {BrowserGame} */ (await request(`tables/${id}`, { token: key }));
    // People at one browser take turns at it.
    for (const other of ownSeats().filter((seat) => seat.table === id && seat.key !== key)) {
      if (answer.is_your_turn || (answer.you !== null && !answer.game?.live)) break;
      const theirs = /** @type {BrowserGame} */ (await request(`tables/${id}`, { token: other.key }));
      if (theirs.is_your_turn || answer.you === null) [answer, key] = [theirs, other.key];
    }
    if (sent === movesSent) show(answer);
  };
  const play = (/** @type {string} */ move) =>
    status.run(async () => {
      const token = key;
      const answer = await request(`tables/${id}/moves`, { token, body: { move } });
      movesSent += 1;
      if (token === key) show(answer);
    });
  const join = (/** @type {Record<string, string>} */ { name }) =>
    status.run(async () => {
      ({ key } = await request(`tables/${id}/join`, { body: { name } }));
      keepSeat({ table: id, key, label: `${browserGame.title} against ${browserGame.names.find(Boolean)}` });
      await load();
    });
  const resign = () =>
    h("button", { onclick: () => confirm("Give up this game?") && play("resign") }, "Resign");

  const opponents = () => (browserGame.names.length === 2 ? "your opponent" : "the other players");
  const beforeTheGame = () => [
    cardGrid(
      browserGame.names.map((name, seat) =>
        playerCard(browserGame.seats[seat], name ?? "An open seat", name ? "waiting" : "awaited"),
      ),
    ),
    browserGame.names.includes(null) &&
      card(
        browserGame.you === null ? "Take the open seat" : `Send this link to ${opponents()}`,
        browserGame.you !== null && [
          copyable(location.href),
          h("p.faint", {}, "Or let them sit down here, and take turns at this screen."),
        ],
        form(
          join,
          field("Name", { name: "name", maxlength: 40, placeholder: "guest" }),
          h("button.primary", {}, "Sit down"),
        ),
        browserGame.you !== null && h("button", { onclick: () => play("resign") }, "Close the table"),
        status.draw(),
      ),
  ];
  const typedMove = (/** @type {boolean} */ isMyTurn) =>
    form(
      ({ move }, element) => play(move).then(() => element.reset()),
      field("Move", { name: "move", size: 8, required: true, autocapitalize: "none" }),
      h("button", { disabled: !isMyTurn }, "Play"),
    );
  const chosenMove = (/** @type {string[]} */ choices) => {
    if (choices.length === 0) return typedMove(true);
    if (choices.length <= BUTTON_LIMIT)
      return h(
        "div.row.choices",
        {},
        choices.map((move) => h("button", { onclick: () => play(move) }, move)),
      );
    const options = choices.map((move) => h("option", { value: move }, move));
    return form(
      ({ move }) => play(move),
      h("select", { name: "move", "aria-label": "Move" }, options),
      h("button", {}, "Play"),
    );
  };
  const actions = (/** @type {Game} */ game, /** @type {boolean} */ isMyTurn) => {
    const last = viewer.frames.at(-1);
    const { refusal, buttons = {}, offersChoices } = boardOf(game);
    const hint =
      (last?.kind === "refused" && refusal?.hint(last.move ?? "")) ||
      (offersChoices ? choiceHint(game) : "Choose on the board, or type the move.");
    const button = (/** @type {[string, string]} */ [move, label]) =>
      game.choices?.includes(move) &&
      h(
        "button.primary",
        { onclick: () => play(move).then(() => document.getElementsByName("move")[0]?.focus()) },
        label,
      );
    return card(
      isMyTurn
        ? "Your move"
        : game.players.length === 1
          ? "Waiting for the referee"
          : `Waiting for ${opponents()}`,
      h(
        "p.faint",
        { role: "status" },
        isMyTurn ? hint : browserGame.has_resigned ? "You have resigned." : "\u00a0",
      ),
      offersChoices ? isMyTurn && chosenMove(game.choices ?? []) : typedMove(isMyTurn),
      h("div.row", {}, resign(), Object.entries(buttons).map(button)),
      status.draw(),
    );
  };
  const theGame = (/** @type {Game} */ game) => {
    const isMyTurn = game.live && browserGame.is_your_turn;
    const afterwards = [
      resultCard(game),
      h(
        "div.row",
        {},
        h("a.button.primary", { href: "#/play" }, "Play again"),
        h("a.button", { href: `#/game/${game.id}` }, "The game's own page"),
      ),
    ];
    return h(
      "div.game-viewer",
      {},
      h(
        "div.stack",
        {},
        playerCards(viewer, (seat) => game.players[seat] + (seat === browserGame.you ? " (you)" : "")),
        viewer.board(browserGame.you, isMyTurn ? play : undefined),
        viewer.controls(),
      ),
      h(
        "div.stack",
        {},
        game.live ? browserGame.you !== null && actions(game, isMyTurn) : afterwards,
        game.frames && card("Moves", moveList(viewer)),
      ),
    );
  };
  const draw = () => [
    pageHeader(browserGame.title, browserGame.you === null ? "You are watching" : "A reload keeps your seat"),
    browserGame.failure
      ? card(
          "No result",
          h("p", {}, `${capitalised(browserGame.failure)}.`),
          h("a.button", { href: "#/play" }, "Play again"),
        )
      : browserGame.game
        ? theGame(browserGame.game)
        : beforeTheGame(),
  ];
  return {
    title: () => browserGame.title,
    load,
    draw,
    polls: () => !browserGame.is_over,
    tick: () => viewer.tick(),
    key: (event) => viewer.key(event),
    minIntervalMs: 250,
  };
}
