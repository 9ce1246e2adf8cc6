// A tool call, with the leaves in which it differs from gold.
import { html } from "./dom.js";
import { highlighted } from "./search.js";

/** Scrolls to a part of the open transcript, unfolding it if need be. */
export function jumpTo(target) {
  for (const folded of target.querySelectorAll("details.result")) folded.open = true;
  target.scrollIntoView({ block: "start" });
  target.focus({ preventScroll: true });
}

export function jumpButton(label, id, kind = "link") {
  const onclick = () => jumpTo(document.getElementById(id));
  return html("button", { type: "button", class: kind, "data-jump": id, onclick }, label);
}

function diffSide(name, label, value, origin, messageIndex, canJump) {
  const source = canJump && messageIndex ? jumpButton(origin, `message-${messageIndex}`) : origin;
  return html(
    "div",
    { class: name },
    html("span", { class: "quiet" }, label),
    html("span", { class: "code value" }, value),
    origin && html("span", { class: "quiet origin" }, source),
  );
}

function leafDiff(diff, canJump) {
  const aside = diff.aside && html("span", { class: "quiet" }, ` ${diff.aside}`);
  return html(
    "div",
    { class: "diff" },
    html("div", { class: "path" }, html("b", { class: "code" }, diff.path), aside),
    diffSide("sent", "Call", diff.sent, diff.sent_origin, diff.sent_at, canJump),
    diffSide("due", "Gold", diff.due, diff.due_origin, diff.due_at, canJump),
  );
}

const invocation = (call, phrase) =>
  html(
    "div",
    { class: "code" },
    html("b", {}, highlighted(call.tool, phrase)),
    " ",
    highlighted(call.arguments ?? "", phrase),
  );

export function callBox(call, { phrase = "", canJump = true } = {}) {
  return html(
    "div",
    { class: `call ${call.verdict ?? "read"}` },
    html("span", { class: "quiet index" }, `call ${call.call_index}`),
    invocation(call, phrase),
    call.label && html("div", { class: "verdict" }, call.label),
    call.diffs.map((diff) => leafDiff(diff, canJump)),
  );
}

export const omissionBox = (gold) =>
  html(
    "div",
    { class: "call omitted" },
    invocation(gold),
    html("div", { class: "verdict" }, gold.label),
  );
