// The changes that a person can make to a tree. Each returns a new tree, and changes nothing else.

import { GAP, kindOf, leafOf, withKind, withRoles } from "./labels.js";
import { contains, crosses, isGap, sameSpan } from "./tree.js";

const UNKNOWN_TAG = "XX";

const wordOf = (text, tag) => ({ leaf: leafOf(text), text, tag });

// Return a tree with no phrases, for a person to build on.
export function bareTree(texts) {
  return { words: texts.map((text) => wordOf(text, UNKNOWN_TAG)), phrases: [] };
}

// Put a new phrase into the list at `place`, and drop those that cross it.
function withPhrase(tree, phrase, place) {
  const isKept = (other) => !crosses(other, phrase);
  const isContradicted = (other) => sameSpan(other, phrase) && other.label === kindOf(phrase.label);
  return {
    ...tree,
    phrases: tree.phrases.toSpliced(place, 0, { ...phrase, isOwn: true }).filter(isKept),
    ruledOut: (tree.ruledOut ?? []).filter((other) => !isContradicted(other)),
  };
}

// Add a phrase, below any that have the same words.
export function addPhrase(tree, phrase) {
  const opensEarlier = (other) => other.start < phrase.start || contains(other, phrase);
  return withPhrase(tree, phrase, tree.phrases.findLastIndex(opensEarlier) + 1);
}

// Add a phrase just above the one with the number `at`, over the same words.
export function addAbove(tree, at, parts) {
  const { start, end } = tree.phrases[at];
  return withPhrase(tree, { ...parts, start, end }, at);
}

// Give a phrase another label. One of a kind alone, such as NP, keeps the old roles and indices.
export function relabel(tree, at, { label, lacksRoles }) {
  const { start, end, label: old } = tree.phrases[at];
  const whole = label === kindOf(label) ? withKind(old, label) : label;
  return withPhrase(removePhrase(tree, at), { label: whole, start, end, lacksRoles }, at);
}

export function removePhrase(tree, at) {
  const { label, start, end } = tree.phrases[at];
  const ruledOut = [...(tree.ruledOut ?? []), { label: kindOf(label), start, end }];
  return { ...tree, phrases: tree.phrases.toSpliced(at, 1), ruledOut };
}

export function setRoles(tree, at, roles) {
  const phrase = tree.phrases[at];
  const changed = { ...phrase, label: withRoles(phrase.label, roles), lacksRoles: false, isOwn: true };
  return { ...tree, phrases: tree.phrases.with(at, changed) };
}

export function retag(tree, at, tag) {
  return { ...tree, words: tree.words.with(at, { ...tree.words[at], tag, isOwn: true }) };
}

// Widen a span over the gaps beside it, as far as it then crosses fewer phrases.
// A person who sees no gaps cannot select them.
export function overHiddenGaps(tree, span) {
  const isGapAt = (position) => position in tree.words && isGap(tree.words[position]);
  const crossings = (one) => tree.phrases.filter((phrase) => crosses(phrase, one)).length;
  let best = span;
  for (let start = span.start; start === span.start || isGapAt(start); start--) {
    for (let end = span.end; end === span.end || isGapAt(end - 1); end++) {
      if (crossings({ start, end }) < crossings(best)) best = { start, end };
    }
  }
  return best;
}

// Return a tree of other words. `moved` gives the new place of each old fence between two words.
function overWords(tree, words, moved) {
  const allMoved = (phrases) =>
    phrases
      .map((phrase) => ({ ...phrase, start: moved(phrase.start), end: moved(phrase.end) }))
      .filter(({ start, end }) => start < end);
  return { words, phrases: allMoved(tree.phrases), ruledOut: allMoved(tree.ruledOut ?? []) };
}

// Put any number of words in the place of one, within the same phrases.
function replaceWord(tree, at, words) {
  const moved = (fence) => (fence > at ? fence + words.length - 1 : fence);
  return overWords(tree, tree.words.toSpliced(at, 1, ...words), moved);
}

export const removeWord = (tree, at) => replaceWord(tree, at, []);

export function respell(tree, at, text) {
  return replaceWord(tree, at, [{ ...tree.words[at], ...wordOf(text, tree.words[at].tag) }]);
}

// Cut a word in two, before the character at `offset`.
export function splitWord(tree, at, offset) {
  const { text, tag } = tree.words[at];
  const halves = [text.slice(0, offset), text.slice(offset)];
  return replaceWord(tree, at, halves.map((half) => wordOf(half.trim(), tag)));
}

// Make one word of two. It has the place and the tag of the first.
export function joinWords(tree, first, second) {
  return respell(removeWord(tree, second), first, tree.words[first].text + tree.words[second].text);
}

export function addGap(tree, at, side) {
  const pair = [wordOf("*", GAP), tree.words[at]];
  return replaceWord(tree, at, side === "before" ? pair : pair.toReversed());
}

// Return the two trees on either side of a fence. A phrase that spans it goes on in both.
export function splitTree(tree, fence) {
  return [
    overWords(tree, tree.words.slice(0, fence), (old) => Math.min(old, fence)),
    overWords(tree, tree.words.slice(fence), (old) => Math.max(old - fence, 0)),
  ];
}

// Return one tree with the words and phrases of two.
export function joinTrees(first, second) {
  const words = [...first.words, ...second.words];
  const { phrases, ruledOut } = overWords(second, words, (old) => old + first.words.length);
  return { words, phrases: [...first.phrases, ...phrases], ruledOut: [...(first.ruledOut ?? []), ...ruledOut] };
}
