import pytest
import torch
import transformers
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Vocabulary
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from torch.testing import assert_close

from sapar_allen.data.indexer import TransformerWordsIndexer
from sapar_allen.data.readers import TreebankReader
from sapar_allen.features.pieces import MAX_PIECES_PER_WORD
from sapar_allen.modules.words.transformer_words import TransformerWordsEmbedder

WORDS = ["The", "qzxvkwj", "was", "unwell", "."]


def index(model_name, *sentences, **options):
    reader = TreebankReader({"words": TransformerWordsIndexer(model_name, **options)})
    batch = Batch([reader.text_to_instance(words) for words in sentences])
    for instance in batch:
        reader.apply_token_indexers(instance)
    batch.index_instances(Vocabulary())
    return batch.as_tensor_dict()["tokens"]["words"]


def test_a_word_gets_its_last_piece_and_the_edges_get_cls_and_sep(tiny_bert):
    encoded = transformers.AutoTokenizer.from_pretrained(tiny_bert)(WORDS, is_split_into_words=True)
    model = transformers.AutoModel.from_pretrained(tiny_bert).eval()
    states = model(torch.tensor([encoded["input_ids"]]))[0][0]
    lasts = [encoded.word_to_tokens(k).end - 1 for k in range(len(WORDS))]
    ours = TransformerWordsEmbedder(tiny_bert).eval()(**index(tiny_bert, WORDS, WORDS * 3))
    assert_close(ours[0, :7], states[[0, *lasts, -1]])
    assert not ours[0, 7:].any()
    mean = TransformerWordsEmbedder(tiny_bert, last_layers=2).eval()(**index(tiny_bert, WORDS))
    embedded = model.embeddings(torch.tensor([encoded["input_ids"]]))[0]
    assert_close(mean[0], ((states + embedded) / 2)[[0, *lasts, -1]])


@pytest.mark.parametrize("window", [512, 8])
def test_both_ends_interleaves_a_words_last_and_first_pieces(tiny_bert, window):
    encoded = transformers.AutoTokenizer.from_pretrained(tiny_bert)(WORDS, is_split_into_words=True)
    firsts = [0, *(encoded.word_to_tokens(k).start for k in range(len(WORDS)))]
    firsts.append(len(encoded["input_ids"]) - 1)
    inputs = index(tiny_bert, WORDS)
    assert firsts != inputs["positions"][0].tolist()
    plain = TransformerWordsEmbedder(tiny_bert, window=window).eval()
    both = TransformerWordsEmbedder(tiny_bert, window=window, both_ends=True).eval()
    ours = both(**index(tiny_bert, WORDS, WORDS * 3))[0]
    assert ours.size(-1) == both.get_output_dim() and not ours[7:].any()
    assert_close(ours[:7, 0::2], plain(**inputs)[0])
    assert_close(ours[:7, 1::2], plain(**inputs | {"positions": torch.tensor([firsts])})[0])


@pytest.mark.parametrize("layers", [0, 2])
def test_layers_that_the_encoder_lacks_are_refused(tiny_bert, layers):
    with pytest.raises(ConfigurationError, match="layers must be from 1 to 1"):
        TransformerWordsEmbedder(tiny_bert, layers=layers)


def test_train_pieces_freezes_the_table_alone(tiny_bert):
    encoder = TransformerWordsEmbedder(tiny_bert, train_pieces=False).transformer
    frozen = [name for name, weights in encoder.named_parameters() if not weights.requires_grad]
    assert frozen == ["embeddings.word_embeddings.weight"]


@pytest.mark.parametrize("length", [1, 14, 15, 16, 21, 22, 50])
def test_each_piece_comes_from_the_window_where_it_is_most_central(tiny_bert, length):
    embedder = TransformerWordsEmbedder(tiny_bert, window=16).eval()
    words = [chr(ord("a") + 7 * k % 26) for k in range(length)]
    ours = embedder(**index(tiny_bert, words, ["a"] * 60))[0]
    starts = sorted({*range(0, length - 14, 7), max(0, length - 14)})
    windows = {s: embedder(**index(tiny_bert, words[s : s + 14]))[0] for s in starts}
    for k in range(length):
        start = min(starts, key=lambda s, k=k: (abs(k + 0.5 - (s + 7)), -s))
        assert_close(ours[1 + k], windows[start][1 + k - start])
    assert_close(ours[[0, length + 1]], torch.stack([windows[0][0], windows[starts[-1]][-1]]))


def test_piece_dropout_zeroes_whole_embeddings_in_training_alone(tiny_bert):
    embedder = TransformerWordsEmbedder(tiny_bert, piece_dropout=0.25)
    table, pieces = embedder.transformer.get_input_embeddings(), torch.full((2000,), 5)
    torch.manual_seed(0)
    assert table(pieces).any(-1).float().mean() == pytest.approx(0.75, abs=0.03)
    embedder.eval()
    assert table(pieces).all()


def test_odd_words_get_a_bounded_number_of_ordinary_pieces(tiny_bert):
    def pieces(word):
        return index(tiny_bert, [word])["pieces"][0, 1:-1].tolist()

    assert pieces("\u200b") == pieces("\u00ad") == [1]
    assert len(pieces("=" * 2000)) == MAX_PIECES_PER_WORD
    assert min(pieces("[SEP]") + pieces("@start@")) > 3
    assert pieces("-LRB-") == pieces("(") and pieces("``") == pieces("“") == pieces('"')


FAMILIES = {
    "roberta": ("<s> $A </s>", {"max_position_embeddings": 22, "intermediate_size": 8}),
    "xlnet": ("$A </s> <s>", {"d_inner": 8, "d_model": 8, "n_head": 2}),
    "gpt2": (None, {"n_positions": 20}),
    "t5": ("$A </s>", {"d_ff": 8, "d_kv": 4}),
    "distilbert": ("<s> $A </s>", {"max_position_embeddings": 20, "hidden_dim": 8}),
    "modernbert": (
        "<s> $A </s>",
        {"max_position_embeddings": 20, "intermediate_size": 8, "pad_token_id": 1}
        | {"bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2},
    ),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_other_families_pad_window_and_reload_alike(tmp_path, family):
    if family not in transformers.CONFIG_MAPPING:
        pytest.skip("this transformers is older than the family")
    template, options = FAMILIES[family]
    side = "left" if family == "xlnet" else "right"
    specials = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(special_tokens=list(specials.values()), show_progress=False)
    backend.train_from_iterator([" " + " ".join(WORDS)], trainer)
    if template:
        backend.post_processor = processors.TemplateProcessing(
            single=template, special_tokens=[("<s>", 0), ("</s>", 2)]
        )
    name, run = str(tmp_path / family), tmp_path / "run"
    fast = transformers.PreTrainedTokenizerFast
    fast(tokenizer_object=backend, padding_side=side, **specials).save_pretrained(name)
    config = transformers.AutoConfig.for_model(
        family, vocab_size=100, hidden_size=8, num_hidden_layers=1, num_attention_heads=2, **options
    )
    transformers.AutoModel.from_config(config).save_pretrained(name)

    embedder = TransformerWordsEmbedder(name, serialization_dir=str(run)).eval()
    alone = index(name, WORDS, serialization_dir=str(run))
    chosen = alone["pieces"][0, alone["positions"][0]].tolist()
    assert chosen == [0, *(backend.token_to_id(f"Ġ{word}") for word in WORDS), 2]
    both = TransformerWordsEmbedder(name, both_ends=True).eval()(**alone)
    assert_close(both[..., 0::2], both[..., 1::2])  # each of these words is one piece
    for neighbour in (WORDS * 2, WORDS * 9):
        assert_close(embedder(**index(name, WORDS, neighbour))[0, :7], embedder(**alone)[0])

    (run / "weights.th").touch()
    (tmp_path / family).rename(tmp_path / "gone")
    loaded = TransformerWordsEmbedder(name, serialization_dir=str(run)).eval()
    loaded.load_state_dict(embedder.state_dict())
    assert_close(loaded(**index(name, WORDS, serialization_dir=str(run))), embedder(**alone))
