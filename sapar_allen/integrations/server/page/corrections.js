// A sentence's corrections are { require, forbid }, each a list of { label, start, end }.

export const NONE = { require: [], forbid: [] };

const sameSpan = (one, other) => one.start === other.start && one.end === other.end;
const same = (one, other) => sameSpan(one, other) && one.label === other.label;
const overlaps = (one, other) => sameSpan(one, other) && (!one.label || !other.label || same(one, other));
const startsWithin = (one, other) => other.start < one.start && one.start < other.end && other.end < one.end;
const crosses = (one, other) => startsWithin(one, other) || startsWithin(other, one);

export function isEmpty(corrections) {
  return corrections.require.length + corrections.forbid.length === 0;
}

// The newest correction wins over those that it contradicts.
export function requiring(corrections, phrase) {
  return {
    require: [...corrections.require.filter((old) => !crosses(old, phrase) && !same(old, phrase)), phrase],
    forbid: corrections.forbid.filter((old) => !overlaps(old, phrase)),
  };
}

export function forbidding(corrections, phrase) {
  return {
    require: corrections.require.filter((old) => !overlaps(old, phrase)),
    forbid: [...corrections.forbid, phrase],
  };
}

// Return the corrections under which `reading` is the best tree, where `first` was.
export function choosing(corrections, reading, first) {
  const onlyIn = (one, other) =>
    one.constituents.filter((phrase) => !other.constituents.some((theirs) => same(phrase, theirs)));
  return {
    require: [...corrections.require, ...onlyIn(reading, first)],
    forbid: [...corrections.forbid, ...onlyIn(first, reading)],
  };
}
