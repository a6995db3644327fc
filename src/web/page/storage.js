// What this browser remembers. Where storage is forbidden, that lasts only as long as the page.

/** @type {Map<string, string>} */
const unsaved = new Map();

/**
 * @template T
 * @param {string} name
 * @param {T} otherwise
 * @returns {T}
 */
export function recall(name, otherwise) {
  try {
    return JSON.parse(unsaved.get(name) ?? localStorage.getItem(`matchhall.${name}`) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`matchhall.${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, JSON.stringify(value));
  }
}
