// The link by which the organiser or an entrant's owner signs in, and the way back to one's own games.

import { h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { card } from "../parts/common.js";
import { ask } from "../source.js";

const EVENTS_SEARCHED = 10;

/**
 * The page of the entrant whose pass this is, in the latest event that has it.
 * @param {string} token
 */
async function ownPage(token) {
  for (const { id } of (await ask(`events?limit=${EVENTS_SEARCHED}`)).events) {
    const own = /** @type {HallEvent} */ (await ask(`events/${id}`, { token })).standings.find(
      (place) => place.is_yours,
    );
    if (own) return `#/event/${id}/entrant/${own.entrant}`;
  }
  return null;
}

/**
 * @param {string} [token] Without one, the one that is kept.
 * @returns {Page}
 */
export function enterPage(token = recall("token", "")) {
  // So that the token is neither left on the screen nor in the history.
  history.replaceState(null, "", "#/enter");
  const keep = (/** @type {string} */ role) => {
    remember("token", role && token);
    remember("role", role);
  };
  const load = async () => {
    if ((await ask("hall", { token })).is_organiser) {
      keep("organiser");
      return location.replace("#/organiser");
    }
    const [page, role] = [await ownPage(token), recall("role", "")];
    // A pass cannot be checked before its event starts, and must not push out a token that works.
    if (page ? role !== "organiser" : !role) keep("owner");
    if (page) location.replace(page);
  };
  const signOut = () => {
    keep("");
    location.replace("#/");
  };
  const draw = () =>
    card(
      "No games of yours yet",
      h(
        "p",
        {},
        "If your event has yet to start, this page goes on by itself when it does. Otherwise the link is cut short or out of date: copy it again from your client.",
      ),
      h("button", { onclick: signOut }, "Sign out"),
    );
  return { title: () => "Your games", load, draw, pace: 3000 };
}
