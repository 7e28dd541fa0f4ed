// The parts of a label such as NP-SBJ-1: its kind, its roles, and its indices.

export const GAP = "-NONE-"; // the tag of an empty element

const isIndex = (part) => /^[-=]\d+$/.test(part);

// Return a label's kind, and then each further part with the - or = before it.
function partsOf(label) {
  const isOneName = label.startsWith("-") && label.endsWith("-");
  return isOneName ? [label] : label.split(/(?=[-=])/);
}

export const kindOf = (label) => partsOf(label)[0];
export const indicesOf = (label) => partsOf(label).slice(1).filter(isIndex);

export function rolesOf(label) {
  const [, ...rest] = partsOf(label);
  return rest.filter((part) => !isIndex(part)).map((part) => part.slice(1));
}

export function withKind(label, kind) {
  return [kind, ...partsOf(label).slice(1)].join("");
}

export function withRoles(label, roles) {
  return [kindOf(label), ...roles.map((role) => `-${role}`), ...indicesOf(label)].join("");
}

// Return a label without the parts that a view, { roles, traces }, does not show.
export function shownLabel(label, view) {
  const [kind, ...rest] = partsOf(label);
  return [kind, ...rest.filter((part) => (isIndex(part) ? view.traces : view.roles))].join("");
}

// Return a word in the form in which it can stand in brackets.
export function leafOf(text) {
  return text.replaceAll("(", "-LRB-").replaceAll(")", "-RRB-").replace(/\s/g, "_").replace(/\\$/, "-BSL-");
}
