import json
import sys

import nltk
import pytest
import regex
from allennlp.models import Model
from hypothesis import given, settings
from hypothesis import strategies as st

from sapar_allen.corpora.ptb import PennTreebank
from sapar_allen.errors import ArchiveError
from sapar_allen.inputs.readers import read_any_lines
from tests.support import C_LOCALE, CONFIGS, PTB, RESAVED, everywhere, load_predictor, run, train

DEV = [list(tree.words) for tree in PennTreebank().read(f"{PTB}#dev")]


def leaves(result):
    return nltk.Tree.fromstring(result["trees"]).leaves()


def test_the_output_keys_agree_with_each_other(predictor):
    result = predictor.predict_json({"tokens": max(DEV, key=len), "id": 7})
    assert list(result) == ["trees", "tokens", "pos_tags", "constituents", "id"]
    tree = nltk.Tree.fromstring(result["trees"])
    assert tree.label() == "TOP"
    assert tree.pos() == list(zip(result["tokens"], result["pos_tags"], strict=True))
    phrases = [(t.label(), t.leaves()) for t in tree.subtrees() if t.height() > 2][1:]
    assert len(phrases) > 2
    assert phrases == [
        (c["label"], result["tokens"][c["start"] : c["end"]]) for c in result["constituents"]
    ]


@pytest.mark.parametrize(
    "tokens",
    [
        ["qzxvkwj"] * 150,
        ["a"] * 510,
        ["a"] * 511,
        ["the", "dog", "ran"] * 100 + ["."],
        ["the", "dog", "ran"] * 200,
        ["a", "=" * 2000],
        ["\u200b", "dog", "\u00ad"],
        ["，", "Ｂ", "CAFÉ"],
        ["A", "well-fed", "cat", "cannot", "jump"],
        ["Hey"],
    ],
    ids=lambda tokens: f"{len(tokens)} tokens",
)
def test_every_token_becomes_a_leaf(predictor, tokens):
    result = predictor.predict_json({"tokens": tokens})
    assert leaves(result) == result["tokens"] == tokens


def test_tokens_and_tags_that_would_break_a_tree_are_escaped_in_it_alone(predictor):
    tokens = ["(", "pen(s)", ":-)", "D:\\", "San Remo"]
    tags = ["(", "NEVER-SEEN", "a b", "NN", "NNP"]
    result = predictor.predict_json({"tokens": tokens, "pos_tags": tags})
    assert leaves(result) == ["-LRB-", "pen-LRB-s-RRB-", ":--RRB-", "D:-BSL-", "San_Remo"]
    assert (result["tokens"], result["pos_tags"]) == (tokens, tags)
    assert "(NEVER-SEEN pen" in result["trees"] and " )" not in result["trees"]


def test_spacing_and_escapes_do_not_change_the_parse(predictor):
    assert predictor.predict(" Owls  hunt\n\tat\u00a0night . ") == predictor.predict(
        "Owls hunt at night ."
    )
    plain, escaped = (
        predictor.predict_json({"tokens": text.split()})["constituents"]
        for text in ('He said " no " ( twice ) .', "He said `` no '' -LRB- twice -RRB- .")
    )
    assert plain == escaped


@pytest.mark.parametrize(
    "record, problem",
    [
        ({"sentence": ""}, "no words"),
        ({"tokens": []}, "no words"),
        ({"tokens": [3]}, "item 1 is of type int"),
        ({"tokens": ["a", ""]}, "item 2 is empty"),
        ({"tokens": "a b"}, "list of strings"),
        ({}, "needs `sentence`"),
        ({"sentence": "a\udc80"}, "not UTF-8"),
        ({"sentence": "我们明天早上一起坐火车去北京看望朋友。"}, "give its tokens"),
        ({"tokens": ["a"], "pos_tags": ["A", "B"]}, "2 `pos_tags` for 1 words"),
        ({"tokens": ["a"] * 1001}, "1001 words, over the limit of 1000"),
        ({"sentence": "a, " * 501}, "1002 words, over the limit of 1000"),
    ],
)
def test_a_bad_record_gives_an_error_and_costs_no_other(predictor, record, problem):
    good = {"tokens": DEV[0]}
    before, bad, after = predictor.predict_batch_json([good, record | {"id": "x"}, good])
    assert list(bad) == ["error", "id"] and problem in bad["error"]
    assert before == after == predictor.predict_json(good)


def test_the_limit_can_be_changed(archive):
    small = load_predictor(archive, max_words=3)
    assert "trees" in small.predict("a b c") and "limit of 3" in small.predict("a b c d")["error"]


def test_neighbours_and_padding_change_no_parse_and_no_order(archive):
    predictor = load_predictor(archive, batch_pieces=10**6)
    records = [{"tokens": words} for words in [*DEV, sum(DEV, [])[:80], ["Go"]]]
    together = predictor.predict_batch_json(records)
    assert together == [predictor.predict_json(record) for record in records]
    assert [result["tokens"] for result in together] == [record["tokens"] for record in records]


def test_a_long_line_does_not_pad_the_short_ones_in_its_batch(predictor):
    shapes = []
    hook = predictor._model.span_scorer.register_forward_pre_hook(
        lambda _, inputs: shapes.append(tuple(inputs[1].shape))
    )
    predictor.predict_batch_json([{"tokens": ["a"] * n} for n in [5] * 30 + [400] + [5] * 33])
    hook.remove()
    assert sorted(shapes) == [(1, 402), (63, 7)]


JSON = st.recursive(
    st.none()
    | st.integers()
    | st.text(st.characters(exclude_categories=()) | st.sampled_from("( )\\.'")),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=6,
)
RECORDS = st.dictionaries(
    st.sampled_from(["sentence", "tokens", "pos_tags", "id"]), JSON, max_size=2
)
TOKENS = st.fixed_dictionaries({"tokens": st.lists(st.text(min_size=1), min_size=1)})


def visible(words):
    return regex.sub(r"[\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]", "", "".join(words))


@settings(max_examples=400)
@given(st.text() | st.text("a.'\"(){}[]\\-$ ") | (RECORDS | TOKENS).map(json.dumps))
def test_any_line_gives_a_readable_tree_or_an_error(predictor, line):
    record = predictor.load_line(line)
    result = json.loads(predictor.dump_line(predictor.predict_json(record)))
    assert ("error" in result) != ("trees" in result)
    if "trees" in result:
        assert len(leaves(result)) == len(result["tokens"]) == len(result["pos_tags"])
        given = record.get("tokens") or record["sentence"].split()
        assert visible(result["tokens"]) == visible(given)
        assert not record.get("tokens") or result["tokens"] == given


@pytest.mark.parametrize("way", RESAVED)
@pytest.mark.parametrize(
    "text", ['Café one.\n[Two] "x"\n', '{"sentence": "é"}\n{"tokens": ["b"]}\n']
)
def test_resaving_the_input_changes_nothing(tmp_path, way, text):
    (tmp_path / "a").write_bytes(text.encode())
    (tmp_path / "b").write_bytes(RESAVED[way](text).encode())
    clean, resaved = ([x for _, x in read_any_lines(str(tmp_path / name))] for name in "ab")
    assert clean == resaved and len(clean) == 2 and all(clean)


def test_the_predict_command_survives_bad_lines_in_a_c_locale(archive, predictor, tmp_path):
    lines = '\ufeff{"sentence": "Café au lait."}\r\n\r\nnot JSON\r\n'
    lines += '{"sentence": "\udcff"}\r\n{"tokens": ["Go"]}'
    output = tmp_path / "out"
    command = (sys.executable, "-m", "allennlp", "predict", archive, "-", "--output-file", output)
    assert run(*command, input=lines, env=C_LOCALE, check=False).returncode == 1
    first, second, third, last = map(json.loads, output.read_text().splitlines())
    assert first == predictor.predict("Café au lait.") and last["tokens"] == ["Go"]
    assert second["error"].startswith("standard input, line 3: not JSON")
    assert third["error"].startswith("standard input, line 4: the text is not UTF-8")


def test_a_model_with_pos_input_asks_for_tags_or_takes_them_from_a_tagger(
    tmp_path, tiny_bert, archive, predictor
):
    trees = list(PennTreebank().read(f"{PTB}#601"))
    (tmp_path / "tags").write_text("".join("SIDE " * len(tree.words) + "\n" for tree in trees))
    (tmp_path / "pos.jsonnet").write_text(
        f"local lib = import '{CONFIGS}/chart_parser.libsonnet'; lib.parser('', '', pos_dim=4)"
    )
    data = {"trees": f"{PTB}#601", "tags": str(tmp_path / "tags")}
    with_pos = train(tmp_path / "run", tiny_bert, tmp_path / "pos.jsonnet", **everywhere(data))
    alone = load_predictor(with_pos)
    assert alone._model.vocab.get_token_from_index(2, "pos") == "SIDE"
    assert "SIDE" not in alone._model.vocab.get_token_to_index_vocabulary("pos_tags")

    record = {"tokens": DEV[0]}
    assert "takes POS tags" in alone.predict_json(record)["error"]
    tags = predictor.predict_json(record)["pos_tags"]
    tagged = load_predictor(with_pos, tagger=str(archive)).predict_json(record)
    assert tagged == alone.predict_json(record | {"pos_tags": tags})
    with pytest.raises(ArchiveError, match="cannot tag"):
        load_predictor(archive, tagger=str(with_pos))


def test_an_instance_gets_the_defaults_too(archive):
    predictor = load_predictor(archive, defaults={"k_best": 2})
    result = predictor.predict_instance(predictor._dataset_reader.text_to_instance(DEV[0]))
    assert len(result["k_best"]) == 2 and result == predictor.predict_json({"tokens": DEV[0]})


def test_the_model_alone_still_gives_records_and_a_users_own_model_can_wrap_it(predictor):
    class Own(Model):
        def __init__(self, inner):
            super().__init__(inner.vocab)
            self.inner = inner

        def forward(self, **tensors):
            return self.inner(**tensors) | {"mine": [1] * len(tensors["sentences"])}

    own = type(predictor)(Own(predictor._model), predictor._dataset_reader)
    record = {"tokens": DEV[0]}
    assert own.predict_json(record) == predictor.predict_json(record) | {"mine": 1}


def test_a_subclass_can_add_keys_in_its_forward(archive):
    predictor = load_predictor(archive)

    class Own(type(predictor._model)):
        def forward(self, **tensors):
            return super().forward(**tensors) | {"mine": [1] * len(tensors["sentences"])}

    predictor._model.__class__ = Own
    result = predictor.predict_json({"tokens": DEV[0], "k_best": 2, "function_tags": "my own"})
    assert result["mine"] == 1 and len(result["k_best"]) == 2


def test_a_batch_size_bounds_how_far_standard_input_is_read_ahead(predictor, monkeypatch):
    read = []
    lines = (read.append(k) or "Go\n" for k in range(9))
    monkeypatch.setattr("sapar_allen.inputs.readers.read_lines", lambda *_, **__: lines)
    answered = [len(read) for _ in predictor.predict_file("-", 2)]
    assert answered == [2, 2, 4, 4, 6, 6, 8, 8, 9]
