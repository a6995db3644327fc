// A list of games that can be paged through.

import { changing, h } from "../dom.js";
import { ask } from "../source.js";
import { isForfeit } from "../words.js";
import { badge, table } from "./common.js";

export class Games {
  /** @type {GameList} */
  list = { games: [], next: null };
  /** Where each page after the first begins, as far as the one that is shown. */
  trail = /** @type {number[]} */ ([]);

  /**
   * @param {string} query
   * @param {number} size
   */
  constructor(query, size) {
    this.route = `games?${query}&limit=${size}`;
  }

  async load() {
    this.list = await ask(this.route + (this.trail.length > 0 ? `&before=${this.trail.at(-1)}` : ""));
  }

  /** @param {string} otherwise What to say if there are none. */
  draw(otherwise) {
    const { games, next } = this.list;
    if (games.length === 0 && this.trail.length === 0) return h("p.faint", {}, otherwise);
    const turn = changing((/** @type {number[]} */ trail) => {
      this.trail = trail;
      return this.load().catch(() => undefined);
    });
    const row = (/** @type {GameRow} */ game) => ({
      cells: [
        h("a", { href: `#/game/${game.id}` }, `Game\u00a0${game.id}`),
        [
          game.players.map((name, seat) => [
            seat > 0 && h("span.faint", {}, " v "),
            name === game.winner ? h("b.name", {}, name, " (won)") : h("span.name", {}, name),
          ]),
          game.live
            ? badge("live")
            : (game.reason !== "rules" || game.winner === null) &&
              h("small.faint", {}, isForfeit(game) && `Forfeit (${game.reason}): `, game.detail),
        ],
      ],
    });
    return [
      h("div.games", {}, table(["Game", games[0]?.seats.join(" v ") ?? "Players"], games.map(row))),
      (next !== null || this.trail.length > 0) &&
        h(
          "div.row",
          {},
          h(
            "button",
            { disabled: this.trail.length === 0, onclick: () => turn(this.trail.slice(0, -1)) },
            "Newer",
          ),
          h(
            "button",
            { disabled: next === null, onclick: () => next !== null && turn([...this.trail, next]) },
            "Older",
          ),
        ),
    ];
  }
}
