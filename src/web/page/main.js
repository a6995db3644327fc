// The frame around the pages: finds the page for an address, keeps it fresh and draws it.

import { h, morph, redraw } from "./dom.js";
import { recall, remember } from "./memory.js";
import { link, listen } from "./news.js";
import { enterPage } from "./pages/enter.js";
import { entrantPage } from "./pages/entrant.js";
import { eventPage } from "./pages/event.js";
import { gamePage } from "./pages/game.js";
import { lobbyPage } from "./pages/lobby.js";
import { organiserPage } from "./pages/organiser.js";
import { playPage } from "./pages/play.js";
import { projectorPage } from "./pages/projector.js";
import { soloPage } from "./pages/solo.js";
import { tablePage } from "./pages/table.js";
import { card, choice } from "./parts/common.js";
import { Refusal, cause, exported } from "./source.js";
import { capitalised } from "./words.js";

/** @type {[RegExp, (...parts: string[]) => Page][]} */
const ROUTES = [
  [/^$/, () => (exported === null ? lobbyPage() : eventPage(exported))],
  [/^event\/(\d+)$/, eventPage],
  [/^event\/(\d+)\/entrant\/(\d+)(?:\/against\/(\d+))?$/, entrantPage],
  [/^game\/(\d+)(?:\/(\d+))?(?:\/(first|second))?$/, gamePage],
  [/^projector(?:\/(\d+))?$/, projectorPage],
  [/^play$/, () => (exported === null ? playPage() : soloPage())],
  [/^table\/(\w+)$/, tablePage],
  [/^organiser$/, organiserPage],
  [/^enter(?:\/([\w-]+))?$/, enterPage],
];
const MENU =
  exported === null
    ? [
        ["#/", "Lobby"],
        ["#/play", "Play"],
        ["#/projector", "Projector"],
        ["#/organiser", "Organiser"],
      ]
    : [
        ["#/", "Event"],
        ["#/play", "Play Hex"],
      ];
const LOOKS = {
  theme: [
    ["auto", "Automatic"],
    ["light", "Light"],
    ["dark", "Dark"],
  ],
  skin: [
    ["wood", "Wood"],
    ["slate", "Slate"],
    ["meadow", "Meadow"],
  ],
};

/** A page, and how its loading stands. */
class Visit {
  hasLoaded = false;
  isLoading = false;
  isStale = true;
  loadedAt = 0;
  failure = "";

  /** @param {Page | undefined} page */
  constructor(page) {
    this.page = page;
    if (!page) this.failure = "there is no such page";
  }

  async freshen() {
    const { page } = this;
    const isWanted = this.isStale || (this.hasLoaded && page?.polls?.());
    if (
      !page ||
      !isWanted ||
      this.isLoading ||
      Date.now() - this.loadedAt < (this.hasLoaded ? (page.pace ?? 0) : 1000)
    )
      return;
    [this.isLoading, this.isStale, this.loadedAt] = [true, false, Date.now()];
    try {
      await page.load();
      [this.hasLoaded, this.failure] = [true, ""];
    } catch (error) {
      // Without the server, what is shown stays up and is marked as out of date.
      if (error instanceof Refusal) [this.hasLoaded, this.failure] = [false, error.message];
      else this.isStale = true;
    }
    this.isLoading = false;
    redraw();
  }
}

let visit = new Visit(undefined);
/** What was last brought into view or given the focus, so that each is done only once. */
const attended = { move: "", control: /** @type {Element | null} */ (null) };

function navigate() {
  const address = location.hash.replace(/^#\/?/, "");
  const [pattern, open] = ROUTES.find(([pattern]) => pattern.test(address)) ?? [];
  cause.revision = "";
  visit = new Visit(open?.(...(pattern?.exec(address)?.slice(1) ?? [])));
  document.querySelector("main")?.replaceChildren();
  scrollTo(0, 0);
  draw();
  visit.freshen();
}

function frame() {
  const { page, hasLoaded, failure } = visit;
  const here = `#/${location.hash.split("/")[1] ?? ""}`;
  const look = (/** @type {keyof typeof LOOKS} */ name, /** @type {string} */ label) =>
    choice(label, recall(name, LOOKS[name][0][0]), LOOKS[name], (value) => remember(name, value));
  const own =
    exported === null && recall("role", /** @type {string} */ ("")) === "owner"
      ? [["#/enter", "Your games"]]
      : [];
  const menu = [...MENU, ...own].map(([href, label]) =>
    h("a", { href, "aria-current": href === here && "page" }, label),
  );
  const lost =
    link.lostAt &&
    `Out of date: the server was last heard at ${link.lostAt.toLocaleTimeString()}. Looking for it…`;
  return h(
    page?.isBare && hasLoaded ? "div.bare" : "div",
    { id: "app" },
    h(
      "header.top",
      {},
      h("a.brand", { href: "#/" }, h("img", { src: "icon.svg", alt: "" }), "Matchhall"),
      h("nav", {}, menu),
    ),
    h("div.stale", { role: "alert" }, lost),
    h(
      "main",
      {},
      hasLoaded
        ? page?.draw()
        : failure &&
            card(
              "Nothing here",
              h("p", {}, `${capitalised(failure)}.`),
              h("a.button", { href: "#/" }, "To the front page"),
            ),
    ),
    h("footer.bottom.row", {}, look("theme", "Theme"), look("skin", "Boards")),
  );
}

function draw() {
  for (const [name, options] of Object.entries(LOOKS))
    document.documentElement.setAttribute(`data-${name}`, recall(name, options[0][0]));
  document.title = visit.hasLoaded ? `${visit.page?.title()} · Matchhall` : "Matchhall";
  const focused = document.activeElement?.closest("td a")?.getAttribute("href");
  morph(/** @type {Element} */ (document.getElementById("app")), frame());
  // Rows move as results come in, and the focus goes with its link.
  if (focused && document.activeElement?.getAttribute("href") !== focused) {
    const moved = document.querySelector(`td a[href="${focused}"]`) ?? document.querySelector("h1");
    /** @type {HTMLElement | null} */ (moved)?.focus({ preventScroll: true });
  }
  const [move, control] = [
    document.querySelector(".moves [aria-current]"),
    document.querySelector("[data-focus]"),
  ];
  if (move instanceof HTMLElement && move.textContent !== attended.move)
    move.parentElement?.scrollTo(0, move.offsetTop - 100);
  if (control instanceof HTMLElement && control !== attended.control) control.focus();
  [attended.move, attended.control] = [move?.textContent ?? "", control];
}

addEventListener("redraw", draw);
addEventListener("hashchange", navigate);
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, select, pre");
  if (visit.hasLoaded && !isTyping && !event.altKey && !event.ctrlKey && !event.metaKey)
    visit.page?.key?.(event);
});
setInterval(() => {
  if (document.hidden) return;
  if (visit.hasLoaded && visit.page?.tick?.()) draw();
  visit.freshen();
}, 200);
if (exported === null) {
  listen((revision) => {
    cause.revision = revision;
    visit.isStale = true;
    if (revision) visit.freshen();
    else draw();
  });
}
navigate();
