// Numbers, times and results in words.

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1) return "under 1 ms";
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 90_000) return `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s`;
  return ms < 5_400_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** @param {number} ms */
export function clockFace(ms) {
  const tenths = Math.max(0, Math.floor(ms / 100));
  return `${Math.floor(tenths / 600)}:${String(Math.floor(tenths / 10) % 60).padStart(2, "0")}.${tenths % 10}`;
}

/**
 * The share of the points, or null before any game.
 * @param {Score} score
 */
export function share([wins, draws, losses]) {
  return wins + draws + losses > 0 ? (wins + draws / 2) / (wins + draws + losses) : null;
}

/**
 * Only a perfect score reads 100%, and only a score of no points reads 0%.
 * @param {Score} score
 */
export function percent(score) {
  const rate = share(score);
  if (rate === null) return "–";
  return `${rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100}%`;
}

/** @param {Score} score */
export function scoreInWords([wins, draws, losses]) {
  return `${wins} won, ${draws > 0 ? `${draws} drawn, ` : ""}${losses} lost`;
}

/** @param {GameRow} game */
export function isForfeit(game) {
  return game.winner !== null && !["rules", "resign", "adjudicated"].includes(game.reason ?? "rules");
}

/** @param {GameRow} game */
export function resultInWords(game) {
  if (game.live) return "In play";
  if (game.winner === null) return game.cost === undefined ? "Draw" : "Leg played";
  return `${game.winner} won${isForfeit(game) ? ` by forfeit (${game.reason})` : ""}`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {Rating | null} rating */
export function eloInWords(rating) {
  if (!rating) return "–";
  if (rating.bound === "loose") return "~";
  return `${rating.bound ? { above: ">", below: "<" }[rating.bound] : ""}${Math.round(rating.elo)}`;
}
