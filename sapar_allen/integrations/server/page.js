const find = (selector, within = document) => within.querySelector(selector);
const model = fetch("health").then((answer) => answer.json());
model.then((abilities) => (find("#functions").hidden = !abilities.function_tags));

function say(message, isError = false) {
  find("#status").textContent = message;
  find("#status").className = isError ? "error" : "";
}

async function copy(text, button) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // A page that is neither on localhost nor on HTTPS has no clipboard object.
    const field = Object.assign(document.createElement("textarea"), { value: text });
    button.after(field);
    field.select();
    document.execCommand("copy");
    field.remove();
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1200);
}

function shown(record) {
  if (record.error) {
    const message = { className: "error", textContent: record.error };
    return Object.assign(document.createElement("section"), message);
  }
  const section = find("template").content.cloneNode(true);
  const drawing = new DOMParser().parseFromString(record.svg, "image/svg+xml");
  find(".tree", section).append(drawing.documentElement);
  find("code", section).textContent = record.trees;
  find(".brackets", section).onclick = (event) => copy(record.trees, event.target);
  find(".svg", section).onclick = (event) => copy(record.svg, event.target);
  return section;
}

find("form").onsubmit = async (event) => {
  event.preventDefault();
  say("Parsing…");
  try {
    const { confidence } = await model;
    const function_tags = find("#functions input").checked;
    const body = JSON.stringify({ text: find("#text").value, svg: true, confidence, function_tags });
    const answer = await (await fetch("parse", { method: "POST", body })).json();
    if (answer.error) return say(answer.error, true);
    find("main").replaceChildren(...answer.sentences.map(shown));
    const key = confidence ? "Beside each phrase is how sure the parser is of it." : "";
    say(answer.sentences.length ? key : "There are no words to parse.");
  } catch (error) {
    say(`The server did not answer: ${error.message}`, true);
  }
};
