import shutil

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from torch.testing import assert_close

from sapar_allen.modules.words.zen_words import ZenWordsEmbedder
from tests.shrinking import ZEN_NGRAMS, save_tiny_zen


@pytest.fixture(scope="module")
def zen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zen")
    return folder, *save_tiny_zen(folder)


def piece_ids(folder, text):
    vocabulary = (folder / "vocab.txt").read_text().split()
    return torch.tensor([vocabulary.index(piece) for piece in f"[CLS] {text} [SEP]".split()])


def encode(folder, *texts):
    rows = [piece_ids(folder, text) for text in texts]
    pieces = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
    states = ZenWordsEmbedder(str(folder)).eval()._encode(pieces, pieces > 0)
    return [row[: len(ids)] for row, ids in zip(states, rows, strict=True)]


def test_with_no_match_it_is_plain_bert_even_beside_a_sentence_with_matches(zen):
    folder, bert, _ = zen
    expected = bert(piece_ids(folder, "a b")[None])[0][0]
    assert_close(encode(folder, "a b")[0], expected, atol=1e-4, rtol=1e-4)
    assert_close(encode(folder, "a b", "of the b to")[0], expected, atol=1e-4, rtol=1e-4)


def test_with_matches_it_follows_the_rule_step_by_step(zen):
    folder, bert, side = zen
    text = "of the b to c in of the"
    words = ["[CLS]", *text.split(), "[SEP]"]
    matches = [
        (number, range(start, start + len(parts)))
        for number, parts in enumerate(map(str.split, ZEN_NGRAMS), start=1)
        for start in range(len(words))
        if len(parts) > 1 and words[start : start + len(parts)] == parts
    ]
    assert len(matches) == 4

    def through(layer, states):
        output = layer(states[None])
        return (output[0] if isinstance(output, tuple) else output)[0]

    tables = side.embeddings
    ngrams = torch.stack([tables.word_embeddings.weight[number] for number, _ in matches])
    ngrams = tables.LayerNorm(ngrams + tables.token_type_embeddings.weight[0])
    states = bert.embeddings(piece_ids(folder, text)[None])[0]
    for depth in range(3):
        states = through(bert.encoder.layer[depth], states).clone()
        if depth < 2:
            ngrams = through(side.encoder.layer[depth], ngrams)
        for ngram, (_, covered) in zip(ngrams, matches, strict=True):
            for position in covered:
                states[position] += ngram
    found, _ = encode(folder, text, "of the b " * 4)
    assert_close(found, states, atol=1e-4, rtol=1e-4)


def test_a_folder_that_is_no_zen_checkpoint_is_named(zen, tmp_path):
    folder = shutil.copytree(zen[0], tmp_path / "copy")
    torch.save(zen[1].state_dict(), folder / "pytorch_model.bin")
    with pytest.raises(ConfigurationError, match="lacks ngrams.embeddings"):
        ZenWordsEmbedder(str(folder))
    (folder / "ngram.txt").unlink()
    with pytest.raises(ConfigurationError, match="has no ngram.txt"):
        ZenWordsEmbedder(str(folder))
