import os
import re
import sys

import pytest

from sapar_allen.cli.main import main
from tests.archive.test_en import downloaded
from tests.docs.pages import PAGES
from tests.support import FIXTURES, ROOT, run

EXAMPLES = {
    f"{page.stem}_{number}".replace("-", "_"): code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
}
WITH_OUTPUT = re.compile(r"```python\n((?:(?!```).)*)```\n\n```text\n(.*?)```", re.S)
OUTPUTS = dict(
    pair
    for name in ("phrases", "traces")
    for pair in WITH_OUTPUT.findall((ROOT / f"docs/guides/{name}.md").read_text("utf-8"))
)


@pytest.mark.parametrize("name", [name for name, code in EXAMPLES.items() if code in OUTPUTS])
def test_the_real_model_prints_what_the_guides_show(name, capsys):
    code = EXAMPLES[name]
    for library in {"pandas", "polars", "datasets"} & set(re.findall(r"\w+", code)):
        pytest.importorskip(library)
    downloaded("en_fast")
    exec(code, {})
    assert capsys.readouterr().out == OUTPUTS[code]
    assert len([line for line in code.splitlines() if line]) <= 5


@pytest.mark.parametrize("name", [name for name, code in EXAMPLES.items() if code not in OUTPUTS])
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


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            plain = (re.sub(r"[^\w -]", "", title) for title in titles)
            assert anchor in [title.lower().replace(" ", "-") for title in plain]


def test_the_index_has_every_page_and_the_list_of_commands_every_command(capsys):
    index = (ROOT / "docs/README.md").read_text("utf-8")
    for page in ROOT.glob("docs/*/*.md"):
        assert f"({page.parent.name}/{page.name})" in index
    with pytest.raises(SystemExit):
        main(["--help"])
    listed = re.findall(
        r"\[`sapar (\w+)`", (ROOT / "docs/reference/commands.md").read_text("utf-8")
    )
    assert listed == re.findall(r"^  ([a-z]+) ", capsys.readouterr().out, re.M)
