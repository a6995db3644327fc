// Listens to the server's stream, finds the server again when it is lost, and knows since when that is.

const LONGEST_SILENCE_MS = 8000;
const RETRY_MS = 1500;

/** `lostAt` is when the server was last heard, while the page is out of date. */
export const link = { lostAt: /** @type {Date | null} */ (null) };

/** @param {(revision: string) => void} onChange Called with "" when only the link has changed. */
export function listen(onChange) {
  /** @type {EventSource | null} */
  let stream = null;
  let [heardAt, triedAt, failures] = [Date.now(), 0, 0];

  const hear = (/** @type {string} */ revision) => {
    const wasLost = link.lostAt !== null;
    [heardAt, failures, link.lostAt] = [Date.now(), 0, null];
    if (revision || wasLost) onChange(revision);
  };
  const close = () => {
    stream?.close();
    stream = null;
  };
  const fail = () => {
    close();
    // The server ends a stream now and then, so one failure means nothing.
    if (++failures > 1 && link.lostAt === null) {
      link.lostAt = new Date(heardAt);
      onChange("");
    }
  };
  const tend = () => {
    // A browser has only six connections to a server, so a tab that nobody sees gives its own up.
    if (document.hidden) return close();
    if (stream && Date.now() - Math.max(heardAt, triedAt) > LONGEST_SILENCE_MS) {
      failures += 1;
      fail();
    }
    if (stream || Date.now() - triedAt < RETRY_MS) return;
    [stream, triedAt] = [new EventSource("api/stream"), Date.now()];
    stream.addEventListener("hall", (message) => hear(JSON.parse(message.data).revision));
    stream.addEventListener("ping", () => hear(""));
    stream.addEventListener("error", fail);
  };
  setInterval(tend, 250);
  tend();
}
