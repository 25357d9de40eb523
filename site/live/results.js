// The search page. tools/site/search.py indexes each section of the site for Pagefind.

import { find, make } from "./dom.js";
import { COURSE } from "./work.js";

const GROUPS = { lessons: ["In the lessons", 10], reference: ["In the reference and the guides", 5] };

/** Pagefind's excerpt is escaped text with <mark> around each match. Only those two are kept. @param {string} html */
function excerpt(html) {
  const parts = [...new DOMParser().parseFromString(html, "text/html").body.childNodes];
  return make("p", {}, ...parts.map((part) => (part.nodeName === "MARK" ? make("mark", {}, part.textContent ?? "") : (part.textContent ?? ""))));
}

/** @param {string} query */
async function results(query) {
  const pagefind = await import(new URL("pagefind/pagefind.js", COURSE).href);
  const shown = [];
  for (const [kind, [heading, most]] of Object.entries(GROUPS)) {
    const { results } = await pagefind.search(query, { filters: { kind } });
    const sections = await Promise.all(results.slice(0, most).map((/** @type {any} */ result) => result.data()));
    const items = sections.map(({ meta, excerpt: html }) =>
      make("li", {}, make("a", { href: new URL(meta.address, COURSE).href }, meta.title), make("small", {}, meta.page), excerpt(html)),
    );
    if (items.length) shown.push(make("h2", {}, `${heading}`), make("ol", {}, ...items));
  }
  return shown.length ? shown : [make("p", {}, `No section has all the words of “${query}”. Try fewer.`)];
}

/** @param {HTMLElement} page */
export function startSearch(page) {
  const [box, list] = [/** @type {HTMLInputElement} */ (find(page, "input")), find(page, "#search-results")];
  async function search() {
    const query = box.value;
    history.replaceState(null, "", `?${new URLSearchParams({ q: query })}`);
    const found = query.trim() ? await results(query).catch(({ message }) => [`The search could not run: ${message}`]) : [];
    if (query === box.value) list.replaceChildren(...found);
  }
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  box.oninput = search;
  search();
}
