// The form, and the list of trees that grows as they come.

import { Card } from "./card.js";
import { corrected, keepText, keptText } from "./memory.js";
import { downloadTrees } from "./saving.js";
import { Sentence } from "./sentence.js";
import * as server from "./server.js";

const AT_ONCE = 20; // sentences in a request, and further trees on the page
const find = (selector) => document.querySelector(selector);

let model = null;
let running = new AbortController();
let sentences = []; // those that have been parsed
let shown = AT_ONCE;
const cards = new WeakMap();

function complain(message) {
  Object.assign(find("#error"), { textContent: message, hidden: !message });
}

async function introduce() {
  model = await server.model();
  find("#model").textContent = `${model.language ?? "Phrase-structure"} trees, by the model ${model.model}`;
  find("#functions").hidden = !model.function_tags;
  find("#doubts").hidden = find("#key").hidden = !model.confidence;
  if (model.language === "Chinese" && keptText() === null) find("#text").value = "渡轮在黎明时离开了。";
}

function cardOf(sentence) {
  if (!cards.has(sentence)) cards.set(sentence, new Card(sentence, model, showButtons));
  return cards.get(sentence).element;
}

function showList() {
  const byDoubt = (one, other) => one.sureness - other.sureness;
  const ordered = find("#doubts input").checked ? sentences.toSorted(byDoubt) : sentences;
  const wanted = ordered.slice(0, shown).map(cardOf);
  const list = find("main");
  // A card that is in its place is left alone, since someone may be working in it.
  wanted.forEach((card, place) => list.children[place] === card || list.insertBefore(card, list.children[place] ?? null));
  while (list.children.length > wanted.length) list.lastElementChild.remove();
  showButtons();
}

function showButtons() {
  find("#more").hidden = sentences.length <= shown;
  find("#all").hidden = sentences.length === 0;
  find("#help").hidden = sentences.length === 0 || Object.keys(model.labels).length === 0;
  find("#corrected").hidden = corrected.size === 0;
  find("#corrected").textContent = `Download corrected trees (${corrected.size})`;
}

async function parseText(text, signal) {
  await introduce();
  const options = { function_tags: find("#functions input").checked };
  const texts = await server.split(text, signal);
  for (let start = 0; start < texts.length; start += AT_ONCE) {
    const some = texts.slice(start, start + AT_ONCE).map((one, k) => new Sentence(one, start + k + 1, options));
    const records = await server.parse(some.map((sentence) => sentence.request()), options, signal);
    signal.throwIfAborted();
    sentences.push(...some.map((sentence, k) => Object.assign(sentence, { record: records[k] })));
    const noun = texts.length === 1 ? "sentence" : "sentences";
    find("#status").textContent = `${sentences.length} of ${texts.length} ${noun} parsed.`;
    showList();
  }
  signal.throwIfAborted();
  if (texts.length === 0) find("#status").textContent = "There are no words to parse.";
}

find("#input").onsubmit = async (event) => {
  event.preventDefault();
  running.abort();
  const own = (running = new AbortController());
  [sentences, shown] = [[], AT_ONCE];
  showList();
  complain("");
  find("#status").textContent = "Parsing…";
  find("#stop").hidden = false;
  try {
    await parseText(find("#text").value, own.signal);
  } catch (error) {
    if (!own.signal.aborted) complain(error.message);
    if (!own.signal.aborted && sentences.length === 0) find("#status").textContent = "";
  }
  if (own === running) find("#stop").hidden = true;
};

find("#stop").onclick = () => {
  running.abort();
  find("#status").textContent = `Stopped after ${sentences.length} sentences.`;
};
find("#more").onclick = () => {
  shown += AT_ONCE;
  showList();
};
find("#doubts input").onchange = showList;
find("#text").oninput = () => keepText(find("#text").value);
find("#all").onclick = () => downloadTrees("all.trees", sentences.flatMap(({ record }) => record.trees ?? []));
find("#corrected").onclick = () => downloadTrees("corrected.trees", [...corrected.values()].map(({ tree }) => tree));

find("#text").value = keptText() ?? find("#text").value;
showButtons();
introduce().catch(() => {}); // Parse asks again, and says what is wrong
