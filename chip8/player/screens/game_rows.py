"""The rows of the settings that hold for one game, tab by tab."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from chip8.loading.settings.presentation import SECOND_PLAYER
from chip8.machine.platforms import PLATFORMS
from chip8.player.comforts import CHOSEN
from chip8.player.keymap import CONTROLS, SECOND, key_name
from chip8.player.screens.color_rows import ColorRows
from chip8.player.screens.dialogs import Option
from chip8.player.screens.row import SettingRow
from chip8.player.speeds import speeds_with
from chip8.player.tuning import Tuning
from chip8.player.window import GameWindow
from chip8.player.wording import PLATFORM_WORDS, QUIRK_WORDS, platform_name

_FIXED = (
    "A COSMAC VIP runs at its own speed and has its own quirks. To change them, choose the "
    "platform CHIP-8 of 1977."
)
_RESTARTS = " Changing it starts the game again."


class GameRows:
    def __init__(self, window: GameWindow, tuning: Tuning) -> None:
        self._window = window
        self._tuning = tuning
        self._settings = tuning.game.settings
        self._platform = self._settings.platform

    def basics(self) -> list[SettingRow]:
        colors = ColorRows(self._window.comforts, self._tuning).rows()
        return [self._platform_row(), self._speed_row(), *colors, self._rotation_row()]

    def quirks(self) -> list[SettingRow]:
        return [
            self._field_row(name, words.label, words.explanation + _RESTARTS, words.values)
            for name, words in QUIRK_WORDS.items()
        ]

    def keys(self) -> list[SettingRow]:
        return [self._key_row(control) for control in CONTROLS]

    def _platform_row(self) -> SettingRow:
        names = {name: platform_name(name) for name in (*PLATFORM_WORDS, *PLATFORMS)}
        notes = {name: note for name, (_, note) in PLATFORM_WORDS.items()}
        origin = self._origin("platform")
        explanation = "The machine that the game was made for, with its quirks." + _RESTARTS
        options = self._options("platform", names, self._platform.name, notes)
        value = platform_name(self._platform.name)
        reset = self._tuning.undoing("platform")
        return SettingRow("Platform", value, origin, explanation, options, reset)

    def _speed_row(self) -> SettingRow:
        speeds = {speed: f"{speed:,}" for speed in speeds_with(self._platform.ipf)}
        explanation = (
            "Instructions in each frame. The oldest games like 10 to 15, SUPER-CHIP games about "
            "30, and XO-CHIP games 100 or more."
        )
        row = self._field_row("ipf", "Speed", explanation, speeds)
        return row._replace(value="A real VIP's") if self._platform.counts_cycles else row

    def _field_row(
        self, field: str, label: str, explanation: str, values: Mapping[Any, str]
    ) -> SettingRow:
        current, name = getattr(self._platform, field), f"quirks.{field}"
        origin = self._origin(field)
        if self._platform.counts_cycles:
            return SettingRow(label, values[current], origin, _FIXED, [])
        options, reset = self._options(name, values, current), self._tuning.undoing(name)
        return SettingRow(label, values[current], origin, explanation, options, reset)

    def _origin(self, field: str) -> str:
        """The evidence for a guess, such as an opcode, is for `chip8 info` to show."""
        origin = self._settings.origins.get(field, "the platform's own")
        return "guessed from the program" if origin in self._settings.evidence else origin

    def _rotation_row(self) -> SettingRow:
        turns = {0: "Upright", 90: "Turned right", 180: "Upside down", 270: "Turned left"}
        current, origin = self._settings.rotation, self._settings.origins.get("rotation", "default")
        options = self._options("screenRotation", turns, current)
        reset = self._tuning.undoing("screenRotation")
        explanation = "A few games were made for a screen that stands on its side."
        return SettingRow("Screen", turns[current], origin, explanation, options, reset)

    def _key_row(self, control: str) -> SettingRow:
        bindings, keymap = self._window.controls.bindings, self._window.keymap
        word = control.removeprefix(SECOND).removeprefix("button_")
        is_second = control.startswith(SECOND)
        name = f"keys.{SECOND_PLAYER}{word.title()}" if is_second else f"keys.{word}"
        keys = {key: f"Key {key_name(key)}" for key in range(16 * self._platform.keypads)}
        notes = dict.fromkeys(bindings.tested, "The game reads it")
        current = bindings.keys.get(control)
        usual = "the keys that the game reads" if bindings.is_read(control) else "default"
        origin = self._settings.origins.get(_origin_name(name), usual)
        what = f"button {word.upper()}" if word in ("a", "b") else word
        label = f"Player 2 {what}" if is_second else what[0].upper() + what[1:]
        pad = "the second gamepad" if is_second else "the gamepad"
        explanation = f"What is pressed by the {keymap.label(control)} key, and by {what} on {pad}."
        value = "None" if current is None else keys.get(current, "None")
        options, reset = self._options(name, keys, current, notes), self._tuning.undoing(name)
        return SettingRow(label, value, origin, explanation, options, reset)

    def _options(
        self, name: str, values: Mapping[Any, str], current: object, notes: Mapping[Any, str] = {}
    ) -> list[Option]:
        options = []
        for value, label in values.items():
            choose = partial(self._choose, name, value)
            options.append(Option(label, choose, notes.get(value, ""), (), value == current))
        return options

    def _choose(self, name: str, value: object) -> None:
        self._tuning.choose({name: value})
        if self._tuning.game.settings.origins.get(_origin_name(name)) != CHOSEN:
            self._window.notify("Remembered, but the command line's options hold for this play")


def _origin_name(choice: str) -> str:
    """What `Settings.origins` calls it."""
    if choice == "screenRotation":
        return "rotation"
    return choice.removeprefix("quirks.").replace("keys.", "key ")
