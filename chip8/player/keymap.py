"""What each key and button does, and the file that changes it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pygame

from chip8.player.keypad import ROWS
from chip8.storage.files import data_folder, parse_json, read_bytes
from octo.errors import InputError
from octo.suggestions import did_you_mean
from octo.text import decode_text

VERSION = 1
_MAX_FILE_SIZE = 2**16

# Each command with its usual key and its words in the help, under the help's headings.
COMMAND_GROUPS = {
    "Play": {
        "pause": ("p", "Pause"),
        "next_frame": ("n", "Next frame"),
        "fast_forward": ("tab", "Fast-forward (hold)"),
        "rewind": ("backspace", "Rewind (hold)"),
        "slower": ("minus", "Slower"),
        "faster": ("equals", "Faster"),
        "normal_speed": ("0", "Normal speed"),
        "reset": ("f2", "Reset"),
        "save_state": ("f5", "Save state"),
        "next_slot": ("f6", "Next slot"),
        "load_state": ("f7", "Load state"),
    },
    "Window": {
        "help": ("f1", "This help"),
        "fullscreen": ("f11", "Full screen"),
        "palette": ("f3", "Next palette"),
        "fade": ("f4", "Phosphor fade"),
        "buzzer": ("f10", "Visual buzzer"),
        "keypad": ("k", "On-screen keypad"),
        "quieter": ("leftbracket", "Quieter"),
        "louder": ("rightbracket", "Louder"),
        "mute": ("f8", "Mute"),
        "screenshot": ("f12", "Screenshot"),
        "gif": ("f9", "Start or end a GIF"),
        "quit": ("escape", "Quit"),
    },
    "Debug": {
        "interrupt": ("i", "Interrupt, continue"),
        "step": ("o", "Step"),
        "step_over": ("l", "Step over"),
        "step_out": ("u", "Step out"),
        "monitors": ("m", "Monitors"),
    },
}
COMMANDS = {name: key for group in COMMAND_GROUPS.values() for name, (key, _) in group.items()}
HELD_COMMANDS = ("fast_forward", "rewind")

# The moves in a screen, which no keymap changes.
_ARROWS = ("up", "down", "left", "right")
MENU_KEYS = {
    **{arrow: arrow for arrow in _ARROWS},
    **dict.fromkeys(("return", "kp_enter", "space"), "accept"),
    "escape": "back",
    "backspace": "erase",
    "pageup": "page_up",
    "pagedown": "page_down",
    "home": "first",
    "end": "last",
}
MENU_BUTTONS = {
    **{f"dpad_{arrow}": arrow for arrow in _ARROWS},
    "a": "accept",
    "b": "back",
    "leftshoulder": "page_up",
    "rightshoulder": "page_down",
}

# The keypad key behind each control, as in Octo, unless the game's settings name another.
CONTROLS = {"up": 0x5, "down": 0x8, "left": 0x7, "right": 0x9, "button_a": 0x6, "button_b": 0x4}

SCANCODES = {
    name.removeprefix("KSCAN_").lower(): code
    for name, code in vars(pygame.constants).items()
    if name.startswith("KSCAN_") and code
}
GAMEPAD_BUTTONS = {
    name.removeprefix("CONTROLLER_BUTTON_").lower(): button
    for name, button in vars(pygame.constants).items()
    if name.startswith("CONTROLLER_BUTTON_") and not name.endswith(("INVALID", "MAX"))
}

_PUNCTUATION = {
    "minus": "-",
    "equals": "=",
    "leftbracket": "[",
    "rightbracket": "]",
    "semicolon": ";",
    "apostrophe": "'",
    "grave": "`",
    "backslash": "\\",
    "comma": ",",
    "period": ".",
    "slash": "/",
}
_LABELS = _PUNCTUATION | {"escape": "Esc", "return": "Enter", "lshift": "Shift"}
_SYNONYMS = {sign: name for name, sign in _PUNCTUATION.items()} | {
    "esc": "escape",
    "enter": "return",
}

Action = int | str  # A keypad key, or the name of a control or a command.

_KEYBOARD: dict[str, Action] = {
    **dict(zip("1234qwerasdfzxcv", (key for row in ROWS for key in row), strict=True)),
    **{direction: direction for direction in _ARROWS},
    "space": "button_a",
    "return": "button_b",
    **{key: command for command, key in COMMANDS.items()},
}
_GAMEPAD: dict[str, Action] = {
    **{f"dpad_{direction}": direction for direction in _ARROWS},
    **dict.fromkeys(("a", "y"), "button_a"),
    **dict.fromkeys(("b", "x"), "button_b"),
    "start": "pause",
    "back": "help",
    "leftshoulder": "rewind",
    "rightshoulder": "fast_forward",
}


@dataclass(frozen=True)
class Keymap:
    """Keys go by their names on a US keyboard, but mean the place."""

    keyboard: Mapping[str, Action] = field(default_factory=_KEYBOARD.copy)
    gamepad: Mapping[str, Action] = field(default_factory=_GAMEPAD.copy)

    def label(self, action: Action) -> str:
        """The name of a key that does this, for the user. Empty if there is none."""
        name = next((name for name, its in self.keyboard.items() if its == action), "")
        return _LABELS.get(name, name.replace("_", " ").title())

    def hints(self, words: Mapping[str, str]) -> str:
        """A line that names the key of each of these commands."""
        return "     ".join(f"{key}: {words[name]}" for name in words if (key := self.label(name)))


def control_keys(hints: Mapping[str, int]) -> dict[str, int]:
    """The keypad key behind each control, given the key hints of a game's settings."""
    return {name: hints.get(name.removeprefix("button_"), key) for name, key in CONTROLS.items()}


def read_keymap(path: Path | None) -> Keymap:
    """The usual keys with a file's changes. By default that is keymap.json in the data folder."""
    if path is None:
        path = data_folder() / "keymap.json"
        if not path.is_file():
            return Keymap()
    content = parse_json(decode_text(read_bytes(path, _MAX_FILE_SIZE)), str(path))
    try:
        if not isinstance(content, dict):
            raise ValueError('a keymap looks like {"keyboard": {"j": "4"}}')
        if (version := content.get("version", VERSION)) not in (VERSION, str(VERSION)):
            raise ValueError(f"this keymap has version {version!r:.20}; upgrade to open it")
        for section in content:
            _known(section, ("version", "keyboard", "gamepad"), "section")
        return Keymap(
            _changed(_KEYBOARD, content.get("keyboard", {}), SCANCODES, "key"),
            _changed(_GAMEPAD, content.get("gamepad", {}), GAMEPAD_BUTTONS, "button"),
        )
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _changed(
    usual: Mapping[str, Action], changes: object, codes: Mapping[str, int], kind: str
) -> dict[str, Action]:
    if not isinstance(changes, dict):
        raise ValueError(f'each {kind} needs an action, as in {{"x": "4"}}')
    chosen = {}
    for written, action in changes.items():
        name = written.strip().lower()
        chosen[_known(_SYNONYMS.get(name, name), codes, kind)] = action
    # The user's choices come first, so that the help shows them.
    actions = {name: _action(action) for name, action in chosen.items() if action is not None}
    return actions | {name: action for name, action in usual.items() if name not in chosen}


def _action(value: object) -> Action:
    if type(value) is int and value in range(16):
        return value
    text = str(value).strip().lower()
    if len(digit := text.removeprefix("0x")) == 1 and digit in "0123456789abcdef":
        return int(digit, 16)
    return _known(text, [*CONTROLS, *COMMANDS], "keypad key (0 to F), control or command")


def _known(name: str, names: Collection[str], kind: str) -> str:
    if name not in names:
        raise ValueError(f"there is no {kind} called {name!r:.40}{did_you_mean(name, names)}")
    return name
