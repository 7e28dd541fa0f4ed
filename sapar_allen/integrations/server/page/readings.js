// A walk through a tree's other readings. They are only looked at, until a person takes one.

import { readingsOf } from "./suggestions.js";
import { brackets, plain } from "./tree.js";

export class Readings {
  #all;
  #own; // the place of the sentence's own tree among them, or -1
  #left; // the places of those that are still to be seen, the one that is shown first

  static async of(tree) {
    return new Readings(await readingsOf(tree), tree);
  }

  constructor(all, tree) {
    this.#all = all;
    this.#own = all.findIndex((reading) => brackets(plain(reading.tree)) === brackets(plain(tree)));
    const places = all.map((_, place) => place);
    this.#left = [...places.slice(this.#own + 1), ...places.slice(0, Math.max(this.#own, 0))];
  }

  // The tree to show, or undefined once all have been seen.
  get tree() {
    return this.#all[this.#left[0]]?.tree;
  }

  advance() {
    this.#left.shift();
  }

  get description() {
    if (!this.tree) {
      return this.#all.length === 1 && this.#own === 0 ? "The parser sees only this reading." : "This is your tree again.";
    }
    const { probability, difference } = this.#all[this.#left[0]];
    const share = probability < 0.01 ? "under 1%" : `${Math.round(100 * probability)}%`;
    const contrast = difference ? `Unlike in reading 1, ${difference}` : "It is the parser's first choice.";
    return `Reading ${this.#left[0] + 1} of ${this.#all.length} (${share} likely). ${contrast}`;
  }
}
