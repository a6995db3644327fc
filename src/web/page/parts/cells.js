// Lets a board be played with the keyboard: arrows move between its cells, and Enter chooses one.

const ARROWS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/**
 * The attributes that let a cell be chosen by mouse or keyboard.
 * @param {number} x
 * @param {number} y
 * @param {boolean} isTabStop True for the one cell of the board that Tab reaches.
 * @param {string} label What a screen reader says.
 * @param {() => void} choose
 */
export function cellControls(x, y, isTabStop, label, choose) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [step, board] = [
      ARROWS.get(event.key),
      event.target instanceof Element ? event.target.closest(".board") : null,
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
    tabindex: isTabStop ? 0 : -1,
    onclick: choose,
    onkeydown,
  };
}
