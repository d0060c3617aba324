"""All that the window shows at one moment. An equal scene is not drawn again."""

from typing import NamedTuple

from chip8.loading.settings import Settings
from chip8.loading.settings.presentation import Color
from octo.program import Location

KEYPAD_ORDER = (1, 2, 3, 0xC, 4, 5, 6, 0xD, 7, 8, 9, 0xE, 0xA, 0, 0xB, 0xF)  # Four rows of four.

Monitors = tuple[tuple[str, str], ...]  # Each one's name and text.
Place = Location | int  # An address, where there is no source.


class Picture(NamedTuple):
    """A picture as it is shown: coloured and turned."""

    pixels: bytes  # Red, green and blue, row by row.
    size: tuple[int, int]
    shape: tuple[int, int]  # In low-resolution pixels, which are square. A VIP's others are not.


class Inspection(NamedTuple):
    """A stopped machine, for the panel."""

    place: Place
    instruction: str  # What memory holds now.
    source: tuple[tuple[int, str, range | None], ...]  # Number, text and the marked columns.
    registers: tuple[tuple[str, int, str], ...]  # Name, value and note: v0 to vF, then the others.
    calls: tuple[tuple[str, Place], ...]  # Label and place, innermost first.


class Notice(NamedTuple):
    text: str
    is_error: bool
    ends: float  # By the player's clock.


class KeypadState(NamedTuple):
    labels: tuple[str, ...]  # The keyboard's key for each of the sixteen, or of the thirty-two.
    held: frozenset[int]
    lit: frozenset[int]  # Those that the game wants. The others are dimmed.


class Scene(NamedTuple):
    picture: Picture
    lines: str  # Between the pixels: "none", "grid" or "scan".
    surround: Color
    buzzer: Color | None  # The colour of the frame around the screen, while it sounds.
    keypad: KeypadState | None
    panel_keys: str  # The line at the foot of the panel.
    status: str
    notice: Notice | None
    recording_gif: bool
    inspection: Inspection | None
    monitors: Monitors
    report: str  # An error as a terminal would show it.


def shape_of(settings: Settings) -> tuple[int, int]:
    shape = settings.platform.shape
    return shape[::-1] if settings.rotation % 180 else shape
