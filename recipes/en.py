"""Train one stage of the ready model `en`, and pack it as FOLDER/en.tar.gz.

Stage 1 starts from RoBERTa. A later one starts from the adapters of --start, which the stage
before it packed. After an interruption, the same command goes on from its last checkpoint.
docs/reference/english.md says where to get the three corpora.
"""

import json
from typing import NamedTuple

from en_data import Mixture
from stages import CONFIGS, data_stage, further_stage, options, pack_stage, training_stage


class Stage(NamedTuple):
    rate_scale: float  # of the rates in en.jsonnet
    mixture: Mixture


STAGES = {
    1: Stage(1.0, Mixture()),
    2: Stage(0.8, Mixture(mctb_repeats=1)),
    3: Stage(0.55, Mixture()),
    4: Stage(0.35, Mixture(masc_share=0.4)),
    5: Stage(0.5, Mixture(masc_share=0.75)),
    6: Stage(0.45, Mixture(masc_share=0.4)),
    7: Stage(0.45, Mixture(masc_share=0.4, learns_written=True)),
    8: Stage(0.45, Mixture(masc_share=0.4, learns_written=True, learns_mctb_dev=True)),
}
_LATER_STAGES = {
    "dataset_reader.language": "en",
    "trainer.callbacks": ["calibrate", "keep_freed_memory", "cpu_int8"],
    "trainer.learning_rate_scheduler.warmup_steps": 60,
    "trainer.checkpointer.save_every_num_batches": 100,
    "vocabulary.min_ngram_count": 10,  # the grown trees repeat phrases
}


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--stage", type=int, choices=STAGES, default=1)
    parser.add_argument("--start", default="en", metavar="MODEL", help="default: the shipped one")
    args = parser.parse_args()
    folder, stage = args.folder.absolute(), STAGES[args.stage]
    data = data_stage(args, args.stage, stage.mixture)
    if args.stage == 1:
        training_stage(CONFIGS / "en.jsonnet", folder / "run", data, args.overrides)
    else:
        changes = _LATER_STAGES | json.loads(args.overrides or "{}")
        further_stage(args.start, folder / "run", data, changes, rate_scale=stage.rate_scale)
    pack_stage(folder / "run", folder / "en.tar.gz", data)


if __name__ == "__main__":
    main()
