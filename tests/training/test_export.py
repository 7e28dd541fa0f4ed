import pytest
from allennlp.commands.evaluate import evaluate_from_archive

from sapar_allen.cli.main import main
from tests.support import PTB, load_predictor, train

pytest.importorskip("onnxruntime")


@pytest.fixture(scope="module")
def exported(archive, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "int8.tar.gz"
    main(["export", str(archive), str(path)])
    return path


def test_the_int8_model_scores_about_the_same(archive, exported):
    full, int8 = (evaluate_from_archive(path, f"{PTB}#dev") for path in (archive, exported))
    assert int8["evalb_f1_measure"] == pytest.approx(full["evalb_f1_measure"], abs=0.03)
    assert int8["loss"] == pytest.approx(full["loss"], rel=0.02) and int8["loss"] != full["loss"]
    assert not any("transformer" in key for key in load_predictor(exported)._model.state_dict())


def test_a_word_keeps_both_its_ends(tmp_path, tiny_bert):
    full = train(tmp_path / "run", tiny_bert, "wsj_sample_catsa.jsonnet")
    main(["export", str(full), str(int8 := tmp_path / "int8.tar.gz")])
    assert load_predictor(int8)._model.text_field_embedder.get_output_dim() == 2 * 32
    before, after = (evaluate_from_archive(path, f"{PTB}#dev")["loss"] for path in (full, int8))
    assert after == pytest.approx(before, rel=0.02)


def test_sapar_parse_takes_it_with_input_longer_than_a_window(exported, tmp_path, capsys):
    (tmp_path / "in").write_text("Go\n" + "qzxvkwj " * 150)
    main(["parse", str(exported), str(tmp_path / "in")])
    short, long = capsys.readouterr().out.splitlines()
    assert " Go)" in short and long.count("qzxvkwj") == 150


def test_exporting_twice_or_over_the_model_is_refused(archive, exported, tmp_path):
    with pytest.raises(SystemExit, match="no `transformer_words` encoder"):
        main(["export", str(exported), str(tmp_path / "again.tar.gz")])
    with pytest.raises(SystemExit, match="is a folder"):
        main(["export", str(archive), str(archive.parent)])
    with pytest.raises(SystemExit, match="is the model itself"):
        main(["export", str(archive), str(archive)])
