"""The rows of the settings screen: those for one game, its colours, and those for all games."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from chip8.loading.settings.layers import COMMAND_LINE
from chip8.loading.settings.presentation import (
    OCTO_COLORS,
    SECOND_PLAYER,
    Color,
    color_text,
)
from chip8.machine.platforms import PLATFORMS
from chip8.machine.quirks import QUIRKS
from chip8.player.game.config import CHOSEN, GameConfig, speeds_with
from chip8.player.input.keymap import CONTROLS, MENU_KEYS, SECOND, key_name
from chip8.player.output.colors import PALETTES, palette_name, recolored
from chip8.player.preferences import WindowPreferences
from chip8.player.screens.dialogs import Option
from chip8.player.window import GameWindow
from chip8.storage.preferences import Changes, Preferences
from octo.text import as_color

_FIXED = (
    "A COSMAC VIP runs at its own speed and has its own quirks. To change them, choose the "
    "platform CHIP-8 of 1977."
)
_ON_OFF = {True: "On", False: "Off"}
_LINES = {"none": "None", "grid": "Pixel grid", "scan": "Scan lines"}
_RESTARTS = " Changing it starts the game again."

_NAMES = "black navy maroon green grey red orange gold lime cyan violet silver ivory white"
_COLORS = {name.title(): as_color(name, name) for name in _NAMES.split()}


class SettingRow(NamedTuple):
    label: str
    value: str
    origin: str
    explanation: str
    options: list[Option]  # Empty if it cannot be changed.
    reset: Callable[[], object] | None = None  # If it is not the default.
    swatches: tuple[Color, ...] = ()


class GameRows:
    def __init__(self, window: GameWindow, config: GameConfig) -> None:
        self._window = window
        self._config = config
        self._settings = config.game.settings
        self._platform = self._settings.platform

    def basics(self) -> list[SettingRow]:
        colors = ColorRows(self._window.preferences, self._config).rows()
        return [self._platform_row(), self._speed_row(), *colors, self._rotation_row()]

    def quirks(self) -> list[SettingRow]:
        return [
            self._field_row(name, quirk.label, quirk.symptom + _RESTARTS, quirk.value_labels)
            for name, quirk in QUIRKS.items()
            if quirk.label
        ]

    def keys(self) -> list[SettingRow]:
        return [self._key_row(control) for control in CONTROLS]

    def _platform_row(self) -> SettingRow:
        names = {name: platform.title for name, platform in PLATFORMS.items()}
        notes = {name: platform.model.description for name, platform in PLATFORMS.items()}
        origin = self._origin("platform")
        explanation = "The machine that the game was made for, with its quirks." + _RESTARTS
        options = self._options("platform", names, self._platform.name, notes)
        reset = self._config.undoing("platform")
        return SettingRow("Platform", self._platform.title, origin, explanation, options, reset)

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
        options, reset = self._options(name, values, current), self._config.undoing(name)
        return SettingRow(label, values[current], origin, explanation, options, reset)

    def _origin(self, field: str) -> str:
        """The evidence for a guess, such as an opcode, is for `chip8 info` to show."""
        origin = self._settings.origins.get(field, "the platform's own")
        return "guessed from the program" if origin in self._settings.evidence else origin

    def _rotation_row(self) -> SettingRow:
        turns = {0: "Upright", 90: "Turned right", 180: "Upside down", 270: "Turned left"}
        current, origin = self._settings.rotation, self._settings.origins.get("rotation", "default")
        options = self._options("screenRotation", turns, current)
        reset = self._config.undoing("screenRotation")
        explanation = "A few games were made for a screen that stands on its side."
        return SettingRow("Screen", turns[current], origin, explanation, options, reset)

    def _key_row(self, control: str) -> SettingRow:
        bindings, keymap = self._window.controls.bindings, self._window.keymap
        word = control.removeprefix(SECOND).removeprefix("button_")
        is_second = control.startswith(SECOND)
        name = f"keys.{SECOND_PLAYER}{word.title()}" if is_second else f"keys.{word}"
        keys = {key: f"Key {key_name(key)}" for key in range(16 * self._platform.keypads)}
        notes = dict.fromkeys(bindings.lit, "The game reads it")
        current = bindings.keys.get(control)
        usual = "the keys that the game reads" if current is not None else "default"
        origin = self._settings.origins.get(_origin_name(name), usual)
        label, what = control_name(control), control_name(control.removeprefix(SECOND))
        pad = "the second gamepad" if is_second else "the gamepad"
        explanation = f"What is pressed by the {keymap.label(control)} key, and by {what} on {pad}."
        value = "None" if current is None else keys.get(current, "None")
        options, reset = self._options(name, keys, current, notes), self._config.undoing(name)
        for key, option in enumerate(options):
            names = [name for name, action in keymap.keyboard.items() if action == key]
            note = ". ".join(
                filter(None, [f"Press {keymap.label(key)}" * bool(names), option.note])
            )
            options[key] = option._replace(note=note, shortcuts=set(names) - MENU_KEYS.keys())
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
        self._config.choose({name: value})
        if self._config.game.settings.origins.get(_origin_name(name)) != CHOSEN:
            self._window.notify("Remembered, but the command line's options hold for this play")


def control_name(control: str) -> str:
    words = control.replace(SECOND, "Player 2 ").replace("_a", " A").replace("_b", " B")
    return words[0].upper() + words[1:]


def _origin_name(choice: str) -> str:
    """What `Settings.origins` calls it."""
    if choice == "screenRotation":
        return "rotation"
    return choice.removeprefix("quirks.").replace("keys.", "key ")


class ColorRows:
    def __init__(self, preferences: WindowPreferences, config: GameConfig) -> None:
        self._preferences = preferences
        self._config = config
        self._own = config.game.settings
        self._shown = preferences.recolored(self._own)
        self._has_many = len(self._own.palette) > 4

    def rows(self) -> list[SettingRow]:
        if self._has_many:
            return [self._palette_row()]
        singles = self._color_row("Background", "background"), self._color_row("Pixels", "fill")
        return [self._palette_row(), *singles]

    def _palette_row(self) -> SettingRow:
        count, options = min(self._own.platform.color_count, 4), []
        for name in list(PALETTES)[1:]:
            look = recolored(self._own, name)
            named = {option: color_text(look.colors[ours]) for ours, option in OCTO_COLORS.items()}
            listed = list(map(color_text, look.palette)) if self._has_many else None
            choose = partial(self._choose, {**named, "palette": listed})
            is_current = look.colors == self._shown.colors
            options.append(Option(palette_name(name), choose, "", look.palette[:count], is_current))
        value = next((option.label for option in options if option.is_current), "")
        words = "This game's colours. The tab for all games has a palette for the others."
        origin, reset = self._origin("fill"), self._config.undoing("palette", *OCTO_COLORS.values())
        swatches = self._shown.palette[:count]
        return SettingRow("Colours", value, origin, words, options, reset, swatches)

    def _color_row(self, label: str, ours: str) -> SettingRow:
        shown, option = self._shown.colors[ours], OCTO_COLORS[ours]
        options = []
        for name, color in _COLORS.items():
            choose = partial(self._choose, {option: color_text(color)})
            options.append(Option(name, choose, "", [color], color == shown))
        explanation = f"The colour of this game's {label.lower()}."
        reset = self._config.undoing(option)
        return SettingRow(label, "", self._origin(ours), explanation, options, reset, (shown,))

    def _origin(self, color: str) -> str:
        if self._shown.colors != recolored(self._own, "game").colors:
            return "the palette for all games"
        return self._own.origins.get(color, "default")

    def _choose(self, changes: Changes) -> None:
        self._preferences.palette_is_forced = False
        self._config.choose(changes)


def window_rows(window: GameWindow) -> list[SettingRow]:
    preferences = window.preferences

    def remembered(name: str, label: str, words: str, values: Mapping[Any, str]) -> SettingRow:
        current, default = getattr(preferences.values, name), getattr(Preferences(), name)
        options = [
            Option(text, partial(preferences.prefer, name, value), is_current=value == current)
            for value, text in values.items()
        ]
        origin, reset = "default", None
        if current != default:
            origin, reset = CHOSEN, partial(preferences.prefer, name, default)
        if name in preferences.from_command_line:
            origin = COMMAND_LINE
        return SettingRow(label, values[current], origin, words, options, reset)

    def switch(command: str, label: str, words: str, is_on: bool) -> SettingRow:
        flip = partial(window.queue.give, command)
        options = [Option(text, flip, is_current=value == is_on) for value, text in _ON_OFF.items()]
        return SettingRow(label, _ON_OFF[is_on], "until the window closes", words, options)

    volumes = sorted({*range(0, 101, 10), preferences.values.volume})
    palettes = {name: palette_name(name) for name in PALETTES}
    fading = "Pixels go out slowly, like an old television's."
    is_fullscreen, has_keypad = window.canvas.is_fullscreen, preferences.shows["keypad"]
    return [
        remembered("volume", "Volume", "How loud games are.", {at: f"{at}%" for at in volumes}),
        remembered("palette", "Palette", "For games without colours of your choice.", palettes),
        remembered("steady", "Hide flicker", "Sprites stay in sight while they move.", _ON_OFF),
        remembered("fade", "Phosphor fade", fading, _ON_OFF),
        remembered("lines", "Lines", "Fine dark lines between the pixels.", _LINES),
        switch("fullscreen", "Full screen", "A window's size is remembered.", is_fullscreen),
        switch("keypad", "Keypad", "Sixteen keys to click, beside the game.", has_keypad),
    ]
