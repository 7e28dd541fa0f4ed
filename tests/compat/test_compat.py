import importlib
import json
import os
import subprocess
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
import torch
from allennlp.common import FromParams, Params, Registrable
from allennlp.common.util import import_module_and_submodules
from allennlp.data import Token, TokenIndexer, Tokenizer, Vocabulary
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.optimizers import Optimizer
from torch.testing import assert_close

from sapar_allen.compat import launcher
from sapar_allen.compat.registry import NAMES
from sapar_allen.process import OWNER
from tests.support import python


def test_the_hook_is_there_from_the_start_and_loads_nothing(tmp_path):
    loaded = python("import sys; print(*sys.modules)", cwd=tmp_path).stdout.split()
    assert sorted(name for name in loaded if "allen" in name and "editable" not in name) == [
        *("sapar_allen", "sapar_allen.compat", "sapar_allen.compat.hook")
    ]


IMPORT_EVERYTHING = """
import json, logging, socket, sys
calls = []
socket.socket.connect = socket.getaddrinfo = lambda *args, **_: calls.append(str(args))
logging.getLogger("allennlp.common.plugins").error = calls.append
from allennlp.common.plugins import import_plugins
import_plugins()
from allennlp.data import DatasetReader
DatasetReader.register("treebank")(type("Theirs", (DatasetReader,), {}))
from importlib.util import find_spec
has_torchvision = find_spec("torchvision") is not None
print(json.dumps([calls, DatasetReader.by_name("treebank").__name__, has_torchvision]))
"""


def test_all_of_allennlp_imports_offline_and_nothing_else_is_disturbed(tmp_path):
    output = python(IMPORT_EVERYTHING, cwd=tmp_path, env={"NLTK_DATA": str(tmp_path)}).stdout
    assert json.loads(output) == [[], "Theirs", find_spec("torchvision") is not None]


@pytest.mark.parametrize(
    "package, module, use",
    [
        ("torchvision", "allennlp.modules.vision.grid_embedder", lambda m: m.ResnetBackbone()),
        ("fairscale", "allennlp.nn.parallel.fairscale_fsdp_accelerator", lambda m: m._FSDP(None)),
        ("rouge", "allennlp_models.rc.tools.narrativeqa", lambda m: m.rouge_l("a", "a")),
    ],
)
def test_only_a_real_use_of_an_absent_library_fails_and_it_is_named(package, module, use):
    if find_spec(package):
        pytest.skip(f"{package} is installed")
    imported = importlib.import_module(module)
    with pytest.raises(ImportError, match=f"needs {package}"):
        use(imported)


def test_the_table_of_names_lists_all_that_the_package_registers():
    import_module_and_submodules("sapar_allen")
    found = {}
    for base, names in Registrable._registry.items():
        for name, (cls, _) in names.items():
            if cls.__module__.startswith("sapar_allen.") and "sapar" not in base.__module__:
                found.setdefault(base.__name__, {})[name] = cls.__module__.partition(".")[2]
    del found["Subcommand"], found["TrainModel"]  # these take the place of AllenNLP's own
    assert found == NAMES


def test_the_package_is_included_and_parses_without_peft(archive, predictor):
    code = """
import sys
sys.modules["peft"] = None
from allennlp.common.util import import_module_and_submodules
import_module_and_submodules("sapar_allen")
from sapar_allen.cli.main import main
main(["parse", sys.argv[1]])
"""
    result = python(code, archive, input="The dog ran.\n")
    assert result.stdout.strip() == predictor.predict("The dog ran.")["trees"]


def test_modern_optional_annotations_are_built_from_config():
    class Holder(FromParams):
        def __init__(self, tokenizers: list[Tokenizer] | None = None):
            self.tokenizers = tokenizers

    (built,) = Holder.from_params(Params({"tokenizers": [{"type": "whitespace"}]})).tokenizers
    assert isinstance(built, Tokenizer)


@pytest.mark.parametrize("correct_bias, first_step", [(True, 0.1), (False, 0.1 * 0.1 / 0.001**0.5)])
def test_huggingface_adamw_takes_its_usual_first_step(correct_bias, first_step):
    weight = torch.nn.Parameter(torch.tensor([1.0, -2.0]))
    options = {"type": "huggingface_adamw", "lr": 0.1, "weight_decay": 0.5}
    optimizer = Optimizer.from_params(
        Params(options | {"correct_bias": correct_bias}), model_parameters=[("w", weight)]
    )
    weight.square().sum().backward()
    optimizer.step()
    assert_close(weight.data, 0.95 * torch.tensor([1 - first_step, -2 + first_step]))


def test_reduce_on_plateau_reduces():
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1.0)
    options = Params({"type": "reduce_on_plateau", "patience": 0, "factor": 0.5})
    scheduler = LearningRateScheduler.from_params(options, optimizer=optimizer)
    scheduler.step(1.0)
    scheduler.step(2.0)
    assert optimizer.param_groups[0]["lr"] == 0.5


def test_allennlps_own_transformer_indexer_works(tiny_bert):
    options = Params({"type": "pretrained_transformer_mismatched", "model_name": tiny_bert})
    indexed = TokenIndexer.from_params(options).tokens_to_indices(
        [Token("a"), Token("qz")], Vocabulary()
    )
    assert indexed["offsets"] == [(1, 1), (2, 3)] and len(indexed["token_ids"]) == 5


@pytest.fixture
def commands(monkeypatch, tmp_path):
    """Make AllenNLP seem absent from a virtual environment, and record what would be run."""
    pytest.importorskip("peft")  # or the launcher would ask for the extra `train` first
    commands = []
    monkeypatch.setattr(launcher, "find_spec", lambda x: None if x == "allennlp" else find_spec(x))
    (tmp_path / "pip.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv(OWNER, str(os.getpid()))
    monkeypatch.setattr(sys, "base_prefix", "elsewhere")
    monkeypatch.delenv(launcher.OPT_OUT, raising=False)
    monkeypatch.setattr(
        subprocess, "run", lambda c, **_: commands.append(c) or subprocess.CompletedProcess(c, 0)
    )
    return commands


def test_the_launcher_installs_two_pinned_wheels_and_says_so_in_one_line(commands, capsys):
    launcher.ensure_allennlp()
    (command,) = commands
    assert command[0] == sys.executable and {"--no-deps", "--require-hashes"} <= set(command)
    pins = [
        line.partition(" --hash=sha256:")[0] for line in launcher.WHEELS.read_text().splitlines()
    ]
    assert pins == ["allennlp==2.10.1", "allennlp-models==2.10.1"]
    assert capsys.readouterr().err.count("\n") == 1


def test_the_launcher_looks_for_pip_unseen_by_the_import_hook_of_setuptools(commands, monkeypatch):
    asked = []
    hook = SimpleNamespace(find_spec=lambda name, *_: asked.append(name))
    monkeypatch.setattr(sys, "meta_path", [hook, *sys.meta_path])
    launcher.ensure_allennlp()
    assert commands and "pip" not in asked


@pytest.mark.parametrize("reason", ["opted out", "system Python"])
def test_the_launcher_prints_the_command_where_it_must_not_install(
    commands, monkeypatch, tmp_path, reason
):
    if reason == "opted out":
        monkeypatch.setenv(launcher.OPT_OUT, "1")
    else:
        monkeypatch.setattr(sys, "prefix", str(tmp_path))
        monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    with pytest.raises(ImportError, match="pip install --no-deps --require-hashes"):
        launcher.ensure_allennlp()
    assert not commands


def test_after_a_small_install_the_launcher_names_and_installs_the_extra(
    commands, monkeypatch, capsys
):
    def installed(name):
        return [] if name in ("torch", "peft") and not commands else [name]

    monkeypatch.setattr("importlib.metadata.distributions", installed)
    with pytest.raises(ImportError, match=r"\[train\]"):
        launcher.ensure_allennlp()
    monkeypatch.setattr("allennlp.__main__.run", lambda: None)
    launcher.main()
    assert [command[4:] for command in commands[:1]] == [["peft", "torch>=2.6"]]
    assert "--require-hashes" in commands[1] and "several GB" in capsys.readouterr().err


def test_the_command_takes_none_of_our_names_before_a_users_package_can():
    program = """import sys
from allennlp.commands import parse_args
from allennlp.common import Registrable
sys.argv = ["allennlp", "predict", "model", "input"]
print(parse_args()[1].func.__module__)
for base, names in Registrable._registry.items():
    if any(kind.__module__.startswith("sapar_allen") for kind, _ in names.values()):
        print(base.__name__)
"""
    found = sorted(python(program).stdout.split())
    assert found == ["Subcommand", "TrainModel", "sapar_allen.integrations.commands.predict"]
