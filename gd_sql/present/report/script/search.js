// Searching what was said and called. Ids are left out, or a number would match inside them.
import { hasTranscript, listing, transcriptOf } from "./data.js";
import { html } from "./dom.js";

const SHORTEST_ID_PREFIX = 8;
let texts;

async function readTexts() {
  const read = async ({ id }) => {
    const parts = (await transcriptOf(id)).messages.flatMap((message) => [
      message.content,
      message.reasoning,
      ...message.calls.map((call) => `${call.tool} ${call.arguments}`),
    ]);
    return [id, parts.join("\n").toLowerCase()];
  };
  return new Map(await Promise.all(listing.filter(({ id }) => hasTranscript(id)).map(read)));
}

/** The rows whose transcript holds the phrase, or whose simulation it names. */
export async function search(rows, phrase) {
  texts ??= readTexts();
  const found = await texts;
  const wanted = phrase.toLowerCase();
  const isNamed = ({ simulation }) =>
    phrase.length >= SHORTEST_ID_PREFIX && simulation.startsWith(phrase);
  return rows.filter((row) => isNamed(row) || found.get(row.id)?.includes(wanted));
}

export function highlighted(text, phrase) {
  if (!phrase) return text;
  const pattern = new RegExp(`(${phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((part, index) => (index % 2 ? html("mark", {}, part) : part));
}
