// The path game's graph, with the walk so far and every edge that has been made dearer.
/* global pathLayout */

/** @typedef {{at: number, raised: [number, string] | null, text: string}} PathPicture */

{
  const { h, withRedraw } = matchhall;

  const { WIDTH, HEIGHT, layOut } = pathLayout;

  /** With more nodes in view than this, only those that matter are named. */
  const NAMED_LIMIT = 120;
  const ZOOM_LIMIT = 32;

  /** The last graph that was laid out. A live game brings the same one with every move. */
  let laidOut = {
    key: "",
    places: layOut({ nodes: ["0"], edges: [], start: 0, end: 0 }),
  };

  /** @param {PathGraph} graph */
  function placesOf(graph) {
    const key = JSON.stringify(graph);
    if (key !== laidOut.key) laidOut = { key, places: layOut(graph) };
    return laidOut.places;
  }

  /**
   * The state has the part of the graph that is shown.
   * @param {BoardView<PathGraph, PathPicture, {viewport: {x: number, y: number, zoom: number}}>} view
   */
  function draw({ layout, frames, at, state, seat, play }) {
    const { nodes, edges, start, end } = layout;
    const { xs, ys, neighbours } = placesOf(layout);
    const pictures = frames.slice(0, at + 1).map((frame) => frame.picture);
    const walk = pictures.map((picture) => picture.at);
    const costs = new Map(pictures.flatMap((picture) => (picture.raised ? [picture.raised] : [])));
    const here = walk[at];
    const viewport = (state.viewport ??= { x: WIDTH / 2, y: HEIGHT / 2, zoom: 1 });
    const [width, height] = [WIDTH / viewport.zoom, HEIGHT / viewport.zoom];
    const inView = [...nodes.keys()].filter(
      (node) => Math.abs(xs[node] - viewport.x) < width / 2 && Math.abs(ys[node] - viewport.y) < height / 2,
    );
    const scale = ((inView.length > 40 ? 0.75 : 1) * (innerWidth < 600 ? 1.8 : 1)) / viewport.zoom;
    const named = new Set([
      ...(inView.length <= NAMED_LIMIT ? inView : [...walk.slice(-30), ...neighbours[here].slice(0, 20)]),
      start,
      end,
      here,
    ]);

    const spot = (/** @type {number} */ node) => `${xs[node].toFixed(1)} ${ys[node].toFixed(1)}`;
    const lines = (/** @type {number[][]} */ pairs) =>
      pairs.map(([a, b]) => `M${spot(a)}L${spot(b)}`).join("");
    const node = (/** @type {number} */ node) => {
      const isOpen = play && seat === 0 && neighbours[here].includes(node);
      const role = node === here ? "player" : node === start ? "start" : node === end ? "end" : "";
      return h(
        `g.node.${role}${isOpen ? ".open" : ""}`,
        {
          transform: `translate(${spot(node)}) scale(${scale})`,
          "data-cell": nodes[node],
          onclick: isOpen && (() => play(nodes[node])),
        },
        node === end
          ? h("rect", { x: -19, y: -19, width: 38, height: 38, rx: 5 })
          : h("circle", { r: node === here ? 22 : 18 }),
        h("text", {}, nodes[node].length > 4 ? `…${nodes[node].slice(-3)}` : nodes[node]),
        (role || node === end) && h("text.role", { y: -34 }, node === end ? "end" : role),
      );
    };
    const cost = (/** @type {[number, string]} */ [edge, text]) => {
      const [a, b] = edges[edge];
      return h(
        "text.cost",
        { transform: `translate(${(xs[a] + xs[b]) / 2} ${(ys[a] + ys[b]) / 2}) scale(${scale})` },
        text,
      );
    };
    const raisable = (/** @type {number[]} */ [a, b]) =>
      h("path.raisable", { d: lines([[a, b]]), onclick: () => play?.(`${nodes[a]} ${nodes[b]}`) });
    const zoom = withRedraw((/** @type {number} */ factor) => {
      viewport.zoom = Math.min(ZOOM_LIMIT, Math.max(1, viewport.zoom * factor));
      if (viewport.zoom === 1) state.viewport = undefined;
      else if (viewport.zoom === factor) [viewport.x, viewport.y] = [xs[here], ys[here]];
    });
    const drag = withRedraw((/** @type {PointerEvent} */ event) => {
      const perPixel = width / /** @type {Element} */ (event.currentTarget).clientWidth;
      [viewport.x, viewport.y] = [
        viewport.x - event.movementX * perPixel,
        viewport.y - event.movementY * perPixel,
      ];
    });
    return h(
      "div.graph-frame",
      {},
      h(
        `svg.board.graph${viewport.zoom > 1 ? ".zoomed" : ""}${edges.length > 400 ? ".dense" : ""}`,
        {
          viewBox: `${viewport.x - width / 2} ${viewport.y - height / 2} ${width} ${height}`,
          role: "img",
          "aria-label": `A graph of ${nodes.length} nodes. The player is at ${nodes[here]}, and the end is ${nodes[end]}.`,
          onpointermove: (/** @type {PointerEvent} */ event) =>
            event.buttons === 1 && viewport.zoom > 1 ? drag(event) : undefined,
        },
        h("path.edges", { d: lines(edges) }),
        h("path.dots", { d: inView.map((node) => `M${spot(node)}h0`).join("") }),
        h("path.ways", { d: lines(neighbours[here].map((next) => [here, next])) }),
        h("path.walk", { d: `M${walk.map(spot).join("L")}` }),
        h("path.raised", { d: lines([...costs.keys()].map((edge) => edges[edge])) }),
        h("g", {}, play && seat === 1 && edges.slice(0, 2000).map(raisable)),
        h("g", {}, [...named].map(node)),
        h("g", {}, [...costs].slice(-NAMED_LIMIT * viewport.zoom).map(cost)),
      ),
      h(
        "div.zoom-controls",
        {},
        h("span.faint", {}, "Thick: the walk. Dashed: raised edges, with their costs. Others cost 1."),
        h("button", { onclick: () => zoom(2), "aria-label": "Zoom in" }, "+"),
        h("button", { onclick: () => zoom(0.5), "aria-label": "Zoom out" }, "−"),
        h(
          "button",
          {
            onclick: withRedraw(() => ([viewport.x, viewport.y] = [xs[here], ys[here]])),
            disabled: viewport.zoom === 1,
          },
          "Find the player",
        ),
      ),
      h("p.caption", {}, frames[at].picture.text),
    );
  }

  matchhall.addBoard("graph", { draw });
}
