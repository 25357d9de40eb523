// Which cells above a cell can change what it does, judged by the names in their code.

import { pythonLanguage } from "./codemirror.js";

/** @typedef {{binds: Set<string>, imports: Set<string>, reads: Set<string>}} Names */
/** @typedef {import("@lezer/common").SyntaxNode} Node */

const SCOPES = ["FunctionDefinition", "LambdaExpression"];
const AFTER_TARGETS = { AssignStatement: "AssignOp", UpdateStatement: "UpdateOp", ForStatement: "in", NamedExpression: "AssignOp" };

/** @param {Node} name */
function isBound(name) {
  const { parent, prevSibling, nextSibling } = name;
  if (parent?.name === "ArgList") return false;
  if (parent?.name === "ParamList") return prevSibling?.name !== "AssignOp";
  if (["def", "class", "as"].includes(prevSibling?.name ?? "") || nextSibling?.name === "AssignOp") return true;
  let statement = parent;
  while (statement && /^(Tuple|Array|Parenthesized)Expression$/.test(statement.name)) statement = statement.parent;
  const end = statement?.getChildren(AFTER_TARGETS[/** @type {never} */ (statement.name)] ?? "none").at(-1);
  return end !== undefined && name.to <= end.from;
}

/**
 * @param {string} text
 * @param {Node} scope
 * @returns {Names}
 */
export function namesIn(text, scope = pythonLanguage.parser.parse(text).topNode) {
  /** @type {Names} */
  const names = { binds: new Set(), imports: new Set(), reads: new Set() };
  /** @param {Node} parent */
  function visit(parent) {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      const word = text.slice(node.from, node.to);
      if (SCOPES.includes(node.name)) {
        const [inner, title] = [namesIn(text, node), node.name === SCOPES[0] && node.getChild("VariableName")];
        for (const name of inner.reads) if (!inner.binds.has(name)) names.reads.add(name);
        if (title) names.binds.add(text.slice(title.from, title.to));
      } else if (node.name !== "VariableName") visit(node);
      else if (parent.name === "ImportStatement") names.imports.add(word);
      else if (parent.name !== "ArgList" || node.nextSibling?.name !== "AssignOp") {
        if (isBound(node)) names.binds.add(word);
        names.reads.add(word);
      }
    }
  }
  visit(scope);
  return names;
}

/**
 * The cells above that define a name which this one uses, or that use the same variable and so may change it, as
 * drawing from a random generator does. And so on, for those cells in turn.
 * @template {{names: Names}} Cell
 * @param {Cell} cell
 * @param {Cell[]} above
 */
export function needs(cell, above) {
  const variables = new Set(above.flatMap(({ names }) => [...names.binds]));
  const [wanted, needed] = [new Set(cell.names.reads), new Set()];
  for (const name of wanted) {
    for (const other of above) {
      const { imports, reads, binds } = other.names;
      if (!imports.has(name) && !(variables.has(name) && (reads.has(name) || binds.has(name)))) continue;
      needed.add(other);
      for (const more of [...reads, ...binds]) wanted.add(more);
    }
  }
  return above.filter((other) => needed.has(other));
}
