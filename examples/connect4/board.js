// Draws Connect Four on the web page. The referee names this file in its answer to `hello`.

/** @type {Record<string, string>} */
const COLOURS = { X: "#d62828", O: "#fcbf49", ".": "#ffffff" };

/**
 * The page calls this for each position.
 *
 * @param {HTMLElement} root An empty element to fill.
 * @param {{view: string, legal: string[], play: (move: string) => void}} state
 *   `legal` is empty unless a person is to move.
 */
export default function draw(root, { view, legal, play }) {
  const rows = view.split("\n").map((line) => line.split(" "));
  // The view's last line names the columns.
  const names = rows.pop() ?? [];
  const board = document.createElement("div");
  board.style.cssText = "display: flex; max-width: 420px; margin: auto; padding: 1%; background: #1d4e9e";
  names.forEach((name, column) => {
    const button = document.createElement("button");
    button.ariaLabel = `Column ${name}`;
    button.disabled = !legal.includes(name);
    button.onclick = () => play(name);
    button.style.cssText = "flex: 1; padding: 0; border: 0; background: none; color: white; font: inherit";
    button.style.cursor = button.disabled ? "default" : "pointer";
    button.append(...rows.map((row) => disc(row[column])), name);
    board.append(button);
  });
  root.append(board);
}

/** @param {string} cell `X`, `O` or `.` */
function disc(cell) {
  const disc = document.createElement("div");
  disc.style.cssText = `margin: 8%; aspect-ratio: 1; border-radius: 50%; background: ${COLOURS[cell]}`;
  return disc;
}
