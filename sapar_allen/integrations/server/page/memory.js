// The browser's own database, in which the work outlives the tab.

const SENTENCES = "sentences"; // each under its id
const SETTINGS = "settings"; // each under its name. `order` lists the ids

const answerOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database = null;
let hasAskedToLast = false;

// Ask the browser, once, not to drop the database when its disk runs low. It may say no.
function askToLast() {
  if (!hasAskedToLast) navigator.storage?.persist?.();
  hasAskedToLast = true;
}

async function connect() {
  const request = indexedDB.open("sapar", 1);
  request.onupgradeneeded = () => [SENTENCES, SETTINGS].forEach((name) => request.result.createObjectStore(name));
  database = await answerOf(request);
}

// Return all that is kept: { sentences, settings }. What cannot be read is never written over.
export async function recall() {
  try {
    if (!database) await connect();
    return await readAll();
  } catch (error) {
    database = null;
    throw error;
  }
}

async function readAll() {
  const transaction = database.transaction([SENTENCES, SETTINGS]);
  const [sentences, settings] = [SENTENCES, SETTINGS].map((name) => transaction.objectStore(name));
  const requests = [sentences.getAll(), settings.getAllKeys(), settings.getAll()];
  const [all, names, values] = await Promise.all(requests.map(answerOf));
  const { order = [], ...others } = Object.fromEntries(names.map((name, place) => [name, values[place]]));
  const byId = new Map(all.map((sentence) => [sentence.id, sentence]));
  return { sentences: order.flatMap((id) => byId.get(id) ?? []), settings: others };
}

// Keep some sentences and settings, and forget the sentences with the ids in `gone`: all or nothing.
export function keep({ changed = [], gone = [], settings = {} }) {
  if (changed.some(({ state }) => state.isAccepted)) askToLast();
  return new Promise((resolve, reject) => {
    const transaction = database.transaction([SENTENCES, SETTINGS], "readwrite");
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    const store = transaction.objectStore(SENTENCES);
    try {
      for (const id of gone) store.delete(id);
      for (const sentence of changed) store.put(sentence, sentence.id);
      for (const [name, value] of Object.entries(settings)) transaction.objectStore(SETTINGS).put(value, name);
      transaction.commit();
    } catch {
      transaction.abort();
    }
  });
}
