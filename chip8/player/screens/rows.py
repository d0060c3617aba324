"""The rows of the settings screen: what each shows, and what choosing it does."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from chip8.loading.settings.layers import COMMAND_LINE
from chip8.loading.settings.presentation import OCTO_COLORS, Color, color_text
from chip8.machine.platforms import PLATFORMS
from chip8.machine.quirks import QUIRKS
from chip8.player.game.config import CHOSEN, GameConfig, speeds_with
from chip8.player.input.controls import MENU_KEYS
from chip8.player.input.keymap import ACTION_NAMES, CONTROLS, SECOND, Action, Keymap
from chip8.player.output.colors import PALETTES, recolored
from chip8.player.screens.dialogs import Option, PressDialog
from chip8.player.window import GameWindow
from chip8.storage.preferences import Changes, Preferences
from octo.text import as_color

_FIXED = (
    "A COSMAC VIP runs at its own speed and has its own quirks. To change them, choose the "
    "platform CHIP-8 of 1977."
)
_ON_OFF = {True: "On", False: "Off"}
_LINES = {"none": "None", "grid": "Pixel grid", "scan": "Scan lines"}
_TURNS = {0: "Upright", 90: "Turned right", 180: "Upside down", 270: "Turned left"}
_PALETTE_NAMES = {name: name.title() for name in PALETTES}
_PALETTE_NAMES |= {"game": "Each game's own", "lcd": "LCD"}
_RESTARTS = " Changing it starts the game again."

_NAMES = "black navy maroon green grey red orange gold lime cyan violet silver ivory white"
_COLORS = {name.title(): as_color(name, name) for name in _NAMES.split()}
_USUAL_KEYMAP = Keymap({})

Labels = Mapping[Any, str]  # Of a setting's values.


class SettingRow(NamedTuple):
    label: str
    value: str
    origin: str
    explanation: str
    options: list[Option]  # Empty if it cannot be changed.
    reset: Callable[[], object] | None = None  # If it is not the default.
    swatches: tuple[Color, ...] = ()


class Rows:
    """Each public method gives the rows of one tab, as they are at present."""

    def __init__(self, window: GameWindow, config: GameConfig) -> None:
        self._window = window
        self._config = config
        self._keymap = window.controls.keymap
        self._settings = config.game.settings
        self._platform = self._settings.platform

    def basics(self) -> list[SettingRow]:
        return [self._platform_row(), self._speed_row(), *self._color_rows(), self._rotation_row()]

    def quirks(self) -> list[SettingRow]:
        return [
            self._field_row(name, quirk.label, quirk.symptom + _RESTARTS, quirk.value_labels)
            for name, quirk in QUIRKS.items()
            if quirk.label
        ]

    def keys(self) -> list[SettingRow]:
        return [self._key_row(control) for control in CONTROLS]

    def bindings(self) -> list[SettingRow]:
        lacking = range(16 * self._platform.keypads, 32)
        return [self._binding_row(action) for action in ACTION_NAMES if action not in lacking]

    def preferences(self) -> list[SettingRow]:
        row, switch, preferences = self._preference_row, self._switch_row, self._window.preferences
        volumes = {at: f"{at}%" for at in sorted({*range(0, 101, 10), preferences.values.volume})}
        is_fullscreen, has_keypad = self._window.canvas.is_fullscreen, preferences.shows["keypad"]
        return [
            row("volume", "Volume", "How loud games are.", volumes),
            row("palette", "Palette", "For games without colours of your choice.", _PALETTE_NAMES),
            row("steady", "Hide flicker", "Sprites stay in sight while they move.", _ON_OFF),
            row("fade", "Phosphor fade", "Pixels go out slowly, as on an old television.", _ON_OFF),
            row("lines", "Lines", "Fine dark lines between the pixels.", _LINES),
            switch("fullscreen", "Full screen", "A window's size is remembered.", is_fullscreen),
            switch("keypad", "Keypad", "Sixteen keys to click, beside the game.", has_keypad),
        ]

    def _platform_row(self) -> SettingRow:
        names = {name: platform.title for name, platform in PLATFORMS.items()}
        words = "The machine that the game was made for, with its quirks." + _RESTARTS
        row = self._choice_row("platform", "Platform", words, names, self._platform.name)
        for index, platform in enumerate(PLATFORMS.values()):
            row.options[index] = row.options[index]._replace(note=platform.model.description)
        return row

    def _speed_row(self) -> SettingRow:
        speeds = {speed: f"{speed:,}" for speed in speeds_with(self._platform.ipf)}
        words = (
            "Instructions in each frame. The oldest games like 10 to 15, SUPER-CHIP games about "
            "30, and XO-CHIP games 100 or more."
        )
        row = self._field_row("ipf", "Speed", words, speeds)
        return row._replace(value="A real VIP's") if self._platform.counts_cycles else row

    def _field_row(self, field: str, label: str, words: str, values: Labels) -> SettingRow:
        current = getattr(self._platform, field)
        row = self._choice_row(f"quirks.{field}", label, words, values, current)
        if self._platform.counts_cycles:
            return row._replace(explanation=_FIXED, options=[], reset=None)
        return row

    def _rotation_row(self) -> SettingRow:
        words = "A few games were made for a screen that stands on its side."
        return self._choice_row("screenRotation", "Screen", words, _TURNS, self._settings.rotation)

    def _key_row(self, control: str) -> SettingRow:
        bindings, keymap = self._window.controls.bindings, self._keymap
        keys = {key: ACTION_NAMES[key] for key in range(16 * self._platform.keypads)}
        pad = "the second gamepad" if control.startswith(SECOND) else "the gamepad"
        button = ACTION_NAMES[control.removeprefix(SECOND)]
        words = f"What is pressed by the {keymap.label(control)} key, and by {button} on {pad}."
        choice, current = f"keys.{CONTROLS[control]}", bindings.keys.get(control)
        row = self._choice_row(choice, ACTION_NAMES[control], words, keys, current)
        for key, option in enumerate(row.options):
            names = {name for name, action in keymap.keyboard.items() if action == key}
            note = f"Press {keymap.label(key)}. " if names else ""
            note += "The game reads it." if key in bindings.lit else ""
            row.options[key] = option._replace(note=note, shortcuts=names - MENU_KEYS.keys())
        is_learned = row.origin == "default" and current is not None
        return row._replace(origin="the keys that the game reads") if is_learned else row

    def _choice_row(
        self, choice: str, label: str, words: str, values: Labels, current: object
    ) -> SettingRow:
        """A row for one of the choices that are remembered for this game."""
        options = _options(values, current, partial(self._choose, choice))
        value, reset = values.get(current, "None"), self._config.undoing(choice)
        return SettingRow(label, value, self._origin(choice), words, options, reset)

    def _choose(self, choice: str, value: object) -> None:
        self._config.choose({choice: value})
        if self._origin(choice) != CHOSEN:
            self._window.notify("Remembered, but the command line's options hold for this play")

    def _origin(self, choice: str) -> str:
        """The evidence for a guess, such as an opcode, is for `chip8 info` to show."""
        settings, name = self._config.game.settings, choice.removeprefix("quirks.")
        name = "rotation" if name == "screenRotation" else name.replace("keys.", "key ")
        usual = "the platform's own" if choice.startswith("quirks.") else "default"
        origin = settings.origins.get(name, usual)
        return "guessed from the program" if origin in settings.evidence else origin

    def _color_rows(self) -> list[SettingRow]:
        """A palette and, unless the game has more than four colours, its main two."""
        shown = self._window.preferences.recolored(self._settings)
        has_many, count, options = len(shown.palette) > 4, min(self._platform.color_count, 4), []
        for name in list(PALETTES)[1:]:
            look = recolored(self._settings, name)
            named = {option: color_text(look.colors[ours]) for ours, option in OCTO_COLORS.items()}
            listed = list(map(color_text, look.palette)) if has_many else None
            choose = partial(self._choose_colors, {**named, "palette": listed})
            is_current, swatches = look.colors == shown.colors, look.palette[:count]
            options.append(Option(_PALETTE_NAMES[name], choose, is_current, swatches=swatches))
        value = next((option.label for option in options if option.is_current), "")
        words = "This game's colours. The tab for all games has a palette for the others."
        origin, reset = self._origin("fill"), self._config.undoing("palette", *OCTO_COLORS.values())
        rows = [SettingRow("Colours", value, origin, words, options, reset, shown.palette[:count])]
        if not has_many:
            rows.append(self._color_row("Background", "background", shown.colors["background"]))
            rows.append(self._color_row("Pixels", "fill", shown.colors["fill"]))
        if shown.colors != recolored(self._settings, "game").colors:
            return [row._replace(origin="the palette for all games") for row in rows]
        return rows

    def _color_row(self, label: str, ours: str, shown: Color) -> SettingRow:
        options = []
        for name, color in _COLORS.items():
            choose = partial(self._choose_colors, {OCTO_COLORS[ours]: color_text(color)})
            options.append(Option(name, choose, color == shown, swatches=[color]))
        words = f"The colour of this game's {label.lower()}."
        reset = self._config.undoing(OCTO_COLORS[ours])
        return SettingRow(label, "", self._origin(ours), words, options, reset, (shown,))

    def _choose_colors(self, changes: Changes) -> None:
        self._window.preferences.palette_is_forced = False
        self._config.choose(changes)

    def _binding_row(self, action: Action) -> SettingRow:
        keymap, label = self._keymap, ACTION_NAMES[action]
        bound = keymap.labels(action)
        words = "Choose it, and press a key or a gamepad button to add. It holds for all games."
        dialog = PressDialog(label, partial(self._bind, action))
        ask = Option(label, partial(self._window.screens.push, dialog))
        row = SettingRow(label, ", ".join(bound) or "None", "default", words, [ask])
        if set(bound) == set(_USUAL_KEYMAP.labels(action)):
            return row
        return row._replace(origin=CHOSEN, reset=partial(keymap.reset, action))

    def _bind(self, action: Action, device: str, name: str) -> None:
        if (before := self._keymap.actions.get((device, name), action)) != action:
            self._window.notify(f"It is no longer bound to {ACTION_NAMES[before]}")
        self._keymap.bind((device, name), action)

    def _preference_row(self, name: str, label: str, words: str, values: Labels) -> SettingRow:
        preferences = self._window.preferences
        current, default = getattr(preferences.values, name), getattr(Preferences(), name)
        options = _options(values, current, partial(preferences.prefer, name))
        reset = None if current == default else partial(preferences.prefer, name, default)
        origin = CHOSEN if reset else "default"
        origin = COMMAND_LINE if name in preferences.from_command_line else origin
        return SettingRow(label, values[current], origin, words, options, reset)

    def _switch_row(self, command: str, label: str, words: str, is_on: bool) -> SettingRow:
        flip = Option(label, partial(self._window.queue.give, command))
        return SettingRow(label, _ON_OFF[is_on], "until the window closes", words, [flip])


def _options(values: Labels, current: object, choose: Callable[[Any], object]) -> list[Option]:
    return [Option(text, partial(choose, each), each == current) for each, text in values.items()]
