// Requests to the server. An error's message is written for the person at the page.

const PROBLEMS = {
  413: "This text is too long to send at once. Please try a shorter part of it.",
  500: "Something went wrong in the parser. Please try again.",
  503: "The parser is busy. Please try again in a moment.",
};
const UNREACHABLE = "The parser does not answer. Check that it is still running, and try again.";

let known = null;

async function ask(route, options) {
  let answer;
  try {
    answer = await fetch(route, options);
  } catch (error) {
    throw options?.signal?.aborted ? error : new Error(UNREACHABLE);
  }
  const content = await answer.json().catch(() => null);
  if (answer.ok && content) return content;
  throw new Error(PROBLEMS[answer.status] ?? (content?.error ? plainly(content.error) : PROBLEMS[500]));
}

async function post(route, content, signal) {
  const body = JSON.stringify(content);
  if (new Blob([body]).size > (await model()).limits.max_bytes) throw new Error(PROBLEMS[413]);
  return (await ask(route, { method: "POST", body, signal })).sentences;
}

// Leave out where a record stood, and advice about options that the page does not have.
export function plainly(message) {
  const sentences = message.replace(/^(record \d+|the request): /, "").split(". ");
  const [first, ...rest] = sentences;
  const kept = [first, ...rest.filter((sentence) => !sentence.includes("--"))].join(". ");
  return `${kept[0].toUpperCase()}${kept.slice(1)}.`.replaceAll("`", "");
}

// What the model is and can do. If asking fails, the next call asks again.
export async function model() {
  known ??= await ask("health");
  return known;
}

export function split(text, signal) {
  return post("split", { text }, signal);
}

export async function parse(records, options, signal) {
  const { confidence } = await model();
  return post("parse", { records, svg: true, confidence, ...options }, signal);
}
