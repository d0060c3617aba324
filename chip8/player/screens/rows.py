"""What can be set in the window, as the rows of each tab."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from chip8.loading.colors import OCTO_COLORS, Color, as_color, color_text
from chip8.loading.layers import COMMAND_LINE
from chip8.loading.presentation import SECOND_PLAYER
from chip8.machine.platforms import PLATFORMS
from chip8.player.colors import PALETTES, recolored
from chip8.player.comforts import CHOSEN
from chip8.player.keymap import CONTROLS, SECOND, key_name
from chip8.player.screens.dialogs import Option
from chip8.player.speeds import speeds_with
from chip8.player.tuning import Tuning
from chip8.player.window import GameWindow
from chip8.player.wording import PLATFORM_WORDS, QUIRK_WORDS, platform_name
from chip8.storage.preferences import Changes, Preferences

_COLOR_OPTIONS = ("palette", *OCTO_COLORS.values())
_COLORS = "black navy maroon darkgreen dimgray red orange gold lime cyan violet silver ivory white"
_FIXED = (
    "A COSMAC VIP runs at its own speed and has its own quirks. To change them, choose the "
    "platform CHIP-8 of 1977."
)
_RESTARTS = " Changing it starts the game again."


class SettingRow(NamedTuple):
    label: str
    value: str
    origin: str
    explanation: str
    options: list[Option]  # Empty if it cannot be changed.
    reset: Callable[[], object] | None = None  # If it is not the default.
    swatches: tuple[Color, ...] = ()


class GameRows:
    """The tabs that hold for one game."""

    def __init__(self, window: GameWindow, tuning: Tuning) -> None:
        self._window = window
        self._tuning = tuning
        self._settings = tuning.game.settings
        self._platform = self._settings.platform

    def basics(self) -> list[SettingRow]:
        rows = [self._platform_row(), self._speed_row(), self._palette_row()]
        if len(self._settings.palette) <= 4:
            rows += [self._color_row("Background", "background"), self._color_row("Pixels", "fill")]
        return [*rows, self._rotation_row()]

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
        origin = self._settings.origins["platform"]
        if self._settings.guessed:
            origin = "a guess" if origin == "default" else f"a guess, from {origin}"
        explanation = (
            "The machine that the game was made for. It brings its own quirks." + _RESTARTS
        )
        options = self._options("platform", names, self._platform.name, notes)
        value = platform_name(self._platform.name)
        return SettingRow("Platform", value, origin, explanation, options, self._reset("platform"))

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
        origin = self._settings.origins.get(field, "the platform's own")
        if self._platform.counts_cycles:
            return SettingRow(label, values[current], origin, _FIXED, [])
        options = self._options(name, values, current)
        return SettingRow(label, values[current], origin, explanation, options, self._reset(name))

    def _palette_row(self) -> SettingRow:
        shown, options = self._window.comforts.recolored(self._settings), []
        count = min(self._platform.color_count, 4)
        for name in list(PALETTES)[1:]:
            look = recolored(self._settings, name)
            changes: dict[str, Any] = {
                option: color_text(look.colors[ours]) for ours, option in OCTO_COLORS.items()
            }
            changes["palette"] = list(map(color_text, look.palette)) if look.palette[4:] else None
            choose = partial(self._choose_colors, changes)
            options.append(
                Option(
                    _palette_name(name),
                    choose,
                    "",
                    look.palette[:count],
                    look.colors == shown.colors,
                )
            )
        value = next((option.label for option in options if option.is_current), "")
        explanation = "This game's colours. The tab for all games has a palette for the others."
        origin, reset = self._color_origin("fill"), self._reset(*_COLOR_OPTIONS)
        return SettingRow(
            "Colours", value, origin, explanation, options, reset, shown.palette[:count]
        )

    def _color_row(self, label: str, ours: str) -> SettingRow:
        shown, name = (
            self._window.comforts.recolored(self._settings).colors[ours],
            OCTO_COLORS[ours],
        )
        colors = {word: as_color(word, name) for word in _COLORS.split()}
        options = [
            Option(
                word.replace("dark", "dark ").replace("dimgray", "grey").capitalize(),
                partial(self._choose_colors, {name: color_text(color)}),
                swatches=[color],
                is_current=color == shown,
            )
            for word, color in colors.items()
        ]
        explanation = f"The colour of this game's {label.lower()}."
        origin = self._color_origin(ours)
        return SettingRow(label, "", origin, explanation, options, self._reset(name), (shown,))

    def _color_origin(self, color: str) -> str:
        if self._window.comforts.recolored(self._settings).colors != self._settings.colors:
            return "the palette for all games"
        return self._settings.origins.get(color, "default")

    def _rotation_row(self) -> SettingRow:
        turns = {0: "Upright", 90: "Turned right", 180: "Upside down", 270: "Turned left"}
        current, origin = self._settings.rotation, self._settings.origins.get("rotation", "default")
        options, reset = (
            self._options("screenRotation", turns, current),
            self._reset("screenRotation"),
        )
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
        what = f"button {word.upper()}" if word in "ab" else word
        label = f"Player 2 {what}" if is_second else what[0].upper() + what[1:]
        pad = "the second gamepad" if is_second else "the gamepad"
        explanation = f"What is pressed by the {keymap.label(control)} key, and by {what} on {pad}."
        value = "None" if current is None else keys.get(current, "None")
        options = self._options(name, keys, current, notes)
        return SettingRow(label, value, origin, explanation, options, self._reset(name))

    def _options(
        self, name: str, values: Mapping[Any, str], current: object, notes: Mapping[Any, str] = {}
    ) -> list[Option]:
        return [
            Option(
                label,
                partial(self._choose, {name: value}),
                notes.get(value, ""),
                (),
                value == current,
            )
            for value, label in values.items()
        ]

    def _reset(self, *names: str) -> Callable[[], object] | None:
        is_chosen = any(map(self._tuning.is_chosen, names))
        return partial(self._tuning.choose, dict.fromkeys(names)) if is_chosen else None

    def _choose_colors(self, changes: Changes) -> None:
        self._window.comforts.palette_is_forced = False
        self._tuning.choose(changes)

    def _choose(self, changes: Changes) -> None:
        self._tuning.choose(changes)
        origins = self._tuning.game.settings.origins
        for name in changes:
            if origins.get(_origin_name(name)) != CHOSEN:
                self._window.notify("Remembered, but the command line's options hold for this play")


def _palette_name(name: str) -> str:
    return "LCD" if name == "lcd" else name.title()


def _origin_name(choice: str) -> str:
    """What `Settings.origins` calls it."""
    if choice == "screenRotation":
        return "rotation"
    return choice.removeprefix("quirks.").replace("keys.", "key ")


def window_rows(window: GameWindow) -> list[SettingRow]:
    """The tab that holds for all games."""
    comforts = window.comforts

    def row(name: str, label: str, explanation: str, values: Mapping[Any, str]) -> SettingRow:
        current, default = getattr(comforts.preferences, name), getattr(Preferences(), name)
        options = [
            Option(text, partial(comforts.prefer, name, value), is_current=value == current)
            for value, text in values.items()
        ]
        origin = (
            COMMAND_LINE
            if name in comforts.flagged
            else CHOSEN
            if current != default
            else "default"
        )
        reset = partial(comforts.prefer, name, default) if current != default else None
        return SettingRow(label, values[current], origin, explanation, options, reset)

    def switch(label: str, explanation: str, is_on: bool, command: str) -> SettingRow:
        flip = partial(window.queue.give, command)
        options = [Option("On", flip, is_current=is_on), Option("Off", flip, is_current=not is_on)]
        return SettingRow(
            label, "On" if is_on else "Off", "until the window closes", explanation, options
        )

    volumes: Iterable[int] = sorted({*range(0, 101, 10), comforts.preferences.volume})
    palettes = {name: _palette_name(name) for name in PALETTES} | {"game": "Each game's own"}
    fading = "Pixels go out slowly, like an old television's, which hides flicker."
    return [
        row("volume", "Volume", "How loud games are.", {each: f"{each}%" for each in volumes}),
        row("palette", "Palette", "For every game without colours of your choice.", palettes),
        row("fade", "Phosphor fade", fading, {True: "On", False: "Off"}),
        switch(
            "Full screen",
            "The window's own size is remembered.",
            window.canvas.is_fullscreen,
            "fullscreen",
        ),
        switch(
            "Keypad", "Sixteen keys to click, beside the game.", comforts.shows["keypad"], "keypad"
        ),
    ]
