// An old address of a section or a slide leads to its new place. tools/site/moved.py lists them.

/** @param {(name: string) => boolean} isHere */
export function followOldAddress(isHere) {
  /** @type {Record<string, string>} */
  const moved = JSON.parse(document.getElementById("moved_places")?.textContent ?? "{}");
  function follow() {
    const name = decodeURIComponent(location.hash).replace(/^#\/?/, "").split("/")[0];
    if (Object.hasOwn(moved, name) && !isHere(name)) location.replace(moved[name]);
  }
  addEventListener("hashchange", follow);
  follow();
}
