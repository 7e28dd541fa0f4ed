"""Train the ready model `en`: write its data, train, and pack it as FOLDER/en.tar.gz.

Run it again after an interruption. It skips the stages that are done, and training goes on from
its last checkpoint. docs/english.md says where to get the three corpora.
"""

from stages import CONFIGS, data_stage, options, pack_stage, training_stage


def main() -> None:
    args = options(__doc__).parse_args()
    folder = args.folder.absolute()
    data = data_stage(args)
    training_stage(CONFIGS / "en.jsonnet", folder / "run", data, args.overrides)
    pack_stage(folder / "run", folder / "en.tar.gz", data)


if __name__ == "__main__":
    main()
