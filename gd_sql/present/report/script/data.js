// The embedded data: an index of the conversations, and their transcripts in packed chunks.
import { byId } from "./dom.js";

const embedded = JSON.parse(byId("data").textContent);

async function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(
    new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")),
  ).json();
}

export const { filters, marks, is_whole: isWhole } = embedded;
export const listing = await unpack(embedded.listing);
export const rowById = new Map(listing.map((row) => [row.id, row]));

// A row's `tasks` names the sets that hold its task, such as the tasks that a run broke.
for (const row of listing) row.tasks = [];
const rowsByTask = Map.groupBy(listing, (row) => JSON.stringify([row.domain, row.task]));
for (const [name, tasks] of Object.entries(await unpack(embedded.task_sets))) {
  for (const task of tasks) {
    for (const row of rowsByTask.get(JSON.stringify(task)) ?? []) row.tasks.push(name);
  }
}

const places = new Map(
  embedded.chunks.flatMap(({ ids }, chunk) => ids.map((id, slot) => [id, { chunk, slot }])),
);
const unpacked = [];

export const hasTranscript = (id) => places.has(id);

export async function transcriptOf(id) {
  const { chunk, slot } = places.get(id);
  unpacked[chunk] ??= unpack(embedded.chunks[chunk].packed);
  return (await unpacked[chunk])[slot];
}

/** A filter's value as people read it. Long names come shortened, but still tell values apart. */
export const wordsFor = (name, value) =>
  Object.hasOwn(filters[name].words, value) ? filters[name].words[value] : value;

/** The words and the symbol for a row's cause or, if it has none, its outcome. */
export const markOf = (row) => marks[row.cause ?? row.outcome];
