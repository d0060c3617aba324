"""A machine's screen as text."""

import os
import sys

import numpy as np
from numpy.typing import NDArray

from chip8.loading.settings import Settings

_SYMBOLS = ".#+@456789abcdef"  # Off, the first plane, the second, both, and further colours.
_COLOR_BOARD_SYMBOLS = "....01234567"  # CHIP-8X: off on any background, and lit in each colour.


def screen_text(screen: NDArray[np.uint8], settings: Settings) -> str:
    """In colour on a terminal; else a character for each pixel, which diffs well."""
    rows = np.rot90(screen, settings.turns).tolist()
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    if not (sys.stdout.isatty() and unicode) or os.environ.get("NO_COLOR"):
        symbols = _COLOR_BOARD_SYMBOLS if settings.platform.has("chip8x") else _SYMBOLS
        return "\n".join("".join(symbols[pixel] for pixel in row) for row in rows)

    colors = [";".join(map(str, color)) for color in settings.palette]
    return "\n".join(
        "".join(
            f"\x1b[38;2;{colors[upper]}m\x1b[48;2;{colors[lower]}m\N{UPPER HALF BLOCK}"
            for upper, lower in zip(upper_row, lower_row, strict=True)
        )
        + "\x1b[0m"
        for upper_row, lower_row in zip(rows[::2], rows[1::2], strict=True)
    )
