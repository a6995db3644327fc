// Shows a board that a referee's module draws. The module runs in a sandboxed frame, and nothing it says is trusted.

import { h, redraw } from "../dom.js";
import { request } from "../api.js";

const LONGEST_DRAWING_MS = 10_000;
const HEIGHT_LIMIT = 4000;
const REASON_LIMIT = 300;

/** Its attribute `state` has what to draw, as JSON. It sends a `change` event for a move, and `error` if it fails. */
class ModuleBoard extends HTMLElement {
  static observedAttributes = ["state", "scheme"];

  /** @type {HTMLIFrameElement | null} */
  frame = null;
  /** The module's source, until it has been sent. */
  source = /** @type {string | undefined} */ (undefined);
  isReady = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  deadline;

  async connectedCallback() {
    try {
      this.source = (await request(`events/${this.getAttribute("event")}/board`)).module;
    } catch {
      return this.fail("it could not be fetched");
    }
    if (!this.isConnected) return;
    this.frame = /** @type {HTMLIFrameElement} */ (
      h("iframe", { sandbox: "allow-scripts", src: "board.html", title: "The board", part: "frame" })
    );
    addEventListener("message", this.hear);
    this.awaitDrawing();
    // The frame is in a shadow root, where `patch` does not remove it.
    this.attachShadow({ mode: "open" }).append(this.frame);
  }

  disconnectedCallback() {
    removeEventListener("message", this.hear);
    clearTimeout(this.deadline);
  }

  attributeChangedCallback() {
    if (!this.isReady) return;
    const [state, scheme] = [JSON.parse(this.getAttribute("state") ?? "{}"), this.getAttribute("scheme")];
    this.frame?.contentWindow?.postMessage({ module: this.source, state, scheme }, "*");
    this.source = undefined;
    this.awaitDrawing();
  }

  awaitDrawing() {
    this.deadline ??= setTimeout(
      () => this.fail(`it drew nothing for ${LONGEST_DRAWING_MS / 1000} seconds`),
      LONGEST_DRAWING_MS,
    );
  }

  /** @param {string} reason */
  fail(reason) {
    this.dispatchEvent(new CustomEvent("error", { detail: reason.slice(0, REASON_LIMIT) }));
  }

  hear = (/** @type {MessageEvent<BoardMessage | null>} */ { source, data }) => {
    if (!this.frame || source !== this.frame.contentWindow || !data) return;
    if (data.isReady && !this.isReady) {
      this.isReady = true;
      this.attributeChangedCallback();
    }
    if (data.isDrawn) this.deadline = void clearTimeout(this.deadline);
    if (typeof data.height === "number") this.frame.style.height = `${Math.min(data.height, HEIGHT_LIMIT)}px`;
    if (typeof data.move === "string") this.dispatchEvent(new CustomEvent("change", { detail: data.move }));
    if (typeof data.failure === "string") this.fail(data.failure);
  };
}

customElements.define("module-board", ModuleBoard);

/**
 * @param {number} event The event that has the module.
 * @param {{view: string, seat: number | null, legal: string[]}} state
 * @param {(move: string) => void} onMove
 * @param {(reason: string) => void} onFailure
 */
export function moduleBoard(event, state, onMove, onFailure) {
  const { theme } = document.documentElement.dataset;
  return h("module-board.board", {
    key: event,
    event,
    state: JSON.stringify(state),
    scheme: theme === "auto" ? "light dark" : theme,
    onchange: (/** @type {CustomEvent<string>} */ { detail }) => onMove(detail),
    onerror: (/** @type {CustomEvent<string>} */ { detail }) => {
      onFailure(detail);
      redraw();
    },
  });
}
