"""Build the small distribution from the source in the folder above."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

CLONE = Path(__file__).resolve().parents[1]


class BuildWithSource(build_py):
    def run(self) -> None:
        super().run()
        package = Path(self.build_lib, "sapar_allen_lite")
        shutil.rmtree(package, ignore_errors=True)
        shutil.copytree(CLONE / "sapar_allen", package, ignore=shutil.ignore_patterns("__*cache__"))
        shutil.copy(CLONE / "LICENSE", package)


setup(cmdclass={"build_py": BuildWithSource})
