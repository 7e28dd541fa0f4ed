// The controls around the list: the text box, the settings, the counts and the downloads.

import * as backlog from "./backlog.js";
import { takeOver } from "./earlier-release.js";
import { find } from "./elements.js";
import * as list from "./list.js";
import { ask, attempt, complain, counted } from "./notices.js";
import { open } from "./opening.js";
import { downloadTrees } from "./saving.js";
import { isWaiting, stepped } from "./sentence.js";
import { canGive, meetModel } from "./server.js";
import { hasRoles, hasTraces } from "./tree.js";
import * as work from "./work.js";

const EXAMPLES = { Chinese: "渡轮在黎明时离开了。" };
const EXAMPLE = "We saw the man with a telescope. The old ferry didn't leave until dawn.";

let opening = null; // stops the text or the file that is on its way

const anyTree = (has) => work.sentences.some(({ state }) => state.tree && has(state.tree));

function showSettings() {
  const { model, text, roles, traces, byDoubt } = work.settings;
  find("#model").textContent = model ? `${model.language ?? "Phrase-structure"} trees, by the model ${model.model}` : "";
  const wording = text ?? EXAMPLES[model?.language] ?? EXAMPLE;
  if (find("#text").value !== wording) find("#text").value = wording;
  const boxes = [
    ["#roles", roles, roles || canGive("function_tags") || anyTree(hasRoles)],
    ["#traces", traces, traces || canGive("traces") || anyTree(hasTraces)],
    ["#doubts", byDoubt, byDoubt || canGive("confidence")],
  ];
  for (const [selector, checked, isOffered] of boxes) {
    find(selector).hidden = !isOffered;
    find(`${selector} input`).checked = checked;
  }
  find("#key").hidden = !canGive("confidence");
}

function showCounts() {
  const [accepted, refused, unaccepted] = ["accepted", "refused", "corrected"].map(list.countOf);
  const waiting = work.sentences.filter(isWaiting).length;
  const lacking = backlog.lackingRoles().length;
  const counts = [
    [work.sentences.length - refused - waiting, "parsed"],
    [refused, "refused"],
    [waiting, "waiting"],
    [lacking, "waiting for roles"],
  ];
  const parts = counts.filter(([count]) => count > 0).map(([count, what]) => `${count.toLocaleString("en")} ${what}`);
  find("#status").textContent = parts.join(", ");
  find("#refused").hidden = refused === 0;
  find("#unaccepted").hidden = unaccepted === 0;
  find("#unaccepted").textContent = `${counted(unaccepted, "corrected tree")} to accept`;
  find("#download").textContent = `Download accepted trees (${accepted.toLocaleString("en")})`;
  find("#download").disabled = accepted === 0;
  const isBusy = backlog.isRunning() || opening !== null;
  find("#stop").hidden = !isBusy;
  find("#resume").hidden = isBusy || waiting + lacking === 0;
  find("#work").hidden = find("footer").hidden = work.sentences.length === 0;
  find("#kept").textContent = work.isKept() ? "Your work is kept in this browser." : "Your last change is not kept yet.";
}

async function openAndParse(blob) {
  opening?.abort();
  const own = (opening = new AbortController());
  showCounts();
  try {
    const note = await open(blob, own.signal);
    if (note === null) return;
    find("#note").textContent = note;
    list.showAll();
  } finally {
    if (opening === own) opening = null;
    showCounts();
  }
  await backlog.start();
}

// A file never has the roles of only some of its trees, so the download waits for the rest.
async function download(name, isWanted) {
  if (backlog.lackingRoles().length > 0) {
    await backlog.start().catch((error) => {
      throw new Error(`Some trees have no roles yet. To download without roles, untick “Show roles”. ${error.message}`);
    });
  }
  downloadTrees(name, work.written(work.sentences.filter(isWanted)));
}

async function acceptAll(isAccepted) {
  const others = () => work.sentences.filter(({ state }) => state.tree && Boolean(state.isAccepted) !== isAccepted);
  const question = `Mark ${counted(others().length, "tree")} as ${isAccepted ? "accepted" : "not accepted"}?`;
  if (others().length === 0 || !(await ask(question, ["Mark them"]))) return;
  work.update(others().map((sentence) => stepped(sentence, { isAccepted })));
}

async function clear() {
  if (!(await ask("Remove the text and all the trees from this browser? That cannot be undone.", ["Clear all"]))) return;
  backlog.stop();
  find("#note").textContent = "";
  work.clear();
}

function goToNumber() {
  const sentence = work.sentences[find("#number").valueAsNumber - 1];
  if (!sentence) throw new Error(`Give a number from 1 to ${work.sentences.length}.`);
  list.goTo(sentence.id);
}

function on(selector, type, action) {
  find(selector).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    complain("");
    attempt(() => action(event.target));
  });
}

function listen() {
  on("#input", "submit", () => openAndParse(new Blob([find("#text").value])));
  on("#open", "click", () => find("#file").click());
  on("#file", "change", (input) => {
    const [file] = input.files;
    return file && openAndParse(file).finally(() => (input.value = ""));
  });
  on("#stop", "click", () => {
    opening?.abort();
    backlog.stop();
  });
  on("#resume", "click", backlog.start);
  on("#roles", "change", ({ checked }) => {
    work.set({ roles: checked });
    return backlog.lackingRoles().length > 0 && backlog.start();
  });
  on("#traces", "change", ({ checked }) => work.set({ traces: checked }));
  on("#doubts", "change", ({ checked }) => work.set({ byDoubt: checked, page: 0 }));
  on("#filter", "change", ({ value }) => list.setFilter(value));
  on("#refused", "click", () => list.setFilter("refused"));
  on("#unaccepted", "click", () => list.setFilter("corrected"));
  on("#previous", "click", () => list.turnPage(-1));
  on("#next", "click", () => list.turnPage(1));
  on("#pages", "submit", goToNumber);
  on("#download", "click", () => download("accepted.trees", ({ state }) => state.isAccepted));
  on("#all", "click", () => download("all.trees", () => true));
  on("#accept-all", "click", () => acceptAll(true));
  on("#accept-none", "click", () => acceptAll(false));
  on("#clear", "click", clear);
  find("#error button").onclick = () => complain("");
  find("#text").oninput = ({ target }) => work.set({ text: target.value });
  addEventListener("beforeunload", (event) => {
    if (!work.isKept() && work.sentences.length > 0) event.preventDefault();
  });
  addEventListener("focus", lookForModel);
}

// A failure is passed over here. Whatever needs the server asks again, and says what is wrong.
function lookForModel() {
  return meetModel().catch(() => {});
}

work.onChange(showSettings);
work.onChange(showCounts);
work.onChange(list.show);
backlog.onRunChange(showCounts);
await work.load();
listen();
document.body.inert = false;
await attempt(takeOver);
await lookForModel();
