// How many exercises pass, beside each lesson in the contents, and where to go on from.

import { findAll, make } from "./dom.js";
import * as work from "./work.js";

const LAST_READ = `mlteach-last-read:${work.COURSE.pathname}`;

/** @param {Element} link */
const lessonOf = (link) => /** @type {HTMLAnchorElement} */ (link).pathname.match(/\/notebooks\/(.+)\.html$/)?.[1] ?? "";

/** @param {Record<string, string[]>} exercises The names of each lesson's exercises. */
export function showProgress(exercises) {
  for (const link of findAll(document, "a.lesson-card, .bd-sidenav a")) {
    const lesson = lessonOf(link);
    const total = exercises[lesson]?.length;
    if (!total) continue;
    const badge = (link.querySelector(".lesson-time") ?? link).appendChild(make("span", { className: "live-progress" }));
    work.watch(() => {
      const passed = exercises[lesson].filter((name) => work.load(`${lesson}/${name}`)?.passed).length;
      badge.classList.toggle("complete", passed === total);
      if (link.matches(".lesson-card")) badge.textContent = `${passed} of ${total} passed`;
      else badge.textContent = passed ? `${passed}/${total}` : "";
    });
  }
}

/** @param {string} lesson */
export function noteVisit(lesson) {
  try {
    if (/^\d/.test(lesson)) localStorage.setItem(LAST_READ, JSON.stringify({ version: 1, lesson }));
  } catch {
    // The home page then offers the start.
  }
}

/** Turn Start into Continue, for someone who has begun. @param {HTMLAnchorElement} start */
export function offerToContinue(start) {
  const lastRead = work.isAvailable() && localStorage.getItem(LAST_READ);
  const lesson = lastRead ? JSON.parse(lastRead).lesson : work.keys("").at(-1)?.split("/")[0];
  const card = findAll(document, "a.lesson-card").find((link) => lessonOf(link) === lesson);
  if (!card) return;
  start.href = /** @type {HTMLAnchorElement} */ (card).href;
  start.textContent = `Continue: ${card.querySelector("strong")?.textContent}`;
}
