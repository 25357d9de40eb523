// A learner's answers, kept in the browser. docs/website.md gives the format.

const VERSION = 1;
const COURSE = new URL("../../../..", import.meta.url).pathname;
const PREFIX = `mlteach:${COURSE}:`;

/** @typedef {{answer: string, passed: boolean}} Work */

/** @type {Set<() => void>} */
const watchers = new Set();
/** What the browser refused to keep, so that it lasts at least as long as the page. @type {Map<string, Work>} */
const unsaved = new Map();

/** @param {string} id */
function stored(id) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + id) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} id An exercise, as "lesson/name".
 * @returns {Work | undefined}
 */
export function load(id) {
  const record = stored(id);
  const readable = record?.version === VERSION && typeof record.answer === "string";
  return unsaved.get(id) ?? (readable ? { answer: record.answer, passed: record.passed === true } : undefined);
}

/**
 * @param {string} id
 * @param {Work} work
 */
export function save(id, work) {
  unsaved.set(id, work);
  try {
    if (!isFromNewerSite(id)) {
      localStorage.setItem(PREFIX + id, JSON.stringify({ version: VERSION, ...work }));
      unsaved.delete(id);
    }
  } catch {
    // `whyNotKept` tells the learner.
  }
  announce();
}

/** @param {string} start An exercise, or "lesson/" for a whole lesson, or "" for the whole course. */
export function forget(start) {
  const matches = (/** @type {string} */ id) => (/(^|\/)$/.test(start) ? id.startsWith(start) : id === start);
  for (const id of [...unsaved.keys()].filter(matches)) unsaved.delete(id);
  for (const key of isAvailable() ? Object.keys(localStorage) : []) {
    if (key.startsWith(PREFIX) && matches(key.slice(PREFIX.length))) localStorage.removeItem(key);
  }
  announce();
}

/**
 * Why an answer will be gone after a reload, or "" if it will not.
 * @param {string} id
 */
export function whyNotKept(id) {
  if (isFromNewerSite(id)) return "A newer version of this site saved your answer, and this one leaves it untouched.";
  if (!isAvailable()) return "This browser does not let the page store anything.";
  return unsaved.has(id) ? "This browser refused to store your answer; its storage may be full." : "";
}

/** @param {string} id */
function isFromNewerSite(id) {
  return stored(id)?.version > VERSION;
}

export function isAvailable() {
  try {
    return localStorage.length >= 0;
  } catch {
    return false;
  }
}

/**
 * Call `watcher` now, and whenever the work changes, in this tab or another.
 * @param {() => void} watcher
 */
export function watch(watcher) {
  watchers.add(watcher);
  watcher();
}

function announce() {
  for (const watcher of watchers) watcher();
}

addEventListener("storage", announce);
addEventListener("pageshow", announce); // a page that the Back button revives has missed the storage events
