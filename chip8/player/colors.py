"""Palettes, and the phosphor that turns a machine's screen into coloured pixels."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chip8.loading.colors import palette_of
from chip8.loading.settings import Settings

# Background, the two planes, both planes, the buzzer and the surround.
PALETTES = {
    "game": "",
    "white": "000000 FFFFFF 9A9A9A 555555 777777 141414",
    "green": "06170B 4DFF88 1F9E4F C9FFDA 1F9E4F 020804",
    "amber": "1A0F00 FFB000 A85F00 FFE2A3 A85F00 0A0600",
    "lcd": "B7C4A0 1E2A1C 71825F 47573C D9E3C4 2B3028",
    "paper": "F5F1E6 22201C C2452D 2F6690 C2452D D9D3C3",
    "octo": "996600 FFCC00 FF6600 662200 FFAA00 000000",
}
_AFTERGLOW = 0.72  # The share of its light that a pixel keeps from one frame to the next.


def recolored(settings: Settings, palette: str) -> Settings:
    """A program with more than four colours keeps the others."""
    if not PALETTES[palette]:
        return settings
    *four, buzz, quiet = palette_of(PALETTES[palette])
    return replace(settings, palette=(*four, *settings.palette[4:]), buzz=buzz, quiet=quiet)


class Phosphor:
    """With `fades`, pixels light at once and go out slowly, which hides XOR drawing's flicker."""

    def __init__(self, settings: Settings, fades: bool) -> None:
        self.fades = fades
        self.screen: NDArray[np.uint8] = np.zeros(
            (settings.platform.screen_height, settings.platform.screen_width), np.uint8
        )
        self.recolor(settings)

    def recolor(self, settings: Settings) -> None:
        self._palette = np.array(settings.palette, np.uint8)
        self._turns = settings.turns
        self._light(self._palette.take(self.screen, axis=0, mode="clip"))
        self._glowing = False

    def expose(self, screen: NDArray[np.uint8], *, afterglow: bool = True) -> None:
        if not self._glowing and np.array_equal(screen, self.screen):
            return
        colors = sharp = self._palette.take(screen, axis=0, mode="clip")
        if self.fades and afterglow and screen.shape == self.screen.shape:
            left = ((self._colors - sharp.astype(np.float32)) * _AFTERGLOW).astype(np.int16)
            left[screen != 0] = 0
            colors = (sharp + left).astype(np.uint8)
        self._glowing = colors is not sharp and not np.array_equal(colors, sharp)
        self.screen = screen
        self._light(colors)

    def _light(self, colors: NDArray[np.uint8]) -> None:
        self._colors = colors
        turned = np.rot90(colors, self._turns) if self._turns else colors
        self.pixels = turned.tobytes()  # Red, green and blue, row by row.
        self.size = turned.shape[1], turned.shape[0]
