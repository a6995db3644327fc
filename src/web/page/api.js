// Where answers come from: the server's API, or the scripts of an exported site.

import { recall } from "./memory.js";
import { isForfeit } from "./words.js";

const LONGEST_REQUEST_MS = 15_000;

/** The event that this site is an export of, or null on a server. */
export const exported = document.querySelector("meta[name=exported]")?.getAttribute("content") ?? null;

/** The message of the stream that is being acted on. Viewers who name the same one share an answer. */
export const cause = { revision: "" };

/** The server has answered, and said no. */
export class Refusal extends Error {}

/**
 * @param {string} route
 * @param {{body?: unknown, token?: string}} [options] With a body, it is a POST.
 * @returns {Promise<any>}
 */
export async function ask(route, { body, token = recall("token", "") } = {}) {
  if (exported !== null) return askExport(route);
  const shared =
    cause.revision && body === undefined && !token
      ? `${route.includes("?") ? "&" : "?"}at=${cause.revision}`
      : "";
  const response = await fetch(`api/${route}${shared}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { "Content-Type": "application/json", ...(token ? { Authorization: `Bearer ${token}` } : {}) },
    body: JSON.stringify(body),
    signal: body === undefined ? AbortSignal.timeout(LONGEST_REQUEST_MS) : null,
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** @type {Map<string, unknown>} */
const answers = new Map();
Reflect.set(window, "matchhallAnswer", answers.set.bind(answers));

/**
 * A page at a file:// address may load scripts, but not fetch.
 * @param {string} route
 * @returns {Promise<any>}
 */
async function askExport(route) {
  if (route.startsWith("games?"))
    return listed((await askExport("games")).games, new URLSearchParams(route.slice(6)));
  if (!answers.has(route)) {
    const script = document.createElement("script");
    script.src = `data/${route.replace(/\W/g, "-")}.js`;
    await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
  }
  if (!answers.has(route)) throw new Refusal("this site has no such page");
  return answers.get(route);
}

/**
 * What the server does for a list of games.
 * @param {GameRow[]} all
 * @param {URLSearchParams} query
 * @returns {GameList}
 */
function listed(all, query) {
  const [entrant, opponent, before, limit] = ["entrant", "opponent", "before", "limit"].map((key) =>
    Number(query.get(key) ?? NaN),
  );
  const hasForfeited = (/** @type {GameRow} */ game) =>
    isForfeit(game) &&
    (Number.isNaN(entrant) || game.players[game.entrants.indexOf(entrant)] !== game.winner);
  const games = all
    .filter((game) => query.get("live") !== "true" && !(game.id >= before))
    .filter((game) => [entrant, opponent].every((id) => Number.isNaN(id) || game.entrants.includes(id)))
    .filter((game) => !query.has("forfeits") || hasForfeited(game));
  return { games: games.slice(0, limit), next: games.length > limit ? games[limit - 1].id : null };
}
