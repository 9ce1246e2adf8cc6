// A tool call, with each value in its arguments that differs from the gold action's.
import { byId, fill, html } from "./dom.js";
import { highlighted } from "./search.js";

/** Scrolls to a part of the open transcript. */
export function jumpTo(target) {
  target.scrollIntoView({ block: "start" });
  target.focus({ preventScroll: true });
}

/** Unfolds the message that a value came from, and marks the value in it. */
function showOrigin(messageIndex, value) {
  const message = byId(`message-${messageIndex}`);
  const said = message.querySelector(".said");
  // The value is JSON. The message has it without the quotes, and perhaps without an id's "#".
  fill(said, highlighted(said.textContent, value.replace(/^"#?|"$/g, "")));
  said.closest("details")?.setAttribute("open", "");
  jumpTo(message);
  said.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

function diffSide(name, label, diff, canJump) {
  const [value, origin, at] = [diff[name], diff[`${name}_origin`], diff[`${name}_at`]];
  const link = { type: "button", class: "link", onclick: () => showOrigin(at, value) };
  const source = canJump && at ? html("button", link, origin) : origin;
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
    diffSide("sent", "Call", diff, canJump),
    diffSide("due", "Gold", diff, canJump),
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
