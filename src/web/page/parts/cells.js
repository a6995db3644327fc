// Lets a board be played with the keyboard: arrows move between its cells, and Enter chooses one.

const ARROWS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/**
 * The attributes of a cell that can be chosen. Tab reaches only the one that `isDoor`.
 * @param {number} x
 * @param {number} y
 * @param {boolean} isDoor
 * @param {string} label
 * @param {() => void} choose
 */
export function cellControls(x, y, isDoor, label, choose) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [step, board] = [
      ARROWS.get(event.key),
      event.target instanceof Element ? event.target.closest("svg") : null,
    ];
    if (step)
      /** @type {SVGElement | null | undefined} */ (
        board?.querySelector(`[data-place="${x + step[0]},${y + step[1]}"]`)
      )?.focus();
    else if (event.key === "Enter" || event.key === " ") choose();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return {
    role: "button",
    "aria-label": label,
    "data-place": `${x},${y}`,
    tabindex: isDoor ? 0 : -1,
    onclick: choose,
    onkeydown,
  };
}
