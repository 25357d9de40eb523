// A panel's handles, and what a mouse or a finger does with them. handles.py writes the data.

import { children, drawShapes, update } from "./elements.js";

/**
 * @typedef {{places: number[][], glyph: import("./elements.js").Shape[], halo: number, haloOffset: number[],
 *   colour: string, extent: number[], free: boolean[], limits: number[][], anywhere: boolean}} Handle
 * @typedef {{mark: number, index: number, place: number[], offset: number[], pointer: number | null}} Grip
 * @typedef {{mark: number, index: number, x: number, y: number}} Drag
 */

const FINGER_REACH = 22; // CSS pixels from a handle's centre
const MOUSE_REACH = 16;
const TREMOR = 8; // CSS pixels that a finger may move in a tap

/**
 * Call `act` once the touch has proved to be a tap or a sideways drag. A vertical swipe is left to scroll the page.
 * @type {(start: PointerEvent, act: (event: PointerEvent) => void) => void}
 */
export const unlessScrolling = (start, act) => {
  const decided = new AbortController();
  const decide = (/** @type {PointerEvent} */ event) => {
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY].map(Math.abs);
    if (event.pointerId !== start.pointerId || (event.type === "pointermove" && across + down < TREMOR)) return;
    decided.abort();
    if (event.type !== "pointercancel" && (across > down || across + down < TREMOR)) act(event);
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    addEventListener(type, decide, { capture: true, signal: decided.signal });
  }
};

export class Handles {
  /** @type {Handle[]} */
  all = [];
  /** The one in hand follows the pointer, and waits where it was dropped until a frame catches up. @type {Grip | null} */
  grip = null;

  /**
   * @param {{element: HTMLElement, plot: HTMLElement, box: number[]}} panel
   * @param {Element} group
   * @param {(drag: Drag, held: boolean) => void} report
   */
  constructor({ element, plot, box }, group, report) {
    this.element = element;
    this.plot = plot;
    this.box = box;
    this.group = group;
    this.report = report;
    element.addEventListener("pointerdown", (event) => this.press(event));
    element.addEventListener("pointermove", (event) => this.move(event));
    element.addEventListener("lostpointercapture", (event) => this.drop(event));
    // A touch scrolls the page unless its pointerdown, which comes first, has taken hold of something.
    element.addEventListener("touchstart", (event) => this.isHeld() && event.preventDefault(), { passive: false });
  }

  isHeld() {
    return this.grip !== null && this.grip.pointer !== null;
  }

  /** `midDrag` says that the frame answers a drag that had not ended. @type {(all: Handle[], midDrag: boolean) => void} */
  show(all, midDrag) {
    if (!midDrag && !this.isHeld()) this.grip = null;
    this.all = all;
    this.draw();
  }

  draw() {
    const all = this.all.flatMap((handle, mark) => handle.places.map((place, index) => ({ mark, index, place })));
    const groups = children(this.group, Array(all.length).fill("g"));
    all.forEach(({ mark, index, place }, number) => {
      const { free, halo, haloOffset, colour, glyph } = this.all[mark];
      const grip = this.grip?.mark === mark && this.grip.index === index ? this.grip : null;
      const [x, y] = place.map((value, axis) => (grip && free[axis] ? grip.place[axis] : value));
      const [circle, shapes] = children(groups[number], ["circle", "g"]);
      update(groups[number], { class: "mlteach-handle", transform: `translate(${x} ${y})` });
      update(circle, { r: halo, cx: haloOffset[0], cy: haloOffset[1], style: `fill:${colour};stroke:${colour}` });
      drawShapes(shapes, glyph);
    });
  }

  /** The pointer's place in the panel's units, and how many of them make a pixel. @param {PointerEvent} event */
  locate({ clientX, clientY }) {
    const { left, top, height } = this.plot.getBoundingClientRect();
    const scale = this.box[3] / height;
    return { scale, point: [this.box[0] + (clientX - left) * scale, this.box[1] + (clientY - top) * scale] };
  }

  /** The nearest handle within reach, or else the one that a press anywhere moves. @param {PointerEvent} event */
  pick(event) {
    const { point, scale } = this.locate(event);
    const reach = scale * (event.pointerType === "mouse" ? MOUSE_REACH : FINGER_REACH);
    const [left, top, width, height] = this.box;
    const inBox = point[0] >= left && point[0] <= left + width && point[1] >= top && point[1] <= top + height;
    const candidates = this.all.flatMap(({ places, extent, anywhere }, mark) =>
      places.flatMap((place, index) => {
        const offset = place.map((value, axis) => value - point[axis]);
        const near = Math.hypot(...offset.map((value, axis) => Math.max(0, Math.abs(value) - extent[axis]))) <= reach;
        if (!near && !(anywhere && inBox)) return [];
        const distance = Math.hypot(...offset) + (near ? 0 : width + height);
        return [{ mark, index, place, near, distance, offset: anywhere ? [0, 0] : offset }];
      }),
    );
    return candidates.sort((a, b) => a.distance - b.distance)[0];
  }

  /** @param {PointerEvent} event */
  press(event) {
    const picked = event.button === 0 && !this.isHeld() && this.pick(event);
    if (!picked) return;
    event.stopPropagation();
    this.element.setPointerCapture(event.pointerId);
    const grab = (/** @type {PointerEvent} */ latest) => {
      this.grip = { ...picked, pointer: event.pointerId };
      update(this.element, { "data-pointer": "grabbing" });
      this.move(latest);
    };
    if (event.pointerType === "mouse" || (picked.near && this.all[picked.mark].free[1])) grab(event);
    else unlessScrolling(event, grab);
  }

  /** @param {PointerEvent} event */
  move(event) {
    if (!this.isHeld()) update(this.element, { "data-pointer": this.pick(event) ? "grab" : "" });
    const handle = this.grip && this.all[this.grip.mark];
    if (!handle || this.grip?.pointer !== event.pointerId) return;
    const { mark, index, offset } = this.grip;
    const [x, y] = (this.grip.place = this.locate(event).point.map((value, axis) => {
      const [low, high] = handle.limits[axis];
      return Math.min(Math.max(value + offset[axis], low), high);
    }));
    this.draw();
    this.report({ mark, index, x, y }, true);
  }

  /** @param {PointerEvent} event */
  drop(event) {
    if (this.grip?.pointer !== event.pointerId) return;
    const { mark, index, place } = Object.assign(this.grip, { pointer: null });
    update(this.element, { "data-pointer": "grab" });
    this.report({ mark, index, x: place[0], y: place[1] }, false);
  }
}
