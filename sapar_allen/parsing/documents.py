"""Parse many documents as one stream, so that short ones share their batches."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee

from more_itertools import flatten

from sapar_allen.errors import InputError
from sapar_allen.failures import Failures
from sapar_allen.inputs.items import Input, Item, Refusal
from sapar_allen.inputs.options import Options
from sapar_allen.inputs.sources import Sources
from sapar_allen.inputs.trees import Document, parses_by_document
from sapar_allen.parsing.engine import Engine
from sapar_allen.parsing.result import Result
from sapar_allen.process import option_name


def results_by_document(
    engine: Engine, documents: Iterable[list[Item]], options: Options
) -> Iterator[list[Result]]:
    """Yield each document's results, in order. A document with no sentences has none."""
    for_counting, for_parsing = tee(documents)
    results = engine.results(flatten(for_parsing), options)
    for document in for_counting:
        yield list(islice(results, len(document)))
    next(results, None)  # raises the error, if reading ahead has met one


def parsed_documents(
    engine: Engine,
    sources: Sources,
    failures: Failures,
    *,
    function_tags: bool,
    traces: bool = False,
) -> Iterator[Document]:
    """Parse files, and return their trees by document, as `search` and `measure` take them."""
    wishes: Options = {"function_tags": function_tags, "traces": traces}
    engine.check_options(wishes)
    for_names, for_parsing = tee(
        (file, item)
        for file, items in sources.by_file()
        for item in chain([next(items, Refusal.blank())], items)  # an empty file has a row too
    )
    items = (_unless_parsed_already(item) for _, item in for_parsing)
    trees = (result.sentence_tree() for result in engine.results(wishing(items, wishes), {}))
    return parses_by_document(zip((file for file, _ in for_names), trees, strict=True), failures)


def wishing(items: Iterable[Item], wishes: Options) -> Iterator[Item]:
    """Yield the items with these options, which win over their own."""
    for item in items:
        if isinstance(item, Input):
            item = item._replace(options=item.options | wishes)
        yield item


def _unless_parsed_already(item: Item) -> Item:
    """Refuse the saved parses of documents, whose sentences would run together as one."""
    if isinstance(item, Input) and item.is_saved_from_a_document:
        problem = f"this is parsed already. Leave out {option_name('model')}, or give it the texts"
        raise InputError(item.sentence.source.message(problem))
    return item
