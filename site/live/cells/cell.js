// One code cell on the page: its editor, its buttons, its output, and whether that output is current.

import { button, find, make } from "../dom.js";
import * as work from "../work.js";
import { Editor } from "./editor.js";
import { namesIn } from "./names.js";

/** Blank lines, and spaces at the ends of lines, change no result. @param {string} text */
export const essence = (text) => text.replace(/\s+$/gm, "").replace(/^\s*\n/, "");

export class Cell {
  /** The code that its output came from: its own, then that of the cells it needs. @type {string[] | undefined} */
  basis;
  /** The essence of the text that was last judged right. @type {string | undefined} */
  #passing;
  #names = { text: "", names: namesIn("") };
  #status = make("span", { className: "live-status", role: "status" });
  #stale = make("p", { className: "live-stale" });
  #warning = make("p", { className: "live-problem" });
  #buttons;

  /**
   * @param {HTMLElement} element
   * @param {import("./lesson.js").Lesson} lesson
   */
  constructor(element, lesson) {
    this.element = Object.assign(element, { cell: this });
    this.id = element.dataset.id ?? "";
    this.exercise = element.dataset.exercise;
    this.isAdded = "added" in element.dataset;
    this.key = `${lesson.name}/${this.exercise ?? `cell:${this.id}`}`;
    this.output = find(element, ".live-output");
    this.verb = this.exercise ? "Check" : "Run";
    const listing = find(element, ".live-editor");
    this.original = listing.textContent?.replace(/\n$/, "") ?? "";
    this.editor = new Editor(listing, {
      text: this.original,
      label: this.exercise ? `Your Python for the exercise ${this.exercise}` : "Python code",
      onEdit: () => this.save(),
      onRun: () => lesson.session.run(this),
    });
    listing.addEventListener("focusin", () => lesson.session.prepare());

    this.#buttons = {
      run: button(this.verb, () => lesson.session.run(this)),
      stop: button("Stop", () => lesson.session.stop()),
      reset: button(this.isAdded ? "Delete" : "Reset", () => this.#reset()),
      file: button("Open a CSV file", () => lesson.chooseFile(this.#status)),
      add: button("Add a cell", () => lesson.addAfter(this)),
    };
    const keys = make("span", { className: "live-keys" }, `Shift+Enter: ${this.verb}. Esc, then Tab: leave.`);
    listing.after(make("div", { className: "live-bar" }, ...Object.values(this.#buttons), this.#status, keys), this.#warning);
    this.output.before(this.#stale);
    element.querySelector(":scope > .live-status")?.remove();
    this.setBusy("");
  }

  get text() {
    return this.editor.text;
  }

  get names() {
    if (this.#names.text !== this.text) this.#names = { text: this.text, names: namesIn(this.text) };
    return this.#names.names;
  }

  save() {
    const section = this.element.closest("section")?.id;
    if (this.text === this.original && !this.isAdded) work.forget(this.key);
    else if (this.exercise) work.save(this.key, { answer: this.text, passed: essence(this.text) === this.#passing });
    else work.save(this.key, { section, ...work.load(this.key), answer: this.text });
  }

  /** Take the text that is kept, which another tab may have changed. */
  load() {
    const { answer, passed } = work.load(this.key) ?? { answer: this.original };
    this.editor.text = answer;
    if (passed) this.#passing = essence(answer);
    this.element.dataset.passed = String(passed === true);
    this.#buttons.reset.hidden = answer === this.original && !this.isAdded;
    this.#buttons.file.hidden = !answer.includes(".csv");
    if (answer !== this.original) this.element.querySelector(".live-code")?.setAttribute("open", "");
    const reason = work.whyNotKept(this.key);
    this.#warning.textContent = reason && `${reason} What you type here will be lost unless you download the notebook.`;
    if (this.element.ariaBusy !== "true") this.setBusy("");
  }

  /** @param {string} verdict */
  judged(verdict) {
    this.#passing = verdict === "correct" ? essence(this.text) : undefined;
    this.save();
  }

  /** Say in words if the output is not that of the code as it stands. @param {string[]} basis */
  compare(basis) {
    const changed = this.basis !== undefined && JSON.stringify(basis) !== JSON.stringify(this.basis);
    const cause = basis[0] === this.basis?.[0] ? "something above, which this cell may use, has changed" : "the code has changed";
    const words = changed && this.output.hasChildNodes() ? `Out of date: ${cause}. Press ${this.verb}.` : "";
    if (this.#stale.textContent !== words) this.#stale.textContent = words;
    this.element.dataset.stale = String(changed);
    if (changed && this.#status.textContent === "✓ Passed" && this.output.hasChildNodes()) this.#status.textContent = "";
  }

  /** @param {string} words What it is waiting for, or "" when it is not. */
  setBusy(words) {
    this.element.ariaBusy = String(words !== "");
    this.#buttons.stop.hidden = !words;
    this.#status.textContent = words || (this.element.dataset.passed === "true" ? "✓ Passed" : "");
  }

  #reset() {
    if (this.text.trim() && !confirm(this.isAdded ? "Delete this cell?" : "Put this cell back as it was?")) return;
    work.forget(this.key);
  }
}
