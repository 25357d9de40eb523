// Brings to life the elements that tools/site/explorers.py writes, on a lesson's page or a slide.

import { mount } from "../../mlteach/interaction/view.js";
import { makeControls } from "./controls.js";
import { button, find, findAll, make } from "./dom.js";
import { Python } from "./python.js";

/** @typedef {{request: any, resolvers: ((frame: any) => void)[]}} Waiting */

class Explorer {
  #element;
  #number;
  #call;
  #settings;
  #view;
  #controls;
  #picture = make("div", { className: "live-view", inert: true });
  #status;
  /** @type {Python | undefined} */
  #python;
  /** The request in flight, and those behind it. @type {Waiting[]} */
  #queue = [];
  #onFailure;

  /**
   * Shows the first frame, which the build stored, so that nothing on the page moves when Python arrives.
   * @param {HTMLElement} element
   * @param {number} number
   * @param {(error: Error) => void} onFailure
   */
  constructor(element, number, onFailure) {
    const { call, settings, layout, backdrops, frame } = JSON.parse(find(element, "script").textContent ?? "");
    this.#element = Object.assign(element, { explorer: this });
    this.#number = number;
    this.#call = call;
    this.#settings = settings;
    this.#onFailure = onFailure;
    this.#status = find(element, ".live-status");
    this.#controls = makeControls(layout, (request) => this.request(request));
    this.#status.before(this.#picture, this.#controls.element);
    this.#view = mount(this.#picture, layout, backdrops, (request) => this.request(request));
    this.#show(frame);
    element.classList.add("mounted");
  }

  /**
   * @param {"still" | "loading" | "live" | "failed"} state
   * @param {(Node | string)[]} status
   */
  setState(state, ...status) {
    this.#element.dataset.state = state;
    this.#picture.inert = this.#controls.element.disabled = state !== "live";
    this.#status.ariaLive = state === "loading" ? "off" : "polite";
    this.#status.replaceChildren(...status);
  }

  /** @param {Python} python */
  async open(python) {
    const { frame, problem } = await python.ask("open", this.#number, this.#call, this.#settings);
    if (problem) {
      this.setState("still", `A still picture. ${problem}`);
      return;
    }
    this.#python = python;
    this.#show(frame);
    this.setState("live");
  }

  /**
   * Resolves to the frame, once it is shown. A move that is still waiting gives way to a newer one.
   * @param {any} request
   * @returns {Promise<any>}
   */
  request(request) {
    return new Promise((resolve) => {
      const last = this.#queue.length > 1 ? this.#queue[this.#queue.length - 1] : undefined;
      if (last && ((last.request.set && request.set) || (last.request.held && request.drag))) {
        last.request = request.set ? { set: { ...last.request.set, ...request.set } } : request;
        last.resolvers.push(resolve);
      } else if (this.#queue.push({ request, resolvers: [resolve] }) === 1) {
        this.#sendAll();
      }
    });
  }

  async #sendAll() {
    this.#element.ariaBusy = "true";
    try {
      for (let answer = this.#sendFirst(); answer; ) {
        const frame = await answer;
        const [{ resolvers }] = this.#queue.splice(0, 1);
        answer = this.#sendFirst(); // Python works on the next frame while this one is drawn
        this.#show(frame);
        for (const resolve of resolvers) resolve(frame);
      }
    } catch (error) {
      this.#queue = [];
      this.#view.setWorking(false);
      this.#onFailure(/** @type {Error} */ (error));
    }
    this.#element.ariaBusy = "false";
  }

  #sendFirst() {
    const request = this.#queue[0]?.request;
    this.#view.setWorking(request?.press !== undefined);
    return request && this.#python?.ask("answer", this.#number, request);
  }

  /** @param {any} frame */
  #show(frame) {
    this.#view.show(frame);
    if (!this.#queue.length) this.#controls.show(frame.settings); // or a slider would jump back from under the finger
  }
}

/** @param {ParentNode} root */
export function startExplorers(root) {
  const explorers = findAll(root, ".live-explorer:has(script)").map((element, n) => new Explorer(element, n, fail));

  /** @param {Error} error */
  function fail({ message }) {
    const reason = `A still picture, because Python is not running: ${message}. `;
    for (const explorer of explorers) explorer.setState("failed", reason, button("Try again", load));
  }

  async function load() {
    try {
      const python = new Python((words) => explorers.forEach((explorer) => explorer.setState("loading", words)));
      await python.ready;
      for (const explorer of explorers) await explorer.open(python);
    } catch (error) {
      fail(/** @type {Error} */ (error));
    }
  }

  if (explorers.length) load();
}
