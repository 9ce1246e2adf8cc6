// Text from the data only ever becomes a text node, never markup.
const { listing, chunks } = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const dialog = byId("transcript");

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const plain = (value) => (value === null ? "-" : String(value));
const rate = (value) => (value === null ? "-" : value.toFixed(3));
const words = (value) => plain(value).replaceAll("_", " ");

// The list of conversations

const columns = [
  ["simulation_id", "simulation", (value, row) => html("a", { href: row.link, class: "id" }, value)],
  ["run_name", "run", plain],
  ["task_id", "task", (value) => html("span", { class: "clip", title: plain(value) }, plain(value))],
  ["trial", "trial", plain, "number"],
  ["outcome", "outcome", words],
  ["writes", "writes", plain, "number"],
  ["misaligned", "misaligned", plain, "number"],
  ["omitted", "omitted", plain, "number"],
  ["gd_mean", "gd mean", rate, "number"],
  ["omission_rate", "omission rate", rate, "number"],
  ["total_drift", "total drift", rate, "number"],
  ["unscored_reason", "unscored", words],
].filter(([key]) => key !== "unscored_reason" || listing.some((row) => row.unscored_reason));

for (const row of listing) {
  const cells = columns.map(([key, , show, kind]) => html("td", { class: kind ?? "" }, show(row[key], row)));
  row.element = html("tr", {}, cells);
  row.element.addEventListener("click", () => { location.hash = row.link; });
  row.searchable = [row.simulation_id, row.run_name, row.task_id, row.tools, row.unscored_reason]
    .join(" ").toLowerCase();
}

function refresh() {
  const wanted = byId("filter").value.toLowerCase().split(/\s+/);
  const outcome = byId("outcome").value;
  const shown = listing.filter((row) =>
    wanted.every((word) => row.searchable.includes(word))
    && (!outcome || row.outcome === outcome)
    && (!byId("drifting").checked || row.total_drift > 0));
  byId("listing").tBodies[0].replaceChildren(...shown.map((row) => row.element));
  byId("count").textContent = `${shown.length} of ${listing.length}`;
}

const collator = new Intl.Collator("en", { numeric: true });

function sortBy(key, heading, isNumber) {
  const current = heading.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : isNumber;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  listing.sort(({ [key]: a }, { [key]: b }) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return (isNumber ? a - b : collator.compare(a, b)) * (descending ? -1 : 1);
  });
  refresh();
}

for (const [key, label, , kind] of columns) {
  const heading = html("th", { class: kind ?? "" }, html("button", { type: "button" }, label));
  heading.addEventListener("click", () => sortBy(key, heading, kind === "number"));
  byId("listing").tHead.rows[0].append(heading);
}
for (const id of ["filter", "outcome", "drifting"]) byId(id).addEventListener("input", refresh);
refresh();

// One transcript

async function unpack(row) {
  const bytes = Uint8Array.from(atob(chunks[row.chunk]), (character) => character.charCodeAt(0));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).json())[row.index];
}

function curve(conversation) {
  const series = conversation.gd_series;
  if (series.every((gd) => gd === null)) return null;
  const x = (step) => 44 + (500 * (step - 1)) / Math.max(series.length - 1, 1);
  const y = (gd) => 112 - 100 * gd;
  const points = series.flatMap((gd, index) => (gd === null ? [] : [`${x(index + 1)},${y(gd)}`]));
  const label = (text, left, top, anchor) =>
    svg("text", { x: left, y: top, "text-anchor": anchor, fill: "#5a6572" }, text);
  const marks = conversation.messages.flatMap((message) => message.calls)
    .filter((call) => call.step && call.verdict)
    .map(({ step, gd, verdict }) => (verdict === "aligned"
      ? svg("circle", { cx: x(step), cy: y(gd), r: 4, fill: "#0072b2" })
      : svg("path", { d: `M${x(step) - 4} ${y(gd) - 4}l8 8m0-8l-8 8`, stroke: "#d55e00", "stroke-width": 2.5 })));
  return svg("svg", { viewBox: "0 0 560 138", role: "img", "aria-label": "GD at each step" },
    [0, 0.5, 1].map((gd) => [
      svg("path", { d: `M36 ${y(gd)}H552`, stroke: "#dde2e8" }),
      label(gd === 1 ? "GD 1" : String(gd), 32, y(gd) + 4, "end")]),
    svg("polyline", { points: points.join(" "), fill: "none", stroke: "#666" }), marks,
    label("step 1", 36, 132, "start"), label("● aligned, ✕ misaligned", 294, 132, "middle"),
    series.length > 1 && label(`step ${series.length}`, 552, 132, "end"));
}

function diffTable(diffs) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  return html("table", { class: "diffs" }, row("th", ["argument", "difference", "call", "gold"]),
    diffs.map((diff) =>
      row("td", [diff.argument, diff.difference, diff.call_value ?? "(none)", diff.gold_value ?? "(none)"])));
}

function callBox(call) {
  const facts = [
    call.verdict && words(call.verdict),
    call.kind && words(call.kind),
    call.same_as_call && `same as call ${call.same_as_call}`,
    call.is_rejected && "rejected",
    call.step && `step ${call.step}, GD ${rate(call.gd)}`,
  ].filter(Boolean);
  return html("div", { class: `call ${call.verdict ?? ""}` },
    html("div", { class: "code" }, `call ${call.call_index}: ${call.tool} ${call.arguments}`),
    facts.length && html("div", { class: "verdict" }, facts.join(" · ")),
    call.diffs.length && diffTable(call.diffs));
}

const folded = (summary, text, kind) =>
  html("details", {}, html("summary", {}, summary), html("div", { class: kind }, text));

function messageBox({ role, content, reasoning, calls }) {
  const isFolded = role === "tool" || role === "system";
  return html("div", { class: "message" }, html("div", { class: "note" }, role), html("div", {},
    reasoning && folded("Reasoning", reasoning, "text"),
    content && (isFolded ? folded(content.slice(0, 160), content, "code") : html("div", { class: "text" }, content)),
    calls.map(callBox)));
}

function omissionBox(gold) {
  const how = gold.call_index ? `attempted by call ${gold.call_index}` : "never attempted";
  return html("div", { class: "call omitted" },
    html("div", { class: "code" }, `${gold.tool} ${gold.arguments}`),
    html("div", { class: "verdict" }, `omitted · ${how}`));
}

function transcript(c) {
  const scores = c.unscored_reason
    ? `Not scored: ${words(c.unscored_reason)}.`
    : `Writes: ${c.aligned} aligned, ${c.misaligned} misaligned. Gold writes: ${c.omitted} of `
      + `${c.gold_writes} omitted. Mean GD ${rate(c.gd_mean)}, omission rate ${rate(c.omission_rate)}.`;
  return [
    html("p", { class: "note" }, `${c.run_name}, simulation ${c.simulation_id}`),
    html("p", {}, scores), curve(c), c.omissions.map(omissionBox),
    c.instructions && folded("The user's instructions", c.instructions, "text"),
    html("h3", {}, "Transcript"), c.messages.map(messageBox),
    html("p", {}, `Ended: ${c.termination_reason ?? "no reason recorded"}`),
  ];
}

async function followLink() {
  const link = location.hash;
  if (!link.startsWith("#conversation/")) {
    dialog.close();
    return;
  }
  const row = listing.find((candidate) => candidate.link === link);
  const body = row ? transcript(await unpack(row)) : html("p", {}, "This page does not hold that conversation.");
  if (link !== location.hash) return;
  const title = row ? `Task ${plain(row.task_id)}, trial ${plain(row.trial)}: ${words(row.outcome)}` : "Not found";
  const close = html("form", { method: "dialog" }, html("button", {}, "Close"));
  dialog.replaceChildren(html("header", {}, html("h2", {}, title), close), html("div", {}, body));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

dialog.addEventListener("close", () => {
  if (!dialog.open && location.hash.startsWith("#conversation/")) history.pushState(null, "", "#");
});
addEventListener("hashchange", followLink);
followLink();
