// A sentence on the page: its heading, its buttons, and its tree.

import * as backlog from "./backlog.js";
import { bareTree } from "./edits.js";
import { element, find } from "./elements.js";
import { rolesOf } from "./labels.js";
import { meaningOfRole } from "./meanings.js";
import { ask, attempt, complain } from "./notices.js";
import { Readings } from "./readings.js";
import * as regrouping from "./regrouping.js";
import { copy, download, pngOf, svgOf } from "./saving.js";
import { corrected, hasWork, redone, stepped, undone, wordingOf } from "./sentence.js";
import { canGive } from "./server.js";
import { parsedAgain } from "./suggestions.js";
import { TreeView } from "./tree-view.js";
import { bracketPieces, brackets, runsLeftwards, shown } from "./tree.js";
import * as work from "./work.js";

function statusOf({ tree, error, isAccepted, isCorrected }) {
  if (!tree) return error ? "Refused" : "Not parsed yet";
  if (isAccepted) return isCorrected ? "Corrected and accepted" : "Accepted";
  return isCorrected ? "Corrected, not accepted" : "Not checked";
}

export class Card {
  #queue = Promise.resolve();
  #readings = null; // while another reading is shown
  #drawn = []; // what the drawing was made from

  // `list` has `goTo`, which takes a sentence's id, and `goPast`, which moves on from one.
  constructor(list) {
    this.list = list;
    this.element = find("template").content.firstElementChild.cloneNode(true);
    this.treeView = new TreeView(this.find(".tree"), {
      change: (tree, parts) => this.#change(tree, parts),
      splitBefore: (fence) => this.#run(async () => list.goTo(await regrouping.split(this.sentence, fence))),
    });
    this.#listen();
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  focus() {
    this.find(this.sentence.state.tree ? ".tree" : "h2").focus({ preventScroll: true });
  }

  // Show the sentence as it now is, under its number in the list.
  show(sentence = this.sentence, number = this.number) {
    const { state } = sentence;
    if (state !== this.sentence?.state) {
      this.#readings = null;
      this.find(".remark").textContent = "";
    }
    Object.assign(this, { sentence, number });
    this.element.classList.toggle("accepted", Boolean(state.isAccepted));
    this.element.classList.toggle("looking", Boolean(this.#readings));
    this.find(".number").textContent = `${number}.`;
    this.find(".wording").textContent = wordingOf(sentence);
    this.find("h2").dir = runsLeftwards(wordingOf(sentence)) ? "rtl" : "ltr";
    this.find(".status").textContent = this.#readings ? "Another reading, not saved" : statusOf(state);
    this.find(".error").textContent = state.error ?? "";
    this.#showButtons();
    this.#showTree(this.#readings?.tree ?? state.tree);
  }

  #showButtons() {
    const { state, earlier, later, madeFrom } = this.sentence;
    const shows = {
      ".needs-tree": state.tree,
      ".error": state.error,
      ".readings": state.tree && canGive("readings"),
      ".again": state.tree && !this.#readings,
      ".take, .back": this.#readings,
      ".retype, .by-hand": state.error && state.text,
      ".join": regrouping.joinableTo(this.sentence),
    };
    for (const [selector, isShown] of Object.entries(shows)) {
      for (const part of this.element.querySelectorAll(selector)) part.hidden = !isShown;
    }
    const isAccepted = Boolean(state.isAccepted && !this.#readings);
    Object.assign(this.find(".accept"), { textContent: isAccepted ? "✓ Accepted" : "Accept", ariaPressed: isAccepted });
    this.find(".undo").ariaDisabled = earlier.length === 0 && !madeFrom;
    this.find(".redo").ariaDisabled = later.length === 0;
  }

  #showTree(tree) {
    const sources = [tree, work.settings.roles, work.settings.traces, work.settings.model];
    if (sources.every((source, place) => source === this.#drawn[place])) return;
    this.#drawn = sources;
    if (!tree) {
      this.treeView.select(null);
      this.find("code").replaceChildren();
      return;
    }
    this.treeView.show(tree);
    const { view } = this.treeView;
    const pieces = bracketPieces(view).flatMap(([before, leaf, after]) => [before, element("bdi", {}, leaf), after]);
    this.find("code").replaceChildren(...pieces);
    const roles = new Set(view.phrases.flatMap(({ label }) => rolesOf(label)).filter(meaningOfRole));
    this.find(".legend").textContent = [...roles].map((role) => `${role}: ${meaningOfRole(role)}`).join(" · ");
  }

  #listen() {
    const picture = () => svgOf(shown(this.#readings?.tree ?? this.sentence.state.tree, work.settings));
    const actions = {
      ".accept": () => this.#accept(Boolean(this.#readings) || !this.sentence.state.isAccepted),
      ".undo": () => this.#undo(),
      ".redo": () => this.#redo(),
      ".readings": () => this.#nextReading(),
      ".take": () => this.#leaveReadings(this.#readings?.tree),
      ".back": () => this.#leaveReadings(null),
      ".again": () => this.#parseAgain(),
      ".join": async () => this.list.goTo(await regrouping.joinToNext(this.sentence)),
      ".delete": () => this.#delete(),
      ".retype": () => this.#retype(),
      ".by-hand": () => this.#change(bareTree(this.sentence.state.tokens ?? this.sentence.state.text.trim().split(/\s+/))),
      ".copy": () => copy(this.find("code")).then(() => this.#remark("Copied.")),
      ".svg": () => download(`tree-${this.number}.svg`, picture(), "image/svg+xml"),
      ".png": async () => download(`tree-${this.number}.png`, await pngOf(picture()), "image/png"),
      ".fit": () => (this.find(".fit").ariaPressed = this.find(".tree").classList.toggle("whole")),
    };
    for (const [selector, action] of Object.entries(actions)) this.find(selector).onclick = () => this.#run(action);
    this.element.onkeydown = (event) => this.#onKey(event);
  }

  #onKey(event) {
    if (!(event.ctrlKey || event.metaKey) || event.target.matches("input")) return;
    const shortcuts = {
      z: () => (event.shiftKey ? this.#redo() : this.#undo()),
      y: () => this.#redo(),
      enter: () => {
        this.#accept(true);
        this.list.goPast(this.sentence.id);
      },
    };
    const key = event.key.toLowerCase();
    if (!Object.hasOwn(shortcuts, key)) return;
    event.preventDefault();
    this.#run(shortcuts[key]);
  }

  // Actions run one after another, so each starts from the tree that the last one left.
  #run(action) {
    this.#queue = this.#queue.then(async () => {
      if (!this.element.isConnected) return;
      complain("");
      this.element.ariaBusy = true;
      await attempt(action);
      this.element.ariaBusy = false;
    });
  }

  #remark(text) {
    this.find(".remark").textContent = text;
  }

  // Save a person's tree. `parts` says if it has roles or traces that they must be able to see.
  #change(tree, parts = {}) {
    const { roles, traces } = work.settings;
    const view = { roles: roles || Boolean(parts.roles), traces: traces || Boolean(parts.traces) };
    complain("");
    work.update([corrected(this.sentence, tree)], view);
    if (view.roles !== roles) attempt(backlog.start);
  }

  #accept(isAccepted) {
    const { state } = this.sentence;
    this.treeView.select(null);
    if (this.#readings) {
      work.update([corrected(this.sentence, this.#readings.tree, { isAccepted })]);
    } else if (state.tree && isAccepted !== Boolean(state.isAccepted)) {
      work.update([stepped(this.sentence, { isAccepted })]);
    }
  }

  #undo() {
    const { sentence } = this;
    this.treeView.select(null);
    if (sentence.earlier.length > 0) work.update([undone(sentence)]);
    else if (sentence.madeFrom) this.list.goTo(regrouping.undoRegrouping(sentence));
    if (backlog.lackingRoles().length > 0) attempt(backlog.start);
  }

  #redo() {
    this.treeView.select(null);
    if (this.sentence.later.length > 0) work.update([redone(this.sentence)]);
    if (backlog.lackingRoles().length > 0) attempt(backlog.start);
  }

  async #nextReading() {
    const { state } = this.sentence;
    this.#readings?.advance();
    const readings = this.#readings ?? (await Readings.of(state.tree));
    if (state !== this.sentence.state) return;
    this.#readings = readings.tree ? readings : null;
    this.treeView.select(null);
    this.show();
    this.#remark(readings.description);
  }

  // Stop looking at readings, and keep this one's tree if there is one.
  #leaveReadings(tree) {
    this.#readings = null;
    this.#remark("");
    if (tree) this.#change(tree);
    else this.show();
    this.focus();
  }

  async #parseAgain() {
    const old = this.sentence;
    const tree = await parsedAgain(old.state.tree);
    const [before, after] = [old.state.tree, tree].map((one) => brackets(shown(one, work.settings)));
    if (before === after) return this.#remark("The parser would change nothing.");
    work.replace([old], [corrected(old, tree, { isAccepted: false })]);
    this.#remark("The parser has kept your changes, and chosen the rest anew. Check the tree, and accept it.");
  }

  async #delete() {
    const question = `Remove sentence ${this.number}, with your work on it? That cannot be undone.`;
    if (hasWork(this.sentence) && !(await ask(question, ["Remove it"]))) return;
    this.list.goPast(this.sentence.id);
    work.replace([this.sentence], []);
  }

  async #retype() {
    const field = element("textarea", { value: this.sentence.state.text, rows: 4, dir: "auto", ariaLabel: "The sentence" });
    if (!(await ask("Change the sentence, and parse it again.", ["Parse it"], field))) return;
    work.update([stepped(this.sentence, { text: field.value, tokens: null, error: null })]);
    await backlog.start();
  }
}
