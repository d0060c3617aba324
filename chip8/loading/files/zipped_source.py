"""A source in a ZIP, which can include the ZIP's other files, but none of the user's."""

import os
from pathlib import Path
from typing import Unpack

from chip8.loading.files.finding import RawInput
from octo.assembler.preprocess.project import Options, Project
from octo.assembler.source import Source
from octo.program import KIT


class ZippedProject(Project):
    """Its paths treat the ZIP as a folder, as in game.zip/art/ship.png."""

    def __init__(self, raw: RawInput, **given: Unpack[Options]) -> None:
        self._raw = raw
        super().__init__(Source(raw.name, raw.text, data=raw.data), Path(raw.name), given)

    def read(self, path: Path) -> bytes:
        if path.parent == KIT:
            return super().read(path)
        if member := self._raw.beside(os.path.relpath(path, Path(self._raw.name).parent)):
            return member.data
        raise FileNotFoundError(path)

    @property
    def files(self) -> list[Path]:
        """Only the kit's files are on disk."""
        return [path for path in super().files if path.parent == KIT]
