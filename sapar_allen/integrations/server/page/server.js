// Requests to the server. An error's message is written for the person at the page.

import { withUnknownRoles } from "./tree.js";
import * as work from "./work.js";

const PROBLEMS = {
  500: "Something went wrong in the parser. Please try again.",
  503: "The parser is busy. Please try again in a moment.",
};
const UNREACHABLE = "The parser does not answer. Check that it is still running, and try again.";

async function ask(route, options) {
  let answer;
  try {
    answer = await fetch(`page/${route}`, options);
  } catch (error) {
    throw options?.signal?.aborted ? error : new Error(UNREACHABLE);
  }
  const content = await answer.json().catch(() => null);
  options?.signal?.throwIfAborted();
  if (answer.ok && content) return content;
  throw new Error(PROBLEMS[answer.status] ?? (content?.error ? plainly(content.error) : PROBLEMS[500]));
}

// Leave out a record's number in the request, and advice about options that the page does not have.
export function plainly(message) {
  const [first, ...rest] = message.replace(/^(record \d+|the request): /, "").split(". ");
  const advice = rest.map((sentence) => sentence.replace(/, or .*--.*/, ""));
  const kept = [first, ...advice.filter((sentence) => !sentence.includes("--"))].join(". ");
  const startsWithFile = /^\S+\.\w/.test(kept);
  return `${startsWithFile ? kept[0] : kept[0].toUpperCase()}${kept.slice(1)}.`.replaceAll("`", "");
}

// Say if the model has an option, such as `traces`.
export const canGive = (extra) => work.settings.model?.extras.includes(extra) ?? false;

// Ask what the model is and can do, since the server may have been restarted with another.
export async function meetModel(signal) {
  const model = await ask("model", { signal });
  if (JSON.stringify(model) !== JSON.stringify(work.settings.model)) work.set({ model });
  return model;
}

// Return { sentences, left_out } for a file, or for a blob of pasted text, which has no name.
export async function read(blob, signal) {
  const { limits } = await meetModel(signal);
  const limit = blob.name ? limits.max_file_bytes : limits.max_bytes;
  if (blob.size > limit) {
    const size = `${limit.toLocaleString("en")} bytes`;
    throw new Error(`${blob.name ?? "This text"} is too long: the limit is ${size}. Please take a part of it.`);
  }
  return ask(`read?name=${encodeURIComponent(blob.name ?? "")}`, { method: "POST", body: blob, signal });
}

// Return { tree, readings, run } or { error } for each record, once `meetModel` has answered.
// Roles and traces are always asked for, so that ticking their boxes shows them at once.
export async function parse(records, options = {}, signal = undefined) {
  const { run, limits } = work.settings.model;
  const extras = ["confidence", "function_tags", "traces"].filter(canGive).map((name) => [name, true]);
  const body = JSON.stringify({ records, ...Object.fromEntries(extras), ...options });
  if (new Blob([body]).size > limits.max_bytes) return parseInHalves(records, options, signal);
  const { sentences } = await ask("parse", { method: "POST", body, signal });
  return sentences.map(({ error, tree, ...rest }) => {
    if (error) return { error: plainly(error) };
    return { ...rest, run, tree: canGive("function_tags") ? tree : withUnknownRoles(tree) };
  });
}

// Parse records that are too large for one request, so that a huge sentence costs no other.
async function parseInHalves(records, options, signal) {
  if (records.length === 1) return [{ error: "This sentence is too long to send to the parser." }];
  const half = Math.ceil(records.length / 2);
  const first = await parse(records.slice(0, half), options, signal);
  return [...first, ...(await parse(records.slice(half), options, signal))];
}
