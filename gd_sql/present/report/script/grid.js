// The grid of tasks by runs, one domain at a time, with a square for each trial.
import { isWhole, listing, markOf, marks, wordsFor } from "./data.js";
import { byId, collator, fill, html } from "./dom.js";
import { badge } from "./list.js";

// The width that a column needs if its heading is to be written horizontally.
const LEVEL_HEADING_PX = 110;
const rowsByDomain = Map.groupBy(listing, (row) => row.domain);
const domains = [...rowsByDomain.keys()].sort(collator.compare);
let drawnDomain = null;

const addressOf = (view, params) => `#${view}?${new URLSearchParams(params)}`;
const failuresIn = (rows) => rows.filter((row) => row.outcome === "failure").length;

function square(row) {
  const mark = markOf(row);
  const trial = row.trial === null ? "" : `, trial ${row.trial}`;
  const label = `${row.run}, task ${row.task}${trial}: ${mark.label}`;
  const attributes = {
    class: `badge ${mark.name}`,
    href: addressOf("tasks", { domain: row.domain, open: row.id }),
    "data-open": row.id,
    "aria-label": `${mark.symbol}, ${label}`,
    title: row.detail ? `${label} (${row.detail})` : label,
    tabindex: -1,
  };
  return html("a", attributes, mark.symbol);
}

function taskRow(domain, task, rows, runs) {
  const byRun = Map.groupBy(
    rows.toSorted((a, b) => a.trial - b.trial),
    (row) => row.run,
  );
  const link = { href: addressOf("conversations", { domain, task }), title: task, tabindex: -1 };
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, html("a", link, wordsFor("task", task))),
    isWhole && html("td", { class: "number quiet" }, `${failuresIn(rows)} of ${rows.length}`),
    runs.map((run) =>
      html("td", {}, byRun.has(run) && html("div", {}, byRun.get(run).map(square))),
    ),
  );
}

function gridTable(domain, rows) {
  const runs = [...new Set(rows.map((row) => row.run))].sort(collator.compare);
  const tasks = [...Map.groupBy(rows, (row) => row.task)].sort(
    ([a, first], [b, second]) => failuresIn(second) - failuresIn(first) || collator.compare(a, b),
  );
  const runHeading = (run) => {
    const link = { href: addressOf("conversations", { run }), title: run, tabindex: -1 };
    return html("th", { scope: "col", class: "run" }, html("a", link, wordsFor("run", run)));
  };
  const headings = [
    html("th", { scope: "col" }, "Task"),
    isWhole && html("th", { scope: "col", class: "number" }, "Failed"),
    runs.map(runHeading),
  ];
  return html(
    "table",
    { class: (runs.length + 2) * LEVEL_HEADING_PX > innerWidth ? "crowded" : null },
    html("thead", {}, html("tr", {}, headings)),
    html(
      "tbody",
      {},
      tasks.map(([task, trials]) => taskRow(domain, task, trials, runs)),
    ),
  );
}

export function showGrid(params) {
  const domain = rowsByDomain.has(params.get("domain")) ? params.get("domain") : domains[0];
  if (domain === drawnDomain) return;
  drawnDomain = domain;
  for (const tab of byId("domains").children) {
    tab.setAttribute("aria-current", tab.textContent === domain);
  }
  const rows = rowsByDomain.get(domain);
  const present = new Set(rows.map(markOf));
  const key = (mark) =>
    html("li", { class: "marked", title: mark.sentence }, badge(mark), mark.label);
  fill(
    byId("legend"),
    Object.values(marks)
      .filter((mark) => present.has(mark))
      .map(key),
  );
  fill(byId("grid"), gridTable(domain, rows)).querySelector("tbody a").tabIndex = 0;
}

/** The nearest link above or below, in the same column. */
function linkInColumn(link, step) {
  const { cellIndex, parentNode } = link.closest("th, td");
  const { rows } = link.closest("table");
  for (let index = parentNode.rowIndex + step; rows[index]; index += step) {
    const found = rows[index].cells[cellIndex].querySelector("a");
    if (found) return found;
  }
  return null;
}

function linkInRow(link, step) {
  const links = [...link.closest("tr").querySelectorAll("a")];
  return links[links.indexOf(link) + step];
}

const MOVES = {
  ArrowUp: (link) => linkInColumn(link, -1),
  ArrowDown: (link) => linkInColumn(link, 1),
  ArrowLeft: (link) => linkInRow(link, -1),
  ArrowRight: (link) => linkInRow(link, 1),
};

/** The grid is one stop for Tab, and the arrow keys move within it. */
export function setUpGrid() {
  const tab = (domain) => html("a", { href: addressOf("tasks", { domain }) }, domain);
  fill(byId("domains"), domains.map(tab)).hidden = domains.length < 2;
  const grid = byId("grid");
  grid.addEventListener("keydown", (event) => {
    if (!MOVES[event.key] || event.altKey || !event.target.matches("a")) return;
    event.preventDefault();
    MOVES[event.key](event.target)?.focus();
  });
  grid.addEventListener("focusin", ({ target }) => {
    if (!target.matches("a")) return;
    grid.querySelector("a[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  });
}
