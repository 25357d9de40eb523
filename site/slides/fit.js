// The size of a slide, and of the text that fits on it. reveal.js then scales the whole slide to the screen.

/** @typedef {{width: number, height: number}} Size */

/** @type {Size} */
export const WIDESCREEN = { width: 1280, height: 720 };
const SQUAREST_SHAPE = 4 / 3;
const SMALLEST_SCALE = 0.4;
const SCALE_STEP = 1 / 36;

/** A slide of the screen's shape with a widescreen slide's area, so that it holds as much. @returns {Size} */
export function sizeForScreen() {
  const shape = Math.max(innerWidth / innerHeight, SQUAREST_SHAPE);
  if (shape >= WIDESCREEN.width / WIDESCREEN.height) return WIDESCREEN;
  const width = Math.sqrt(WIDESCREEN.width * WIDESCREEN.height * shape);
  return { width: Math.round(width), height: Math.round(width / shape) };
}

/**
 * Give the slides this size, and shrink the text of each until it fits with every step shown and any one option open.
 * @param {Size} size
 */
export function fitSlides(size) {
  const root = document.documentElement;
  root.style.setProperty("--slide-width", `${size.width}px`);
  root.style.setProperty("--slide-height", `${size.height}px`);
  root.classList.add("measuring");
  for (const content of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".content"))) {
    for (let scale = 1; scale >= SMALLEST_SCALE; scale -= SCALE_STEP) {
      content.style.setProperty("--fit", String(scale));
      if (size === WIDESCREEN) content.style.setProperty("--widescreen-fit", String(scale));
      for (const { explorer } of /** @type {NodeListOf<any>} */ (content.querySelectorAll(".live-explorer"))) explorer?.fit();
      if (fitsWithAnyOption(content)) break;
    }
  }
  root.classList.remove("measuring");
}

/** @param {HTMLElement} content */
function fitsWithAnyOption(content) {
  const fits = () => content.scrollHeight <= content.clientHeight && content.scrollWidth <= content.clientWidth;
  const options = [...content.querySelectorAll("details")];
  const wasOpen = options.filter((option) => option.open);
  const fitting =
    fits() &&
    options.every((opened) => {
      for (const option of options) option.open = option === opened;
      return fits();
    });
  for (const option of options) option.open = wasOpen.includes(option);
  return fitting;
}
