// Files and the clipboard.

import { drawing } from "./drawing.js";

const LONGEST_SIDE = 16000; // pixels, which browsers allow a canvas

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function downloadTrees(name, trees) {
  download(name, trees.map((tree) => `${tree}\n`).join(""), "text/plain;charset=utf-8");
}

export const svgOf = (tree) => new XMLSerializer().serializeToString(drawing(tree));

export async function pngOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = Math.min(2, LONGEST_SIDE / Math.max(image.width, image.height));
  const size = { width: image.width * scale, height: image.height * scale };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

// Where the browser refuses, the text is selected for the person to copy.
export async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent);
  } catch {
    getSelection().selectAllChildren(element);
    throw new Error("Your browser would not copy. The brackets are selected below: press Ctrl+C or ⌘C.");
  }
}
