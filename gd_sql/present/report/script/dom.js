// Building elements. Text from the data only ever becomes a text node, never markup.

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** Replaces a node's children. Lists are flattened, and absent children are dropped. */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

export const html = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const collator = new Intl.Collator("en", { numeric: true });

/** A sentence with its commands, which stand in backticks, set as code. */
export const prose = (sentence) =>
  sentence
    .split(/`((?:gd-sql |--)[^`]*)`/)
    .map((part, index) => (index % 2 ? html("code", {}, part) : part));
