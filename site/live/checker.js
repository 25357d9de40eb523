// Runs learners' answers in a Python of their own, so that stopping one costs the explorers nothing.

import { Python } from "./python.js";

const LIMIT_SECONDS = 8;
const TOO_SLOW = `Your code was still running after ${LIMIT_SECONDS} seconds. Look for a loop that never ends`;

/** @typedef {{verdict: string, html: string, line: number | null}} Feedback */
/** @typedef {{onProgress: (words: string) => void, onPrint: (text: string) => void}} Listener */

/** @type {Promise<Python> | undefined} */
let current;
/** @type {Listener | undefined} */
let listener;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

async function start() {
  const python = new Python((words) => listener?.onProgress(words));
  python.onOutput = (output) => output.kind === "printed" && listener?.onPrint(output.text);
  await python.ready;
  await python.ask("prepare");
  return python;
}

/** Start Python, unless it is running or on its way. */
export function prepare() {
  if (!current) {
    current = start();
    current.catch(() => (current = undefined));
  }
  return current;
}

/**
 * Rejects with a sentence for the learner if there is no verdict.
 * @param {string} name
 * @param {string} source
 * @param {Listener} newListener
 * @returns {Promise<Feedback>}
 */
export function check(name, source, newListener) {
  const feedback = queue.then(() => {
    listener = newListener;
    return run(name, source).finally(() => (listener = undefined));
  });
  queue = feedback.catch(() => {});
  return feedback;
}

/**
 * @param {string} name
 * @param {string} source
 */
async function run(name, source) {
  listener?.onProgress("Starting Python…");
  const python = await prepare().catch(({ message }) => {
    throw new Error(`Not checked, because Python did not start: ${message}. Press Check to try again.`);
  });
  listener?.onProgress("Checking…");
  const timer = setTimeout(() => python.stop(TOO_SLOW), LIMIT_SECONDS * 1000);
  try {
    const feedback = await python.ask("run", name, source, [], name);
    if (feedback.outOfMemory) replace(python); // a worker gives memory back only by ending
    return feedback;
  } catch (error) {
    replace(python);
    const { message } = /** @type {Error} */ (error);
    throw new Error(message === TOO_SLOW ? `Stopped. ${message}.` : `Python stopped: ${message}.`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}

/** @param {Python} python */
function replace(python) {
  python.stop("replaced");
  current = undefined;
  prepare();
}
