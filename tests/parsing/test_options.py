"""Every door offers the options that `Options` declares."""

import pytest
import spacy

from sapar_allen import Parser
from sapar_allen.cli.main import main
from sapar_allen.inputs.options import OF_MANY_SENTENCES, OPTIONS
from sapar_allen.integrations.server.schema import REQUEST


def test_the_flags_the_schema_and_spacys_config_follow_from_it(capsys):
    with pytest.raises(SystemExit):
        main(["parse", "--help"])
    shown = " ".join(capsys.readouterr().out.split())
    assert all(x.flag in shown and x.about.help in shown for x in OF_MANY_SENTENCES)
    assert all(x.about.help in REQUEST[x.name]["description"] for x in OPTIONS.values())
    assert (REQUEST["k_best"]["type"], REQUEST["pos_tags"]["items"]) == (
        "integer",
        {"type": ["string", "null"]},
    )
    config = spacy.blank("en").get_factory_meta("sapar").default_config
    assert config.keys() & OPTIONS.keys() == {"confidence", "function_tags"}


def test_an_unknown_option_is_refused(quick_model):
    parser = Parser.load(quick_model)
    with pytest.raises(TypeError, match="kbest"):
        parser.parse("Go", kbest=2)
    with pytest.raises(TypeError, match="pos_tags"):
        parser.parse_text("Go.", pos_tags=["VB"])
    with pytest.raises(ValueError, match="confidnce"):
        spacy.blank("en").add_pipe("sapar", config={"confidnce": True})


def test_the_help_lists_every_command_by_task_with_parsing_first(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    shown = capsys.readouterr().out
    assert (
        shown.index("parsing:\n  parse ")
        < shown.index("working with trees:")
        < shown.index("pack ")
    )
