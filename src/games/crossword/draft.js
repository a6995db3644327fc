// A move that a person is putting together: tiles laid from a cursor, or picked for an exchange.
/* exported CrosswordDraft */

class CrosswordDraft {
  static BLANK = "?";
  static RACK_SIZE = 7;

  /** The square for the next tile. */
  cursor = /** @type {number | null} */ (null);
  isDown = false;
  /** Each with its square and its place on the rack. @type {{place: number, face: string, from: number}[]} */
  laid = [];
  /** The places on the rack that are picked, during an exchange. */
  picked = /** @type {Set<number> | null} */ (null);
  /** The place on the rack of a blank whose letter is being chosen. */
  blankAt = /** @type {number | null} */ (null);

  /**
   * @param {CrosswordLayout} layout
   * @param {Map<number, string>} tiles The tiles on the board.
   * @param {string[]} rack
   * @param {number} frame The index of the frame in which the move is made.
   */
  constructor(layout, tiles, rack, frame) {
    this.layout = layout;
    this.tiles = tiles;
    this.rack = rack;
    this.frame = frame;
  }

  /** @param {number} place */
  face(place) {
    return this.tiles.get(place) ?? this.laid.find((tile) => tile.place === place)?.face;
  }

  /** @param {number} from */
  isUsed(from) {
    return this.laid.some((tile) => tile.from === from);
  }

  /**
   * The next square along, or the one before, unless that is off the board or blocked.
   * @param {number} place
   * @param {1 | -1} way
   * @param {boolean} isDown
   */
  step(place, way, isDown) {
    const { size, premiums } = this.layout;
    const next = place + way * (isDown ? size : 1);
    const isInLine = isDown || Math.floor(next / size) === Math.floor(place / size);
    return isInLine && premiums[next]?.[0] > 0 ? next : null;
  }

  /** @param {number | null} place */
  firstEmpty(place) {
    while (place !== null && this.face(place)) place = this.step(place, 1, this.isDown);
    return place;
  }

  /** Starts a word at a square, or turns the one that was to start there. @param {number} place */
  startAt(place) {
    if (place === this.cursor && this.laid.length === 0) this.isDown = !this.isDown;
    this.clear();
    this.cursor = this.firstEmpty(place);
  }

  clear() {
    [this.laid, this.cursor, this.picked, this.blankAt] = [[], null, null, null];
  }

  /**
   * @param {number} from
   * @param {string} face
   */
  lay(from, face) {
    if (this.cursor !== null) this.laid.push({ place: this.cursor, face, from });
    [this.cursor, this.blankAt] = [this.firstEmpty(this.cursor), null];
  }

  /**
   * A letter that the rack lacks takes a blank.
   * @param {string} key
   * @param {boolean} wantsBlank
   */
  type(key, wantsBlank) {
    const [upper, lower] = this.layout.letters.slice(1).find((letter) => letter.includes(key)) ?? [];
    const find = (/** @type {string} */ face) =>
      this.rack.findIndex((held, from) => held === face && !this.isUsed(from));
    if (!upper || !lower) return;
    if (!wantsBlank && find(upper) >= 0) this.lay(find(upper), upper);
    else if (find(CrosswordDraft.BLANK) >= 0) this.lay(find(CrosswordDraft.BLANK), lower);
  }

  /** A tap on the rack. @param {number} from */
  take(from) {
    if (this.picked) {
      if (!this.picked.delete(from)) this.picked.add(from);
    } else if (this.rack[from] === CrosswordDraft.BLANK) this.blankAt = from;
    else this.lay(from, this.rack[from]);
  }

  undo() {
    this.cursor = this.laid.pop()?.place ?? this.cursor;
  }

  /**
   * The squares of the word through a square.
   * @param {number} place
   * @param {boolean} isDown
   */
  word(place, isDown) {
    const run = (/** @type {1 | -1} */ way) => {
      const places = [];
      for (
        let at = this.step(place, way, isDown);
        at !== null && this.face(at);
        at = this.step(at, way, isDown)
      )
        places.push(at);
      return places;
    };
    return [...run(-1).reverse(), place, ...run(1)];
  }

  /** The move in UCGI, or "" if there is nothing to play yet. */
  get move() {
    const spell = (/** @type {(string | undefined)[]} */ faces) =>
      faces.map((face = "") => ([...face].length > 1 ? `[${face}]` : face)).join("");
    if (this.picked?.size) return `ex.${spell([...this.picked].map((from) => this.rack[from]))}`;
    if (this.laid.length === 0) return "";
    const word = this.word(this.laid[0].place, this.isDown);
    const [row, column] = CrosswordDraft.coordinates(word[0], this.layout.size);
    return `${this.isDown ? column + row : row + column}.${spell(word.map((place) => this.face(place)))}`;
  }

  get score() {
    const { laid, isDown, layout } = this;
    const scoreOf = (/** @type {number[]} */ word) => {
      let [sum, times] = [0, word.length > 1 ? 1 : 0];
      for (const place of word) {
        const [letter, whole] = this.tiles.has(place) ? [1, 1] : layout.premiums[place];
        [sum, times] = [
          sum + letter * (CrosswordDraft.faceValue(this.face(place) ?? "", layout) ?? 0),
          times * whole,
        ];
      }
      return sum * times;
    };
    const words = [this.word(laid[0].place, isDown), ...laid.map(({ place }) => this.word(place, !isDown))];
    return words.reduce(
      (sum, word) => sum + scoreOf(word),
      laid.length === CrosswordDraft.RACK_SIZE ? layout.bingo : 0,
    );
  }

  /**
   * A square's row and column, as they are written.
   * @param {number} place
   * @param {number} columns
   */
  static coordinates(place, columns) {
    return [String(Math.floor(place / columns) + 1), String.fromCharCode(97 + (place % columns))];
  }

  /**
   * A tile's value. A blank that stands for a letter has none.
   * @param {string} face
   * @param {CrosswordLayout} layout
   */
  static faceValue(face, { letters }) {
    return letters.find(([upper]) => upper === face)?.[2];
  }
}
