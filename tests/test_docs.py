import os
import re
import sys

import pytest

from tests.support import FIXTURES, ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = {
    f"{page.stem}_{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_python_examples_run_and_their_assertions_hold(name, monkeypatch):
    """A tiny model with the same abilities stands in for `en` and `en_fast`."""
    pytest.importorskip("peft")
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    model = str(FIXTURES / "archives/v2.tar.gz")
    code = re.sub(
        r'(load\(|"model": |"--model", )"en(?:_fast)?"|"runs/demo/model.tar.gz"',
        rf'\1"{model}"',
        EXAMPLES[name],
    )
    exec(code, {})


def test_mypy_accepts_the_examples_and_refuses_slips(tmp_path):
    pytest.importorskip("mypy")
    slips = """import sapar_allen
parser = sapar_allen.Parser.load("en")
parser.parse("Go", kbest=2)
parser.parse("Go", k_best="many")
parser.parse("Go").constituents[0].lable
sapar_allen.Praser
"""
    for name, code in (EXAMPLES | {"slips": slips}).items():
        (tmp_path / f"example_{name}.py").write_text(code, encoding="utf-8")
    found = run(sys.executable, "-m", "mypy", *tmp_path.iterdir(), cwd=ROOT, check=False).stdout
    errors = re.findall(r"(\w+)\.py:(\d+): error", found)
    assert errors == [("example_slips", line) for line in "3456"], found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in titles]
