// The view as a notebook widget, beside ipywidgets' own sliders and buttons.

import { mount } from "./view.js";

/**
 * @typedef {{get(name: string): any, set(name: string, value: unknown): void, save_changes(): void,
 *   on(event: string, action: (...details: any[]) => void): void, widget_manager: any}} Model
 */

/** @param {Element} explorer */
function nameSliders(explorer) {
  for (const slider of explorer.querySelectorAll(".widget-slider")) {
    const label = slider.querySelector(".widget-label")?.textContent ?? "";
    slider.querySelector(".noUi-handle, .ui-slider-handle")?.setAttribute("aria-label", label);
  }
}

/** @param {Event} event */
function takeFocus({ target }) {
  if (!(target instanceof HTMLElement)) return;
  // What is typed then replaces the number, instead of landing in the middle of it.
  if (target.matches(".widget-readout")) getSelection()?.selectAllChildren(target);
  // Safari gives a pressed button no focus, which would leave the keys with the notebook.
  target.closest("button")?.focus();
}

/**
 * A notebook takes single letters as commands to insert and cut cells.
 * @param {KeyboardEvent} event
 */
function keepLetters(event) {
  if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation();
}

export default {
  /** @param {{model: Model, el: HTMLElement}} widget */
  render({ model, el }) {
    const view = mount(el, model.get("plan"), (request) => {
      view.setWorking(true);
      model.set("request", request);
      model.save_changes();
    });
    /** @type {unknown} */
    let sceneryShown;
    const show = () => {
      const scenery = model.get("scenery");
      view.show({ ...model.get("frame"), scenery: scenery === sceneryShown ? undefined : scenery });
      sceneryShown = scenery;
    };
    show();
    model.on("change:frame", show);
    model.on("change:scenery", show);
    // A busy kernel says nothing, so the wait is timed here. Only a move by hand has an `updated_view`.
    for (const id of model.get("plan").widgets) {
      model.widget_manager.get_model(id).then((/** @type {Model} */ control) => {
        control.on("change", (_, options) => options?.updated_view && view.setWorking(true));
      });
    }
    const onButton = (/** @type {any} */ { target }) => target.closest("button") && view.setWorking(true);

    // The controls can be reached only once the view is on the page, which is when it gets a size.
    const placed = new ResizeObserver(() => {
      const explorer = el.closest(".mlteach-explorer");
      if (!(explorer instanceof HTMLElement)) return;
      nameSliders(explorer);
      explorer.addEventListener("click", takeFocus);
      explorer.addEventListener("click", onButton);
      explorer.addEventListener("keydown", keepLetters);
      model.set("on_page", true);
      model.save_changes();
    });
    placed.observe(el);
    return () => placed.disconnect();
  },
};
