// Bringing sentences into the list, from the text box or a file. No work is lost without a warning.

import * as backlog from "./backlog.js";
import { listFor } from "./matching.js";
import { ask, counted } from "./notices.js";
import { answered, hasWork, isWaiting, wordingOf } from "./sentence.js";
import * as server from "./server.js";
import { hasRoles, hasTraces, withUnknownRoles } from "./tree.js";
import * as work from "./work.js";

const [ADD, REPLACE] = ["Add to the list", "Replace the list"];
const QUOTED_LETTERS = 60;

// Return the states of the sentences that the server has read.
// A treebank's trees are accepted already, and a parser's saved ones are not.
export function statesOf(found) {
  const areRolesGiven = found.some(({ tree }) => tree && hasRoles(tree));
  return found.map(({ tree, error, is_parsed: isParsed, ...rest }) => {
    if (error) return { error: server.plainly(error) };
    if (!tree) return rest;
    return { tree: areRolesGiven ? tree : withUnknownRoles(tree), isOpened: true, isAccepted: !isParsed };
  });
}

// Return the settings under which all that these states' trees have is shown, and so downloaded.
export function revealing(states) {
  const trees = states.flatMap(({ tree }) => tree ?? []);
  return { roles: work.settings.roles || trees.some(hasRoles), traces: work.settings.traces || trees.some(hasTraces) };
}

function warningOf(lost) {
  const example = wordingOf(lost[0]);
  const quoted = example.length > QUOTED_LETTERS ? `${example.slice(0, QUOTED_LETTERS)}…` : example;
  return (
    `Replacing the list would lose ${counted(lost.length, "tree")} that you have opened, corrected or accepted` +
    `${lost.length === 1 ? ":" : ", such as"} “\u2068${quoted}\u2069”`
  );
}

function noteOn(leftOut) {
  const parts = Object.entries(leftOut).map(([kind, words]) => `${kind} (${counted(words, "word")})`);
  return parts.length > 0 ? `Left out as no prose: ${parts.join("; ")}.` : "";
}

// Open a file, or a blob of pasted text. Return a note for the person, or null if they cancel.
// The list stays as it is until the first trees have come, so a failure costs nothing.
export async function open(blob, signal) {
  const { sentences: found, left_out: leftOut } = await server.read(blob, signal);
  if (found.length === 0) throw new Error("There are no words to parse.");
  const states = statesOf(found);
  if (states.every(({ error }) => error)) throw new Error(states[0].error);

  // It is asked for anew after each wait, since a person may have gone on working.
  const newList = () => listFor(states, work.sentences, work.settings.model.run);
  const first = newList().filter(isWaiting).slice(0, backlog.AT_ONCE);
  const records = first.map(({ state }) => backlog.recordOf(state));
  const answers = records.length > 0 ? await server.parse(records, {}, signal) : [];
  const answerTo = new Map(first.map(({ state }, number) => [state, answers[number]]));
  const withAnswer = (one) => (answerTo.has(one.state) ? answered(one, answerTo.get(one.state)) : one);

  const staying = new Set(newList());
  const lost = work.sentences.filter((sentence) => hasWork(sentence) && !staying.has(sentence));
  const choice = lost.length > 0 ? await ask(warningOf(lost), [ADD, REPLACE]) : REPLACE;
  if (choice === null) return null;

  const old = new Set(work.sentences);
  const list = newList().map(withAnswer);
  const added = list.filter((sentence) => !old.has(sentence));
  const page = choice === REPLACE && added.length === list.length ? { page: 0 } : {};
  work.setSentences(choice === ADD ? [...old, ...added] : list, { ...revealing(states), ...page });
  const addition = choice === ADD ? `Added ${counted(added.length, "sentence")} at the end. ` : "";
  return addition + noteOn(leftOut);
}
