"""Time reading and splitting each file, against parsing its sentences, on one thread."""

import argparse
import time

from sapar_allen.corpora.treebank import Treebank
from sapar_allen.inputs.sources import Sources
from sapar_allen.parsing.loading import EngineOptions, load_engine
from sapar_allen.text.chunks import split_chunk

_PARSED = 300  # sentences, from which the time for all is estimated


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("files", nargs="+")
    engine = load_engine(EngineOptions("en_fast", threads=1))
    for file in options.parse_args().files:
        times = []
        for _ in range(3):
            split_chunk.cache_clear()
            start = time.process_time()
            records = list(Sources([file], "text", Treebank()).items())
            times.append(time.process_time() - start)
        some = records[:: max(1, len(records) // _PARSED)]
        start = time.process_time()
        engine.parse([engine.request(record, {}) for record in some])
        parsing = (time.process_time() - start) * len(records) / len(some)
        print(f"{file}: {len(records)} sentences in {min(times):.3f} s, {min(times) / parsing:.1%}")


if __name__ == "__main__":
    main()
