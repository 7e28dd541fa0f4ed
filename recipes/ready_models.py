"""The recipe of each ready model, as a table of stages. A further model is one more entry.

The English models learn mostly in large batches, which keep a GPU busy. A stage ends a little to
one side of the best weights, so a last stage can be averaged with the weights that it starts from.
"""

from dataclasses import replace
from pathlib import Path

from en_data import GoldTrees, english_benchmarks
from recipe import Recipe, Stage
from student_data import TaughtTrees
from xx_data import UniversalTrees, typed_sentences, universal_benchmarks
from zh_data import ChineseTrees, chinese_benchmarks

CONFIGS = Path(__file__).resolve().parents[1] / "training_configs"


def _in_small_steps(stage: Stage, pieces: int, encoder_rate: float) -> Stage:
    """Return a stage with batches of so many word pieces, and rates that suit them.

    A model's last stage is such a one, since users fine-tune by its config, on few trees.
    """
    overrides = {
        "data_loader.batch_sampler.max_pieces": pieces,
        "trainer.optimizer.lr": 2e-3 * stage.rate_scale,
        "trainer.optimizer.parameter_groups.0.1.lr": encoder_rate * stage.rate_scale,
    }
    return replace(stage, overrides=overrides)


_GOLD = GoldTrees()
_LAST = GoldTrees(masc_share=0.4, craft_count=3500, learns_mctb_dev=True)
_TAUGHT_LAST = TaughtTrees(_LAST, text_share=0.3)

_LATER_STAGES = {
    "trainer.learning_rate_scheduler.warmup_steps": 60,
    "vocabulary.min_ngram_count": 20,  # the grown trees repeat phrases
}
# Four passes end where the rates of six would have fallen to a third. The next stage goes on down.
_TO_A_THIRD = {"trainer.learning_rate_scheduler.num_epochs": 6}
_LATER_CHINESE = {"trainer.learning_rate_scheduler.warmup_steps": 40}
_MORE_DROPOUT = {
    "model.dropout": 0.2,
    "model.text_field_embedder.token_embedders.words.piece_dropout": 0.08,
}

RECIPES = {
    "en": Recipe(
        config=CONFIGS / "en.jsonnet",
        data_variable="EN_DIR",
        stages=[
            Stage(_GOLD, epochs=7),
            Stage(_LAST, rate_scale=0.45, averaged=True),
            _in_small_steps(Stage(_LAST, rate_scale=0.3, averaged=True), 440, encoder_rate=6e-4),
        ],
        later_overrides=_LATER_STAGES,
        benchmarks=english_benchmarks,
    ),
    "en_fast": Recipe(
        config=CONFIGS / "en_fast.jsonnet",
        data_variable="EN_DIR",
        teacher="en",
        stages=[
            Stage(_GOLD, epochs=4),
            Stage(TaughtTrees(_GOLD), epochs=4, thinning=0.3, overrides=_TO_A_THIRD),
            _in_small_steps(Stage(_TAUGHT_LAST, rate_scale=0.3), 520, encoder_rate=2e-4),
            _in_small_steps(Stage(_TAUGHT_LAST, rate_scale=0.2), 520, encoder_rate=2e-4),
        ],
        later_overrides=_LATER_STAGES,
        benchmarks=english_benchmarks,
    ),
    "zh": Recipe(
        config=CONFIGS / "zh.jsonnet",
        data_variable="ZH_DIR",
        stages=[
            Stage(ChineseTrees(), epochs=4),
            Stage(ChineseTrees(), epochs=3, rate_scale=0.5, averaged=True, overrides=_MORE_DROPOUT),
        ],
        later_overrides=_LATER_CHINESE,
        benchmarks=chinese_benchmarks,
    ),
    "xx": Recipe(
        config=CONFIGS / "xx.jsonnet",
        data_variable="XX_DIR",
        stages=[
            Stage(UniversalTrees(words=30_000)),
            Stage(UniversalTrees(words=9_000, favoured_times=5), rate_scale=0.5, averaged=True),
        ],
        later_overrides=_LATER_STAGES,
        benchmarks=universal_benchmarks,
        typed_text=typed_sentences,
    ),
}
