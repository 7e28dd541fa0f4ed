import json

import pytest

from sapar_allen import Parser, read_trees, score
from sapar_allen.cli.main import main
from sapar_allen.training import distillation
from tests.support import PTB

TREES = list(read_trees(f"{PTB}#train", reader="ptb"))


def test_a_student_learns_the_teachers_trees_in_stages(
    quick_model, tiny_bert, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text("".join(" ".join(x.words) + "\n\n" for x in TREES[:150]))
    (tmp_path / "gold").write_text("(S (GOLD (NN a)) (VP (VB b)))\n")
    changes = {"model_name": tiny_bert, "model.hidden_dim": 32, "trainer.num_epochs": 10}
    changes |= {"trainer.optimizer": {"type": "adam", "lr": 0.01}, "trainer.cuda_device": -1}
    changes |= {
        "trainer.learning_rate_scheduler": None,
        "data_loader.batch_sampler.max_pieces": 200,
    }
    command = ["distill", str(quick_model), "text", "--input-format", "tokens", "-s", "run"]
    command += ["--gold", "gold", "-o", json.dumps(changes)]

    with monkeypatch.context() as patch:
        patch.setattr(distillation, "train_model", lambda *_, **__: exit("killed"))
        with pytest.raises(SystemExit, match="killed"):
            main(command)
    monkeypatch.setattr(distillation, "parse_files", pytest.fail)
    main(command)

    held = list(read_trees("run/data/dev"))
    assert not {x.words for x in held} & {x.words for x in read_trees("run/data/train")}
    student = Parser.load("run")
    abilities = student._engine.backend.abilities
    assert ("GOLD",) in abilities.chains and abilities.gives_functions
    assert (
        score(held, student.parse_many({"tokens": x.words, "pos_tags": x.tags} for x in held)).f1
        > 35
    )

    def best(word):  # the encoder lower-cases, so only the embedding of case can tell these apart
        return student.parse(["the", word], k_best=1).k_best[0]["score"]

    assert best("dog") != best("Dog")
    with pytest.raises(SystemExit, match="not this command's"):
        main([*command, "--dev", "gold"])
