"""All that the window shows at one moment. An equal scene is not drawn again."""

from typing import NamedTuple

from chip8.loading.settings.presentation import Color
from chip8.player.colors import Still
from chip8.player.inspection import Inspection, Monitors


class Notice(NamedTuple):
    text: str
    is_error: bool


class KeypadLook(NamedTuple):
    labels: tuple[str, ...]  # The keyboard's key for each of the sixteen, or of the thirty-two.
    held: frozenset[int]
    tested: frozenset[int]


class Scene(NamedTuple):
    still: Still
    surround: Color
    buzzer: Color | None  # The colour of the frame around the screen, while it sounds.
    keypad: KeypadLook | None
    panel_keys: str  # The line at the foot of the panel.
    status: str
    notice: Notice | None
    filming: bool
    inspection: Inspection | None
    monitors: Monitors
    report: str  # An error as a terminal would show it.
