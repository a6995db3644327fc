// A game in the browser, from one of its seats or as a spectator.

import { h } from "../dom.js";
import { Outcome, card, copyable, field, form, masthead } from "../parts/common.js";
import { Theatre, playerCard } from "../parts/theatre.js";
import { ask } from "../source.js";
import { capitalised } from "../words.js";
import { resultCard } from "./game.js";
import { keepSeat, ownSeats } from "./play.js";

/**
 * @param {string} id
 * @returns {Page}
 */
export function tablePage(id) {
  /** @type {Table} */
  let table;
  /** An answer to a look that was asked for before the last move is stale. */
  let movesSent = 0;
  let key = ownSeats().find((seat) => seat.table === id)?.key ?? "";
  const [theatre, outcome] = [new Theatre(), new Outcome()];

  const take = (/** @type {Table} */ answer) => theatre.show((table = answer).game);
  const load = async () => {
    const [sent, other] = [movesSent, ownSeats().find((seat) => seat.table === id && seat.key !== key)];
    let answer = /** @type {Table} */ (await ask(`tables/${id}`, { token: key }));
    // Two people at one browser take turns at it.
    if (other && (answer.you === null || answer.game?.to_move === 1 - answer.you))
      answer = await ask(`tables/${id}`, { token: (key = other.key) });
    if (sent === movesSent) take(answer);
  };
  const play = (/** @type {string} */ move) =>
    outcome.of(async () => {
      const answer = await ask(`tables/${id}/moves`, { token: key, body: { move } });
      movesSent += 1;
      take(answer);
    });
  const join = (/** @type {Record<string, string>} */ { name }) =>
    outcome.of(async () => {
      ({ key } = await ask(`tables/${id}/join`, { body: { name } }));
      keepSeat({ table: id, key, label: `${table.title} against ${table.names.find(Boolean)}` });
      await load();
    });
  const resign = () =>
    h("button", { onclick: () => confirm("Give up this game?") && play("resign") }, "Resign");

  const beforeTheGame = () => [
    h(
      "div.players",
      {},
      table.names.map((name, seat) =>
        playerCard(table.seats[seat], name ?? "An open seat", name ? "waiting" : "awaited"),
      ),
    ),
    table.names.includes(null) &&
      card(
        table.you === null ? "Take the open seat" : "Send this link to your opponent",
        table.you !== null && [
          copyable(location.href),
          h("p.faint", {}, "Or let them sit down here, and take turns at this screen."),
        ],
        form(
          join,
          field("Name", { name: "name", maxlength: 40, placeholder: "guest" }),
          h("button.primary", {}, "Sit down"),
        ),
        table.you !== null && h("button", { onclick: () => play("resign") }, "Close the table"),
        outcome.draw(),
      ),
  ];
  const actions = (/** @type {Game} */ game, /** @type {boolean} */ isMyTurn) => {
    const last = theatre.frames.at(-1);
    const hint =
      last?.kind === "refused"
        ? `${last.move} is your opponent's. Try another cell.`
        : "Choose on the board, or type the move.";
    return card(
      isMyTurn ? "Your move" : "Waiting for your opponent",
      h("p.faint", { role: "status" }, isMyTurn ? hint : "\u00a0"),
      form(
        ({ move }, element) => play(move).then(() => element.reset()),
        field("Move", { name: "move", size: 8, required: true, autocapitalize: "none" }),
        h("button", { disabled: !isMyTurn }, "Play"),
      ),
      h(
        "div.row",
        {},
        resign(),
        game.choices?.includes("swap") &&
          h(
            "button.primary",
            { onclick: () => play("swap").then(() => document.getElementsByName("move")[0]?.focus()) },
            "Swap",
          ),
      ),
      outcome.draw(),
    );
  };
  const theGame = (/** @type {Game} */ game) => {
    const isMyTurn = game.live && table.you !== null && game.to_move === table.you;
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
      "div.theatre",
      {},
      h(
        "div.stack",
        {},
        theatre.players((seat) => game.players[seat] + (seat === table.you ? " (you)" : "")),
        theatre.board({ seat: table.you, play: isMyTurn ? play : undefined }),
        theatre.controls(),
      ),
      h(
        "div.stack",
        {},
        game.live ? table.you !== null && actions(game, isMyTurn) : afterwards,
        game.frames && card("Moves", theatre.moves()),
      ),
    );
  };
  const draw = () => [
    masthead(table.title, table.you === null ? "You are watching" : "A reload keeps your seat"),
    table.failure
      ? card(
          "No result",
          h("p", {}, `${capitalised(table.failure)}.`),
          h("a.button", { href: "#/play" }, "Play again"),
        )
      : table.game
        ? theGame(table.game)
        : beforeTheGame(),
  ];
  return {
    title: () => table.title,
    load,
    draw,
    polls: () => !table.is_over,
    tick: () => theatre.tick(),
    key: (event) => theatre.key(event),
    pace: 250,
  };
}
