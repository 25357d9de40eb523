// Stopwatches for sliders. They run inside the page, so that driving the browser adds nothing to the times.
window.stopwatch = {
  pause: (ms) => new Promise((done) => setTimeout(done, ms)),

  // The pointer events that a hand on the slider would cause.
  hand(slider) {
    const { left, width, top } = slider.querySelector(".noUi-base").getBoundingClientRect();
    const send = (node, type, place, buttons) =>
      node.dispatchEvent(new MouseEvent(type, { bubbles: true, buttons, clientX: left + width * place, clientY: top }));
    return {
      grab: () => send(slider.querySelector(".noUi-handle"), "mousedown", slider.noUiSlider.getPositions()[0] / 100, 1),
      move: (place) => send(document.documentElement, "mousemove", place, 1),
      release: (place) => send(document.documentElement, "mouseup", place, 0),
    };
  },

  // Count what the kernel sends while `action` runs, and note when it falls idle and when the output changes.
  async watching(slider, action) {
    const kernel = lab.panel().sessionContext.session.kernel;
    const output = slider.closest(".jp-OutputArea");
    const seen = { bytes: 0, owed: 0, changed: null, output, wake() {} };
    const onMessage = (_, { msg, direction }) => {
      if (direction === "send") seen.owed += msg.header.msg_type === "comm_msg";
      else {
        seen.bytes += JSON.stringify({ ...msg, buffers: [] }).length;
        for (const buffer of msg.buffers ?? []) seen.bytes += buffer.byteLength;
        seen.owed -= msg.content.execution_state === "idle" && msg.parent_header.msg_type === "comm_msg";
      }
      seen.wake();
    };
    const onChange = () => ((seen.changed = performance.now()), seen.wake());
    const labels = new MutationObserver(onChange);
    if (!output.querySelector("img")) labels.observe(output.querySelector(".widget-html-content"), { childList: true });
    output.addEventListener("load", onChange, true);
    kernel.anyMessage.connect(onMessage);
    try {
      return await action(seen);
    } finally {
      kernel.anyMessage.disconnect(onMessage);
      output.removeEventListener("load", onChange, true);
      labels.disconnect();
    }
  },

  // One step: until the kernel has answered and every layer of the new picture is painted. Null if nothing changes.
  step: (slider, place) =>
    stopwatch.watching(slider, async (seen) => {
      const hand = stopwatch.hand(slider);
      const answered = new Promise((done) => (seen.wake = () => seen.changed && seen.owed <= 0 && done(true)));
      hand.grab();
      const start = performance.now();
      hand.move(place);
      hand.release(place);
      if (!(await Promise.race([answered, stopwatch.pause(3000)]))) return null;
      await Promise.allSettled(lab.all("img", seen.output).map((image) => image.decode()));
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      return { ms: performance.now() - start, bytes: seen.bytes };
    }),

  // Three seconds to and fro at the screen's rate. How long after the release does the picture go on changing?
  drag: (slider, end) =>
    stopwatch.watching(slider, async (seen) => {
      const hand = stopwatch.hand(slider);
      hand.grab();
      for (const start = performance.now(); performance.now() - start < 3000; ) {
        hand.move(0.5 + 0.45 * Math.sin((performance.now() - start) / 150));
        await new Promise(requestAnimationFrame);
      }
      hand.move(end);
      hand.release(end);
      const released = performance.now();
      while (seen.owed > 0 || performance.now() - Math.max(released, seen.changed) < 600) await stopwatch.pause(50);
      return Math.max(0, seen.changed - released);
    }),

  picture: (slider) => lab.all(".mlteach-picture img", slider.closest(".jp-OutputArea")).map(lab.pixels).join(),
};
