// The filters of the list. Values match whole, and a filter with several matches any of them.
import { amend } from "./address.js";
import { filters, listing, wordsFor } from "./data.js";
import { byId, collator, fill, html, number } from "./dom.js";

const TYPING_PAUSE_MS = 200;
const NAMED_VALUES = 3;

const valuesOf = (row, name) => [row[name] ?? []].flat();

export const phraseIn = (params) => (params.get("text") ?? "").trim();

/** The rows that pass every filter in the address, ignoring the filter named `except`. */
export function filtered(params, except = null) {
  const wanted = Object.keys(filters)
    .filter((name) => name !== except && params.has(name))
    .map((name) => [name, new Set(params.getAll(name))]);
  return listing.filter((row) =>
    wanted.every(([name, values]) => valuesOf(row, name).some((value) => values.has(value))),
  );
}

/** A menu offers what the other filters leave, so that no choice leads to an empty list. */
function fillMenu(menu, params) {
  const { name } = menu;
  const chosen = params.getAll(name);
  const counts = new Map(chosen.map((value) => [value, 0]));
  for (const row of filtered(params, name)) {
    for (const value of valuesOf(row, name)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const options = [...counts]
    .map(([value, count]) => [value, `${wordsFor(name, value)} (${number(count)})`])
    .sort((a, b) => collator.compare(a[1], b[1]));
  fill(
    menu,
    html("option", { value: "" }, "Any"),
    options.map(([value, label]) => html("option", { value }, label)),
  );
  if (chosen.length > 1) menu.add(new Option(`${number(chosen.length)} chosen`, "", true, true));
  else menu.value = chosen[0] ?? "";
  menu.classList.toggle("set", chosen.length > 0);
}

function chip(name, values) {
  const words = values.slice(0, NAMED_VALUES).map((value) => wordsFor(name, value));
  const more = values.length - words.length;
  const text = `${filters[name].label}: ${words.join(", ")}${more ? ` and ${more} more` : ""}`;
  const onclick = () => {
    amend({ [name]: null });
    byId("count").focus();
  };
  const attributes = { type: "button", class: "chip", "aria-label": `Remove ${text}`, onclick };
  return html("button", attributes, text);
}

export function showFilters(params) {
  const menus = [...byId("filters").querySelectorAll("select")];
  for (const menu of menus) fillMenu(menu, params);
  byId("text").value = params.get("text") ?? "";
  const active = Object.keys(filters).filter((name) => params.has(name));
  const inMenu = (name) => params.getAll(name).length === 1 && menus.some((m) => m.name === name);
  fill(
    byId("chips"),
    active.filter((name) => !inMenu(name)).map((name) => chip(name, params.getAll(name))),
  );
  byId("clear").hidden = !active.length && !params.has("text");
}

export function setUpFilters() {
  const form = byId("filters");
  const searchNow = () => form.checkVisibility() && amend({ text: byId("text").value });
  let pause;
  form.addEventListener("change", ({ target }) => {
    if (target.matches("select")) amend({ [target.name]: target.value, text: byId("text").value });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    searchNow();
  });
  byId("text").addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(searchNow, TYPING_PAUSE_MS);
  });
  byId("clear").addEventListener("click", () => {
    amend(Object.fromEntries(["text", ...Object.keys(filters)].map((name) => [name, null])));
    byId("count").focus();
  });
}
