"""What `:include` makes of files that are not Octo: pictures, tunes, samples and maps.

Each becomes bytes under labels that are named after the file, and perhaps some constants.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

PICTURES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".tga")
SAMPLES = (".wav", ".flac", ".ogg", ".mp3", ".aif", ".aiff")
BINARIES = (".bin", ".ch8", ".sc8", ".xo8", ".c8", ".rom", ".raw", ".dat")
TUNE, MAP = ".mml", ".csv"

Block = tuple[str | None, bytes]  # Included data, with its label.


class SpriteLayout(NamedTuple):
    bytes_across: int
    height: int
    planes: int

    @property
    def size(self) -> int:
        return self.bytes_across * self.height * self.planes


class Asset(NamedTuple):
    blocks: Sequence[Block]
    constants: Mapping[str, int] = {}
    layout: SpriteLayout | None = None  # If it is a picture.
