// Runs in every page that website.py opens, before the page's own scripts.

const refresh = () => new Promise(requestAnimationFrame);

const stopwatch = {
  firstLiveMs: 0,
  /** The longest time for which the page could not have answered a key. */
  longestTaskMs: 0,

  /**
   * Count the refreshes of the screen that show a new frame, until the function that it returns is called.
   * @param {Element} element
   */
  countFrames(element) {
    const { explorer } = /** @type {any} */ (element.closest(".live-explorer"));
    const request = explorer.request.bind(explorer);
    const started = performance.now();
    let [frames, waitingForScreen] = [0, false];
    explorer.request = async (/** @type {object} */ message) => {
      await request(message);
      if (waitingForScreen) return;
      waitingForScreen = true;
      await refresh();
      [frames, waitingForScreen] = [frames + 1, false];
    };
    return () => {
      delete explorer.request;
      return (1000 * frames) / (performance.now() - started);
    };
  },

  /**
   * Frames a second while a slider goes up its track and back, with a move at every refresh.
   * @param {HTMLInputElement} slider
   */
  async sweep(slider) {
    const moves = 90;
    const stop = stopwatch.countFrames(slider);
    const [start, low, high] = [slider.value, Number(slider.min), Number(slider.max)];
    for (let move = 0; move <= moves; move++) {
      slider.value = move < moves ? `${high - (high - low) * Math.abs(1 - (2 * move) / moves)}` : start;
      slider.dispatchEvent(new Event("input"));
      await refresh();
    }
    return stop();
  },
};
Object.assign(globalThis, { stopwatch });

new MutationObserver(() => {
  if (document.querySelector("[data-state=live]")) stopwatch.firstLiveMs ||= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] });

new PerformanceObserver((tasks) => {
  stopwatch.longestTaskMs = Math.max(stopwatch.longestTaskMs, ...tasks.getEntries().map((task) => task.duration));
}).observe({ type: "longtask" });
