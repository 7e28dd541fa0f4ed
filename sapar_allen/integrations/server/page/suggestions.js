// What the parser is asked about a tree that is on the page: a new parse, its readings, its roles.

import { kindOf, rolesOf, withRoles } from "./labels.js";
import * as server from "./server.js";
import { plain, sameSpan } from "./tree.js";
import * as work from "./work.js";

const READINGS = 5;

const isSame = (one, other) => sameSpan(one, other) && kindOf(one.label) === kindOf(other.label);
const tokensOf = ({ words }) => words.map(({ text }) => text);

// Return the items of `require` for some phrases. Where the model lacks their labels, or their
// stack of labels, it is asked for as much as it can give.
function required(phrases) {
  const { chains } = work.settings.model;
  if (chains.length === 0) return [];
  const bySpan = Map.groupBy(phrases, ({ start, end }) => `${start} ${end}`);
  return [...bySpan.values()].flatMap((stack) => {
    const { start, end } = stack[0];
    const labels = stack.map(({ label }) => label);
    if (chains.includes(labels.join(" "))) return labels.map((label) => ({ label, start, end, alone: true }));
    return [{ label: labels.find((label) => chains.includes(label)) ?? null, start, end }];
  });
}

// Return the record that asks for a tree with all that a person has chosen in this one.
function keepingChoices(tree) {
  const { words, phrases, ruledOut } = plain(tree);
  const { labels, tags } = work.settings.model;
  const own = phrases.filter(({ isOwn }) => isOwn);
  const chosen = phrases.filter((phrase) => own.some((one) => sameSpan(one, phrase)));
  const isForbidden = (phrase) => Object.hasOwn(labels, phrase.label) && !chosen.some((one) => sameSpan(one, phrase));
  const fixedTags = words.map(({ tag, isOwn }) => (isOwn && Object.hasOwn(tags, tag) ? tag : null));
  return {
    tokens: tokensOf({ words }),
    require: required(chosen),
    forbid: ruledOut.filter(isForbidden).map(({ label, start, end }) => ({ label, start, end })),
    pos_tags: fixedTags.some(Boolean) ? fixedTags : null,
  };
}

// Return the parser's tree with the person's own labels, tags and spellings from the old one.
// The model may not have them all, and the two trees may have their gaps in other places.
function withChoices(found, old) {
  const [ours, theirs] = [plain(old), plain(found)];
  const words = [...found.words];
  theirs.words.forEach(({ at }, position) => {
    const word = old.words[ours.words[position].at];
    words[at] = word.isOwn ? word : { ...word, tag: words[at].tag };
  });
  const phrases = found.phrases.map((phrase) => [phrase]);
  for (const own of ours.phrases.filter(({ isOwn }) => isOwn)) {
    const [first, ...others] = theirs.phrases.filter((phrase) => sameSpan(phrase, own));
    if (!first) continue;
    const { start, end } = found.phrases[first.at];
    const stack = ours.phrases.filter((phrase) => sameSpan(phrase, own));
    phrases[first.at] = stack.map(({ at }) => ({ ...old.phrases[at], start, end }));
    for (const { at } of others) phrases[at] = [];
  }
  const ruledOut = ours.ruledOut.map(({ label, start, end }) => {
    return { label, start: theirs.words[start].at, end: theirs.words[end - 1].at + 1 };
  });
  return { words, phrases: phrases.flat(), ruledOut };
}

async function answerFor(tree, options) {
  await server.meetModel();
  const [answer] = await server.parse([keepingChoices(tree)], options);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

// Return the parser's best tree for the same words, with all that the person has chosen.
export async function parsedAgain(tree) {
  return withChoices((await answerFor(tree)).tree, tree);
}

// Return the readings that have all that the person has chosen: { tree, probability, difference }.
export async function readingsOf(tree) {
  const { readings } = await answerFor(tree, { readings: READINGS });
  return readings.map((reading) => ({ ...reading, tree: withChoices(reading.tree, tree) }));
}

// Return the trees, with the parser's roles on each phrase that lacks them. Nothing else changes.
export async function withRolesAdded(trees, signal) {
  const records = trees.map(plain).map((tree) => ({ tokens: tokensOf(tree), require: required(tree.phrases) }));
  const answers = await server.parse(records, { confidence: false }, signal);
  return trees.map((tree, number) => {
    const found = answers[number].tree;
    const theirs = found ? plain(found).phrases : [];
    const ours = new Map(plain(tree).phrases.map((phrase) => [phrase.at, phrase]));
    const phrases = tree.phrases.map((phrase, at) => {
      if (!phrase.lacksRoles) return phrase;
      const match = ours.has(at) && theirs.find((other) => isSame(other, ours.get(at)));
      const label = match ? withRoles(phrase.label, rolesOf(found.phrases[match.at].label)) : phrase.label;
      return { ...phrase, label, lacksRoles: false };
    });
    return { ...tree, phrases };
  });
}
