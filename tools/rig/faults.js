// What presenter.py asks of a deck. It measures the screen, and takes nothing from the deck's own fitting on trust.

/** The share of the screen's diagonal that a line of text must reach: 24 px at 1280 x 720. */
const SMALLEST_TEXT = 24 / Math.hypot(1280, 720);

/** @param {Element} slide */
function spills(slide) {
  const parts = [...slide.querySelectorAll(".content *")].filter(
    (part) => !part.closest("mjx-assistive-mml, mjx-math *, svg *") && part.checkVisibility({ visibilityProperty: true }),
  );
  const boxes = parts.map((part) => part.getBoundingClientRect()).filter((box) => box.width > 2 && box.height > 2);
  const footer = /** @type {Element} */ (slide.querySelector("footer")).getBoundingClientRect();
  const excess = {
    top: Math.max(...boxes.map((box) => -box.top)),
    bottom: Math.max(...boxes.map((box) => box.bottom - footer.top), footer.bottom - innerHeight),
    left: Math.max(...boxes.map((box) => -box.left)),
    right: Math.max(...boxes.map((box) => box.right - innerWidth)),
  };
  return Object.entries(excess).flatMap(([edge, px]) => (px > 2 ? [`${Math.round(px)} px over the ${edge} edge`] : []));
}

/** @param {Element} slide */
function brokenFormulas(slide) {
  const refused = slide.querySelectorAll('mjx-assistive-mml:has(merror, mtext[mathcolor="red"])');
  const prose = /** @type {Element} */ (slide.querySelector(".sheet")?.cloneNode(true));
  for (const part of prose.querySelectorAll("pre, code, script, style, mjx-container")) part.remove();
  const untouched = prose.textContent?.match(/(\$|\\[([a-z]).{0,30}/g) ?? [];
  return [...[...refused].map((formula) => formula.textContent), ...untouched].map((text) => `broken formula: ${text}`);
}

/** @param {Element} slide */
function smallText(slide) {
  const content = /** @type {HTMLElement} */ (slide.querySelector(".content"));
  const onScreen = (parseFloat(getComputedStyle(content).fontSize) * content.getBoundingClientRect().width) / content.offsetWidth;
  const share = onScreen / Math.hypot(innerWidth, innerHeight);
  const wanted = innerWidth / innerHeight < 1.5 ? 0.85 * SMALLEST_TEXT : SMALLEST_TEXT; // a wide formula is as wide on 4:3
  return share < wanted * 0.999 ? [`too full: its text shrank to ${onScreen.toFixed(0)} px`] : [];
}

Object.assign(window, {
  slideFaults() {
    const slide = /** @type {Element} */ (document.querySelector(".slides > section.present"));
    const found = [...spills(slide), ...brokenFormulas(slide), ...smallText(slide)];
    if (slide.querySelector(".fragment:not(.visible)")) found.push("a step is still hidden");
    for (const still of slide.querySelectorAll(".live-explorer:is([data-state=still], [data-state=failed])")) {
      found.push(`an explorer is not live: ${still.querySelector(".live-status")?.textContent}`);
    }
    for (const option of slide.querySelectorAll("details")) {
      option.open = true;
      found.push(...spills(slide).map((spill) => `${spill} with "${option.querySelector("summary")?.textContent}" open`));
      option.open = false;
    }
    return found;
  },
});
