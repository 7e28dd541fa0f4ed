// The panel at the foot of the window, with the tools for what is selected.
// It is made anew for each selection, so no choice in it outlives that.

import { button, element } from "./elements.js";
import { kindOf, rolesOf } from "./labels.js";
import { choices, meaningOfLabel, meaningOfRole, meaningOfTag, typedName } from "./meanings.js";
import { attempt } from "./notices.js";
import { isGap } from "./tree.js";
import * as work from "./work.js";

const MOST_CUTS = 200; // that are offered in one word

const row = (className, ...children) => element("div", { className: `row ${className}` }, ...children);
const tool = (className, text, action) => button(text, () => attempt(action), { className });

// Return a button for each name. The keyboard passes them by, since it can type the name.
function chips(className, names, meaningOf, chosen, choose) {
  const chip = (name) => {
    const properties = { value: name, title: meaningOf(name), ariaPressed: chosen.includes(name), tabIndex: -1 };
    return button(name, () => attempt(() => choose(name)), properties);
  };
  return row(`chips ${className}`, ...names.map(chip));
}

function heading(editor, remark, close) {
  const { selection, phrase, word } = editor;
  let about = "is no phrase yet";
  if (selection.kind === "tag") about = [word.tag, meaningOfTag(word.tag)].filter(Boolean).join(": ");
  else if (phrase) about = [phrase.label, meaningOfLabel(phrase.label)].filter(Boolean).join(": ");
  const isOneWord = selection.kind === "words" && selection.anchor === selection.head;
  const hint = remark || (isOneWord ? "For a longer phrase, click its last word." : "");
  const parts = [element("bdi", { className: "chosen" }, editor.text), element("b", { className: "about" }, about)];
  const status = element("p", { role: "status" }, ...parts, element("span", { className: "hint" }, hint));
  return element("header", {}, status, tool("close", "Close", close));
}

// Return the box in which to type a name. It narrows the buttons to those whose name or meaning fits.
function nameBox(kind, buttons, choose) {
  const what = kind === "tags" ? "tag" : "label";
  const box = element("input", { className: "name", placeholder: `Type a ${what}`, ariaLabel: `A ${what}` });
  Object.assign(box, { autocapitalize: "characters", autocomplete: "off", spellcheck: false });
  box.oninput = () => {
    const typed = box.value.trim().toLowerCase();
    for (const chip of buttons.children) {
      chip.hidden = !chip.value.toLowerCase().startsWith(typed) && !chip.title.includes(typed);
    }
  };
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
    attempt(() => choose(typedName(box.value, kind), event.shiftKey));
  };
  return box;
}

function tagTools(editor) {
  const choose = (tag) => editor.tag(tag);
  const buttons = chips("tags", choices("tags"), meaningOfTag, [editor.word.tag], choose);
  return [buttons, row("", nameBox("tags", buttons, choose))];
}

function phraseTools(editor, more) {
  const { phrase, selection } = editor;
  const above = element("input", { type: "checkbox", className: "above" });
  const choose = (label, isAbove) => editor.label(label, { isAbove: isAbove || above.checked });
  const buttons = chips("labels", choices("labels"), meaningOfLabel, phrase ? [kindOf(phrase.label)] : [], choose);
  const tools = row("", nameBox("labels", buttons, choose));
  if (selection.kind !== "phrase") {
    tools.append(...more);
    return [buttons, tools];
  }
  tools.append(tool("remove", "Remove this phrase", () => editor.removePhrase()));
  tools.append(element("label", {}, above, " Put the next label above this one"));
  if (!work.settings.roles) return [buttons, tools];
  const roles = chips("roles", choices("roles"), meaningOfRole, rolesOf(phrase.label), (role) => editor.toggleRole(role));
  for (const chip of roles.children) chip.tabIndex = 0;
  return [buttons, tools, roles];
}

// Return a word's letters, with a button between each two that cuts it there.
function cuts(editor) {
  const { text } = editor.word;
  const letters = [...new Intl.Segmenter().segment(text)].filter(({ segment }) => segment.trim()).slice(0, MOST_CUTS);
  const parts = letters.flatMap(({ segment, index }, number) => {
    const cut = tool("cut", "|", () => editor.splitWord(index));
    Object.assign(cut, { value: index, ariaLabel: `Split after ${text.slice(0, index)}` });
    return number === 0 ? [segment] : [cut, segment];
  });
  if (letters.length < 2) return "";
  return row("", "Split it:", element("span", { className: "row cuts", dir: "auto" }, ...parts));
}

function wordTools(editor) {
  const spelling = element("input", { className: "spelling", value: editor.word.text, dir: "auto", ariaLabel: "The word" });
  spelling.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) attempt(() => editor.respell(spelling.value));
  };
  const tools = row("", spelling, tool("respell", "Change it", () => editor.respell(spelling.value)));
  if (editor.nextWord) tools.append(tool("join-words", "Join to the next word", () => editor.joinWords()));
  if (editor.view.words.length > 1) tools.append(tool("remove-word", "Remove it", () => editor.removeWord()));
  for (const side of work.settings.traces ? ["before", "after"] : []) {
    tools.append(tool(`gap-${side}`, `Add a gap ${side}`, () => editor.addGap(side)));
  }
  return [tools, cuts(editor)];
}

// Return the panel for an editor's selection. `actions` are the card's `close` and `splitBefore`.
export function panelFor(editor, remark, actions) {
  const { selection, view, word } = editor;
  const panel = element("aside", { className: "panel", ariaLabel: "Tools for the selection" });
  const top = heading(editor, remark, actions.close);
  const more = [];
  if (selection.kind === "words" && selection.anchor === selection.head) {
    const showWordTools = () => {
      panel.replaceChildren(top, ...wordTools(editor));
      panel.querySelector(".respell").focus();
    };
    more.push(tool("edit-word", "Edit or split the word", showWordTools));
    const halves = [view.words.slice(0, selection.head), view.words.slice(selection.head)];
    if (halves.every((half) => !half.every(isGap))) {
      more.push(tool("split", "Start a new sentence here", () => actions.splitBefore(word.at)));
    }
  }
  panel.append(top, ...(selection.kind === "tag" ? tagTools(editor) : phraseTools(editor, more)));
  return panel;
}
