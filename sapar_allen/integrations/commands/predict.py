"""`allennlp predict`: a predictor of ours reads and batches the input itself.

The stock command decodes strictly, standard input in the locale's encoding, and hides line numbers:
one bad byte would end the run, and an error record could not say where it came from. It also parses
one line at a time by default, several times slower than need be.
"""

import json
from argparse import Namespace
from contextlib import nullcontext

from allennlp.commands import predict
from allennlp.common.file_utils import cached_path

from sapar_allen.integrations.commands.guard import guarded
from sapar_allen.integrations.commands.running import runs_command
from sapar_allen.parsing.engine import WINDOW
from sapar_allen.store.allennlp_io import is_our_archive


@runs_command("predict")
def run(args: Namespace) -> None:
    """Parse a file with an archive, and write a line for each record. Others' run as usual."""
    if not is_our_archive(args.archive_file) or (args.silent and not args.output_file):
        predict._predict(args)
        return
    options = json.loads(args.predictor_args.strip() or "{}")
    models = [options.get("tagger"), options.get("head_rules"), *options.get("ensemble", ())]
    with guarded(args, ["output_file"], [args.input_file], models):
        predictor = predict._get_predictor(args)
        path = args.input_file
        size = args.batch_size
        # On standard input, someone may wait for each answer before sending more.
        if size == 1 and path != "-":
            size = WINDOW
        manager = predict._PredictManager(
            predictor, path, args.output_file, size, not args.silent, args.use_dataset_reader
        )
        if args.use_dataset_reader or not hasattr(predictor, "predict_file"):
            manager.run()
            return
        pairs = predictor.predict_file(cached_path(path) if "://" in path else path, size)
        with manager._output_file or nullcontext():
            for index, (record, answer) in enumerate(pairs):
                line = predictor.dump_line(answer)
                manager._maybe_print_to_console_and_file(index, line, json.dumps(record))
