"""Fonts, and fitting text into a width."""

from bisect import bisect_right
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from warnings import catch_warnings

import pygame

from chip8.loading.settings.presentation import Color
from octo.text import printable

# These come with ReportLab, and so look the same everywhere. The last is Courier Bold.
_BUNDLED = {"plain": "Vera.ttf", "bold": "VeraBd.ttf", "mono": "cob_____.pfb"}
_MONOSPACED = ("menlo", "consolas", "dejavusansmono", "liberationmono", "notosansmono")
_LONGEST_LINE = 400  # More characters than any window shows.


class Face:
    """One font at one size. `get_face` caches them."""

    def __init__(self, style: str, size: int) -> None:
        self._font = pygame.font.Font(_font_file(style), size)
        self.line_height = round(size * 1.36)
        self.cell = self._font.size("0" * 100)[0] / 100  # The width of a digit.
        self.width = lru_cache(2048)(lambda text: self._font.size(_drawable(text))[0])
        self._render = lru_cache(512)(self._rendered)

    def fit(self, text: str, width: float) -> str:
        """The text, cut short if it is too wide."""
        if self.width(text) <= width:
            return text
        return text[: self._fitting(text, width - self.width("…"))] + "…"

    def wrap(self, text: str, width: float, most_lines: int) -> list[str]:
        lines: list[str] = []
        while self.width(text) > width and len(lines) < most_lines - 1:
            end = max(self._fitting(text, width), 1)
            space = text.rfind(" ", end // 2, end + 1)
            lines.append(text[: space if space > 0 else end])
            text = text[len(lines[-1]) :].lstrip(" ")
        return [*lines, self.fit(text, width)]

    def draw(self, surface: pygame.Surface, text: str, color: Color, x: float, y: float) -> int:
        """Draw in the line whose top left corner is given, and return where the text ends."""
        width = self.width(text)
        if width:
            top = y + (self.line_height - self._font.get_height()) // 2
            surface.blit(self._render(text, color), (round(x), round(top)))
        return round(x) + width

    def _fitting(self, text: str, width: float) -> int:
        lengths = range(1, min(len(text), _LONGEST_LINE) + 1)
        return bisect_right(lengths, width, key=lambda length: self.width(text[:length]))

    def _rendered(self, text: str, color: Color) -> pygame.Surface:
        return self._font.render(_drawable(text), True, color)


get_face = lru_cache(64)(Face)


def _drawable(text: str) -> str:
    return printable(text[:_LONGEST_LINE]).replace("\n", " ").replace("\t", " ")


@cache
def _font_file(style: str) -> Path:
    if style == "mono":
        with catch_warnings(action="ignore"):  # pygame warns if it cannot list the system's fonts.
            if found := pygame.font.match_font(_MONOSPACED):
                return Path(found)
    return Path(str(files("reportlab")), "fonts", _BUNDLED[style])
