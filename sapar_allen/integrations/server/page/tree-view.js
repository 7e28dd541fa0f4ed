// A card's tree on the screen, with its selection: the clicks and keys that move that, and its panel.

import { drawing } from "./drawing.js";
import { Editor } from "./editor.js";
import { attempt } from "./notices.js";
import { panelFor } from "./panel.js";
import { afterClick, afterKey, mark } from "./selection.js";
import { runsLeftwards, shown, textOf } from "./tree.js";
import * as work from "./work.js";

const CLEARANCE = 12; // pixels between the cursor and the top of the window

let active = null; // the one view that has a selection

export class TreeView {
  #tree = null;
  #selection = null;
  #panel = null;

  // `actions` has `change`, which takes a new tree and the parts to show, and `splitBefore`.
  constructor(frame, actions) {
    Object.assign(this, { frame, actions });
    frame.onclick = ({ target }) => {
      if (target !== frame) this.select(afterClick(this.view, this.#selection, target));
    };
    frame.onkeydown = (event) => this.#onKey(event);
  }

  // Draw a whole tree as the settings show it. The selection stays if it still means the same.
  show(tree) {
    const before = this.view;
    [this.#tree, this.view] = [tree, shown(tree, work.settings)];
    const { scrollLeft } = this.frame;
    this.frame.dir = runsLeftwards(textOf(this.view.words)) ? "rtl" : "ltr";
    this.frame.replaceChildren(drawing(this.view));
    this.frame.scrollLeft = scrollLeft;
    const shape = (view) => JSON.stringify([view.words.length, view.phrases.map(({ start, end }) => [start, end])]);
    if (this.#selection) this.#show(shape(before) === shape(this.view) ? this.#selection : null);
  }

  select(selection, remark = "") {
    if (selection && active !== this) active?.select(null);
    const cursor = this.#show(selection, remark);
    if (!cursor) return;
    active = this;
    this.frame.focus({ preventScroll: true });
    cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    // Bring the words out from under the panel, as far as the cursor stays in the window.
    const covered = this.frame.getBoundingClientRect().bottom - this.#panel.getBoundingClientRect().top;
    const room = cursor.getBoundingClientRect().top - CLEARANCE;
    scrollBy(0, Math.max(0, Math.min(covered, room)));
  }

  #show(selection, remark = "") {
    if (this.#panel?.contains(document.activeElement)) this.frame.focus({ preventScroll: true });
    this.#panel?.remove();
    [this.#selection, this.#panel] = [selection, null];
    const cursor = this.view && mark(this.frame, this.view, selection);
    if (!selection) return null;
    const close = () => this.select(null);
    this.#panel = panelFor(this.#editor(), remark, { close, splitBefore: this.actions.splitBefore });
    this.#panel.onkeydown = ({ key }) => {
      if (key === "Escape") close();
    };
    this.frame.after(this.#panel);
    return cursor;
  }

  #editor() {
    return new Editor(this.#tree, this.#selection, (tree, remark, selectionIn, parts = {}) => {
      this.select(null);
      if (tree !== this.#tree) this.actions.change(tree, parts);
      this.select(selectionIn(this.view), remark);
    });
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const moved = afterKey(this.view, this.#selection, event);
    if (moved) {
      event.preventDefault();
      this.select(moved);
    } else if (event.key === "Escape") {
      this.select(null);
    } else if (["Delete", "Backspace"].includes(event.key) && this.#selection?.kind === "phrase") {
      attempt(() => this.#editor().removePhrase());
    } else if (/^\S$/u.test(event.key)) {
      this.#panel?.querySelector(".name")?.focus(); // and so the character goes there
    }
  }
}
