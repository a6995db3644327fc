// Shows one game: its board, its players and clocks, its moves, and the controls that replay it.

import { h, redraw } from "../dom.js";
import { clockFace, duration } from "../format.js";
import { boardOf } from "../games.js";
import { playerCard } from "./common.js";

const AUTOPLAY_MS = 600;
/** A longer list shows only this many moves, around the current one. */
const MOVES_SHOWN = 400;

/** @param {Frame} frame */
function moveLabel({ move, kind, picture }) {
  if (kind === "passed") return "pass";
  return kind === "refused" ? `✕ ${move}` : (picture.label ?? move ?? "hidden");
}

/** @param {Frame} frame */
function turnNumber({ turn, kind }) {
  return kind === "refused" ? "" : `${turn}. `;
}

/**
 * @param {Frame} frame
 * @param {string} refusal The words for a move that was refused.
 */
function moveNote({ ms, score, kind, book }, refusal) {
  if (book) return "from the opening book";
  const worth =
    score?.mate === undefined
      ? score?.cp !== undefined && `${score.cp > 0 ? "+" : ""}${(score.cp / 100).toFixed(2)}`
      : `mate in ${score.mate}`;
  return [kind === "refused" && refusal, duration(ms ?? 0), worth && `its own score: ${worth}`]
    .filter(Boolean)
    .join(", ");
}

export class GameViewer {
  /** @type {Game | null} */
  game = null;
  /** The frame that is shown, or null to follow the latest. */
  frame = /** @type {number | null} */ (null);
  /** What the board keeps between drawings. */
  state = {};
  /** When the replay last stepped by itself, while it is running. */
  steppedAt = /** @type {number | null} */ (null);
  shownAt = 0;

  /** @param {(frame: number | null) => void} [onSeek] */
  constructor(onSeek) {
    this.onSeek = onSeek;
  }

  /** @param {Game | null} game */
  show(game) {
    [this.game, this.shownAt] = [game, Date.now()];
  }

  get frames() {
    return this.game?.frames ?? [];
  }

  get last() {
    return this.frames.length - 1;
  }

  get at() {
    return Math.min(this.frame ?? this.last, this.last);
  }

  /** @param {number} frame */
  seek(frame) {
    this.frame = frame >= this.last ? null : Math.max(0, frame);
    if (this.frame === null) this.steppedAt = null;
    this.onSeek?.(this.frame);
    redraw();
  }

  toggleAutoplay() {
    this.steppedAt = this.steppedAt === null ? Date.now() : null;
    this.seek(this.frame ?? 0);
  }

  tick() {
    if (this.steppedAt !== null && Date.now() - this.steppedAt >= AUTOPLAY_MS - 50) {
      this.steppedAt = Date.now();
      this.seek(this.at + 1);
    }
    return Boolean(this.game?.live && this.game.frames);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const frame = new Map([
      ["ArrowLeft", this.at - 1],
      ["ArrowRight", this.at + 1],
      ["Home", 0],
      ["End", this.last],
    ]).get(event.key);
    if (frame !== undefined) this.seek(frame);
    else if (event.key === "p") this.toggleAutoplay();
    else return;
    event.preventDefault();
  }

  /**
   * @param {Game} game
   * @param {Seat | null} seat
   * @param {(move: string) => void} [play]
   * @returns {BoardView<unknown, unknown>}
   */
  boardView({ scenery: layout, players, choices = [] }, seat, play) {
    const { frames, at, state } = this;
    const { picture } = frames[at];
    return {
      layout,
      picture,
      frames,
      at,
      state,
      players,
      seat,
      choices,
      play: at === this.last ? play : undefined,
    };
  }

  /**
   * The board, or in its place why there is none.
   * @param {Seat | null} [seat] The viewer's seat.
   * @param {(move: string) => void} [play] Given while the viewer is to move.
   */
  board(seat = null, play) {
    const { game } = this;
    if (!game?.scenery) {
      return h(
        "div.placeholder",
        {},
        h("b", {}, "This game is hidden for now"),
        `An agent could read this page, so the board is shown only once the ${game?.void ? "event" : "game"} is over.`,
      );
    }
    return boardOf(game).draw(this.boardView(game, seat, play));
  }

  panel() {
    const { game } = this;
    return game?.scenery && boardOf(game).panel?.(this.boardView(game, null));
  }

  /**
   * What a seat is doing at the frame that is shown.
   * @param {number} seat
   */
  status(seat) {
    const { game, frames, at } = this;
    if (game?.void) return "";
    if (game && !game.live && at === this.last) {
      return game.winner === null
        ? game.cost === undefined
          ? "drew"
          : ""
        : game.winner === game.players[seat]
          ? "won"
          : "lost";
    }
    if (frames.length === 0) return "";
    if ((frames[at + 1]?.seat ?? game?.to_move) !== seat) return "waiting";
    return boardOf(game).moverStatus?.(frames[at].picture) ?? "to move";
  }

  /** @param {(seat: number) => Child} name */
  players(name) {
    const { game, frames, at } = this;
    const board = boardOf(game);
    const hasChangedSides = frames[at] && board.hasChangedSides?.(frames[at].picture);
    const player = (/** @type {number} */ seat) => {
      const role = game?.seats[hasChangedSides ? 1 - seat : seat] ?? "";
      const running =
        game?.live && at === this.last && game.to_move === seat
          ? (game.turn_ms ?? 0) + Date.now() - this.shownAt
          : 0;
      const clock =
        frames[at] && clockFace(frames[at].clocks[seat] + (game?.counts_down ? -running : running));
      const points = frames[at] && board.score?.(frames[at].picture, seat);
      return playerCard(role, name(seat), this.status(seat), [
        points !== undefined && h("b.points", { title: "Score" }, points),
        clock && h("span.clock", { title: game?.counts_down ? "Time left" : "Time used" }, clock),
      ]);
    };
    return h("div.players", {}, [0, 1].map(player));
  }

  controls() {
    const { at, last } = this;
    if (last < 0) return null;
    const button = (/** @type {string} */ sign, /** @type {string} */ label, /** @type {number} */ frame) =>
      h("button", { onclick: () => this.seek(frame), "aria-label": label, title: label }, sign);
    const oninput = (/** @type {Event} */ event) =>
      this.seek(Number(/** @type {HTMLInputElement} */ (event.target).value));
    return h(
      "div.controls",
      {},
      button("|‹", "Start (Home)", 0),
      button("‹", "Back (left arrow)", at - 1),
      h(
        "button.autoplay",
        { onclick: () => this.toggleAutoplay(), title: "P" },
        this.steppedAt === null ? "Replay" : "Pause",
      ),
      button("›", "Forward (right arrow)", at + 1),
      button("›|", "End (End)", last),
      h("input", { type: "range", min: 0, max: last, value: at, oninput, "aria-label": "Move" }),
      h("span.faint.counter", {}, `${at} / ${last}`),
    );
  }

  /** @param {(frame: number) => string} [linkTo] */
  moves(linkTo) {
    const { frames, at } = this;
    const { moveNumber = turnNumber, refusal } = boardOf(this.game);
    const first = Math.max(1, Math.min(at - MOVES_SHOWN / 2, frames.length - MOVES_SHOWN));
    const item = (/** @type {Frame} */ frame, /** @type {number} */ offset) => {
      const place = first + offset;
      const onclick = (/** @type {MouseEvent} */ event) => {
        if (event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        this.seek(place);
      };
      const attributes = {
        href: linkTo?.(place) ?? location.hash,
        onclick,
        tabindex: place === at ? 0 : -1,
        "aria-current": place === at && "step",
      };
      return h(`a.seat-${frame.seat}`, attributes, h("span.faint", {}, moveNumber(frame)), moveLabel(frame));
    };
    return [
      h("div.moves", {}, frames.slice(first, first + MOVES_SHOWN).map(item)),
      h(
        "p.faint",
        {},
        at > 0
          ? `${moveLabel(frames[at])}: ${moveNote(frames[at], refusal?.note ?? "refused")}`
          : "The start.",
      ),
      this.game?.is_cut &&
        h("p.faint", {}, "This game is too long to replay in full. Its record has every move."),
    ];
  }
}
