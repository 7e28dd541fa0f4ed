// Joining two sentences, splitting one, and taking either back.

import * as backlog from "./backlog.js";
import { joinTrees, splitTree } from "./edits.js";
import { hasWork, regrouped, wordingOf } from "./sentence.js";
import { parsedAgain } from "./suggestions.js";
import * as work from "./work.js";

// Put sentences with these trees in the place of the old ones, and return the first one's id.
// A person's phrases stay as they are. Where there are none, the parser starts afresh if it can.
async function regroup(old, trees) {
  const isCorrected = old.some(hasWork);
  const best = isCorrected ? trees : await Promise.all(trees.map((tree) => parsedAgain(tree).catch(() => tree)));
  const made = regrouped(old, best.map((tree) => ({ tree, isCorrected })));
  work.replace(old, made);
  return made[0].id;
}

export const split = (sentence, fence) => regroup([sentence], splitTree(sentence.state.tree, fence));

// Return the sentence after this one, if the two can be joined.
export function joinableTo(sentence) {
  const next = work.sentences[work.placeOf(sentence.id) + 1];
  return next && wordingOf(sentence) && wordingOf(next) ? next : null;
}

export async function joinToNext(sentence) {
  const both = [sentence, joinableTo(sentence)];
  const trees = both.map(({ state }) => state.tree);
  if (trees.every(Boolean)) return regroup(both, [joinTrees(...trees)]);
  const made = regrouped(both, [{ text: both.map(wordingOf).join(" ") }]);
  work.replace(both, made);
  await backlog.start();
  return made[0].id;
}

// Bring back the sentences that this one was made from, and return the first one's id.
export function undoRegrouping({ madeFrom }) {
  const made = madeFrom.ids.map(work.sentenceWith);
  if (!made.every((sentence) => sentence?.earlier.length === 0)) {
    throw new Error("The other half of this sentence has changed. Undo that first, or join the two.");
  }
  work.replace(made, madeFrom.old);
  return madeFrom.old[0].id;
}
