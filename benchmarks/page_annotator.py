"""A scripted annotator, who turns the page's first sentence into a gold tree with one device.

It reads only what is on the screen. A step is one click, or one press of a key.
"""

from collections import Counter
from itertools import accumulate
from typing import Any

from sapar_allen.trees.escapes import unescaped
from sapar_allen.trees.tree import Tree

_MOST_TABS = 200
_MOST_EDITS = 500
_SELECTED = """() => {
  const part = document.querySelector(".selected");
  const { position, start, number } = part?.dataset ?? {};
  return part && [part.classList[0], Number(position ?? start), Number(number ?? -1)];
}"""


class Mouse:
    """Works the page by clicks alone."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self.steps = 0

    def press(self, selector: str) -> None:
        self.page.locator(selector).first.click()
        self.steps += 1

    def select_words(self, start: int, end: int) -> None:
        if self.page.locator(".word.selected").count():
            self.press(".panel .close")
        for position in sorted({start, end - 1}):
            self.press(f".word[data-position='{position}']")

    def select_tag(self, position: int) -> None:
        self._select(f".tag[data-position='{position}']")

    def select_phrase(self, number: int, start: int) -> None:
        self._select(f".phrase[data-number='{number}']")

    def name(self, name: str, *, above: bool = False) -> None:
        if above:
            self.press(".panel .above")
        self.press(f'.panel .chips button[value="{name}"]')

    def remove(self) -> None:
        self.press(".panel .remove")

    def _select(self, selector: str) -> None:
        if not self.page.locator(f"{selector}.selected").count():
            self.press(selector)


class Keyboard:
    """Works the page by keys alone."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self.steps = 0

    def press(self, selector: str) -> None:
        self._tab_to(selector)
        self._key("Enter")

    def select_words(self, start: int, end: int) -> None:
        self._go_to(start)
        while self._selected()[0] != "word":
            self._key("ArrowDown")
        self._key("Shift+ArrowRight", end - 1 - start)

    def select_tag(self, position: int) -> None:
        self._go_to(position)
        while (kind := self._selected()[0]) != "tag":
            self._key("ArrowUp" if kind == "word" else "ArrowDown")

    def select_phrase(self, number: int, start: int) -> None:
        self._go_to(start)
        while (now := self._selected()[2]) != number:
            self._key("ArrowDown" if 0 <= now < number else "ArrowUp")

    def name(self, name: str, *, above: bool = False) -> None:
        self.page.keyboard.type(name)
        self.steps += len(name)
        self._key("Shift+Enter" if above else "Enter")

    def remove(self) -> None:
        self._key("Delete")

    def _key(self, key: str, times: int = 1) -> None:
        for _ in range(times):
            self.page.keyboard.press(key)
        self.steps += times

    def _selected(self) -> Any:
        """Return the kind, the first word and the phrase's number of what is selected, or None."""
        return self.page.evaluate(_SELECTED)

    def _go_to(self, position: int) -> None:
        self._tab_to(".tree")
        if not self._selected():
            self._key("Home")
        distance = position - self._selected()[1]
        self._key("ArrowRight" if distance > 0 else "ArrowLeft", abs(distance))

    def _tab_to(self, selector: str) -> None:
        """Press Tab, or Shift+Tab, until the first such element has the focus."""
        way = """(selector) => {
          const [target, now] = [document.querySelector(selector), document.activeElement];
          const isAfter = now.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
          return target === now ? null : isAfter ? "Tab" : "Shift+Tab";
        }"""
        for _ in range(_MOST_TABS):
            if (key := self.page.evaluate(way, selector)) is None:
                return
            self._key(key)
        raise RuntimeError(f"Tab does not reach {selector}")


Device = Mouse | Keyboard


def shown_tree(page: Any) -> Tree:
    """Return the first card's tree, without escapes."""
    return without_escapes(Tree.from_string(page.locator("section code").first.text_content()))


def without_escapes(tree: Tree) -> Tree:
    return Tree(tuple(map(unescaped, tree.words)), tree.tags, tree.brackets)


def reach(device: Device, gold: Tree) -> Counter[str]:
    """Make one accepted gold tree of the page's sentences. Count the faults and their steps."""
    gold = without_escapes(gold)
    counts: Counter[str] = Counter()
    before = device.steps
    _mend_words(device, gold)
    counts["word steps"] = device.steps - before

    tree = shown_tree(device.page)
    ours, theirs = Counter(tree.brackets), Counter(gold.brackets)
    counts["wrong brackets"] = (ours - theirs).total() + (theirs - ours).total()
    before = device.steps
    while counts["bracket edits"] < _MOST_EDITS and _mend_a_bracket(device, gold):
        counts["bracket edits"] += 1
    counts["bracket steps"] = device.steps - before

    before = device.steps
    for position, (tag, wanted) in enumerate(zip(tree.tags, gold.tags, strict=True)):
        if tag != wanted:
            device.select_tag(position)
            device.name(wanted)
            counts["wrong tags"] += 1
    counts["tag steps"] = device.steps - before
    device.press(".accept")
    return counts


def _mend_words(device: Device, gold: Tree) -> None:
    """Join the sentences, and then join and split words until they are the gold ones."""
    page = device.page
    if page.locator("section .by-hand:visible").count():
        device.press(".by-hand")
    while (count := page.locator("section").count()) > 1:
        device.press(".join")
        page.locator("section").nth(count - 1).wait_for(state="detached")
    if "".join(shown_tree(page).words) != "".join(gold.words):
        raise RuntimeError(f"the page has other letters than {' '.join(gold.words)}")
    while (words := shown_tree(page).words) != gold.words:
        ends = zip(accumulate(map(len, words)), accumulate(map(len, gold.words)), strict=False)
        position = next(k for k, (ours, theirs) in enumerate(ends) if ours != theirs)
        device.select_words(position, position + 1)
        device.press(".edit-word")
        length = len(gold.words[position])
        is_short = len(words[position]) < length
        device.press(".join-words" if is_short else f".cut[value='{length}']")


def _mend_a_bracket(device: Device, gold: Tree) -> bool:
    """Make one edit towards the gold brackets, and say if there was one to make."""
    tree = shown_tree(device.page)
    ours, theirs = ({span[:2]: span.labels for span in one.spans()} for one in (tree, gold))
    for span, labels in theirs.items():
        if span not in ours:
            device.select_words(*span)
            device.name(labels[-1])
            return True
    for span, labels in ours.items():
        wanted = theirs.get(span, ())
        if labels == wanted:
            continue
        top = next(k for k, bracket in enumerate(tree.brackets[1:]) if bracket[1:] == span)
        if len(labels) > len(wanted):
            spare = next((k for k, label in enumerate(labels) if label not in wanted), 0)
            device.select_phrase(top + spare, span[0])
            device.remove()
        elif labels == wanted[-len(labels) :]:
            device.select_phrase(top, span[0])
            device.name(wanted[-len(labels) - 1], above=True)
        else:
            lowest = wanted[-len(labels) :]
            wrong = next(k for k, label in enumerate(labels) if label != lowest[k])
            device.select_phrase(top + wrong, span[0])
            device.name(lowest[wrong])
        return True
    return False
