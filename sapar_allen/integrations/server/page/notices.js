// What the page tells a person, or asks them, wherever they have scrolled to.

import { element, find } from "./elements.js";

// Show an error at the top of the window. An empty message takes it away.
export function complain(message) {
  find("#error span").textContent = message;
  find("#error").hidden = !message;
}

// Run what a person has asked for, and show its error if it fails.
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") complain(error.message);
  }
}

// Ask a question, and return the chosen one of the answers, or null if the person cancels.
// `field` is an element for them to fill in.
export function ask(question, answers, field = null) {
  const dialog = find("dialog");
  const buttons = [...answers, "Cancel"].map((value) => element("button", { value }, value));
  const row = element("div", { className: "row" }, ...buttons);
  dialog.replaceChildren(element("form", { method: "dialog" }, element("p", {}, question), field ?? "", row));
  dialog.returnValue = "";
  dialog.showModal();
  (field ?? buttons.at(-1)).focus();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(answers.includes(dialog.returnValue) ? dialog.returnValue : null);
  });
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
