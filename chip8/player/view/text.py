"""The colours and fonts of everything but the game."""

from bisect import bisect_right
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from warnings import catch_warnings

import pygame

from chip8.loading.settings.presentation import Color
from octo.text import printable

BACKDROP = (0x0F, 0x10, 0x15)
PANEL = (0x17, 0x19, 0x20)
RAISED = (0x2A, 0x2E, 0x3A)
HOVER = (0x34, 0x39, 0x48)
EDGE = (0x3B, 0x40, 0x50)
TEXT = (0xE8, 0xEA, 0xEF)
DIM = (0x94, 0x9B, 0xAC)
ACCENT = (0xFF, 0xC8, 0x57)
NAME = (0x7F, 0xC8, 0xF0)
ERROR = (0xFF, 0x7B, 0x72)

_MONOSPACED = ("menlo", "consolas", "dejavusansmono", "liberationmono", "notosansmono")
_LONGEST_LINE = 400  # More characters than any window shows.


class Face:
    """One font at one size."""

    def __init__(self, path: Path, size: int) -> None:
        self._font = pygame.font.Font(path, size)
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

    def center(self, surface: pygame.Surface, text: str, color: Color, box: pygame.Rect) -> None:
        x, y = box.centerx - self.width(text) / 2, box.centery - self.line_height // 2
        self.draw(surface, text, color, x, y)

    def _fitting(self, text: str, width: float) -> int:
        lengths = range(1, min(len(text), _LONGEST_LINE) + 1)
        return bisect_right(lengths, width, key=lambda length: self.width(text[:length]))

    def _rendered(self, text: str, color: Color) -> pygame.Surface:
        return self._font.render(_drawable(text), True, color)


class Fonts:
    """The faces of one size. `get_fonts` caches them."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.plain = Face(_bundled("Vera.ttf"), size)
        self.bold = Face(_bundled("VeraBd.ttf"), size)

    @cached_property
    def mono(self) -> Face:
        return Face(_monospaced(), self.size)


get_fonts = lru_cache(32)(Fonts)


def _drawable(text: str) -> str:
    return printable(text[:_LONGEST_LINE]).replace("\n", " ").replace("\t", " ")


def _bundled(name: str) -> Path:
    """One of the fonts that come with ReportLab, and so look the same everywhere."""
    return Path(str(files("reportlab")), "fonts", name)


@cache
def _monospaced() -> Path:
    with catch_warnings(action="ignore"):  # pygame warns if it cannot list the system's fonts.
        found = pygame.font.match_font(_MONOSPACED)
    return Path(found) if found else _bundled("cob_____.pfb")  # Courier Bold.
