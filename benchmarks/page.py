"""The page in Chromium: the steps that reach gold trees, and its speed with a large file.

Each sentence of a seeded sample is opened as plain text and parsed. A script then makes it the
gold tree, by mouse alone and by keyboard alone, and the download must be that tree.
"""

import random
import shutil
import socket
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

from common import options, report
from page_annotator import Device, Keyboard, Mouse, reach, without_escapes
from playwright.sync_api import sync_playwright
from serving import HOST, SAPAR, wait_for

from sapar_allen import read_trees
from sapar_allen.trees.tree import Tree

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
EDITS = 20
# The seconds from a click on something until the first card's brackets have changed and are drawn.
TIMED_CLICK = """async (selector) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const state = () => ["code", ".remark"].map((x) => document.querySelector(x).textContent).join();
  const [before, start] = [state(), performance.now()];
  document.querySelector(selector).click();
  do await frame(); while (state() === before && performance.now() - start < 30000);
  return (performance.now() - start) / 1000;
}"""


def opened(page: Any, name: str, text: str) -> None:
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def downloaded(page: Any, device: Device) -> list[Tree]:
    with page.expect_download() as download:
        device.press("#download")
    return list(map(Tree.from_string, Path(download.value.path()).read_text("utf-8").splitlines()))


def steps_to(golds: list[Tree], page: Any, device: Device) -> dict[str, float]:
    counts: Counter[str] = Counter()
    for number, gold in enumerate(golds):
        opened(page, "sentence.txt", " ".join(without_escapes(gold).words))
        if number:
            page.click("dialog [value='Replace the list']")
        page.locator("#download:disabled").wait_for()
        counts += reach(device, gold)
        (tree,) = downloaded(page, device)
        counts["reached"] += without_escapes(tree) == without_escapes(gold)
    return {
        "gold trees reached": counts["reached"],
        "wrong or missing brackets": counts["wrong brackets"],
        "edits for each": counts["bracket edits"] / max(1, counts["wrong brackets"]),
        "steps for each": counts["bracket steps"] / max(1, counts["wrong brackets"]),
        "wrong tags": counts["wrong tags"],
        "steps for each tag": counts["tag steps"] / max(1, counts["wrong tags"]),
        "steps for words and sentences": counts["word steps"],
    }


def speed_with(trees: list[Tree], page: Any) -> dict[str, float]:
    start = time.perf_counter()
    opened(page, "large.trees", "".join(f"{tree}\n" for tree in trees))
    page.locator(".tree svg").first.wait_for()
    results = {"trees": len(trees), "seconds to open": time.perf_counter() - start}
    page.locator("#kept", has_text="is kept").wait_for()
    results["seconds to open and keep"] = time.perf_counter() - start

    edits, mendings = [], []
    for number in range(EDITS):
        page.locator(".phrase").nth(1).click()
        label = ("ADJP", "ADVP")[number % 2]
        edits.append(page.evaluate(TIMED_CLICK, f".labels [value={label}]"))
        page.click(".panel .close")
        mendings.append(page.evaluate(TIMED_CLICK, ".again"))
    for name, times in (("an edit", edits), ("mending the rest", mendings)):
        results[f"median seconds for {name}"] = statistics.median(times)
        results[f"most seconds for {name}"] = max(times)

    start = time.perf_counter()
    page.reload()
    page.locator(".tree svg").first.wait_for()
    return results | {"seconds to reload": time.perf_counter() - start}


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--reader", help="such as masc")
    parser.add_argument("--model", default="en_fast")
    parser.add_argument("--sentences", type=int, default=100, help="to correct. 0 leaves that out")
    parser.add_argument("--trees", type=int, default=2000, help="in the file. 0 leaves that out")
    args = parser.parse_args()
    trees = list(read_trees(args.treebank, reader=args.reader))
    random.Random(0).shuffle(trees)
    # The first tree is the one that is edited, so it is the nearest to 25 words.
    large = trees[: args.trees]
    large[:50] = sorted(large[:50], key=lambda tree: abs(len(tree.words) - 25))
    with socket.create_server((HOST, 0)) as unused:
        port = unused.getsockname()[1]
    results: dict[str, Any] = {}
    with (
        subprocess.Popen([*SAPAR, "serve", args.model, "--port", str(port)]) as server,
        sync_playwright() as driver,
    ):
        try:
            wait_for(server, port)
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)

            def new_page() -> Any:
                page = browser.new_page(viewport={"width": 1280, "height": 800})
                page.goto(f"http://{HOST}:{port}/")
                page.locator("#model:not(:empty)").wait_for()
                return page

            if large:
                results |= speed_with(large, new_page())
            for kind in (Mouse, Keyboard) if args.sentences else ():
                page = new_page()
                found = steps_to(trees[: args.sentences], page, kind(page))
                results |= {f"{kind.__name__.lower()}: {name}": x for name, x in found.items()}
        finally:
            server.terminate()
    report(results, args.json)


if __name__ == "__main__":
    main()
