"""The build steps that pyproject.toml cannot state."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithHook(build_py):
    """Add the start-up hook, and the configs and trees that an installed package offers."""

    def run(self) -> None:
        super().run()
        if self.editable_mode:
            # An editable wheel ignores the build folder: it packs the install folder alone.
            root = Path(self.get_finalized_command("install").install_lib)
        else:
            root = Path(self.build_lib)
            for folder in ("training_configs", "fixtures/ptb"):
                self.copy_tree(folder, str(root / "sapar_allen" / folder))
        (root / "sapar_allen.pth").write_text("import sapar_allen\n", encoding="ascii")


setup(cmdclass={"build_py": BuildWithHook})
