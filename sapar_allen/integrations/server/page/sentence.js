// One sentence of the work, with its history. Like a tree, it is never changed in place.
//
// A sentence is { id, state, earlier, later, origins, sureness, madeFrom }.
// - `state` is { text, tokens, tree, error, run, isAccepted, isCorrected, isOpened }. With no tree
//   and no error, it waits for the parser. `run` names the run of the server that parsed it.
// - `earlier` and `later` are the states for Undo and Redo.
// - `origins` are the sentences of the text box that it came from, each as { id, text }.
// - `sureness` is the probability of its least sure phrase, when it was parsed.
// - `madeFrom` is { old, ids }, if joining or splitting made the sentences `ids` from those in `old`.

import { textOf } from "./tree.js";

const MOST_STEPS = 100; // that can be undone in one sentence

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

function surenessOf(tree) {
  return (tree?.phrases ?? []).reduce((least, phrase) => Math.min(least, phrase.probability ?? 1), 1);
}

export function newSentence(state, origins = []) {
  return { id: newId(), state, earlier: [], later: [], origins, sureness: surenessOf(state.tree) };
}

export const isWaiting = ({ state }) => !state.tree && !state.error;
export const wordingOf = ({ state }) => state.text ?? (state.tree ? textOf(state.tree.words) : "");

// Say if a sentence's tree is more than the parser's own guess.
export function hasWork({ state }) {
  return Boolean(state.tree && (state.isAccepted || state.isCorrected || state.isOpened));
}

// Return a waiting sentence with the parser's answer, { tree, run } or { error }. That is no step.
export function answered(sentence, answer) {
  return { ...sentence, state: { ...sentence.state, ...answer }, sureness: surenessOf(answer.tree) };
}

// Return a sentence after one step that can be undone.
export function stepped(sentence, changes) {
  const earlier = [...sentence.earlier, sentence.state];
  const forgotten = earlier.length > MOST_STEPS ? { earlier: earlier.slice(1), madeFrom: null } : {};
  return { ...sentence, state: { ...sentence.state, ...changes }, earlier, later: [], ...forgotten };
}

// Return a sentence with a person's tree. If its words are new, its old text no longer holds.
export function corrected(sentence, tree, more = {}) {
  const old = sentence.state.tree;
  const hasNewWords = old && textOf(old.words) !== textOf(tree.words);
  const text = hasNewWords ? null : sentence.state.text;
  return stepped(sentence, { tree, text, error: null, isCorrected: true, ...more });
}

export function undone(sentence) {
  const { state, earlier, later } = sentence;
  return { ...sentence, state: earlier.at(-1), earlier: earlier.slice(0, -1), later: [...later, state] };
}

export function redone(sentence) {
  const { state, earlier, later } = sentence;
  return { ...sentence, state: later.at(-1), earlier: [...earlier, state], later: later.slice(0, -1) };
}

// Return the sentences with these states that take the place of the `old` ones.
export function regrouped(old, states) {
  const origins = [...new Map(old.flatMap((one) => one.origins).map((one) => [one.id, one])).values()];
  const made = states.map((state) => newSentence(state, origins));
  const madeFrom = { old, ids: made.map(({ id }) => id) };
  return made.map((sentence) => ({ ...sentence, madeFrom, sureness: old[0].sureness }));
}
