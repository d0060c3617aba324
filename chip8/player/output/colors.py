"""Palettes, and the phosphor that turns a machine's screen into coloured pixels."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chip8.loading.settings import Settings
from chip8.machine.platforms import OCTO_PALETTE, palette_of
from chip8.player.view.scene import Picture, shape_of

# Background, the two planes, both planes, the buzzer and the surround.
PALETTES = {
    "game": "",
    "slate": "141A22 D5DEE8 5E8FBF D9A860 3D5068 090C10",
    "white": "000000 FFFFFF 9A9A9A 555555 777777 141414",
    "green": "06170B 4DFF88 1F9E4F C9FFDA 1F9E4F 020804",
    "amber": "1A0F00 FFB000 A85F00 FFE2A3 A85F00 0A0600",
    "lcd": "B7C4A0 1E2A1C 71825F 47573C D9E3C4 2B3028",
    "paper": "F5F1E6 22201C C2452D 2F6690 C2452D D9D3C3",
    "octo": "996600 FFCC00 FF6600 662200 FFAA00 000000",
}
_BRIGHTNESS = np.array([0.3, 0.55, 0.15]) / 255
_AFTERGLOW = 0.72  # The share of its light that a pixel keeps from one frame to the next.

_table_of: Callable[..., NDArray[np.uint8]] = lru_cache(16)(np.array)


def picture_of(screen: NDArray[np.uint8], settings: Settings) -> Picture:
    return _turned(_colored(screen, settings), settings)


def recolored(settings: Settings, palette: str) -> Settings:
    """With the palette `game`, one that has no colours of its own gets calmer ones than Octo's."""
    if not PALETTES[palette]:
        has_own = settings.palette != OCTO_PALETTE or settings.origins.keys() & settings.colors
        return settings if has_own else recolored(settings, "slate")
    *colors, buzz, quiet = palette_of(PALETTES[palette])
    if len(settings.palette) > len(colors):  # Then each becomes a shade, by its brightness.
        shares = np.dot(settings.palette, _BRIGHTNESS)[:, None]
        shades = np.add(colors[0], shares * np.subtract(colors[1], colors[0])).round()
        colors = [(red, green, blue) for red, green, blue in shades.astype(int).tolist()]
    return replace(settings, palette=tuple(colors), buzz=buzz, quiet=quiet)


class Phosphor:
    """Where it `fades`, pixels light at once and go out slowly, like an old television's."""

    def __init__(self, settings: Settings) -> None:
        self.screen: NDArray[np.uint8] = np.zeros((1, 1), np.uint8)
        self.recolor(settings)

    def recolor(self, settings: Settings) -> None:
        self._settings = settings
        self._light(_colored(self.screen, settings))
        self._glowing = False

    def expose(self, screen: NDArray[np.uint8], *, fades: bool) -> None:
        is_same = screen.shape == self.screen.shape and screen.tobytes() == self.screen.tobytes()
        if is_same and not self._glowing:
            return
        colors = sharp = _colored(screen, self._settings)
        # A picture in true colours is redrawn whole, and so does not flicker.
        if fades and screen.shape == self.screen.shape == sharp.shape[:2]:
            left = ((self._colors - sharp.astype(np.float32)) * _AFTERGLOW).astype(np.int16)
            left[screen >= self._settings.platform.hardware.backgrounds] = 0
            colors = (sharp + left).astype(np.uint8)
        self._glowing = colors is not sharp and not np.array_equal(colors, sharp)
        self.screen = screen
        self._light(colors)

    def _light(self, colors: NDArray[np.uint8]) -> None:
        self._colors = colors
        self.picture = _turned(colors, self._settings)


def _colored(screen: NDArray[np.uint8], settings: Settings) -> NDArray[np.uint8]:
    if screen.ndim == 3:  # It has its own colours.
        return screen
    # A loaded state may be of a platform with more colours than the palette.
    return _table_of(settings.palette, np.uint8).take(screen, axis=0, mode="clip")


def _turned(colors: NDArray[np.uint8], settings: Settings) -> Picture:
    turned = np.rot90(colors, settings.turns) if settings.turns else colors
    return Picture(turned.tobytes(), (turned.shape[1], turned.shape[0]), shape_of(settings))
