// Sets up a game in the browser.

import { h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { Outcome, card, choice, field, form, masthead, numbers } from "../parts/common.js";
import { ask } from "../source.js";
import { capitalised } from "../words.js";

const SEATS_REMEMBERED = 12;
const USUAL_WISH = {
  game: "hex",
  opponent: "bot minimax",
  seat: "0",
  size: "7",
  depth: "4",
  swap: "",
  seconds: "1",
  name: "",
};

/** @typedef {{table: string, key: string, label: string, since?: number}} OwnSeat */

/** @returns {OwnSeat[]} */
export function ownSeats() {
  return recall("seats", []);
}

/** @param {OwnSeat} seat */
export function keepSeat(seat) {
  remember("seats", [{ ...seat, since: Date.now() }, ...ownSeats()].slice(0, SEATS_REMEMBERED));
}

/** @returns {Page} */
export function playPage() {
  /** @type {Hall} */
  let hall;
  const [wish, outcome] = [{ ...USUAL_WISH, ...recall("wish", {}) }, new Outcome()];
  const load = async () => {
    hall = await ask("hall");
  };
  const setting = (
    /** @type {string} */ label,
    /** @type {keyof typeof wish} */ key,
    /** @type {(string | number)[][]} */ options,
  ) => {
    if (!options.some(([value]) => String(value) === wish[key])) wish[key] = String(options[0][0]);
    return choice(label, wish[key], options, (value) => (wish[key] = value));
  };
  const setUp = (/** @type {NonNullable<Hall["play"]>} */ { games, limits }) => {
    const gameChoice = setting(
      "Game",
      "game",
      games.map(({ name, title }) => [name, title]),
    );
    const game = games.find(({ name }) => name === wish.game) ?? games[0];
    const agents = hall.hosting
      .filter((event) => event.game === game.name)
      .flatMap((event) =>
        event.entrants
          .filter((entrant) => entrant.is_free)
          .map(({ name, alias }) => alias ?? name)
          .map((name) => [`agent ${event.name} ${name}`, `${name} (connected to ${event.name})`]),
      );
    const opponents = [
      ...game.bots.map(({ name }) => [`bot ${name}`, `bot:${name}`]),
      ...agents,
      ["person", "Another person"],
    ];
    const opponentChoice = setting("Opponent", "opponent", opponents);
    const [kind, first, ...rest] = wish.opponent.split(" ");
    const bot = game.bots.find(({ name }) => kind === "bot" && name === first);
    const [hasSize, hasSwap, hasDepth] = [
      game.has_size && kind !== "agent",
      game.has_swap && kind !== "agent",
      bot?.name === "minimax",
    ];
    const start = (/** @type {Record<string, string>} */ { name }) =>
      outcome.of(async () => {
        remember("wish", Object.assign(wish, { name }));
        const ofBot = bot && {
          name: first,
          seconds: Number(wish.seconds),
          depth: hasDepth ? Number(wish.depth) : undefined,
        };
        const opponent = { kind, ...ofBot, ...(kind === "agent" && { event: first, name: rest.join(" ") }) };
        const [size, swap] = [hasSize ? Number(wish.size) : undefined, (hasSwap && wish.swap) || undefined];
        const { table, key } = await ask("tables", {
          body: { game: game.name, size, swap, seat: Number(wish.seat), name, opponent },
        });
        keepSeat({
          table,
          key,
          label: `${game.title} against ${opponents.find(([value]) => value === wish.opponent)?.[1].replace("Another", "another")}`,
        });
        location.hash = `#/table/${table}`;
      });
    return [
      form(
        start,
        gameChoice,
        opponentChoice,
        setting(
          "Your side",
          "seat",
          game.seats.map((seat, place) => [
            place,
            `${capitalised(seat)} (moves ${place ? "second" : "first"})`,
          ]),
        ),
        field("Your name", { name: "name", value: wish.name, maxlength: 40, placeholder: "guest" }),
        h("span.break"),
        hasSize && setting("Board size", "size", numbers(2, limits.size)),
        hasSwap &&
          setting("Swap rule", "swap", [
            ["", "Off"],
            ["pieces", "Swap pieces"],
            ["sides", "Swap sides"],
          ]),
        hasDepth && setting("Depth", "depth", numbers(1, limits.depth)),
        bot &&
          setting(
            "Thinking time",
            "seconds",
            [0.2, 0.5, 1, 2, 5, 10]
              .filter((time) => time <= limits.seconds)
              .map((time) => [time, `${time} s a move`]),
          ),
        h("span.break"),
        h("button.primary", {}, "Start the game"),
      ),
      h(
        "p.faint",
        {},
        bot
          ? `bot:${bot.name}: ${bot.about}.`
          : kind === "agent"
            ? "The board and the agent's time are those of its event."
            : "You get a link to send to the other player.",
      ),
      outcome.draw(),
    ];
  };
  const draw = () => {
    const seats = [...new Map(ownSeats().map((seat) => [seat.table, seat])).values()];
    return [
      masthead("Play", "The same referee as in a tournament, with no clock for you"),
      card(
        "A new game",
        hall.play ? setUp(hall.play) : h("p", {}, "The organiser has turned off playing in the browser."),
      ),
      seats.length > 0 &&
        card(
          "Your recent tables",
          h(
            "ul",
            {},
            seats.map(({ table, label, since = 0 }) =>
              h(
                "li",
                {},
                h("a", { href: `#/table/${table}` }, label),
                h("span.faint", {}, `, ${new Date(since).toLocaleString()}`),
              ),
            ),
          ),
        ),
    ];
  };
  return { title: () => "Play", load, draw, pace: 2000 };
}
