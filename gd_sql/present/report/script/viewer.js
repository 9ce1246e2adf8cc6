// The dialog that shows the conversation named by `open` in the address.
import { amend, changed, current, opensElsewhere, visit } from "./address.js";
import { jumpTo } from "./calls.js";
import { hasTranscript, markOf, rowById, transcriptOf } from "./data.js";
import { byId, fill, html } from "./dom.js";
import { phraseIn } from "./filters.js";
import { badge, listedRows } from "./list.js";
import { opening, sideBySide, transcript } from "./transcript.js";

const dialog = byId("viewer");
let openId = null;

const button = (label, onclick) => html("button", { type: "button", onclick }, label);

function absent(row) {
  if (!row) return html("p", {}, "This page does not list that conversation.");
  const quoted = (name) => (/^[\w.:/-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);
  const command = `gd-sql show ${quoted(row.simulation)} --run ${row.id.split("/")[0]}`;
  return [
    html("p", { class: "answer" }, markOf(row).sentence),
    html("p", {}, "To stay small, this page leaves out its transcript. This command prints it:"),
    html("p", {}, html("code", {}, command)),
  ];
}

async function contents(id, params) {
  const conversation = await transcriptOf(id);
  const otherId = conversation.beside?.id;
  const hasOther = hasTranscript(otherId);
  if (hasOther && params.has("beside")) {
    const actions = [
      button("Back to the transcript", () => amend({ beside: null })),
      button("Read the passing trial", () => amend({ open: otherId, beside: null })),
    ];
    return [opening(conversation, actions), sideBySide(conversation, await transcriptOf(otherId))];
  }
  const actions = [
    phraseIn(params) && button("Jump to the text found", jumpToFound),
    hasOther && button("Set beside a passing trial", () => amend({ beside: "passing" })),
  ];
  return [opening(conversation, actions), transcript(conversation, phraseIn(params))];
}

function jumpToFound() {
  const message = dialog.querySelector("mark")?.closest(".message");
  if (message) jumpTo(message);
}

function neighbour(step) {
  const rows = current().place === "conversations" ? listedRows() : [];
  const index = rows.findIndex((row) => row.id === openId);
  return index < 0 ? undefined : rows[index + step];
}

function hide() {
  const closedId = openId;
  openId = null;
  dialog.close();
  const links = document.querySelectorAll(".view:not([hidden]) a[data-open]");
  [...links].find((link) => link.dataset.open === closedId)?.focus();
}

export async function showViewer(params) {
  const id = params.get("open");
  if (!id) {
    if (openId) hide();
    return;
  }
  const address = location.hash;
  const row = rowById.get(id);
  const body = hasTranscript(id) ? await contents(id, params) : absent(row);
  const title = hasTranscript(id) ? (await transcriptOf(id)).title : "Not in this page";
  if (address !== location.hash) return;
  openId = id;
  fill(byId("viewer-title"), row && badge(markOf(row)), html("span", { title }, title));
  byId("previous").disabled = !neighbour(-1);
  byId("next").disabled = !neighbour(1);
  const reading = fill(byId("reading"), body);
  byId("turning").hidden = !reading.querySelector(".turning");
  if (!dialog.open) dialog.showModal();
  reading.scrollTop = 0;
  // With the focus here and not on a button, Space and the arrow keys scroll the transcript.
  reading.focus();
}

/** Closing undoes the step that opened the transcript, so the history never grows by it. */
function leave() {
  if (history.state?.isOpenedHere) history.back();
  else amend({ open: null, beside: null });
}

export function setUpViewer() {
  byId("close").addEventListener("click", leave);
  dialog.addEventListener("close", () => {
    if (openId && !dialog.open) leave();
  });
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && leave());
  byId("turning").addEventListener("click", () => jumpTo(dialog.querySelector(".turning")));
  byId("previous").addEventListener("click", () => amend({ open: neighbour(-1).id }));
  byId("next").addEventListener("click", () => amend({ open: neighbour(1).id }));
  document.addEventListener("click", (event) => {
    const id = event.target.closest("a[data-open]")?.dataset.open;
    if (!id || opensElsewhere(event)) return;
    event.preventDefault();
    visit(changed({ open: id }), { isOpenedHere: true, rows: history.state?.rows });
  });
}
