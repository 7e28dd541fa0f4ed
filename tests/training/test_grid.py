"""A grid is trained by one command, and its runs become a table by another."""

import json
import re
import shutil
import subprocess
from statistics import mean, stdev

import pytest
from allennlp.common import Params

from sapar_allen.cli.main import main
from sapar_allen.training.config_checks import prepare_config
from sapar_allen.training.grids import grid_cells
from tests.support import CONFIGS, PTB, sapar, shrunk

TYPES = ("boundary_difference", "span_attention")


def grid_command(folder, encoder, **changes):
    changes = json.dumps(shrunk(encoder, evaluate_on_test=True, **changes))
    flags = ["-s", str(folder), "--seeds", "1", "2", "-o", changes]
    return ["grid", "demo", *flags, "--vary", "model.span_extractor.type", *TYPES]


@pytest.fixture(scope="module")
def grid(tmp_path_factory, tiny_bert):
    folder = tmp_path_factory.mktemp("grid")
    return folder, sapar(*grid_command(folder, tiny_bert)).stdout


@pytest.fixture
def started(monkeypatch):
    """Collect the training commands, of which each then fails."""
    commands = []

    def failing(command, **_):
        commands.append(command)
        return subprocess.CompletedProcess(command, 1)

    monkeypatch.setattr("sapar_allen.training.grid_runs.subprocess.run", failing)
    return commands


def test_a_grid_runs_to_its_table(grid, capsys):
    folder, printed = grid
    main(["table", str(folder)])
    assert printed.endswith(capsys.readouterr().out)
    main(["table", str(folder), "--split", "test"])
    header, *rows = capsys.readouterr().out.splitlines()
    assert header.split() == ["system", "runs", "parameters", "P", "R", "F1", "M"]
    for kind, row in zip(TYPES, rows, strict=True):
        runs = sorted(folder.glob(f"demo_type={kind}/seed-*"))
        configs = [json.loads((run / "config.json").read_text()) for run in runs]
        assert [config["pytorch_seed"] for config in configs] == [1, 2]
        assert {config["model"]["span_extractor"]["type"] for config in configs} == {kind}
        metrics = [json.loads((run / "metrics.json").read_text()) for run in runs]
        f1 = [100 * found["test_evalb_f1_measure"] for found in metrics]
        figures = re.split(r"  +", row)
        assert figures[-7:-5] == [f"type={kind}", "2"]
        assert float(figures[-5][:-1]) == pytest.approx(metrics[0]["parameters"] / 1e6, rel=0.01)
        assert figures[-2] == f"{mean(f1):.2f} ± {stdev(f1):.2f}"


def test_only_unfinished_runs_are_trained_and_one_failure_costs_no_other(
    grid, tmp_path, tiny_bert, started
):
    folder = shutil.copytree(grid[0], tmp_path / "copy")
    next(folder.glob("*/seed-1/model.tar.gz")).unlink()  # to save room: its scores must stay
    main(grid_command(folder, tiny_bert))
    assert not started
    cut_short, absent = (folder / f"demo_type={kind}/seed-2" for kind in TYPES)
    (cut_short / "metrics.json").rename(cut_short / "training_state_e1_b0.th")
    shutil.rmtree(absent)
    with pytest.raises(SystemExit, match="these runs failed"):
        main(grid_command(folder, tiny_bert))
    assert [(x[x.index("-s") + 1], "--recover" in x) for x in started] == [
        (str(cut_short), True),
        (str(absent), False),
    ]


def test_mistakes_are_met_before_any_training(grid, tmp_path, tiny_bert, started, monkeypatch):
    with pytest.raises(SystemExit, match="another config, which differs in: model.dropout"):
        main(grid_command(grid[0], tiny_bert, model__dropout=0.5))
    with pytest.raises(SystemExit, match="Did you mean `span_attention`"):
        main([*grid_command(tmp_path, tiny_bert), "span_atention"])
    monkeypatch.delenv("ATB_DIR", raising=False)
    with pytest.raises(SystemExit, match="ATB_BERT_baseline_no-POS needs .* ATB_DIR"):
        main(["grid", "paper.grid", "-s", str(tmp_path)])
    assert not started and not list(tmp_path.iterdir())


def test_the_papers_grid_has_table_2_and_agrees_with_the_shipped_configs(monkeypatch):
    for name in ("ATB_DIR", "CTB_DIR", "ZEN_DIR"):
        monkeypatch.setenv(name, PTB)
    cells = {cell.name: cell for cell in grid_cells(["paper.grid"])}
    assert len(cells) == 18 * 2
    shipped = {
        "ATB_BERT_CatSA_no-POS": "atb_catsa",
        "CTB5_BERT_CatSA_no-POS": "ctb_catsa",
        "CTB5_ZEN_CatSA_no-POS": "ctb_zen_catsa",
        "PTB_BERT-LC_baseline_no-POS": "ptb_baseline",
        "PTB_BERT-LC_SA_no-POS": "ptb_sa",
        "PTB_BERT-LC_CatSA_with-POS": "ptb_catsa_pos",
        "PTB_XLNet-LC_CatSA_with-POS": "ptb_xlnet_catsa_pos",
    }
    for cell, name in shipped.items():
        prepare_config(config := Params.from_file(CONFIGS / f"{name}.jsonnet").params)
        assert cells[cell].config() == config


def write_run(folder, f1, seed, labels=None, **config):
    folder.mkdir(parents=True)
    names = ("precision", "recall", "f1_measure", "complete_match")
    metrics = {f"best_validation_evalb_{name}": f1 for name in names} | {"parameters": 349_600_000}
    (folder / "metrics.json").write_text(json.dumps(metrics))
    (folder / "config.json").write_text(json.dumps(config | {"random_seed": seed}))
    if labels:
        (folder.parent / "cell.json").write_text(json.dumps(labels))


def test_runs_are_averaged_only_if_they_differ_in_the_seed_alone(tmp_path, capsys, caplog):
    write_run(tmp_path / "sa-1", 0.90, 1, rate=1)
    write_run(tmp_path / "sa-2", 0.92, 2, rate=1)
    write_run(tmp_path / "sa-3", 0.50, 3, rate=2)
    write_run(tmp_path / "sa-4", 0.10, 4, rate=1)
    (tmp_path / "sa-4/metrics.json").rename(tmp_path / "sa-4/out.log")
    main(["table", str(tmp_path), str(tmp_path / "sa-1")])
    rows = [re.split("  +", row) for row in capsys.readouterr().out.splitlines()[1:]]
    assert rows == [
        ["sa", "2", "350M", *["91.00 ± 1.41"] * 4],
        ["sa-3", "1", "350M", *["50.00"] * 4],
    ]
    assert "sa-4 is not finished" in caplog.text
    with pytest.raises(SystemExit, match="no finished run with test scores"):
        main(["table", str(tmp_path), "--split", "test"])


def test_runs_that_each_hold_a_copy_of_one_treebank_are_averaged(tmp_path, capsys):
    for seed, checksum in enumerate(["same", "same", "other"], start=1):
        run = tmp_path.resolve() / f"mine-{seed}"
        write_run(run, 0.9, seed, train_data_path=str(run / "data/train"))
        (run / "checksum.txt").write_text(checksum)
    main(["table", str(tmp_path)])
    rows = capsys.readouterr().out.splitlines()[1:]
    assert [row.split()[:2] for row in rows] == [["mine", "2"], ["mine-3", "1"]]


def test_each_groups_best_is_bold_and_labels_stay_text(tmp_path, capsys):
    cells = [("A", "x_1", "no POS", 0.8), ("A", "x_1", "POS", 0.7), ("A", "y|&", "no POS", 0.9)]
    for place, (group, name, column, f1) in enumerate([*cells, ("B", "z", "POS", 0.99)]):
        labels = {"row": [group, name], "column": column, "place": place}
        write_run(tmp_path / f"{9 - place}/seed-1", f1, 1, labels)
    main(["table", str(tmp_path), "--format", "markdown"])
    header, _, *rows = capsys.readouterr().out.splitlines()
    assert "| no POS: F1 |" in header and header.endswith("| POS: F1 | POS: M |")
    assert rows == [
        r"| A | x\_1 | 1 | 350M |" + " 80.00 |" * 4 + " 1 | 350M |" + " 70.00 |" * 4,
        r"|  | y\|\& | 1 | 350M |" + " **90.00** |" * 4 + "  |" * 6,
        "| B | z |" + "  |" * 6 + " 1 | 350M |" + " 99.00 |" * 4,
    ]
    main(["table", str(tmp_path), "--format", "latex"])
    latex = capsys.readouterr().out
    assert r" &  & \multicolumn{6}{c}{no POS} & \multicolumn{6}{c}{POS} \\" in latex
    assert r" & y\textbar{}\& & 1 & 350M & \textbf{90.00} & " in latex
