// What outlives a reload: the text, and each corrected sentence. It goes when the tab is closed.

function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The browser has no room, or keeps nothing. The page works without.
  }
}

export const keptText = () => read("text");
export const keepText = (text) => write("text", text);

// By sentence: { corrections, tree }.
export const corrected = new Map(read("corrected") ?? []);

export function keepCorrected(sentence, entry) {
  if (entry) corrected.set(sentence, entry);
  else corrected.delete(sentence);
  write("corrected", [...corrected]);
}
