// Which sentences of the list are still in the text box, so that parsing again keeps their trees.

import { hasWork, newId, newSentence } from "./sentence.js";

// Say if a sentence is better kept than parsed again: a person has touched it, or its tree is
// from the server that is now running.
function isWorthKeeping(sentence, serverRun) {
  const { state, earlier, later, madeFrom } = sentence;
  return hasWork(sentence) || earlier.length + later.length > 0 || Boolean(madeFrom) || state.run === serverRun;
}

// Return the list's runs of sentences that came from the same text, each as { sentences, texts }.
// A run has several of either if a person has split or joined them.
function runsOf(sentences) {
  const runs = [];
  for (const sentence of sentences.filter(({ origins }) => origins.length > 0)) {
    if (!runs.at(-1)?.origins.has(sentence.origins[0].id)) runs.push({ sentences: [], origins: new Map() });
    runs.at(-1).sentences.push(sentence);
    for (const { id, text } of sentence.origins) runs.at(-1).origins.set(id, text);
  }
  return runs.map(({ sentences, origins }) => ({ sentences, texts: [...origins.values()] }));
}

// Return the list for a text's sentences, each given as a state. One that the old list has keeps
// its tree and its history, and equal sentences are paired in order.
export function listFor(states, old, serverRun) {
  const unused = Map.groupBy(runsOf(old), ({ texts }) => texts[0]);
  const list = [];
  let place = 0;
  while (place < states.length) {
    const state = states[place];
    const runs = unused.get(state.text) ?? [];
    const found = runs.findIndex(({ texts }) => texts.every((text, k) => states[place + k]?.text === text));
    const run = found < 0 ? null : runs.splice(found, 1)[0];
    if (run?.sentences.some((sentence) => isWorthKeeping(sentence, serverRun))) {
      list.push(...run.sentences);
      place += run.texts.length;
    } else {
      list.push(newSentence(state, state.text ? [{ id: newId(), text: state.text }] : []));
      place += 1;
    }
  }
  return list;
}
