// Runs a lesson's cells, one at a time, in a Python of their own. Stopping it costs the page's explorers nothing.

import { make } from "../dom.js";
import { showScene } from "../explorers.js";
import { Python } from "../python.js";
import { essence } from "./cell.js";
import { showOutput } from "./outputs.js";

/** @typedef {import("./cell.js").Cell} Cell */

const CHECK_SECONDS = 8;
const TOO_SLOW = `Stopped. Your code was still running after ${CHECK_SECONDS} seconds. Look for a loop that never ends`;
const [STOPPED, SUPERSEDED] = ["Stopped", "superseded"];

export class Session {
  /** What the learner has opened, in base 64, by name. @type {Map<string, {content: string, opened: number}>} */
  files = new Map();
  /** @type {Python | undefined} */
  #python;
  /** The cells whose names this Python holds. @type {Map<Cell, {basis: string, scenes: number[]}>} */
  #ran = new Map();
  /** @type {Set<string>} */
  #written = new Set();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Set<Cell>} */
  #waiting = new Set();
  /** @type {{target: Cell, basis: string} | undefined} */
  #running;

  /** @param {import("./lesson.js").Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
  }

  /** Start Python, unless it is running or on its way. */
  prepare() {
    if (!this.#python) {
      const python = (this.#python = new Python((words) => this.#running?.target.setBusy(words)));
      python.ready.then(() => python.ask("prepare")).catch(() => this.#python === python && this.#end(STOPPED));
    }
    return this.#python;
  }

  /** A second press waits its turn, and then runs the newest text. @param {Cell} cell */
  run(cell) {
    if (this.#running && this.#running.basis !== this.#basisOf(this.#running.target)) this.#end(SUPERSEDED);
    if (this.#waiting.has(cell) || (this.#running?.target === cell && this.#python)) return;
    this.#waiting.add(cell);
    cell.setBusy("Waiting for another cell…");
    this.#inTurn(async () => {
      if (!this.#waiting.delete(cell)) return;
      await this.#runWithNeeds(cell, true).catch(({ message }) => {
        if (message !== SUPERSEDED) cell.output.append(make("p", { className: "live-problem" }, `${message}.`));
      });
      if (!this.#waiting.has(cell)) cell.setBusy("");
      this.lesson.compare();
    });
  }

  stop() {
    for (const cell of this.#waiting) cell.setBusy("");
    this.#waiting.clear();
    this.#end(STOPPED);
  }

  /** @param {string} reason */
  #end(reason) {
    this.#python?.stop(reason);
    this.#python = undefined;
    this.#ran.clear();
    this.#written.clear();
  }

  /** @param {Cell} cell */
  #basisOf(cell) {
    return JSON.stringify(this.lesson.basisOf(cell));
  }

  /** @type {<T>(job: () => Promise<T>) => Promise<T>} */
  #inTurn(job) {
    const done = this.#queue.then(job);
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * @param {Cell} target
   * @param {boolean} shown Whether to replace the target's output.
   */
  async #runWithNeeds(target, shown) {
    this.#running = { target, basis: this.#basisOf(target) };
    const python = this.prepare();
    if (shown && !this.lesson.showsItsFirstExplorer(target)) this.#clear(target);
    try {
      target.setBusy("Starting Python…");
      await python.ready.catch(({ message }) => {
        throw new Error([STOPPED, SUPERSEDED].includes(message) ? message : `Python did not start: ${message}`);
      });
      for (const [name, { content, opened }] of this.files) {
        if (!this.#written.has(name + opened)) await python.ask("file", name, content);
        this.#written.add(name + opened);
      }
      // A cell that has run may have changed an object, such as a generator. So all start afresh if one must.
      const needed = this.lesson.needs(target);
      const isCurrent = (/** @type {Cell} */ cell) => this.#ran.get(cell)?.basis === this.#basisOf(cell);
      const due = needed.some((cell) => this.#ran.has(cell) && !isCurrent(cell)) ? needed : needed.filter((cell) => !isCurrent(cell));
      for (const [index, cell] of due.entries()) {
        target.setBusy(`Running the cells above: ${index + 1} of ${due.length}…`);
        if (await this.#runAlone(python, cell, !this.lesson.isCurrent(cell))) continue;
        cell.element.scrollIntoView({ block: "center" });
        throw new Error("Not run, because a cell above that it needs stopped with an error");
      }
      target.setBusy(target.exercise ? "Checking…" : "Running…");
      await this.#runAlone(python, target, shown && !this.lesson.showsItsFirstExplorer(target));
    } catch (error) {
      if (this.#python === python && python.hasStopped) this.#end(STOPPED);
      throw error;
    } finally {
      this.#running = undefined;
    }
  }

  /** @param {Cell} cell */
  #clear(cell) {
    cell.output.replaceChildren();
    cell.editor.markLine(null);
    cell.basis = this.lesson.basisOf(cell);
    this.lesson.compare();
  }

  /**
   * Resolves to whether it ran to its end. An error is shown even if the rest is not.
   * @type {(python: Python, cell: Cell, shown: boolean) => Promise<boolean>}
   */
  async #runAlone(python, cell, shown) {
    const [text, basis, scenes] = [cell.text, this.#basisOf(cell), /** @type {number[]} */ ([])];
    const isUnchanged = () => essence(cell.text) === essence(text);
    if (shown) this.#clear(cell);
    python.onOutput = (output) => {
      if (output.kind === "explorer") scenes.push(output.number);
      if (!isUnchanged() || !(shown || output.kind === "error")) return;
      if (output.kind === "explorer") this.#showExplorer(cell, scenes.length - 1, output);
      else showOutput(cell.output, output);
    };
    this.#ran.delete(cell);
    const timer = cell.exercise ? setTimeout(() => this.#end(TOO_SLOW), CHECK_SECONDS * 1000) : undefined;
    const above = this.lesson.needs(cell).map(({ id }) => id);
    const result = await python.ask("run", cell.id, text, above, cell.exercise ?? null).finally(() => clearTimeout(timer));
    if (!result.failed) this.#ran.set(cell, { basis, scenes });
    if (result.outOfMemory) this.#end("Python ran out of memory"); // a worker gives memory back only by ending
    if (cell.text === text) cell.editor.markLine(result.line ?? null);
    if (result.verdict && basis === this.#basisOf(cell)) cell.judged(result.verdict);
    return !result.failed;
  }

  /** If its Python has been stopped since, its cell runs again unseen. @type {(cell: Cell, index: number, scene: any) => void} */
  #showExplorer(cell, index, scene) {
    let { settings } = scene.frame;
    const basis = this.#basisOf(cell);
    const move = async (/** @type {object} */ request) => {
      const { frame, problem } = await this.prepare().ask("move", this.#ran.get(cell)?.scenes[index], request);
      if (problem) throw new Error("This explorer has stopped. Press Run to make it again.");
      return frame;
    };
    const ask = async (/** @type {object} */ request) => {
      if (!this.#ran.has(cell) && basis === this.#basisOf(cell)) {
        await this.#runWithNeeds(cell, false).finally(() => cell.setBusy(""));
        await move({ set: settings });
      }
      const frame = await move(request);
      settings = frame.settings;
      return frame;
    };
    showScene(cell.output.appendChild(make("div")), scene, (request) => this.#inTurn(() => ask(request)));
  }
}
