// A Hex board: a rhombus of hexagons, with each player's two sides in that player's colour.
/* exported hexBoard */

/** @typedef {{cells: string, chain: number[], has_changed_sides?: boolean}} HexPicture */

const hexBoard = (() => {
  const { h, cellControls } = matchhall;

  const HALF_WIDTH = Math.sqrt(3) / 2;
  /** From the top, clockwise. */
  const CORNERS = [
    [0, -1],
    [HALF_WIDTH, -0.5],
    [HALF_WIDTH, 0.5],
    [0, 1],
    [-HALF_WIDTH, 0.5],
    [-HALF_WIDTH, -0.5],
  ];
  const STONES = new Map([
    ["B", "black"],
    ["W", "white"],
  ]);

  /**
   * @param {number} column
   * @param {number} row
   */
  function centre(column, row) {
    return [(2 * column + row) * HALF_WIDTH, 1.5 * row];
  }

  /** @param {number[][]} places */
  function points(places) {
    return places.map((place) => place.map((value) => value.toFixed(3))).join(" ");
  }

  /**
   * @param {number} cell
   * @param {number} size
   */
  function cellName(cell, size) {
    return `${String.fromCharCode(97 + (cell % size))}${Math.floor(cell / size) + 1}`;
  }

  /** @param {Pick<BoardView<{size: number}, HexPicture>, "layout" | "picture" | "frames" | "at" | "seat" | "play">} view */
  function draw({ layout: { size }, picture, frames, at, seat, play }) {
    const { move, kind } = frames[at];
    const [last, rim] = [size - 1, 1.4];
    const corners = [
      [-rim, -rim],
      [last + rim, -rim],
      [last + rim, last + rim],
      [-rim, last + rim],
    ].map(([column, row]) => centre(column, row));
    const middle = centre(last / 2, last / 2);
    const side = (/** @type {number} */ n) =>
      h(`polygon.side.${n % 2 ? "white" : "black"}`, {
        points: points([middle, corners[n], corners[(n + 1) % 4]]),
      });
    const label = (
      /** @type {string} */ colour,
      /** @type {string} */ text,
      /** @type {number[]} */ [x, y],
    ) => h(`text.on-${colour}`, { transform: `translate(${x} ${y}) scale(0.02)` }, text);
    const lines = [...Array(size).keys()].map((n) =>
      [-0.96, last + 0.96].map((edge) => [
        label("black", String.fromCharCode(97 + n), centre(n, edge)),
        label("white", String(n + 1), centre(edge, n)),
      ]),
    );
    const cell = (/** @type {string} */ letter, /** @type {number} */ place) => {
      const [column, row, name, stone] = [
        place % size,
        Math.floor(place / size),
        cellName(place, size),
        STONES.get(letter),
      ];
      const [x, y] = centre(column, row);
      const isTabStop = column === size >> 1 && row === size >> 1;
      const controls =
        seat === null
          ? {}
          : cellControls(column, row, isTabStop, `${name}, ${stone ?? "empty"}`, () => stone || play?.(name));
      return h(
        `g.cell${play && !stone ? ".open" : ""}`,
        { transform: `translate(${points([[x, y]])})`, "data-cell": name, ...controls },
        h("polygon", { points: points(CORNERS) }),
        stone && h(`circle.stone.${stone}`, { r: 0.68 }),
        name === move &&
          (kind === "refused"
            ? h("path.collision", { d: "M-.4-.4l.8.8m0-.8l-.8.8" })
            : h("circle.last", { r: 0.2 })),
      );
    };
    const chain = picture.chain.map((place) => centre(place % size, Math.floor(place / size)));
    const [[left, top], , [right, bottom]] = corners;
    return h(
      "svg.board.hex",
      {
        viewBox: `${left - 0.2} ${top - 0.2} ${right - left + 0.4} ${bottom - top + 0.4}`,
        role: "group",
        "aria-label": `Hex board, ${size} by ${size}`,
      },
      h(
        "g",
        { "aria-hidden": "true" },
        [0, 1, 2, 3].map(side),
        h("polygon.outline", { points: points(corners) }),
        lines,
      ),
      h("g", {}, [...picture.cells].map(cell)),
      chain.length > 0 && h("polyline.chain", { points: points([chain[0], ...chain]) }),
    );
  }

  matchhall.addBoard("hex", {
    draw,
    hasChangedSides: (/** @type {HexPicture} */ picture) => Boolean(picture.has_changed_sides),
    refusal: { note: "ran into a stone", hint: (move) => `${move} is your opponent's. Try another cell.` },
    buttons: { swap: "Swap" },
  });
  return { draw, cellName };
})();
