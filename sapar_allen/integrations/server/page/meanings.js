// The labels, tags and roles that a person can choose from, and what each means.

import { kindOf, rolesOf } from "./labels.js";
import { ROOT } from "./tree.js";
import * as work from "./work.js";

const inTree = new WeakMap();

function namesIn(tree) {
  if (!inTree.has(tree)) {
    const labels = tree.phrases.map(({ label }) => label);
    const names = { labels: labels.map(kindOf), roles: labels.flatMap(rolesOf), tags: tree.words.map(({ tag }) => tag) };
    inTree.set(tree, names);
  }
  return inTree.get(tree);
}

const lookUp = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : null);

// Return the `labels`, `tags` or `roles` of the model and its scheme, and any others in the list.
export function choices(kind) {
  const { model } = work.settings;
  const names = new Set([...Object.keys(model?.[kind] ?? {}), ...(model?.further[kind] ?? [])]);
  for (const { state } of work.sentences) {
    for (const name of state.tree ? namesIn(state.tree)[kind] : []) names.add(name);
  }
  return kind === "roles" ? [...names] : [...names].sort((one, other) => one.localeCompare(other, "en"));
}

export const meaningOfRole = (role) => lookUp(work.settings.model?.roles, role) ?? "";
export const meaningOfTag = (tag) => lookUp(work.settings.model?.meanings, tag) ?? "";

// Return a label's meaning with that of its roles, such as "noun phrase, subject".
export function meaningOfLabel(label) {
  return [meaningOfTag(kindOf(label)), ...rolesOf(label).map(meaningOfRole)].filter(Boolean).join(", ");
}

// Return the label or tag that a person has typed. A known one can be typed in any letter case.
export function typedName(typed, kind) {
  const name = typed.trim();
  if (!name || /[\s()]/.test(name)) throw new Error("A label or a tag needs a name with no spaces or round brackets.");
  if (kind === "labels" && [ROOT, "ROOT"].includes(name.toUpperCase())) throw new Error(`Only the root is ${name}.`);
  const known = choices(kind);
  const isKnown = (one) => known.includes(kind === "labels" ? kindOf(one) : one);
  return !isKnown(name) && isKnown(name.toUpperCase()) ? name.toUpperCase() : name;
}
