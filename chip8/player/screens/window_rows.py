"""The rows of the settings that hold for all games."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from chip8.loading.settings.layers import COMMAND_LINE
from chip8.player.colors import PALETTES
from chip8.player.comforts import CHOSEN
from chip8.player.screens.dialogs import Option
from chip8.player.screens.row import SettingRow
from chip8.player.window import GameWindow
from chip8.player.wording import ON_OFF, palette_name
from chip8.storage.preferences import Preferences


def window_rows(window: GameWindow) -> list[SettingRow]:
    comforts = window.comforts

    def remembered(name: str, label: str, words: str, values: Mapping[Any, str]) -> SettingRow:
        current, default = getattr(comforts.preferences, name), getattr(Preferences(), name)
        options = [
            Option(text, partial(comforts.prefer, name, value), is_current=value == current)
            for value, text in values.items()
        ]
        origin, reset = "default", None
        if current != default:
            origin, reset = CHOSEN, partial(comforts.prefer, name, default)
        if name in comforts.flagged:
            origin = COMMAND_LINE
        return SettingRow(label, values[current], origin, words, options, reset)

    def passing(command: str, label: str, words: str, is_on: bool) -> SettingRow:
        flip = partial(window.queue.give, command)
        options = [Option(text, flip, is_current=value == is_on) for value, text in ON_OFF.items()]
        return SettingRow(label, ON_OFF[is_on], "until the window closes", words, options)

    volumes = sorted({*range(0, 101, 10), comforts.preferences.volume})
    palettes = {name: palette_name(name) for name in PALETTES}
    fading = "Pixels go out slowly, like an old television's, which hides flicker."
    is_fullscreen, has_keypad = window.canvas.is_fullscreen, comforts.shows["keypad"]
    return [
        remembered("volume", "Volume", "How loud games are.", {at: f"{at}%" for at in volumes}),
        remembered("palette", "Palette", "For games without colours of your choice.", palettes),
        remembered("fade", "Phosphor fade", fading, ON_OFF),
        passing("fullscreen", "Full screen", "A window's size is remembered.", is_fullscreen),
        passing("keypad", "Keypad", "Sixteen keys to click, beside the game.", has_keypad),
    ]
