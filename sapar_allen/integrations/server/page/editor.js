// What each tool does to the selected part of a card's tree, and what is selected afterwards.

import * as edits from "./edits.js";
import { GAP, indicesOf, kindOf, rolesOf } from "./labels.js";
import { phraseAt, spanOf, wordAt } from "./selection.js";
import { crosses, sameSpan, shown } from "./tree.js";
import * as work from "./work.js";

export class Editor {
  // `tree` is the whole tree. `apply` takes a new one, a remark, and a function that gives the new
  // selection in it. Last come any parts of the tree that must be shown from now on.
  constructor(tree, selection, apply) {
    Object.assign(this, { tree, selection, apply });
    this.view = shown(tree, work.settings);
    this.span = spanOf(this.view, selection);
    this.word = this.view.words[selection.head];
    // Words that are a phrase already stand for the lowest such phrase.
    this.phrase =
      selection.kind === "phrase" ? this.span : this.view.phrases.findLast((one) => sameSpan(one, this.span));
  }

  get text() {
    return this.view.words.slice(this.span.start, this.span.end).map(({ text }) => text).join(" ");
  }

  get nextWord() {
    return this.view.words[this.selection.head + 1];
  }

  // Give the selected words or phrase this label, or put a phrase with it above theirs.
  label(label, { isAbove = false } = {}) {
    const { tree, phrase } = this;
    const parts = { label, lacksRoles: !work.settings.roles && rolesOf(label).length === 0 };
    if (!phrase) return this.#addPhrase(parts);
    if (isAbove) return this.#applyLabel(edits.addAbove(tree, phrase.at, parts), phrase.at, label);
    if (label === phrase.label || label === kindOf(phrase.label)) {
      return this.apply(tree, `That is ${phrase.label} already.`, () => this.selection);
    }
    return this.#applyLabel(edits.relabel(tree, phrase.at, parts), phrase.at, label);
  }

  #addPhrase(parts) {
    const { tree, view } = this;
    const chosen = { start: view.words[this.span.start].at, end: view.words[this.span.end - 1].at + 1 };
    const span = work.settings.traces ? chosen : edits.overHiddenGaps(tree, chosen);
    const changed = edits.addPhrase(tree, { ...parts, ...span });
    const crossed = tree.phrases.filter((one) => crosses(one, span)).map(({ label }) => kindOf(label));
    const more = crossed.length > 0 ? ` What crossed it is gone: ${crossed.join(", ")}.` : "";
    this.#applyLabel(changed, changed.phrases.findLastIndex((one) => sameSpan(one, span)), parts.label, more);
  }

  #applyLabel(tree, at, label, more = "") {
    const select = (view) => phraseAt(view, view.phrases.findIndex((phrase) => phrase.at === at));
    const parts = { roles: rolesOf(label).length > 0, traces: indicesOf(label).length > 0 };
    this.apply(tree, `That is now ${label}.${more}`, select, parts);
  }

  removePhrase() {
    const tree = edits.removePhrase(this.tree, this.phrase.at);
    this.apply(tree, `The ${this.phrase.label} is gone.`, () => ({ kind: "tag", head: this.selection.head }));
  }

  toggleRole(role) {
    const old = rolesOf(this.phrase.label);
    const roles = old.includes(role) ? old.filter((one) => one !== role) : [...old, role];
    this.apply(edits.setRoles(this.tree, this.phrase.at, roles), "The roles have changed.", () => this.selection);
  }

  tag(tag) {
    const tree = tag === this.word.tag ? this.tree : edits.retag(this.tree, this.word.at, tag);
    const select = (view) => ({ kind: "tag", head: view.words.findIndex(({ at }) => at === this.word.at) });
    this.apply(tree, `Its tag is now ${tag}.`, select, { traces: tag === GAP });
  }

  #changeWords(tree, remark, head = this.selection.head) {
    this.apply(tree, remark, (view) => wordAt(Math.min(head, view.words.length - 1)));
  }

  respell(text) {
    if (!text.trim()) throw new Error("A word needs at least one character.");
    this.#changeWords(edits.respell(this.tree, this.word.at, text.trim()), "The word has changed.");
  }

  splitWord(offset) {
    this.#changeWords(edits.splitWord(this.tree, this.word.at, offset), "The word is now two. Check their tags.");
  }

  joinWords() {
    this.#changeWords(edits.joinWords(this.tree, this.word.at, this.nextWord.at), "The two words are now one.");
  }

  removeWord() {
    this.#changeWords(edits.removeWord(this.tree, this.word.at), "The word is gone.");
  }

  addGap(side) {
    const head = this.selection.head + (side === "after" ? 1 : 0);
    this.#changeWords(edits.addGap(this.tree, this.word.at, side), "There is a new gap.", head);
  }
}
