// What is selected in a tree that is shown, and how a click or an arrow key moves that.
//
// A selection is null, { kind: "words", anchor, head }, { kind: "tag", head } or
// { kind: "phrase", number, head }. `head` is the position of the word at which the cursor stands.

import { parentsOf, runsLeftwards, textOf } from "./tree.js";

export const wordAt = (head) => ({ kind: "words", anchor: head, head });
export const phraseAt = (tree, number) => ({ kind: "phrase", number, head: tree.phrases[number].start });

// Return the { start, end } of the selected words.
export function spanOf(tree, selection) {
  if (selection.kind === "phrase") return tree.phrases[selection.number];
  const { head, anchor = head } = selection;
  return { start: Math.min(anchor, head), end: Math.max(anchor, head) + 1 };
}

// Return the selection after a click on an element. A second word ends a run of words, and a click
// on what is selected, or on nothing, cancels.
export function afterClick(tree, selection, target) {
  const part = target.closest(".word, .tag, .phrase");
  if (!part) return null;
  if (part.matches(".phrase")) {
    const number = Number(part.dataset.number);
    return selection?.number === number ? null : phraseAt(tree, number);
  }
  const head = Number(part.dataset.position);
  if (part.matches(".tag")) return selection?.kind === "tag" && selection.head === head ? null : { kind: "tag", head };
  const isOneWord = selection?.kind === "words" && selection.anchor === selection.head;
  if (!isOneWord) return wordAt(head);
  return selection.head === head ? null : { ...selection, head };
}

function sideways(tree, selection, head, isExtending) {
  const within = Math.max(0, Math.min(tree.words.length - 1, head));
  if (isExtending) return { kind: "words", anchor: selection.anchor ?? selection.head, head: within };
  return selection.kind === "tag" ? { kind: "tag", head: within } : wordAt(within);
}

// Return the next selection above or below: a word, its tag, and then each phrase over it.
function upOrDown(tree, selection, step) {
  const { head } = selection;
  const { ofPhrases, ofWords } = parentsOf(tree);
  const column = [wordAt(head), { kind: "tag", head }];
  for (let number = ofWords[head]; number >= 0; number = ofPhrases[number]) {
    column.push({ kind: "phrase", number, head });
  }
  const place = column.findIndex(({ kind, number }) => kind === selection.kind && number === selection.number);
  return column[place + step] ?? selection;
}

// Return the selection after a key, or undefined if that key does not move it.
export function afterKey(tree, selection, { key, shiftKey }) {
  const forwards = runsLeftwards(textOf(tree.words)) ? -1 : 1;
  const moves = {
    ArrowRight: () => sideways(tree, selection, selection.head + forwards, shiftKey),
    ArrowLeft: () => sideways(tree, selection, selection.head - forwards, shiftKey),
    Home: () => sideways(tree, selection, 0, shiftKey),
    End: () => sideways(tree, selection, tree.words.length - 1, shiftKey),
    ArrowUp: () => upOrDown(tree, selection, 1),
    ArrowDown: () => upOrDown(tree, selection, -1),
  };
  if (!Object.hasOwn(moves, key)) return undefined;
  return selection ? moves[key]() : wordAt(key === "End" ? tree.words.length - 1 : 0);
}

// Mark the selection in a drawing, and return the element at which the cursor stands.
export function mark(svg, tree, selection) {
  for (const part of svg.querySelectorAll(".selected, .covered")) part.classList.remove("selected", "covered");
  if (!selection) return null;
  const { start, end } = spanOf(tree, selection);
  const words = [...svg.querySelectorAll(".word")];
  for (const word of words.slice(start, end)) word.classList.add(selection.kind === "words" ? "selected" : "covered");
  if (selection.kind === "words") return words[selection.head];
  const cursor = svg.querySelectorAll(`.${selection.kind}`)[selection.number ?? selection.head];
  cursor.classList.add("selected");
  return cursor;
}
