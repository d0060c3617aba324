"""All that the window shows at one moment. An equal scene is not drawn again."""

from typing import NamedTuple

from chip8.loading.colors import Color
from chip8.player.inspection import Inspection, Monitors


class Notice(NamedTuple):
    text: str
    is_error: bool


class Scene(NamedTuple):
    pixels: bytes  # Red, green and blue, row by row.
    size: tuple[int, int]
    surround: Color
    buzzer: Color | None  # The colour of the frame around the screen, while it sounds.
    keypad: frozenset[int] | None  # The keys that are held, if the keypad is shown.
    key_labels: tuple[str, ...]  # The keyboard's key for each of the keypad's.
    panel_keys: str  # The line at the foot of the panel.
    status: str
    notice: Notice | None
    filming: bool
    inspection: Inspection | None
    monitors: Monitors
    report: str  # An error as a terminal would show it.
