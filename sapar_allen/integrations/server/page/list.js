// The part of the list that is on the screen: a page of cards, filtered and in order.

import { Card } from "./card.js";
import { find } from "./elements.js";
import * as work from "./work.js";

const PAGE = 20; // cards
const FILTERS = {
  all: () => true,
  unaccepted: ({ tree, isAccepted }) => tree && !isAccepted,
  corrected: ({ isCorrected, isAccepted }) => isCorrected && !isAccepted,
  accepted: ({ isAccepted }) => isAccepted,
  refused: ({ error }) => error,
};

let cards = new Map(); // by id
let filter = "all";
let passed = new Set(); // the ids that the filter has let through. They stay while a person works

export const countOf = (name) => work.sentences.filter(({ state }) => FILTERS[name](state)).length;

function listed() {
  for (const { id, state, madeFrom } of work.sentences) {
    if (FILTERS[filter](state) || madeFrom?.old.some((old) => passed.has(old.id))) passed.add(id);
  }
  const some = work.sentences.filter(({ id }) => passed.has(id));
  return work.settings.byDoubt ? some.toSorted((one, other) => one.sureness - other.sureness) : some;
}

const lastPageOf = (sentences) => Math.max(0, Math.ceil(sentences.length / PAGE) - 1);

export function show() {
  const all = listed();
  const page = Math.min(work.settings.page, lastPageOf(all));
  const some = all.slice(page * PAGE, (page + 1) * PAGE);
  const old = cards;
  cards = new Map(some.map(({ id }) => [id, old.get(id) ?? new Card({ goTo, goPast })]));
  for (const [id, card] of old) if (!cards.has(id)) card.element.remove();
  const main = find("main");
  some.forEach((sentence, place) => {
    const card = cards.get(sentence.id);
    // A card that is in its place is left there, since someone may be working in it.
    if (main.children[place] !== card.element) main.insertBefore(card.element, main.children[place] ?? null);
    card.show(sentence, work.placeOf(sentence.id) + 1);
  });
  find("#filter").value = filter;
  find("#none").hidden = all.length > 0 || work.sentences.length === 0;
  find("#pages").hidden = all.length <= PAGE;
  find("#place").textContent = `Page ${page + 1} of ${lastPageOf(all) + 1}`;
  find("#previous").disabled = page === 0;
  find("#next").disabled = page === lastPageOf(all);
}

export function setFilter(name) {
  [filter, passed] = [name, new Set()];
  work.set({ page: 0 });
}

// Take the filter off, and stay on the same page if there is none.
export function showAll() {
  if (filter !== "all") setFilter("all");
}

// Bring a sentence onto the screen, and give it the keyboard.
export function goTo(id) {
  passed.add(id);
  const place = listed().findIndex((sentence) => sentence.id === id);
  if (place < 0) return;
  work.set({ page: Math.floor(place / PAGE) });
  cards.get(id).element.scrollIntoView({ block: "nearest" });
  cards.get(id).focus();
}

function goPast(id) {
  const all = listed();
  const next = all[all.findIndex((sentence) => sentence.id === id) + 1];
  if (next) goTo(next.id);
}

export function turnPage(step) {
  const all = listed();
  goTo(all[(Math.min(work.settings.page, lastPageOf(all)) + step) * PAGE].id);
}
