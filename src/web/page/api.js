// Where answers come from: the server's API, or the scripts of an exported site.

import { readSetting } from "./storage.js";

const LONGEST_REQUEST_MS = 15_000;

/** The event that this site is an export of, or null on a server. */
export const exported = document.querySelector("meta[name=exported]")?.getAttribute("content") ?? null;

/** The stream's last message. The server gives one shared answer to all requests that name it. */
export const latestMessage = { revision: "" };

/** The server has refused a request. */
export class ApiError extends Error {}

/**
 * @param {string} route
 * @param {{body?: unknown, token?: string}} [options] With a body, it is a POST.
 * @returns {Promise<any>}
 */
export async function request(route, { body, token = readSetting("token", "") } = {}) {
  if (exported !== null) return readExported(route);
  const shared =
    latestMessage.revision && body === undefined && !token
      ? `${route.includes("?") ? "&" : "?"}at=${latestMessage.revision}`
      : "";
  const response = await fetch(`api/${route}${shared}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { "Content-Type": "application/json", ...(token ? { Authorization: `Bearer ${token}` } : {}) },
    body: JSON.stringify(body),
    signal: body === undefined ? AbortSignal.timeout(LONGEST_REQUEST_MS) : null,
  });
  const answer = await response.json();
  if (!response.ok) throw new ApiError(answer.error);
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
async function readExported(route) {
  if (route.startsWith("games?"))
    return filterGames((await readExported("games")).games, new URLSearchParams(route.slice(6)));
  if (!answers.has(route)) {
    const script = document.createElement("script");
    script.src = `data/${route.replace(/\W/g, "-")}.js`;
    await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
  }
  if (!answers.has(route)) throw new ApiError("this site has no such page");
  return answers.get(route);
}

/**
 * Filters and pages a list of games, as the server would.
 * @param {GameRow[]} all
 * @param {URLSearchParams} query
 * @returns {GameList}
 */
function filterGames(all, query) {
  const [entrant, opponent, before, limit] = ["entrant", "opponent", "before", "limit"].map((key) =>
    Number(query.get(key) ?? NaN),
  );
  const hasForfeited = (/** @type {GameRow} */ game) =>
    game.forfeits?.some(({ seat }) => Number.isNaN(entrant) || game.entrants[seat] === entrant);
  const games = all
    .filter((game) => query.get("live") !== "true" && !(game.id >= before))
    .filter((game) => [entrant, opponent].every((id) => Number.isNaN(id) || game.entrants.includes(id)))
    .filter((game) => !query.has("forfeits") || hasForfeited(game));
  return { games: games.slice(0, limit), next: games.length > limit ? games[limit - 1].id : null };
}
