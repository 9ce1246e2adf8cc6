// The list of conversations: sorting it, and drawing it a page at a time.
import { amend, changed, remember } from "./address.js";
import { hasTranscript, listing, markOf, wordsFor } from "./data.js";
import { byId, collator, counted, fill, html, number } from "./dom.js";
import { filtered, phraseIn, showFilters } from "./filters.js";
import { search } from "./search.js";

const PAGE_ROWS = 100;
const COLUMNS = [
  { key: "task", label: "Task", show: taskCell },
  { key: "run", label: "Run", show: (row) => wordsFor("run", row.run) },
  { key: "cause", label: "Outcome and cause", show: causeCell, sortBy: (row) => markOf(row).label },
  { key: "misaligned", label: "Misaligned", digits: 0 },
  { key: "omitted", label: "Omitted", digits: 0 },
  { key: "gd", label: "GD", digits: 2 },
  { key: "drift", label: "Total drift", digits: 2 },
];

let listed = [];
let listedFor = null;

/** The rows in the list, in its order. */
export const listedRows = () => listed;

export const badge = (mark) =>
  html("span", { class: `badge ${mark.name}`, "aria-hidden": "true" }, mark.symbol);

function taskCell(row) {
  const link = { href: changed({ open: row.id }), "data-open": row.id, title: row.task };
  const facts = [
    row.trial !== null && `trial ${row.trial}`,
    !hasTranscript(row.id) && "no transcript here",
  ].filter(Boolean);
  return [
    html("a", link, `Task ${wordsFor("task", row.task)}`),
    " ",
    html("span", { class: "quiet" }, facts.join(", ")),
  ];
}

function causeCell(row) {
  const mark = markOf(row);
  const detail = row.unscored ? wordsFor("unscored", row.unscored) : row.detail;
  return html(
    "div",
    { class: "marked" },
    badge(mark),
    html("div", {}, mark.label, detail && html("div", { class: "quiet" }, detail)),
  );
}

function cell(row, { key, label, show, digits }) {
  if (show) return html("td", { class: key }, show(row));
  return html("td", { class: "number", "data-label": label }, row[key]?.toFixed(digits) ?? "-");
}

function tableRow(row) {
  const onclick = (event) => {
    const isPlainClick = !event.target.closest("a") && getSelection().isCollapsed;
    if (isPlainClick) event.currentTarget.querySelector("a").click();
  };
  return html(
    "tr",
    { onclick },
    COLUMNS.map((column) => cell(row, column)),
  );
}

/** `order` is a column's key, after a minus if descending. Missing values go last either way. */
function sorted(rows, order) {
  const column = COLUMNS.find(({ key }) => order === key || order === `-${key}`);
  if (!column) return rows;
  const sortBy = column.sortBy ?? ((row) => row[column.key]);
  const direction = order === column.key ? 1 : -1;
  return rows.toSorted((first, second) => {
    const [a, b] = [sortBy(first), sortBy(second)];
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (column.show ? collator.compare(a, b) : a - b);
  });
}

function showOrder(order) {
  COLUMNS.forEach(({ key }, index) => {
    const direction = { [key]: "ascending", [`-${key}`]: "descending" }[order] ?? "none";
    byId("listing").tHead.rows[0].cells[index].setAttribute("aria-sort", direction);
  });
}

function drawRows(count) {
  fill(byId("listing").tBodies[0], listed.slice(0, count).map(tableRow));
  byId("listing").hidden = !listed.length;
  byId("nothing").hidden = listed.length > 0;
  byId("more").hidden = count >= listed.length;
  byId("more").textContent = `Show more (${number(Math.max(listed.length - count, 0))} left)`;
}

export async function showList(address) {
  const params = new URLSearchParams(address);
  params.delete("open");
  params.delete("beside");
  if (listedFor === String(params)) return;
  listedFor = String(params);
  showFilters(params);
  let rows = filtered(params);
  if (phraseIn(params)) {
    byId("count").textContent = "Searching…";
    rows = await search(rows, phraseIn(params));
    if (listedFor !== String(params)) return;
  }
  listed = sorted(rows, params.get("sort"));
  showOrder(params.get("sort"));
  drawRows(history.state?.rows ?? PAGE_ROWS);
  const share = rows.length < listing.length ? `${number(rows.length)} of ` : "";
  byId("count").textContent = share + counted(listing.length, "conversation");
}

function heading({ key, label, show }) {
  const onclick = () => {
    const [first, second] = show ? [key, `-${key}`] : [`-${key}`, key];
    amend({ sort: new URLSearchParams(listedFor).get("sort") === first ? second : first });
    if (byId("count").getBoundingClientRect().top < 0) scrollTo(0, 0);
  };
  const button = html("button", { type: "button", "data-sort": key, onclick }, label);
  return html("th", { scope: "col", class: show ? key : "number" }, button);
}

export function setUpList() {
  const table = byId("listing");
  fill(table.tHead, html("tr", {}, COLUMNS.map(heading)));
  byId("more").addEventListener("click", () => {
    const shown = table.tBodies[0].rows.length;
    remember({ rows: shown + 2 * PAGE_ROWS });
    drawRows(history.state.rows);
    table.tBodies[0].rows[shown].querySelector("a").focus();
  });
}
