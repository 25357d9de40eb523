// Stopwatches for sliders and handles. They run inside the page, so that driving the browser adds nothing to the times.

/** @typedef {{grab(): void, move(place: number): void, release(place: number): void}} Hand */
/** @typedef {{bytes: number, owed: number, frame: number, handle: number, wake(): void}} Seen */

const DRAG_MS = 3000;
const pause = (/** @type {number} */ ms) => new Promise((done) => setTimeout(done, ms));

/**
 * @param {Element | null | undefined} element
 * @returns {any}
 */
function found(element) {
  if (!element) throw new Error("The output lacks a part that the benchmark needs.");
  return element;
}

/**
 * The mouse events that a hand on a slider would cause. A place is a fraction of the track.
 * @param {any} slider
 * @returns {Hand}
 */
function handOnSlider(slider) {
  const { left, width, top } = slider.querySelector(".noUi-base").getBoundingClientRect();
  /** @type {(node: Element, type: string, place: number, buttons: number) => boolean} */
  const send = (node, type, place, buttons) =>
    node.dispatchEvent(new MouseEvent(type, { bubbles: true, buttons, clientX: left + width * place, clientY: top }));
  return {
    grab: () => send(slider.querySelector(".noUi-handle"), "mousedown", slider.noUiSlider.getPositions()[0] / 100, 1),
    move: (place) => send(document.documentElement, "mousemove", place, 1),
    release: (place) => send(document.documentElement, "mouseup", place, 0),
  };
}

/**
 * The same for a handle in a picture. A place is a fraction of the panel's diagonal.
 * @param {Element} handle
 * @returns {Hand}
 */
function handOnPicture(handle) {
  const panel = found(handle.closest(".mlteach-panel"));
  const [box, grip] = [panel, found(handle.firstElementChild)].map((node) => node.getBoundingClientRect());
  /** @type {(type: string, clientX: number, clientY: number) => void} */
  const send = (type, clientX, clientY) =>
    panel.dispatchEvent(new PointerEvent(type, { pointerId: 1, pointerType: "mouse", clientX, clientY }));
  const along = (/** @type {number} */ place) => 0.3 + 0.5 * place;
  return {
    grab: () => send("pointerdown", grip.x + grip.width / 2, grip.y + grip.height / 2),
    move: (place) => send("pointermove", box.x + along(place) * box.width, box.y + along(place) * box.height),
    release: () => send("lostpointercapture", 0, 0),
  };
}

/**
 * Count what the kernel sends while `action` runs, and note when a new frame is shown and when a handle moves.
 * @template Result
 * @param {Element} control
 * @param {(seen: Seen) => Promise<Result>} action
 */
async function watching(control, action) {
  const kernel = /** @type {any} */ (window).jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const output = found(control.closest(".jp-OutputArea"));
  /** @type {Seen} */
  const seen = { bytes: 0, owed: 0, frame: 0, handle: 0, wake() {} };
  /** @type {(kernel: unknown, event: {msg: any, direction: string}) => void} */
  const onMessage = (_, { msg, direction }) => {
    if (direction === "send") seen.owed += Number(msg.header.msg_type === "comm_msg");
    else {
      seen.bytes += JSON.stringify(msg).length;
      seen.owed -= Number(msg.content.execution_state === "idle" && msg.parent_header.msg_type === "comm_msg");
    }
    seen.wake();
  };
  const note = (/** @type {"frame" | "handle"} */ what) => {
    seen[what] = performance.now();
    seen.wake();
  };
  const onImage = () => note("frame");
  const changes = new MutationObserver((records) => {
    for (const { target, attributeName } of records) {
      const element = target instanceof Element ? target : target.parentElement;
      if (element?.closest(".mlteach-handle")) note("handle");
      else if (attributeName !== "data-pointer" && !element?.closest(".mlteach-working")) note("frame");
    }
  });
  const live = output.querySelector(".mlteach-view, .widget-html-content");
  if (live) changes.observe(live, { subtree: true, childList: true, attributes: true, characterData: true });
  output.addEventListener("load", onImage, true);
  kernel.anyMessage.connect(onMessage);
  try {
    return await action(seen);
  } finally {
    kernel.anyMessage.disconnect(onMessage);
    output.removeEventListener("load", onImage, true);
    changes.disconnect();
  }
}

/**
 * One step: until the kernel has answered and the new picture is painted. Null if nothing changes.
 * @param {Element} slider
 * @param {number} place
 */
function step(slider, place) {
  return watching(slider, async (seen) => {
    const hand = handOnSlider(slider);
    const answered = new Promise((done) => (seen.wake = () => seen.frame && seen.owed <= 0 && done(true)));
    hand.grab();
    const start = performance.now();
    hand.move(place);
    hand.release(place);
    if (!(await Promise.race([answered, pause(3000)]))) return null;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return { ms: performance.now() - start, bytes: seen.bytes };
  });
}

/**
 * From end to end three times a second, and let go at `end`. Gives the new frames and the moves of a handle each
 * second, and how long after the release the picture went on changing.
 * @param {Element} control A slider, or a handle in a picture.
 * @param {number} end
 */
function drag(control, end) {
  return watching(control, async (seen) => {
    const hand = control.matches(".mlteach-handle") ? handOnPicture(control) : handOnSlider(control);
    let [frames, handleMoves] = [0, 0];
    hand.grab();
    const start = performance.now();
    for (let now = start; now - start < DRAG_MS; now = performance.now()) {
      const before = { ...seen };
      hand.move(Math.abs((((3 * (now - start)) / 1000) % 2) - 1));
      await new Promise(requestAnimationFrame);
      frames += Number(seen.frame !== before.frame);
      handleMoves += Number(seen.handle !== before.handle);
    }
    hand.move(end);
    hand.release(end);
    const released = performance.now();
    while (seen.owed > 0 || performance.now() - Math.max(released, seen.frame) < 300) await pause(50);
    const seconds = (released - start) / 1000;
    return { rate: frames / seconds, handle_rate: handleMoves / seconds, lag: Math.max(0, seen.frame - released) };
  });
}

Object.assign(window, { stopwatch: { step, drag } });
