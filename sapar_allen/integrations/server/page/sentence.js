// One sentence: its parse, its corrections and its readings. It knows nothing of the page.

import { NONE, choosing, isEmpty } from "./corrections.js";
import { corrected, keepCorrected } from "./memory.js";
import { parse, plainly } from "./server.js";

const READINGS = 5;

export class Sentence {
  constructor(text, number, options) {
    Object.assign(this, { text, number, options, record: null, earlier: [], flipping: null });
    this.corrections = corrected.get(text)?.corrections ?? NONE;
  }

  request(corrections = this.corrections) {
    return { sentence: this.text, ...corrections };
  }

  // The probability of its least sure phrase.
  get sureness() {
    return Math.min(1, ...(this.record.constituents ?? []).map((phrase) => phrase.probability ?? 1));
  }

  async correct(corrections) {
    const before = this.corrections;
    await this.#apply(corrections);
    this.earlier.push(before);
    this.flipping = null;
  }

  async undo() {
    await this.#apply(this.earlier.at(-1));
    this.earlier.pop();
    this.flipping = null;
  }

  // Go to the next reading. Return it, with its place among them all.
  async nextReading() {
    const flipping = this.flipping ?? { from: this.corrections, place: 0 };
    flipping.all ??= (await this.#parsed(flipping.from, { readings: READINGS })).readings;
    const { all, from } = flipping;
    const place = (flipping.place + 1) % all.length;
    if (all.length > 1) await this.correct(choosing(from, all[place], all[0]));
    this.flipping = { ...flipping, place };
    return { ...all[place], place, count: all.length };
  }

  async #apply(corrections) {
    this.record = await this.#parsed(corrections);
    this.corrections = corrections;
    keepCorrected(this.text, isEmpty(corrections) ? null : { corrections, tree: this.record.trees });
  }

  async #parsed(corrections, more = {}) {
    const [record] = await parse([this.request(corrections)], { ...this.options, ...more });
    if (!record.error) return record;
    const isClash = record.error.includes("`require`");
    throw new Error(isClash ? "No tree can have that. Undo an earlier correction first." : plainly(record.error));
  }
}
