"""Time each feature through each door, against a plain `parse_many` of the same sentences.

SENTENCES is a file with one on each line. Its shorter half and its longer half are timed apart. A
figure is the CPU time on one thread, as a multiple of the plain parse's in the same round, and the
median over the rounds. The last column has the milliseconds for one sentence alone.

example:
  python benchmarks/features.py en_fast sentences.txt --only readings spacy
"""

import argparse
import json
import os
import statistics
import tempfile
from pathlib import Path

from doors import Doors, Work, cpu_seconds

from sapar_allen import SaparError, frequencies, measure, search

_ALONE = 20  # so many sentences are timed one by one


def features_of(doors: Doors) -> dict[str, Work]:
    """Return what to time, by name."""
    python, command = doors.python, doors.command
    together = doors.python_together
    return {
        "python: plain": python(),
        "python: a loop over parse": doors.loop,
        "python: running text": doors.running_text,
        "python: function tags": python(function_tags=True),
        "python: confidence": python(lambda result: result.constituents, confidence=True),
        "python: ten best": python(lambda result: result.k_best, k_best=10),
        "python: three readings": python(lambda result: result.readings, readings=3),
        "python: n-grams": python(lambda result: result.constituents, explain=True),
        "python: traces": python(traces=True),
        "python: lemmas": python(lambda result: result.lemmas),
        "python: CoNLL-U": python(lambda result: result.written_as("conllu"), function_tags=True),
        "python: a table of clauses": doors.table("clauses"),
        "python: a table of phrases": doors.table("phrases"),
        "python: chunks": python(lambda result: result.chunks()),
        "python: an edit": python(lambda result: result.without(result.constituents[-1:])),
        "python: template, productions": python(lambda one: (one.template(), one.productions())),
        "python: edit distance": python(lambda result: result.distance(result)),
        "python: NLTK's trees": python(lambda result: result.tree),
        "python: search": together(lambda results: list(search("NP < PP", results))),
        "python: frequencies": together(lambda results: frequencies("NP", results, of="lemmas")),
        "python: a construction": together(_passives, traces=True),
        "python: measure": together(measure),
        "command: trees": command(),
        "command: records": command("--output-format", "jsonl"),
        "command: confidence": command("--output-format", "jsonl", "--confidence"),
        "command: ten best": command("--output-format", "jsonl", "--k-best", "10"),
        "command: three readings": command("--output-format", "jsonl", "--readings", "3"),
        "command: traces": command("--traces"),
        "command: CoNLL-U": command("--output-format", "conllu"),
        "command: clauses": command("--output-format", "clauses"),
        "command: chunks": command("--output-format", "chunks"),
        "server: records": doors.server(),
        "server: confidence": doors.server(confidence=True),
        "server: ten best": doors.server(k_best=10),
        "server: three readings": doors.server(readings=3),
        "server: traces": doors.server(traces=True),
        "server: drawings": doors.server(svg=True),
        "spacy: plain": doors.spacy(),
        "spacy: confidence": doors.spacy(confidence=True),
        "allennlp: records": doors.allennlp(),
        "allennlp: confidence": doors.allennlp(confidence=True),
        "allennlp: ten best": doors.allennlp(k_best=10),
        "allennlp: three readings": doors.allennlp(readings=3),
    }


def _passives(results: list) -> list:
    return list(search("passive", results, construction=True))


def against(plain: Work, work: Work, sentences: list[str], rounds: int) -> float:
    """Return how many times as long as the plain parse some work takes."""
    timed = lambda side: cpu_seconds(side, sentences)  # noqa: E731
    return statistics.median(timed(work) / timed(plain) for _ in range(rounds))


def row_of(plain: Work, work: Work, sentences: list[str], rounds: int) -> dict[str, float]:
    by_length = sorted(sentences, key=len)
    short, long = by_length[: len(sentences) // 2], by_length[len(sentences) // 2 :]
    alone = [cpu_seconds(work, [sentence]) for sentence in sentences[:_ALONE]]
    return {
        "short": against(plain, work, [one for one in sentences if one in set(short)], rounds),
        "long": against(plain, work, [one for one in sentences if one in set(long)], rounds),
        "alone_ms": 1000 * statistics.median(alone),
    }


def main() -> None:
    layout = argparse.RawDescriptionHelpFormatter
    options = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    options.add_argument("model")
    options.add_argument("sentences", type=Path)
    options.add_argument("--only", nargs="+", default=[""], help="parts of the features' names")
    options.add_argument("--rounds", type=int, default=3)
    options.add_argument("--json", action="store_true")
    args = options.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    sentences = args.sentences.read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder, Doors(args.model, Path(folder)) as doors:
        features = features_of(doors)
        for name, work in features.items():
            if not any(part in name for part in args.only):
                continue
            try:
                work(sentences[:_ALONE])  # loads what it needs
            except (SaparError, SystemExit):  # this model cannot give it
                continue
            row = row_of(features["python: plain"], work, sentences, args.rounds)
            cells = "".join(f"{figure:8.2f}" for figure in row.values())
            print(json.dumps({"feature": name} | row) if args.json else f"{name:32}{cells}")


if __name__ == "__main__":
    main()
