// An explorer's sliders, menus and buttons, as the browser's own controls.

import { unlessScrolling } from "../../mlteach/interaction/handles.js";
import { button, make } from "./dom.js";

const MOST_DECIMALS = 6;
let choicesMade = 0;

/** @typedef {import("../../mlteach/interaction/view.js").Control} Control */

/**
 * @param {Control} control
 * @param {(value: number) => void} set
 */
function slider({ name, label, low, high, step, log, decimals }, set) {
  const toTrack = log ? Math.log10 : Number;
  const clamp = (/** @type {number} */ value) => Math.min(high, Math.max(low, value));
  // A browser drops the last step if rounding takes it beyond the end.
  const ends = { min: `${toTrack(low)}`, max: `${toTrack(high) + step / 1e6}`, step: `${step}` };
  const track = make("input", { type: "range", name, ariaLabel: label, ...ends });
  const box = make("input", { type: "number", step: "any", ariaLabel: `${label}, as a number` });
  box.dataset.name = name;
  let shown = "";

  /** @param {number} value */
  function show(value) {
    const fixed = decimals !== null && decimals <= MOST_DECIMALS;
    const text = fixed ? value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "") : `${Number(value.toPrecision(3))}`;
    track.value = `${toTrack(value)}`;
    if (text !== shown) track.ariaValueText = box.value = shown = text; // or a late frame would wipe what is being typed
  }

  /** @param {number} value */
  function move(value) {
    show(value);
    set(value);
  }

  const follow = () => move(clamp(log ? 10 ** track.valueAsNumber : track.valueAsNumber));
  // A browser moves the thumb as soon as a finger lands, though it may be about to scroll. So that move is held back.
  /** @type {{before: string, wanted: string} | null} */
  let touch = null;
  track.onpointerdown = (event) => {
    touch = event.pointerType === "mouse" ? null : { before: track.value, wanted: track.value };
    if (!touch) return;
    unlessScrolling(event, () => {
      if (touch && touch.wanted !== touch.before) {
        track.value = touch.wanted;
        follow();
      }
      touch = null;
    });
  };
  track.onkeydown = track.ontouchend = track.ontouchcancel = () => void (touch = null);
  track.oninput = () => {
    if (touch) [touch.wanted, track.value] = [track.value, touch.before];
    else follow();
  };
  box.onfocus = box.onclick = () => box.value === shown && box.select();
  box.onchange = () => {
    if (!Number.isNaN(box.valueAsNumber)) move(clamp(box.valueAsNumber));
    box.value = shown;
  };
  return { parts: [track, box], show };
}

/**
 * @param {Control} control
 * @param {(value: string) => void} set
 */
function choice({ name, label, options }, set) {
  const menu = make("select", { name, ariaLabel: label }, ...options.map((option) => new Option(option, option)));
  menu.onchange = () => set(options[menu.selectedIndex]);
  return { parts: [menu], show: (/** @type {string} */ value) => (menu.selectedIndex = options.indexOf(value)) };
}

/**
 * For slides, where an open drop-down would take the clicker's keys before the page could see them.
 * @param {Control} control
 * @param {(value: string) => void} set
 */
function choiceInARow({ label, options }, set) {
  const name = `choice-${++choicesMade}`;
  const boxes = options.map((option) => make("input", { type: "radio", name, onchange: () => set(option) }));
  const labels = boxes.map((box, index) => make("label", {}, box, `${options[index]}`));
  const row = make("div", { className: "live-choices", role: "radiogroup", ariaLabel: label }, ...labels);
  return { parts: [row], show: (/** @type {string} */ value) => (boxes[options.indexOf(value)].checked = true) };
}

/**
 * They start disabled.
 * @param {{controls: Control[], buttons: string[]}} layout
 * @param {(request: object) => void} send
 */
export function makeControls({ controls, buttons }, send) {
  const element = make("fieldset", { className: "live-controls", disabled: true });
  const made = controls.map((control) => {
    const set = (/** @type {unknown} */ value) => send({ set: { [control.name]: value } });
    const chooser = document.querySelector(".reveal") ? choiceInARow : choice;
    const { parts, show } = control.kind === "slider" ? slider(control, set) : chooser(control, set);
    const label = make("span", { ariaHidden: "true" }, control.label);
    element.append(make("div", { className: "live-control" }, label, ...parts));
    return { name: control.name, show };
  });
  const row = buttons.map((label) => button(label, () => send({ press: label })));
  element.append(make("div", { className: "live-buttons" }, ...row));

  /** @param {Record<string, any>} settings */
  function show(settings) {
    for (const { name, show } of made) show(/** @type {never} */ (settings[name]));
  }
  return { element, show };
}
