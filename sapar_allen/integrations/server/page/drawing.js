// A tree as SVG, with a part to point at for each word, tag and phrase.
// Its colours are attributes, for a saved picture, and the style sheet overrides them on the page.

import { svgElement } from "./elements.js";
import { meaningOfLabel, meaningOfTag } from "./meanings.js";
import { ROOT, antecedentOf, isGap, parentsOf, runsLeftwards, textOf } from "./tree.js";

const FAMILY = "system-ui, sans-serif";
const FONTS = { word: [16, "normal"], tag: [13, "normal"], phrase: [14, "bold"] }; // size and weight
const [MARGIN, PADDING, GAP, LEVEL, BOX, LANE, LEAST_WIDTH] = [6, 5, 4, 38, 26, 14, 28]; // in pixels
const [INK, FAINT, LINE, DOUBT, DOUBT_PAPER, TRACE] = ["#1a1a1a", "#626262", "#999", "#9a4300", "#ffe2b8", "#1f5fbf"];
const DOUBTFUL_BELOW = 0.8;
const ACTIVE = /[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g; // XML forbids them, or they turn text around

const ruler = document.createElement("canvas").getContext("2d");

function boxWidth(text, kind) {
  const [size, weight] = FONTS[kind];
  ruler.font = `${weight} ${size}px ${FAMILY}`;
  return Math.max(LEAST_WIDTH, Math.ceil(ruler.measureText(text).width) + 2 * PADDING);
}

function captionOf({ label, probability }) {
  return probability === undefined ? label : `${label} ${Math.round(100 * probability)}%`;
}

// Return the x at which each word's column starts, and then that at which the last one ends.
function edgesOf({ words, phrases }) {
  const widths = words.map(({ text, tag }) => Math.max(boxWidth(text, "word"), boxWidth(tag, "tag")) + GAP);
  for (const phrase of [...phrases.toReversed(), { label: ROOT, start: 0, end: words.length }]) {
    const own = widths.slice(phrase.start, phrase.end);
    const lack = boxWidth(captionOf(phrase), "phrase") + GAP - own.reduce((sum, width) => sum + width);
    if (lack > 0) own.forEach((_, offset) => (widths[phrase.start + offset] += lack / own.length));
  }
  const edges = [MARGIN];
  for (const width of widths) edges.push(edges.at(-1) + width);
  return runsLeftwards(textOf(words)) ? edges.map((edge) => edges.at(-1) + MARGIN - edge) : edges;
}

// Return each word, each phrase and the root as { x, level }. A phrase also has its `children`.
function nodesOf(tree, edges) {
  const { ofPhrases, ofWords } = parentsOf(tree);
  const root = { children: [] };
  const phrases = tree.phrases.map(() => ({ children: [] }));
  const words = tree.words.map((_, position) => ({ x: (edges[position] + edges[position + 1]) / 2, level: 0 }));
  words.forEach((word, position) => (phrases[ofWords[position]] ?? root).children.push(word));
  const place = (node) => {
    const xs = node.children.map(({ x }) => x);
    node.x = (Math.min(...xs) + Math.max(...xs)) / 2;
    node.level = Math.max(...node.children.map(({ level }) => level)) + 1;
  };
  for (let number = phrases.length - 1; number >= 0; number--) {
    place(phrases[number]);
    (phrases[ofPhrases[number]] ?? root).children.push(phrases[number]);
  }
  place(root);
  return { words, phrases, root };
}

// Return a text in a box that is centred on x and y.
function part(kind, text, x, y, { classes = kind, meaning = "", ink = INK, paper = "none", data = {} }) {
  const [size, weight] = FONTS[kind];
  const width = boxWidth(text, kind);
  const box = { x: x - width / 2, y: y - BOX / 2, width, height: BOX, rx: 5, fill: paper };
  const style = { x, y: y + size * 0.35, fill: ink, "font-size": size, "font-weight": weight };
  const group = svgElement("g", { class: classes }, svgElement("rect", box));
  group.append(svgElement("text", style, text.replace(ACTIVE, "\ufffd")));
  if (meaning) group.append(svgElement("title", {}, meaning));
  Object.assign(group.dataset, data);
  return group;
}

function phrasePart(phrase, number, x, y) {
  const { label, start, end, probability } = phrase;
  const doubt = probability < DOUBTFUL_BELOW ? { classes: "phrase doubtful", ink: DOUBT, paper: DOUBT_PAPER } : {};
  const data = { number, label, start, end };
  return part("phrase", captionOf(phrase), x, y, { meaning: meaningOfLabel(label), data, ...doubt });
}

// Return an arrow below the words from each gap to its antecedent, and the y at which they end.
function arrowsOf(tree, edges, top) {
  const middle = (start, end) => (edges[start] + edges[end]) / 2;
  const taken = tree.words.map(() => 0); // the lanes under each word
  const arrows = tree.words.flatMap((word, position) => {
    const phrase = tree.phrases[antecedentOf(tree, word)];
    if (!phrase) return [];
    const [first, last] = [Math.min(position, phrase.start), Math.max(position + 1, phrase.end)];
    const lane = Math.max(...taken.slice(first, last)) + 1;
    taken.fill(lane, first, last);
    const [left, right] = [edges[phrase.start], edges[phrase.end]].sort((one, other) => one - other);
    const underline = `M${left + GAP} ${top}v3H${right - GAP}v-3`;
    const line = `M${middle(position, position + 1)} ${top}v${6 + lane * LANE}H${(left + right) / 2}V${top + 4}`;
    const d = `${underline}${line}m-4 7l4 -7l4 7`;
    const ends = { "data-gap": position, "data-antecedent": phrase.label };
    return [svgElement("path", { class: "trace", d, fill: "none", stroke: TRACE, ...ends })];
  });
  return { arrows, bottom: top + Math.max(...taken) * LANE + (arrows.length > 0 ? 6 : 0) };
}

// Return the SVG element of a tree, as `shown` gives it.
export function drawing(tree) {
  const edges = edgesOf(tree);
  const { words, phrases, root } = nodesOf(tree, edges);
  const yOf = ({ level }) => BOX / 2 + 1 + (root.level - level) * LEVEL;
  const wordY = yOf({ level: 0 }) + BOX;
  const { arrows, bottom } = arrowsOf(tree, edges, wordY + BOX / 2);
  const [width, height] = [Math.ceil(Math.max(edges[0], edges.at(-1)) + MARGIN), bottom + MARGIN];

  const lines = [root, ...phrases].flatMap((node) =>
    node.children.map((child) => `M${node.x} ${yOf(node) + 10}v8H${child.x}V${yOf(child) - 11}`),
  );
  const leaves = tree.words.flatMap((word, position) => {
    const [node, data] = [words[position], { position }];
    return [
      part("tag", word.tag, node.x, yOf(node), { meaning: meaningOfTag(word.tag), ink: FAINT, data }),
      part("word", word.text, node.x, wordY, { data, ...(isGap(word) && { classes: "word gap", ink: TRACE }) }),
    ];
  });
  const style = { "font-family": FAMILY, "text-anchor": "middle", direction: "ltr" };
  return svgElement(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, ...style },
    svgElement("rect", { class: "paper", width, height, fill: "white" }),
    svgElement("path", { class: "branches", d: lines.join(""), fill: "none", stroke: LINE }),
    part("phrase", ROOT, root.x, yOf(root), { classes: "root", ink: FAINT }),
    ...tree.phrases.map((phrase, number) => phrasePart(phrase, number, phrases[number].x, yOf(phrases[number]))),
    ...leaves,
    ...arrows,
  );
}
