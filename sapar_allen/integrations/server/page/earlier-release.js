// Take over what the page of an earlier release kept in this tab: its text and its corrected trees.

import { revealing, statesOf } from "./opening.js";
import { newId, newSentence } from "./sentence.js";
import * as server from "./server.js";
import * as work from "./work.js";

function kept(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

// Return a sentence with its tree, in which the phrases that were required are the person's own.
function sentenceOf(state, text, { require, forbid }) {
  const isRequired = ({ start, end }) => require.some((one) => one.start === start && one.end === end);
  const phrases = state.tree.phrases.map((phrase) => ({ ...phrase, isOwn: isRequired(phrase) }));
  const tree = { ...state.tree, phrases, ruledOut: forbid.filter(({ label }) => label) };
  return newSentence({ ...state, tree, text, isCorrected: true }, [{ id: newId(), text }]);
}

// The old keys go only when all that they held is safely kept.
export async function takeOver() {
  const text = kept("text");
  if (text !== null && (await work.set({ text }))) sessionStorage.removeItem("text");

  const corrected = kept("corrected") ?? [];
  if (corrected.length === 0) return;
  const file = new File([corrected.map(([, { tree }]) => tree).join("\n")], "corrected.trees");
  const states = statesOf((await server.read(file)).sentences);
  const sentences = states.map((state, number) => {
    const [wording, { corrections }] = corrected[number];
    return state.tree ? sentenceOf(state, wording, corrections) : newSentence({ ...state, text: wording });
  });
  if (await work.setSentences([...work.sentences, ...sentences], revealing(states))) {
    sessionStorage.removeItem("corrected");
  }
}
