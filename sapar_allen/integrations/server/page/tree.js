// A tree is { words, phrases, ruledOut }, and is never changed in place.
//
// A word is { leaf, text, tag }. A phrase is { label, start, end }, and covers words[start:end].
// The phrases are in order of opening, and the root is not among them. A person's own choices are
// marked `isOwn`, and the phrases that they removed are in `ruledOut`. A phrase can also have the
// parser's `probability`, and `lacksRoles` if nobody has yet said what its roles are.

import { GAP, indicesOf, rolesOf, shownLabel } from "./labels.js";

export const ROOT = "TOP";

const LEFTWARD_LETTER = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

export const isGap = (word) => word.tag === GAP;
export const sameSpan = (one, other) => one.start === other.start && one.end === other.end;
export const contains = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;
export const hasRoles = (tree) => tree.phrases.some(({ label }) => rolesOf(label).length > 0);

export function hasTraces(tree) {
  return tree.words.some(isGap) || tree.phrases.some(({ label }) => indicesOf(label).length > 0);
}

export function withUnknownRoles(tree) {
  return { ...tree, phrases: tree.phrases.map((phrase) => ({ ...phrase, lacksRoles: true })) };
}

// Say if two spans overlap, with neither inside the other.
export function crosses(one, other) {
  const overlap = one.start < other.end && other.start < one.end;
  return overlap && !contains(one, other) && !contains(other, one);
}

// Return what a view, { roles, traces }, shows of a tree. The screen and the download both use it.
// Each of its words and phrases has `at`, its number in the whole tree.
export function shown(tree, view) {
  const keepsGaps = view.traces || tree.words.every(isGap);
  const words = [];
  const fences = [0]; // the new place of each old one
  tree.words.forEach((word, at) => {
    if (keepsGaps || !isGap(word)) words.push({ ...word, at });
    fences.push(words.length);
  });
  const moved = (phrase, at) => {
    const [start, end] = [fences[phrase.start], fences[phrase.end]];
    return { ...phrase, label: shownLabel(phrase.label, view), start, end, at };
  };
  const hasWords = ({ start, end }) => start < end;
  return {
    words,
    phrases: tree.phrases.map(moved).filter(hasWords),
    ruledOut: (tree.ruledOut ?? []).map(moved).filter(hasWords),
  };
}

// Return a tree as the parser sees it: with no gaps, roles or indices.
export const plain = (tree) => shown(tree, { roles: false, traces: false });

// Return the tree in brackets, as three pieces for each word: what opens, the word, what closes.
export function bracketPieces({ words, phrases }) {
  const openings = words.map((_, position) => (position === 0 ? `(${ROOT} ` : " "));
  const closings = words.map((_, position) => (position === words.length - 1 ? "))" : ")"));
  for (const { label, start, end } of phrases) {
    openings[start] += `(${label} `;
    closings[end - 1] += ")";
  }
  return words.map(({ tag, leaf }, position) => [`${openings[position]}(${tag} `, leaf, closings[position]]);
}

export const brackets = (tree) => bracketPieces(tree).flat().join("");

// Return the number of the phrase above each phrase and above each word. The root's is -1.
export function parentsOf({ words, phrases }) {
  const [ofPhrases, ofWords, open] = [[], [], []];
  words.forEach((_, position) => {
    while (open.length > 0 && phrases[open.at(-1)].end <= position) open.pop();
    while (phrases[ofPhrases.length]?.start === position) {
      ofPhrases.push(open.at(-1) ?? -1);
      open.push(ofPhrases.length - 1);
    }
    ofWords.push(open.at(-1) ?? -1);
  });
  return { ofPhrases, ofWords };
}

// Return the number of the phrase that a gap such as *T*-1 points to, or -1 if there is none.
export function antecedentOf(tree, word) {
  const index = isGap(word) && word.leaf.match(/-\d+$/)?.[0];
  return tree.phrases.findIndex(({ label }) => indicesOf(label).includes(index));
}

export function textOf(words) {
  return words.filter((word) => !isGap(word)).map(({ text }) => text).join(" ");
}

// Say if a sentence runs from right to left, by its first letter.
export const runsLeftwards = (text) => LEFTWARD_LETTER.test(text.match(/\p{L}/u)?.[0] ?? "");
