// The organiser's page: what `matchhall ctl` does.

import { h } from "../dom.js";
import { remember } from "../memory.js";
import { Outcome, badge, card, field, form, masthead, progress, table, waitingFor } from "../parts/common.js";
import { Refusal, ask } from "../source.js";

/** @returns {Page} */
export function organiserPage() {
  /** @type {Hall} */
  let hall;
  const outcome = new Outcome();
  const load = async () => {
    hall = await ask("hall");
  };
  const post = (/** @type {string} */ route, /** @type {unknown} */ body) =>
    outcome.of(async () => {
      const { done } = await ask(route, { body });
      await load().catch(() => undefined);
      return done;
    });
  const order = (/** @type {string[]} */ ...words) => post("control", { words });
  /**
   * @param {string} label
   * @param {{words: string[], event?: string}} body
   * @param {string} [question] Asked first, if the order cannot be undone.
   */
  const button = (label, body, question) =>
    h(
      question ? "button.danger" : "button",
      { onclick: () => (!question || confirm(question)) && post("control", body) },
      label,
    );

  const hosted = (/** @type {Hosted} */ event) => {
    const steer = (/** @type {string[]} */ ...words) => ({ words, event: event.name });
    const row = (/** @type {Hosted["entrants"][0]} */ { name, alias, presence, origin }) => ({
      cells: [
        [
          h("span.name", {}, alias ? `${name} (${alias})` : name),
          " ",
          presence !== "here" && badge(presence),
        ],
        h("span.name", {}, origin),
        h(
          "div.row",
          {},
          button("Disconnect", steer("kick", "--", name)),
          button("Withdraw", steer("withdraw", "--", name), `Withdraw ${name} for good?`),
        ),
      ],
    });
    return h(
      "section.card",
      {},
      h(
        "div.row.spread",
        {},
        h("h2", {}, event.name, " ", h("span.faint", {}, event.title)),
        badge(event.state),
      ),
      event.id === null ? h("p", {}, event.awaits && `Waiting for ${event.awaits}.`) : progress(event),
      waitingFor(hall, event.id),
      h(
        "div.row",
        {},
        event.id === null && button("Start now", steer("start")),
        event.missing.length > 0 &&
          button(
            "Go on without them",
            steer("proceed"),
            "Let the missing entrants forfeit until they are back?",
          ),
        event.state === "paused" ? button("Resume", steer("resume")) : button("Pause", steer("pause")),
        event.id !== null && h("a.button", { href: `#/event/${event.id}` }, "Watch, with nothing hidden"),
      ),
      event.entrants.length > 0 && table(["Entrant", "~From", "Actions"], event.entrants.map(row)),
    );
  };
  const correct = (/** @type {Record<string, string>} */ { action, game, winner, reason }) =>
    order(action, game, `--reason=${reason}`, ...(action === "overrule" ? [`--winner=${winner}`] : []));
  const steering = () => [
    hall.hosting.map(hosted),
    h(
      "div.columns",
      {},
      card(
        "Correct a game",
        form(
          correct,
          field("Game", { name: "game", type: "number", min: 1, required: true }),
          field("Winner, or draw", { name: "winner" }),
          field("Reason", { name: "reason", required: true, maxlength: 500 }),
          h("span.break"),
          h("button", { name: "action", value: "overrule" }, "Overrule"),
          h("button", { name: "action", value: "void" }, "Void and play again"),
        ),
      ),
      card(
        "The server",
        h(
          "div.row",
          {},
          button("Reload the config", { words: ["reload"] }),
          h("button", { onclick: () => post("backup", {}) }, "Back up"),
          button("Drain", { words: ["drain"] }, "Stop the server once the games in play have finished?"),
          button(
            "Stop now",
            { words: ["stop"] },
            "Stop the server now? The games in play are played again after a restart.",
          ),
        ),
        form(
          ({ days }) =>
            confirm(`Drop the transcripts of games older than ${days} days?`) &&
            order("prune", `--older-than=${days}`),
          field("Transcripts older than (days)", {
            name: "days",
            type: "number",
            min: 0,
            value: 30,
            required: true,
          }),
          h("button.danger", {}, "Prune"),
        ),
      ),
    ),
  ];
  const signIn = (/** @type {Record<string, string>} */ { token }) =>
    outcome.of(async () => {
      const isRight = /^[ -~]*$/.test(token) && (await ask("hall", { token: token.trim() })).is_organiser;
      if (token && !isRight) throw new Refusal("that is not the organiser's token");
      remember("token", token.trim());
      remember("role", token && "organiser");
      await load();
    });
  const draw = () => [
    masthead(
      "Organiser",
      "Steer events, and correct their games",
      hall.is_organiser && h("button", { onclick: () => signIn({ token: "" }) }, "Sign out"),
    ),
    h("div.sticky", {}, outcome.draw()),
    !hall.is_organiser
      ? card(
          "Sign in",
          h("p", {}, "The token is in the file organiser.token, in the server's data folder."),
          form(
            signIn,
            field("Token", { name: "token", type: "password", required: true }),
            h("button.primary", {}, "Sign in"),
          ),
        )
      : hall.can_steer
        ? steering()
        : card(
            "Nothing to steer",
            h("p", {}, "This command hosts no event. You can see every game and its logs."),
          ),
  ];
  return { title: () => "Organiser", load, draw, pace: 1000 };
}
