// The parser's work in the background: sentences that wait for a tree, and trees that lack roles.

import { answered, isWaiting } from "./sentence.js";
import * as server from "./server.js";
import { withRolesAdded } from "./suggestions.js";
import * as work from "./work.js";

export const AT_ONCE = 20; // sentences in a request

const listeners = [];
let run = null; // { stopper, finished }

export const onRunChange = (listener) => listeners.push(listener);
export const isRunning = () => run !== null;
export const recordOf = ({ text, tokens }) => (tokens ? { tokens } : { sentence: text });

// Return the sentences whose roles should be shown, and are not known yet.
export function lackingRoles() {
  if (!work.settings.roles || !server.canGive("function_tags")) return [];
  return work.sentences.filter(({ state }) => state.tree?.phrases.some(({ lacksRoles }) => lacksRoles));
}

// Give each sentence the changes that were found for it, unless a person has changed it since.
function settle(sentences, changes, change) {
  const settled = sentences.flatMap((old, number) => {
    const now = work.sentenceWith(old.id);
    return now?.state === old.state ? [change(now, changes[number])] : [];
  });
  work.update(settled);
}

// Do one request's worth of the backlog, and say if there was any.
async function advance(signal) {
  const waiting = work.sentences.filter(isWaiting).slice(0, AT_ONCE);
  if (waiting.length > 0) {
    settle(waiting, await server.parse(waiting.map(({ state }) => recordOf(state)), {}, signal), answered);
    return true;
  }
  const lacking = lackingRoles().slice(0, AT_ONCE);
  if (lacking.length === 0) return false;
  const trees = await withRolesAdded(lacking.map(({ state }) => state.tree), signal);
  settle(lacking, trees, (sentence, tree) => ({ ...sentence, state: { ...sentence.state, tree } }));
  return true;
}

function setRun(value) {
  run = value;
  listeners.forEach((listener) => listener());
}

// Work through the backlog, unless that has begun. Return the promise that it is done.
export function start() {
  if (run) return run.finished;
  if (!work.sentences.some(isWaiting) && lackingRoles().length === 0) return Promise.resolve();
  const stopper = new AbortController();
  const finished = (async () => {
    try {
      await server.meetModel(stopper.signal);
      while (await advance(stopper.signal));
    } finally {
      if (run?.stopper === stopper) setRun(null);
    }
  })();
  setRun({ stopper, finished });
  return finished;
}

export function stop() {
  run?.stopper.abort();
  setRun(null);
}
