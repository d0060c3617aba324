"""One line of the settings."""

from collections.abc import Callable
from typing import NamedTuple

from chip8.loading.settings.presentation import Color
from chip8.player.screens.dialogs import Option


class SettingRow(NamedTuple):
    label: str
    value: str
    origin: str
    explanation: str
    options: list[Option]  # Empty if it cannot be changed.
    reset: Callable[[], object] | None = None  # If it is not the default.
    swatches: tuple[Color, ...] = ()
