// Hex against the minimax player, worked out in the browser with no server.
/* global hexBoard, HexPosition */

{
  const { h, redraw, card, numbers, pageHeader, playerCard, select, readSetting, saveSetting } = matchhall;

  const THINKING_MS = 4000;

  /** @returns {Page} */
  function open() {
    let game = readSetting("solo", { size: 7, depth: 4, seat: 0, moves: /** @type {number[]} */ ([]) });

    const position = () => {
      const board = new HexPosition(game.size);
      game.moves.forEach((cell, ply) => (board.owners[cell] = ply % 2));
      return { board, mover: game.moves.length % 2, chain: board.chain(1 - (game.moves.length % 2)) };
    };
    /** @param {Partial<typeof game>} changes */
    const change = async (changes) => {
      const mine = (game = { ...game, ...changes });
      saveSetting("solo", game);
      const { board, mover, chain } = position();
      redraw();
      if (mover === game.seat || chain.length > 0) return;
      await new Promise((resolve) => setTimeout(resolve, 150));
      const cell = await board.bestMove(mover, mine.depth, THINKING_MS);
      if (game === mine) await change({ moves: [...mine.moves, cell] });
    };
    const draw = () => {
      const { board, mover, chain } = position();
      const { size, moves, seat } = game;
      const names = board.cells.map((cell) => hexBoard.cellName(cell, size));
      const status = (/** @type {number} */ who) =>
        (chain.length > 0 ? ["won", "lost"] : ["waiting", "to move"])[Number(who === mover)];
      const picture = { cells: [...board.owners].map((owner) => "BW"[owner] ?? ".").join(""), chain };
      const view = {
        layout: { size },
        picture,
        frames: [{ turn: moves.length, clocks: [], picture, move: names[moves.at(-1) ?? -1] }],
        at: 0,
        seat: /** @type {Seat} */ (seat),
        play:
          mover === seat && chain.length === 0
            ? (/** @type {string} */ name) => change({ moves: [...moves, names.indexOf(name)] })
            : undefined,
      };
      return [
        pageHeader("Play Hex", "Black joins top to bottom, and White joins left to right"),
        h(
          "div.game-viewer",
          {},
          h(
            "div.stack",
            {},
            h(
              "div.players",
              { role: "status" },
              ["Black", "White"].map((role, who) =>
                playerCard(role, who === seat ? "You" : "Minimax", status(who)),
              ),
            ),
            hexBoard.draw(view),
          ),
          card(
            "Settings",
            h(
              "div.row",
              {},
              select("Board size", size, numbers(2, 13), (value) =>
                change({ size: Number(value), moves: [] }),
              ),
              select("Depth", game.depth, numbers(1, 6), (value) => change({ depth: Number(value) })),
              select(
                "Your side",
                seat,
                [
                  [0, "Black"],
                  [1, "White"],
                ],
                (value) => change({ seat: Number(value), moves: [] }),
              ),
            ),
            h(
              "p.faint",
              {},
              "Minimax looks so many moves ahead, for four seconds at most, and counts the cells that each side still needs.",
            ),
            h("button.primary", { onclick: () => change({ moves: [] }) }, "New game"),
          ),
        ),
      ];
    };
    change({});
    return { title: () => "Play Hex", load: async () => undefined, draw };
  }

  matchhall.addOfflinePage({ address: "play", label: "Play Hex", open });
}
