// A lesson's page as a notebook: its cells in order, those that the learner has added, and the buttons for the whole.

import { button, find, findAll, make } from "../dom.js";
import * as work from "../work.js";
import { Cell, essence } from "./cell.js";
import { downloadNotebook } from "./download.js";
import { needs } from "./names.js";
import { Session } from "./session.js";

const DISPLACED = "The lesson has changed since you wrote this. Your version is kept here.";

export class Lesson {
  /** @type {Cell[]} */
  cells;
  /** The code from which each cell's stored output came. @type {Map<Cell, string>} */
  #firstBasis = new Map();

  /** @param {HTMLElement} bar Where the buttons for the whole lesson go. */
  constructor(bar) {
    this.name = bar.dataset.lesson ?? "";
    this.largestFile = Number(bar.dataset.largestFile);
    this.session = new Session(this);
    this.cells = findAll(document, ".live-cell").map((element) => new Cell(element, this));
    for (const cell of this.cells) this.#firstBasis.set(cell, JSON.stringify((cell.basis = this.basisOf(cell))));
    work.watch(() => {
      this.#placeAddedCells();
      for (const cell of this.cells) cell.load();
      this.compare();
    });

    const status = make("span", { className: "live-status", role: "status" });
    const download = () => downloadNotebook(this).catch(({ message }) => (status.textContent = `Not downloaded: ${message}.`));
    const reset = () => confirm("Delete all your work in this lesson?") && work.forget(`${this.name}/`);
    find(bar, "a[download]").replaceWith(button("Download the notebook", download));
    if (this.cells.length) bar.append(button("Open a CSV file", () => this.chooseFile(status)), button("Reset this lesson", reset));
    bar.append(status);
  }

  /** @param {Cell} cell */
  needs(cell) {
    return needs(cell, this.cells.slice(0, this.cells.indexOf(cell)));
  }

  /** All that a cell's output can depend on: its code, that of the cells it needs, and any file that they name. @param {Cell} cell */
  basisOf(cell) {
    const texts = [cell, ...this.needs(cell)].map(({ text }) => essence(text));
    const files = [...this.session.files].filter(([name]) => texts.some((text) => text.includes(name)));
    return [...texts, ...files.map(([name, { opened }]) => `${name} ${opened}`)];
  }

  /** @param {Cell} cell */
  isCurrent(cell) {
    return JSON.stringify(cell.basis) === JSON.stringify(this.basisOf(cell));
  }

  /** The explorer that came with the page has a Python of its own, so it is kept while it is current. @param {Cell} cell */
  showsItsFirstExplorer(cell) {
    return !!cell.output.querySelector("[data-state=live] > script") && this.#firstBasis.get(cell) === JSON.stringify(this.basisOf(cell));
  }

  compare() {
    for (const cell of this.cells) cell.compare(this.basisOf(cell));
  }

  /** @param {Cell} cell */
  addAfter(cell) {
    const id = `own-${Date.now().toString(36)}`;
    work.save(`${this.name}/cell:${id}`, { answer: "", after: cell.id, section: cell.element.closest("section")?.id });
    this.cells.find((each) => each.id === id)?.editor.focus();
  }

  /** The file stays in this page's memory, and goes nowhere. @param {HTMLElement} status */
  chooseFile(status) {
    const input = make("input", { type: "file", accept: ".csv,.tsv,.txt" });
    input.onchange = () => {
      const [file] = input.files ?? [];
      if (file.size > this.largestFile * 1e6) {
        status.textContent = `${file.name} has ${(file.size / 1e6).toFixed(1)} MB, and the limit is ${this.largestFile} MB.`;
        return;
      }
      const reader = new FileReader();
      reader.onerror = () => (status.textContent = `${file.name} could not be read.`);
      reader.onload = () => {
        const name = file.name.normalize();
        this.session.files.set(name, { content: String(reader.result).replace(/^.*,|^data:$/, ""), opened: Date.now() });
        status.textContent = `Until you leave this page, cells can read it as ${JSON.stringify(name)}.`;
        this.compare();
      };
      reader.readAsDataURL(file);
    };
    input.click();
  }

  /** Kept code that belongs to none of the page's own cells gets a cell, as near to its old place as can be found. */
  #placeAddedCells() {
    for (const cell of this.cells.filter(({ isAdded, key }) => isAdded && !work.load(key))) cell.element.remove();
    for (const key of work.keys(`${this.name}/`).filter((each) => !/\/(opened|working):/.test(each))) {
      if (this.cells.some((cell) => cell.key === key)) continue;
      const { after, section, note } = work.load(key) ?? {};
      const element = make("div", { className: "live-cell" }, ...["live-editor", "live-output"].map((className) => make("div", { className })));
      if (note || !after) element.prepend(make("p", { className: "live-note" }, note ?? DISPLACED));
      Object.assign(element.dataset, { id: key.replace(/^.*?\/(cell:)?/, ""), added: "" });
      const anchor = this.cells.find((cell) => [cell.id, cell.exercise].includes(after ?? "") && cell.element.isConnected);
      if (anchor) anchor.element.after(element);
      else (document.getElementById(section ?? "") ?? find(document, ".bd-article > section")).append(element);
      this.cells.push(Object.assign(new Cell(element, this), { key }));
    }
    this.cells = findAll(document, ".live-cell").map((element) => /** @type {any} */ (element).cell);
  }
}
