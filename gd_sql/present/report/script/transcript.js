// One conversation, alone or beside a passing trial. Its sentences come with the data.
import { callBox, omissionBox } from "./calls.js";
import { curve } from "./curve.js";
import { html, prose } from "./dom.js";
import { highlighted } from "./search.js";

const PREVIEW_LENGTH = 160;
const SPEAKERS = { assistant: "agent", tool: "result" };

function folded(kind, summary, text, phrase = "") {
  const isFound = phrase && text.toLowerCase().includes(phrase.toLowerCase());
  return html(
    "details",
    { class: kind, open: isFound ? "" : null },
    html("summary", {}, summary),
    html("div", { class: kind === "result" ? "code said" : "text" }, highlighted(text, phrase)),
  );
}

function messageBox(message, turningPoint, phrase) {
  const { message_index: index, role, content, reasoning } = message;
  const isFolded = role === "tool" || role === "system";
  const said = isFolded
    ? content && folded("result", content.slice(0, PREVIEW_LENGTH), content, phrase)
    : content && html("div", { class: "text said" }, highlighted(content, phrase));
  const kinds = ["message", role === "user" && "user", index === turningPoint && "turning"];
  return html(
    "div",
    { class: kinds.filter(Boolean).join(" "), id: `message-${index}`, tabindex: -1 },
    html("div", { class: "quiet speaker" }, `${index} ${SPEAKERS[role] ?? role}`),
    html(
      "div",
      {},
      message.marks.map((mark) => html("div", { class: "flag" }, mark)),
      reasoning && folded("aside", "Reasoning", reasoning, phrase),
      said,
      message.calls.map((call) => callBox(call, { phrase })),
    ),
  );
}

const part = (title, items) => items.length > 0 && [html("h3", {}, title), items];

function failedCheck({ kind, label, justification }) {
  // Only a natural-language assertion has a justification worth showing, which a model wrote.
  // That of any other check repeats what the transcript shows.
  const reason = kind === "NL_ASSERTION" && html("span", { class: "quiet" }, " ", justification);
  return html("p", {}, label, reason);
}

export function opening(conversation, actions) {
  const { opening: sentence, remedy, signs, facts } = conversation;
  return html(
    "div",
    { class: "opening" },
    html("p", { class: "answer" }, prose(sentence)),
    remedy && html("p", {}, prose(remedy)),
    html(
      "ul",
      { class: "quiet" },
      [...signs.map((sign) => `Also: ${sign}`), ...facts].map((fact) =>
        html("li", {}, prose(fact)),
      ),
    ),
    html("div", { class: "actions" }, actions),
  );
}

export function transcript(conversation, phrase) {
  const { messages, instructions, turning_point: turningPoint } = conversation;
  return [
    curve(conversation),
    part("Failed checks", conversation.failed_checks.map(failedCheck)),
    part("Left undone", conversation.omissions.map(omissionBox)),
    html("h3", {}, "Transcript"),
    instructions && folded("aside", "The user's instructions", instructions),
    messages.map((message) => messageBox(message, turningPoint, phrase)),
    html("p", { class: "quiet" }, conversation.ending),
  ];
}

export function sideBySide(conversation, other) {
  const { sentence, parting, rows } = conversation.beside;
  const [left, right] = [conversation, other].map(({ messages }) => {
    const calls = messages.flatMap((message) => message.calls);
    return new Map(calls.map((call) => [call.call_index, call]));
  });
  const side = (label, call) =>
    html("div", { "data-label": label }, call && callBox(call, { canJump: false }));
  const pair = (row, index) =>
    html(
      "div",
      { class: `pair ${row.state}${index === parting ? " turning" : ""}`, tabindex: -1 },
      index === parting && html("div", { class: "flag" }, "They part here"),
      row.state !== "same" && html("div", { class: "quiet state" }, row.label),
      side("This trial", left.get(row.left)),
      side("Passing trial", right.get(row.right)),
    );
  const title = (label, { title }) =>
    html("div", {}, html("b", {}, label), html("div", { class: "quiet" }, title));
  return [
    html("h3", {}, "Call by call"),
    html("p", {}, sentence),
    html(
      "div",
      { class: "pair titles" },
      title("This trial", conversation),
      title("Passing trial", other),
    ),
    rows.map(pair),
  ];
}
