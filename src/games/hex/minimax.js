// Hex and its minimax player, for playing with no server. The values are those of the hall's bot:minimax.
/* exported HexPosition */

const HexPosition = (() => {
  const WIN = 10_000;
  const FAR = 30_000;
  const EMPTY = -1;

  /** Thrown through a search when its time is up. */
  class OutOfTime extends Error {}

  return class HexPosition {
    /** @param {number} size */
    constructor(size) {
      this.size = size;
      /** Row by row: the seat that has each cell. */
      this.owners = new Int8Array(size * size).fill(EMPTY);
      this.cells = [...this.owners.keys()];
      this.neighbours = this.cells.map((cell) =>
        [
          [1, 0],
          [-1, 0],
          [0, 1],
          [0, -1],
          [1, -1],
          [-1, 1],
        ]
          .map(([right, down]) => [(cell % size) + right, Math.floor(cell / size) + down])
          .filter((place) => place.every((line) => line >= 0 && line < size))
          .map(([column, row]) => row * size + column),
      );
      /** Each seat's two sides. */
      this.sides = [
        (/** @type {number} */ cell) => Math.floor(cell / size),
        (/** @type {number} */ cell) => cell % size,
      ].map((line) => [0, size - 1].map((edge) => this.cells.filter((cell) => line(cell) === edge)));
      this.deadline = Infinity;
    }

    /**
     * For each cell, the fewest empty ones that `seat` must take to join it to one of its sides.
     * @param {number} seat
     * @param {number} side
     */
    distances(seat, side) {
      const distances = new Int16Array(this.owners.length).fill(FAR);
      let [near, next, distance] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([]), 0];
      const reach = (/** @type {number} */ cell) => {
        if (distances[cell] !== FAR || this.owners[cell] === 1 - seat) return;
        distances[cell] = distance + Number(this.owners[cell] === EMPTY);
        (this.owners[cell] === EMPTY ? next : near).push(cell);
      };
      this.sides[seat][side].forEach(reach);
      for (; near.length + next.length > 0; [near, next, distance] = [next, [], distance + 1]) {
        for (const cell of near) this.neighbours[cell].forEach(reach);
      }
      return distances;
    }

    /**
     * How many cells `seat` still needs, the empty cells on any shortest route, and those on all of them (gates).
     * @param {number} seat
     */
    routes(seat) {
      const [from, to] = [this.distances(seat, 0), this.distances(seat, 1)];
      const length = Math.min(...this.sides[seat][1].map((cell) => from[cell]));
      const cells = this.cells.filter(
        (cell) => this.owners[cell] === EMPTY && from[cell] + to[cell] - 1 === length,
      );
      const widths = new Int16Array(this.owners.length + 1);
      for (const cell of cells) widths[from[cell]] += 1;
      return {
        length,
        cells: new Set(cells),
        gates: new Set(cells.filter((cell) => widths[from[cell]] === 1)),
      };
    }

    /**
     * A shortest chain of the seat's stones between its sides, or none.
     * @param {number} seat
     */
    chain(seat) {
      const chains = new Map(
        this.sides[seat][0].filter((cell) => this.owners[cell] === seat).map((cell) => [cell, [cell]]),
      );
      for (const [cell, chain] of chains) {
        if (this.sides[seat][1].includes(cell)) return chain;
        for (const next of this.neighbours[cell]) {
          if (this.owners[next] === seat && !chains.has(next)) chains.set(next, [...chain, next]);
        }
      }
      return [];
    }

    /**
     * @template T
     * @param {number} cell
     * @param {number} seat
     * @param {() => T} evaluate
     */
    withStone(cell, seat, evaluate) {
      this.owners[cell] = seat;
      try {
        return evaluate();
      } finally {
        this.owners[cell] = EMPTY;
      }
    }

    /**
     * The value for `seat`, who is to move. Outside `alpha` to `beta` it is only a bound.
     * @param {number} seat
     * @param {number} depth
     * @returns {number}
     */
    value(seat, depth, ply = 0, alpha = -WIN, beta = WIN) {
      if (Date.now() > this.deadline) throw new OutOfTime();
      const [mine, theirs] = [this.routes(seat), this.routes(1 - seat)];
      const rating = theirs.length - mine.length;
      if (theirs.length === 0) return ply - WIN;
      if (mine.length === 0) return WIN - ply;
      if (depth === 0) return rating;
      if (mine.length === 1) return WIN - ply - 1;
      if (depth === 1) {
        // A cell on my route gains one, and only one of the opponent's gates can gain more.
        const shut = (/** @type {number} */ gate) =>
          this.withStone(gate, seat, () => this.routes(1 - seat).length) + Number(mine.cells.has(gate));
        return Math.max(theirs.length + 1, ...[...theirs.gates].map(shut)) - mine.length;
      }
      alpha = Math.max(alpha, ply + 2 - WIN);
      const empty = this.cells.filter((cell) => this.owners[cell] === EMPTY);
      const shared = [...mine.cells].filter((cell) => theirs.cells.has(cell));
      const moves =
        theirs.length === 1
          ? theirs.gates
          : new Set([...theirs.gates, ...shared, ...mine.cells, ...theirs.cells, ...empty]);
      for (const cell of moves) {
        if (alpha >= beta) break;
        // Unless a gate is shut, the last reply gains a cell whatever else it does.
        if (depth === 2 && !theirs.gates.has(cell) && rating - 1 + Number(mine.cells.has(cell)) <= alpha)
          continue;
        alpha = Math.max(
          alpha,
          -this.withStone(cell, seat, () => this.value(1 - seat, depth - 1, ply + 1, -beta, -alpha)),
        );
      }
      return alpha;
    }

    /**
     * The best move of the deepest search that ends in time. Ties go to cells on both routes, then to the centre.
     * @param {number} seat
     * @param {number} depth
     * @param {number} ms
     */
    async bestMove(seat, depth, ms) {
      const [routes, middle] = [[this.routes(0), this.routes(1)], (this.size - 1) / 2];
      const rank = (/** @type {number} */ cell) => {
        const [x, y] = [(cell % this.size) - middle, Math.floor(cell / this.size) - middle];
        return (
          1000 * routes.filter(({ cells }) => !cells.has(cell)).length +
          x * x +
          x * y +
          y * y +
          Math.random() / 8
        );
      };
      const moves = this.cells
        .filter((cell) => this.owners[cell] === EMPTY)
        .map((cell) => [rank(cell), cell])
        .sort((a, b) => a[0] - b[0])
        .map(([, cell]) => cell);
      let best = moves[0];
      this.deadline = Date.now() + ms;
      try {
        for (let plies = 1; plies <= depth; plies++) {
          let [found, most] = [best, -WIN];
          for (const cell of moves) {
            const began = Date.now();
            const value = -this.withStone(cell, seat, () => this.value(1 - seat, plies - 1, 1, -WIN, -most));
            if (value > most) [found, most] = [cell, value];
            // Lets the page draw and scroll.
            if (Date.now() - began > 4) await new Promise((resolve) => setTimeout(resolve));
          }
          if (most > -WIN / 2) best = found;
          if (Math.abs(most) > WIN / 2) break;
        }
      } catch (error) {
        if (!(error instanceof OutOfTime)) throw error;
      }
      this.deadline = Infinity;
      return best;
    }
  };
})();
