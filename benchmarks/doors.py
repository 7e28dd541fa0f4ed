"""Each way in to one model, as a function that parses a list of sentences.

All run in this process, so that their start-up is not timed. `cold_start.py` times that.
"""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from sapar_allen import InputError, ParseError, Parser, Result
from sapar_allen.cli.main import main
from sapar_allen.integrations.server.app import Limits, make_app
from sapar_allen.store.preparing import path_for_onnx_runtime

Work = Callable[[list[str]], Any]

_AS_LINES = ("--input-format", "lines", "--any-language")


def cpu_seconds(work: Work, sentences: list[str]) -> float:
    start = time.process_time()
    work(sentences)
    return time.process_time() - start


def _parsed(result: Result) -> Result:
    if result.error:
        raise ParseError(result.error)
    return result


def _filled(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return a table's rows, unless one has an error in the place of what was asked for."""
    if problem := next(filter(None, (row["error"] for row in rows)), None):
        raise ParseError(problem)
    return rows


class Doors(ExitStack):
    """The doors to a model, each of which is opened when it is first used."""

    def __init__(self, model: str, folder: Path) -> None:
        super().__init__()
        self.model, self.folder = model, folder
        self.parser = Parser.load(model, any_language=True)

    def python(self, use: Callable[[Result], Any] = str, **options: Any) -> Work:
        """Parse in batches, and take something from each result."""
        return lambda texts: [use(result) for result in self.parser.parse_many(texts, **options)]

    def python_together(self, use: Callable[[list[Result]], Any], **options: Any) -> Work:
        """Parse in batches, and use all the results at once. A refused sentence is an error."""
        return lambda texts: use(self.python(_parsed, **options)(texts))

    def table(self, kind: str) -> Work:
        return lambda texts: _filled(self.parser.table(texts, kind))

    def loop(self, texts: list[str]) -> list[str]:
        return [self.parser.parse(text).brackets for text in texts]

    def running_text(self, texts: list[str]) -> list[str]:
        return [result.brackets for result in self.parser.parse_text("\n\n".join(texts))]

    def command(self, *flags: str) -> Work:
        def run(texts: list[str]) -> None:
            source, output = self.folder / "input.txt", self.folder / "output"
            source.write_text("\n".join(texts), encoding="utf-8")
            main(["parse", self.model, str(source), "-o", str(output), *_AS_LINES, *flags])

        return run

    def server(self, **options: Any) -> Work:
        def run(texts: list[str]) -> None:
            records = [{"sentence": text} for text in texts]
            answer = self._client.post("/parse", json={"records": records, **options})
            if answer.status_code != 200 or b'"error"' in answer.content[:40]:
                raise InputError(answer.text)

        return run

    def spacy(self, **options: Any) -> Work:
        pipelines = []

        def run(texts: list[str]) -> None:
            if not pipelines:
                import spacy

                pipelines.append(spacy.blank(self.model[:2]))
                config = {"model": self.model, "any_language": True, **options}
                pipelines[0].add_pipe("sapar", config=config)
            list(pipelines[0].pipe(texts))

        return run

    def allennlp(self, **options: Any) -> Work:
        """Do what `allennlp predict` does, once it has loaded its predictor."""

        def run(texts: list[str]) -> None:
            source = self.folder / "input.jsonl"
            lines = (json.dumps({"sentence": text, **options}) for text in texts)
            source.write_text("\n".join(lines), encoding="utf-8")
            for _, answer in self._predictor.predict_file(str(source), None):
                self._predictor.dump_line(answer)

        return run

    @cached_property
    def _client(self) -> Any:
        from fastapi.testclient import TestClient

        app = make_app(self.parser._engine, self.model, Limits(), "127.0.0.1")
        return self.enter_context(TestClient(app, base_url="http://localhost"))

    @cached_property
    def _predictor(self) -> Any:
        from sapar_allen.parsing.loading import prepare_allennlp

        prepare_allennlp(())
        from allennlp.predictors import Predictor

        return Predictor.from_path(path_for_onnx_runtime(self.model), any_language=True)
