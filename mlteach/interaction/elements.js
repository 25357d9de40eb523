// Making and updating elements from plain data. No string is ever read as HTML.

/**
 * @typedef {{text?: string, style: string, d?: string, x?: number, y?: number}} Shape
 * @typedef {string | {tag: string, attributes: Record<string, string>, children: Word[]}} Word
 */

const NAMESPACES = new Map([["svg", "http://www.w3.org/2000/svg"], ["math", "http://www.w3.org/1998/Math/MathML"]]);

/** @type {WeakMap<Element, Record<string, unknown>>} */
const attributesSet = new WeakMap();

/**
 * Touch only what has changed, so that the browser restyles as little as it can.
 * @type {(element: Element, attributes: Record<string, unknown>) => void}
 */
export const update = (element, attributes) => {
  const before = attributesSet.get(element) ?? {};
  for (const [name, value] of Object.entries(attributes)) {
    if (before[name] === value) continue;
    if (name !== "text") element.setAttribute(name, String(value));
    else if (element.firstChild) element.firstChild.nodeValue = String(value);
    else element.append(String(value));
  }
  attributesSet.set(element, Object.assign(before, attributes));
};

/** @type {(parent: Element, tag: string, attributes?: Record<string, unknown>, words?: Word[]) => HTMLElement} */
export const add = (parent, tag, attributes = {}, words = []) => {
  const element = document.createElementNS(NAMESPACES.get(tag) ?? parent.namespaceURI, tag);
  update(element, attributes);
  for (const word of words) {
    if (typeof word === "string") element.append(word);
    else add(element, word.tag, word.attributes, word.children);
  }
  return /** @type {HTMLElement} */ (parent.appendChild(element));
};

/**
 * Give the parent one child of each tag, keeping those that it has.
 * @type {(parent: Element, tags: string[]) => Element[]}
 */
export const children = (parent, tags) => {
  const kept = tags.findIndex((tag, index) => parent.children[index]?.localName !== tag);
  while (parent.children.length > (kept < 0 ? tags.length : kept)) parent.lastElementChild?.remove();
  for (const tag of tags.slice(parent.children.length)) add(parent, tag);
  return [...parent.children];
};

/** @type {(group: Element, shapes: Shape[]) => void} */
export const drawShapes = (group, shapes) => {
  const tags = shapes.map((shape) => ("text" in shape ? "text" : "path"));
  children(group, tags).forEach((element, index) => update(element, shapes[index]));
};
