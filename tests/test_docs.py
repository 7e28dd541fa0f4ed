import re

import pytest

from tests.support import ROOT

EXAMPLES = {
    f"{page.name} {number}": code
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_python_examples_run_and_their_assertions_hold(name, archive):
    exec(EXAMPLES[name].replace("runs/demo/model.tar.gz", str(archive)), {})
