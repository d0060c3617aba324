"""What each key and button does, and the file that changes it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pygame

from chip8.player.view.scene import KEYPAD_ROWS
from chip8.storage.documents import changing, write_document
from chip8.storage.files import data_folder, parse_json, read_bytes
from octo.errors import InputError
from octo.filetypes import decode_text
from octo.text import did_you_mean

VERSION = 1
_MAX_FILE_SIZE = 2**16

# Each command with its usual key and its words in the help, under the help's headings.
COMMAND_GROUPS = {
    "Play": {
        "library": ("ctrl+o", "Library"),
        "settings": ("ctrl+comma", "Settings"),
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
        "menu": ("escape", "Pause menu"),
        "quit": ("ctrl+q", "Quit"),
    },
    "Debug": {
        "interrupt": ("i", "Interrupt, continue"),
        "step": ("o", "Step"),
        "step_over": ("l", "Step over"),
        "step_out": ("u", "Step out"),
        "monitors": ("m", "Monitors"),
        "in_place": ("ctrl+r", "Reload in place"),
    },
}
COMMANDS = {name: key for group in COMMAND_GROUPS.values() for name, (key, _) in group.items()}
CHORD = "ctrl+"  # Before the name of a key, for a command.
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

# They press whichever keypad keys the game uses for them.
SECOND = "player2_"
_ONE_PLAYERS = (*_ARROWS, "button_a", "button_b")
CONTROLS = (*_ONE_PLAYERS, *(SECOND + control for control in _ONE_PLAYERS))

SCANCODES = {
    name.removeprefix("KSCAN_").lower(): code
    for name, code in vars(pygame.constants).items()
    if name.startswith("KSCAN_") and code
}
SCANCODES |= {f"key_{code}": code for code in range(1, 512) if code not in SCANCODES.values()}
# Some keys have two names, such as kp0 and kp_0. We use the longer.
KEY_NAMES = {SCANCODES[name]: name for name in sorted(SCANCODES, key=len)}
GAMEPAD_BUTTONS = {
    name.removeprefix("CONTROLLER_BUTTON_").lower(): button
    for name, button in vars(pygame.constants).items()
    if name.startswith("CONTROLLER_BUTTON_") and not name.endswith(("INVALID", "MAX"))
}
# The triggers are axes, and a button that SDL has no name for goes by its number.
_BUTTONS = (*GAMEPAD_BUTTONS, "lefttrigger", "righttrigger", *(f"button_{n}" for n in range(256)))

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
_LABELS = _PUNCTUATION | {
    "escape": "Esc",
    "return": "Enter",
    "lshift": "Shift",
    "leftshoulder": "LB",
    "rightshoulder": "RB",
    "lefttrigger": "LT",
    "righttrigger": "RT",
    "kp_plus": "Num +",
    "kp_minus": "Num -",
    "kp_multiply": "Num *",
    "kp_divide": "Num /",
    "kp_period": "Num .",
}
_SYNONYMS = {sign: name for name, sign in _PUNCTUATION.items()} | {
    "esc": "escape",
    "enter": "return",
}

Action = int | str  # A keypad key, or the name of a control or a command.

_KEYS = [key for row in KEYPAD_ROWS for key in row]
_NUMBER_PAD = "7 8 9 minus 4 5 6 plus 1 2 3 enter divide 0 multiply period"
_KEYBOARD: dict[str, Action] = {
    **dict(zip("1234qwerasdfzxcv", _KEYS, strict=True)),
    **{f"kp_{name}": 16 + key for name, key in zip(_NUMBER_PAD.split(), _KEYS, strict=True)},
    **{direction: direction for direction in _ARROWS},
    "space": "button_a",
    "return": "button_b",
    **{key: SECOND + control for key, control in zip("yhgjtb", _ONE_PLAYERS, strict=True)},
    **{key: command for command, key in COMMANDS.items()},
}
_GAMEPAD: dict[str, Action] = {
    **{f"dpad_{direction}": direction for direction in _ARROWS},
    **dict.fromkeys(("a", "y"), "button_a"),
    **dict.fromkeys(("b", "x"), "button_b"),
    "start": "menu",
    "back": "help",
    "guide": "library",
    "leftshoulder": "rewind",
    "rightshoulder": "fast_forward",
}


@dataclass(frozen=True)
class Keymap:
    """A key's name means its position on a US keyboard, whatever the user's layout."""

    keyboard: Mapping[str, Action] = field(default_factory=_KEYBOARD.copy)
    gamepad: Mapping[str, Action] = field(default_factory=_GAMEPAD.copy)

    def label(self, action: Action) -> str:
        """The name of a key that does this, for the user. Empty if there is none."""
        name = next((name for name, its in self.keyboard.items() if its == action), "")
        return _label(name)

    def labels(self, action: Action) -> list[str]:
        """Those of all the keys and gamepad buttons that do this."""
        keys = [_label(name) for name, its in self.keyboard.items() if its == action]
        buttons = (
            name.removeprefix("dpad_") for name, its in self.gamepad.items() if its == action
        )
        return [*keys, *(f"Pad {_label(name)}" for name in buttons)]

    def with_binding(self, device: str, name: str, action: Action) -> "Keymap":
        """The new one comes first, so that the help shows it."""
        return replace(self, **{device: {name: action} | getattr(self, device) | {name: action}})

    def with_usual(self, action: Action) -> "Keymap":
        """The action gets its usual keys back, and those that it had taken get their usual jobs."""

        def undone(now: Mapping[str, Action], usual: Mapping[str, Action]) -> dict[str, Action]:
            kept = {name: its for name, its in now.items() if its != action}
            return kept | {
                name: its for name, its in usual.items() if action in (its, now.get(name))
            }

        return Keymap(undone(self.keyboard, _KEYBOARD), undone(self.gamepad, _GAMEPAD))

    def keypad_labels(self, keypads: int) -> tuple[str, ...]:
        return tuple(map(self.label, range(16 * keypads)))

    def hints(self, words: Mapping[str, str]) -> str:
        """A line that names the key of each of these commands."""
        return "     ".join(f"{key}: {words[name]}" for name in words if (key := self.label(name)))


def _label(name: str) -> str:
    chord, _, name = name.rpartition("+")
    plain = _LABELS.get(name, name.replace("kp_", "num ").replace("_", " ").title())
    return f"{chord.title()}+{plain}" if chord else plain


def key_name(key: int) -> str:
    return f"{key:X}" if key < 16 else f"{key - 16:X} (2nd)"


def read_keymap(path: Path | None) -> Keymap:
    """The usual keys with a file's changes. By default that is keymap.json in the data folder."""
    if path is None:
        path = data_folder() / "keymap.json"
        if not path.is_file():
            return Keymap()
    content = parse_json(decode_text(read_bytes(path, _MAX_FILE_SIZE), path), str(path))
    try:
        if not isinstance(content, dict):
            raise ValueError('a keymap looks like {"keyboard": {"j": "4"}}')
        if (version := content.get("version", VERSION)) not in (VERSION, str(VERSION)):
            raise ValueError(f"this keymap has version {version!r:.20}; upgrade to open it")
        for section in content:
            _known(section, ("version", "keyboard", "gamepad"), "section")
        return Keymap(
            _changed(_KEYBOARD, content.get("keyboard", {}), SCANCODES, "key"),
            _changed(_GAMEPAD, content.get("gamepad", {}), _BUTTONS, "button"),
        )
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def change_stored_keymap(change: Callable[[Keymap], Keymap]) -> None:
    """Rewrite keymap.json in the data folder. If it cannot be read, it is left alone."""
    path = data_folder() / "keymap.json"
    with changing(path, lambda: None):
        keymap = change(read_keymap(None))
        keyboard, gamepad = (
            _differences(keymap.keyboard, _KEYBOARD),
            _differences(keymap.gamepad, _GAMEPAD),
        )
        write_document(path, VERSION, {"keyboard": keyboard, "gamepad": gamepad})


def _differences(now: Mapping[str, Action], usual: Mapping[str, Action]) -> dict[str, str | None]:
    """A section of a keymap file."""
    texts: dict[Action | None, str] = {
        key: f"{'second_' * (key // 16)}{key % 16:X}" for key in range(32)
    }
    actions = {name: now.get(name) for name in (*now, *usual) if now.get(name) != usual.get(name)}
    return {name: its if isinstance(its, str) else texts.get(its) for name, its in actions.items()}


def _changed(
    usual: Mapping[str, Action], changes: object, names: Collection[str], kind: str
) -> dict[str, Action]:
    if not isinstance(changes, dict):
        raise ValueError(f'each {kind} needs an action, as in {{"x": "4"}}')
    chosen = {}
    for written, action in changes.items():
        text = written.strip().lower()
        name = text.removeprefix(CHORD) if kind == "key" else text
        chord = text.removesuffix(name)
        name = _known(_SYNONYMS.get(name, name), names, kind)
        chosen[chord + (KEY_NAMES[SCANCODES[name]] if kind == "key" else name)] = action
    # The user's choices come first, so that the help shows them.
    actions = {name: _action(action) for name, action in chosen.items() if action is not None}
    return actions | {name: action for name, action in usual.items() if name not in chosen}


def _action(value: object) -> Action:
    if type(value) is int and value in range(16):
        return value
    text = str(value).strip().lower()
    if digit := re.fullmatch("(second_)?(?:0x)?([0-9a-f])", text):
        return int(digit[2], 16) + (16 if digit[1] else 0)
    return _known(text, [*CONTROLS, *COMMANDS], "keypad key (0 to F), control or command")


def _known(name: str, names: Collection[str], kind: str) -> str:
    if name not in names:
        raise ValueError(f"there is no {kind} called {name!r:.40}{did_you_mean(name, names)}")
    return name
