// The work: the one list of sentences, and the settings. Each change is shown and kept from here.

import { keep, recall } from "./memory.js";
import { complain } from "./notices.js";
import { brackets, shown } from "./tree.js";

const NOT_KEPT = "The browser cannot keep your work, and may be out of room. Download it before you close this tab.";
const FIRST_SETTINGS = { text: null, roles: false, traces: false, byDoubt: false, page: 0, model: null };

const listeners = [];
const otherTabs = new BroadcastChannel("sapar");
let writes = 0; // that have been begun
let unfinished = 0;
let hasFailed = false;

export let sentences = [];
export let settings = FIRST_SETTINGS;

export const onChange = (listener) => listeners.push(listener);
export const sentenceWith = (id) => sentences.find((sentence) => sentence.id === id);
export const placeOf = (id) => sentences.findIndex((sentence) => sentence.id === id);
export const isKept = () => unfinished === 0 && !hasFailed;

// Return the trees of some sentences in brackets, as the screen shows them.
export function written(some) {
  return some.filter(({ state }) => state.tree).map(({ state }) => brackets(shown(state.tree, settings)));
}

const announce = () => listeners.forEach((listener) => listener());
const order = () => sentences.map(({ id }) => id);

// Keep a change, and say if that succeeded. After a failure, all the work is written again.
async function write(change) {
  const all = hasFailed ? { ...change, changed: sentences, settings: { ...settings, order: order() } } : change;
  writes += 1;
  unfinished += 1;
  const writing = keep(all);
  announce();
  try {
    await writing;
    if (all !== change) hasFailed = false;
    otherTabs.postMessage("changed");
  } catch {
    if (!hasFailed) complain(NOT_KEPT);
    hasFailed = true;
  }
  unfinished -= 1;
  announce();
  return !hasFailed;
}

// Make these sentences the list, and change some settings with it.
export function setSentences(list, changes = {}) {
  const [old, ids] = [new Set(sentences), new Set(list.map(({ id }) => id))];
  const changed = list.filter((sentence) => !old.has(sentence));
  const gone = order().filter((id) => !ids.has(id));
  const hasNewOrder = list.length !== old.size || list.some(({ id }, place) => id !== sentences[place].id);
  sentences = list;
  settings = { ...settings, ...changes };
  return write({ changed, gone, settings: hasNewOrder ? { ...changes, order: order() } : changes });
}

export const set = (changes) => setSentences(sentences, changes);
export const clear = () => setSentences([], { ...FIRST_SETTINGS, model: settings.model });

// Put each of these sentences in the place of the one that has its id.
export function update(changed, changes) {
  const byId = new Map(changed.map((sentence) => [sentence.id, sentence]));
  return setSentences(sentences.map((sentence) => byId.get(sentence.id) ?? sentence), changes);
}

// Put the sentences `made` in the place of a run of `old` ones, if the list still has that run.
export function replace(old, made) {
  const place = placeOf(old[0].id);
  if (!old.every((sentence, offset) => sentences[place + offset]?.state === sentence.state)) {
    throw new Error("The sentence has changed in the meantime. Please try again.");
  }
  return setSentences(sentences.toSpliced(place, old.length, ...made));
}

// Take up what the browser has kept, when the page opens or another tab has changed it.
export async function load() {
  try {
    const before = writes;
    const kept = await recall();
    if (writes !== before) return await load();
    sentences = kept.sentences;
    settings = { ...FIRST_SETTINGS, ...kept.settings };
  } catch {
    hasFailed = true;
    complain(NOT_KEPT);
  }
  announce();
}

let loading = Promise.resolve();
let isBehind = false;

// Many changes in another tab are taken up in one go. Work that is not kept is never replaced.
otherTabs.onmessage = () => {
  if (isBehind || hasFailed) return;
  isBehind = true;
  loading = loading.then(() => {
    isBehind = false;
    return load();
  });
};
