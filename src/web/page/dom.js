// Builds elements, and updates the page to match them. Text only ever becomes text nodes.

const SVG_TAGS = new Set([
  "svg",
  "g",
  "path",
  "polygon",
  "polyline",
  "circle",
  "ellipse",
  "rect",
  "line",
  "text",
  "tspan",
]);
const HANDLERS = ["onclick", "oninput", "onchange", "onsubmit", "onkeydown", "onpointermove", "onerror"];

/**
 * Makes an HTML or SVG element. Children that are null, undefined or false are left out.
 * @param {string} selector A tag, with any classes after dots.
 * @param {Record<string, unknown>} [attributes]
 * @param {...Child} children
 * @returns {Element}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".").filter(Boolean);
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length > 0) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) Reflect.set(element, name, value || null);
    else if (value !== undefined && value !== null && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  addChild(element, children);
  return element;
}

/**
 * @param {Element} parent
 * @param {Child} child
 */
function addChild(parent, child) {
  if (Array.isArray(child)) child.forEach((each) => addChild(parent, each));
  else if (child instanceof Node) parent.append(child);
  else if (child || child === 0) parent.append(String(child));
}

/**
 * An element is replaced, and not updated, if its `key` changes.
 * @param {Node} node
 */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("key") : null;
}

/**
 * Makes `old` equal to `fresh`. It changes as little as it can,
 * so that focus, scrolling and typing survive a live update.
 * @param {Element} old
 * @param {Element} fresh
 */
export function patch(old, fresh) {
  const hasNewValue = old.getAttribute("value") !== fresh.getAttribute("value");
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(old, name, Reflect.get(fresh, name));
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  olds.slice(freshes.length).forEach((child) => child.remove());
  freshes.forEach((child, place) => {
    const former = olds[place];
    if (!former) old.append(child);
    else if (former.nodeName !== child.nodeName || keyOf(former) !== keyOf(child)) former.replaceWith(child);
    else if (former instanceof Element && child instanceof Element) patch(former, child);
    else if (former.nodeValue !== child.nodeValue) former.nodeValue = child.nodeValue;
  });
  if (hasNewValue && (old instanceof HTMLInputElement || old instanceof HTMLSelectElement)) {
    old.value = fresh.getAttribute("value") ?? "";
  }
}

/** Asks for the page to be drawn again. */
export function redraw() {
  dispatchEvent(new Event("redraw"));
}

/**
 * Wraps an event handler, so that the page is drawn again after it.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => unknown} change
 * @returns {(...given: Arguments) => Promise<void>}
 */
export function withRedraw(change) {
  return async (...given) => {
    await change(...given);
    redraw();
  };
}
