"""Continue a run that an earlier release began, although the shipped configs have changed since."""

import logging
from pathlib import Path
from typing import Any

from sapar_allen.archive.configs import options_of, read_config, write_config
from sapar_allen.archive.format import earlier_defaults
from sapar_allen.archive.run_files import write_once
from sapar_allen.training.config_checks import differing_keys, has_lexicon, spell_out_config
from sapar_allen.training.runs import has_checkpoint
from sapar_allen.version import VERSION

logger = logging.getLogger(__name__)

_RELEASE = "release.txt"  # names the release that began a run. Those up to 0.3.0 wrote none


def mark_run(run: Path) -> None:
    """Record that this release has begun the run, unless it has a checkpoint already."""
    if not has_checkpoint(run):
        (run / _RELEASE).unlink(missing_ok=True)
        write_once(run / _RELEASE, VERSION)


def is_from_earlier_release(run: Path) -> bool:
    """Say if a run has a config that another release wrote, and a checkpoint or older defaults."""
    if not (run / "config.json").is_file():
        return False
    is_marked = (run / _RELEASE).is_file() and (run / _RELEASE).read_text("utf-8") == VERSION
    return not is_marked and (has_checkpoint(run) or bool(earlier_defaults(run)))


def continue_as_begun(config: dict[str, Any], run: Path) -> None:
    """Put the run's own config in the place of `config`, and name the keys in which they differ.

    AllenNLP refuses to recover with a config that differs from the run's in any way.
    """
    saved = read_config(run)
    spell_out_config(config)
    if differing := differing_keys(config, saved):
        logger.warning(
            "An earlier release began %s, so it goes on with its own config.json, "
            "which differs from yours in: %s",
            run,
            ", ".join(differing),
        )
    if earlier_defaults(run) and has_lexicon(saved):  # it is built again, and must be the same
        defaults = earlier_defaults(run)["vocabulary"]
        saved["vocabulary"] = {**defaults, **options_of(saved["vocabulary"])}
        write_config(saved, run)
    config.clear()
    config.update(saved)
