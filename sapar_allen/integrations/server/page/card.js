// A sentence on the page: its tree, its buttons, and the gestures that correct it.

import { forbidding, requiring } from "./corrections.js";
import { copy, download, pngOf } from "./saving.js";
import { plainly } from "./server.js";

export class Card {
  #work = Promise.resolve();
  #firstWord = null;

  constructor(sentence, model, onCorrection) {
    Object.assign(this, { sentence, model, onCorrection });
    this.element = document.querySelector("template").content.firstElementChild.cloneNode(true);
    this.find("h2").textContent = `${sentence.number}. ${sentence.text}`;
    if (sentence.record.error) {
      for (const part of [".tools", ".tree", "details"]) this.find(part).remove();
      this.#complain(plainly(sentence.record.error));
      return;
    }
    this.#fillChoices();
    this.#listen();
    this.#draw();
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  #fillChoices() {
    const labels = Object.entries(this.model.labels);
    for (const select of [this.find(".first"), this.find(".last")]) {
      select.append(...this.sentence.record.tokens.map((word, place) => new Option(word, place)));
    }
    const named = ([label, meaning]) => new Option(meaning ? `${meaning} (${label})` : label, label);
    this.find(".label").append(...labels.map(named));
    this.find("details").hidden = this.find(".undo").hidden = labels.length === 0;
    this.find(".readings").hidden = !this.model.confidence;
  }

  #listen() {
    const name = `tree-${this.sentence.number}`;
    const actions = {
      ".copy": () => copy(this.find("code")).then(() => "Copied."),
      ".svg": () => download(`${name}.svg`, this.sentence.record.svg, "image/svg+xml"),
      ".png": async () => download(`${name}.png`, await pngOf(this.sentence.record.svg), "image/png"),
      ".zoom": () => this.#zoom(),
      ".readings": () => this.#nextReading(),
      ".undo": () => this.sentence.earlier.length && this.sentence.undo().then(() => "Undone."),
      ".require": () => this.#require(this.#chosenPhrase()),
      ".forbid": () => this.#forbid(this.#chosenPhrase()),
    };
    for (const [selector, action] of Object.entries(actions)) {
      this.find(selector).onclick = () => this.#run(action);
    }
    if (Object.keys(this.model.labels).length) {
      this.find(".tree").onclick = (event) => this.#onTreeClick(event.target);
    }
  }

  // Actions run one after another, so each starts from the tree that the last one left.
  #run(action) {
    this.#work = this.#work.then(async () => {
      const before = this.sentence.record;
      try {
        this.find(".remark").textContent = (await action()) || "";
        this.#complain("");
      } catch (error) {
        this.#complain(error.message);
      }
      if (this.sentence.record !== before) {
        this.#draw();
        this.onCorrection();
      }
    });
  }

  #complain(message) {
    Object.assign(this.find(".error"), { textContent: message, hidden: !message });
  }

  #draw() {
    const { svg, trees } = this.sentence.record;
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    this.find(".tree").replaceChildren(drawing);
    this.find("code").textContent = trees;
    this.find(".undo").disabled = this.sentence.earlier.length === 0;
    this.#firstWord = null;
  }

  #zoom() {
    const tree = this.find(".tree");
    const isClose = tree.classList.toggle("close");
    tree.scrollLeft = (tree.scrollWidth - tree.clientWidth) / 2;
    this.find(".zoom").textContent = isClose ? "Zoom out" : "Zoom in";
    this.find(".zoom").ariaPressed = isClose;
  }

  #onTreeClick(target) {
    const [word, phrase] = [target.closest(".word"), target.closest(".phrase")];
    if (word) this.#onWordClick(word);
    // A label can have roles, as NP-SBJ has. The root is no label of the model's.
    const label = phrase?.dataset.label.split("-")[0];
    if (label in this.model.labels) {
      const { start, end } = phrase.dataset;
      this.#run(() => this.#forbid({ label, start: Number(start), end: Number(end) }));
    }
  }

  #onWordClick(word) {
    const place = Number(word.dataset.position);
    word.classList.add("selected");
    if (this.#firstWord === null) {
      this.#firstWord = place;
      this.find(".remark").textContent = "Now click the phrase's last word.";
      return;
    }
    this.find(".first").value = Math.min(this.#firstWord, place);
    this.find(".last").value = Math.max(this.#firstWord, place);
    this.#firstWord = null;
    const phrase = this.#chosenPhrase();
    this.#run(() => this.#require(phrase));
  }

  #chosenPhrase() {
    const places = [".first", ".last"].map((select) => Number(this.find(select).value));
    const label = this.find(".label").value || null;
    return { label, start: Math.min(...places), end: Math.max(...places) + 1 };
  }

  async #require(phrase) {
    await this.sentence.correct(requiring(this.sentence.corrections, phrase));
    return `${this.#quoted(phrase)} is now a phrase.`;
  }

  async #forbid(phrase) {
    await this.sentence.correct(forbidding(this.sentence.corrections, phrase));
    return `${this.#quoted(phrase)} is now no ${this.model.labels[phrase.label] ?? phrase.label ?? "phrase"}.`;
  }

  async #nextReading() {
    const { place, count, probability, difference } = await this.sentence.nextReading();
    if (count === 1) return "The parser sees only this reading.";
    const share = probability < 0.01 ? "under 1%" : `${Math.round(100 * probability)}%`;
    return `Reading ${place + 1} of ${count} (${share} likely). ${difference ?? ""}`;
  }

  #quoted({ start, end }) {
    return `“${this.sentence.record.tokens.slice(start, end).join(" ")}”`;
  }
}
