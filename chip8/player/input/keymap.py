"""What each key and button does, and the file that changes it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain
from pathlib import Path

import pygame

from chip8.loading.guess.keys import DIRECTIONS
from chip8.loading.settings import presentation
from chip8.player.view.scene import KEYPAD_ORDER
from chip8.storage.documents import Document, changing, write_document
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
CHORD_MODIFIERS = pygame.KMOD_CTRL | pygame.KMOD_GUI  # On a Mac it is the Command key.
HELD_COMMANDS = ("fast_forward", "rewind")

# They press whichever keypad keys the game uses for them.
SECOND = "player2_"
_ONE_PLAYERS = (*DIRECTIONS, "button_a", "button_b")
_BOTH_PLAYERS = (*_ONE_PLAYERS, *(SECOND + control for control in _ONE_PLAYERS))
# Each has another name in the option `keys`, such as player2A for player2_button_a.
CONTROLS = dict(zip(_BOTH_PLAYERS, presentation.CONTROLS, strict=True))

SCANCODES = {
    name.removeprefix("KSCAN_").lower(): code
    for name, code in vars(pygame.constants).items()
    if name.startswith("KSCAN_") and code
}
SCANCODES |= {f"key_{code}": code for code in range(1, 512) if code not in SCANCODES.values()}
# Some keys have two names, such as kp0 and kp_0. We use the longer.
KEY_NAMES = {SCANCODES[name]: name for name in sorted(SCANCODES, key=len)}
BUTTON_NAMES = {
    button: name.removeprefix("CONTROLLER_BUTTON_").lower()
    for name, button in vars(pygame.constants).items()
    if name.startswith("CONTROLLER_BUTTON_") and not name.endswith(("INVALID", "MAX"))
}
# The triggers are axes, and a button that SDL has no name for goes by its number.
_BUTTONS = [*BUTTON_NAMES.values(), "lefttrigger", "righttrigger"]
_BUTTONS += (f"button_{number}" for number in range(256))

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
ACTION_NAMES: Mapping[Action, str] = {
    **{name: name.replace(SECOND, "player_2_").replace("_", " ").title() for name in CONTROLS},
    **{key: f"Key {key:X}" if key < 16 else f"Key {key - 16:X} (2nd)" for key in range(32)},
    **{name: words for group in COMMAND_GROUPS.values() for name, (_, words) in group.items()},
}

_KEY_TEXTS = [f"{keypad}{key:X}" for keypad in ("", "second_") for key in range(16)]  # In a file.
_NUMBER_PAD = "7 8 9 minus 4 5 6 plus 1 2 3 enter divide 0 multiply period"
_KEYBOARD: dict[str, Action] = {
    **dict(zip("1234qwerasdfzxcv", KEYPAD_ORDER, strict=True)),
    **{f"kp_{name}": 16 + KEYPAD_ORDER[at] for at, name in enumerate(_NUMBER_PAD.split())},
    **{direction: direction for direction in DIRECTIONS},
    "space": "button_a",
    "return": "button_b",
    **{key: SECOND + control for key, control in zip("yhgjtb", _ONE_PLAYERS, strict=True)},
    **{key: command for command, key in COMMANDS.items()},
}
_GAMEPAD: dict[str, Action] = {
    **{f"dpad_{direction}": direction for direction in DIRECTIONS},
    **dict.fromkeys(("a", "y"), "button_a"),
    **dict.fromkeys(("b", "x"), "button_b"),
    "start": "menu",
    "back": "help",
    "guide": "library",
    "leftshoulder": "rewind",
    "rightshoulder": "fast_forward",
}
_DEVICES = {"keyboard": _KEYBOARD, "gamepad": _GAMEPAD}
_USUAL = {(device, name): its for device in _DEVICES for name, its in _DEVICES[device].items()}

Input = tuple[str, str]  # A device, and the name of one of its keys or buttons.
Changes = dict[Input, Action | None]  # To the usual bindings. None unbinds.


class Keymap:
    """A key's name means its position on a US keyboard, whatever the user's layout."""

    def __init__(self, changes: Changes) -> None:
        self._adopt(changes)

    def action_of(self, event: pygame.Event, controls: Collection[str]) -> Action | None:
        """What a key press does, in a game that uses these controls."""
        keyboard, place = self.keyboard, KEY_NAMES.get(event.scancode, "")
        # A command is remembered by its letter, so that counts too, wherever the layout puts it.
        letter = chr(event.key) if pygame.K_a <= event.key <= pygame.K_z else place
        if place == "return" and event.mod & pygame.KMOD_ALT:
            return "fullscreen"
        if event.mod & CHORD_MODIFIERS and CHORD + letter in keyboard:
            return keyboard[CHORD + letter]
        action = keyboard.get(place)
        if isinstance(action, int) or action in controls:
            return action
        if event.mod & (pygame.KMOD_ALT | CHORD_MODIFIERS):
            return None  # Such as Alt+Tab.
        return keyboard[letter] if keyboard.get(letter) in COMMANDS else action

    def label(self, action: Action) -> str:
        """The name of a key that does this, for the user. Empty if there is none."""
        name = next((name for name, its in self.keyboard.items() if its == action), "")
        return _label(name)

    def labels(self, action: Action) -> list[str]:
        """Those of all the keys and gamepad buttons that do this."""
        inputs = (at for at, its in self.actions.items() if its == action)
        return ["Pad " * (device == "gamepad") + _label(name) for device, name in inputs]

    def bind(self, pressed: Input, action: Action) -> None:
        self._change(lambda changes: {pressed: action, **changes} | {pressed: action})

    def reset(self, action: Action) -> None:
        """The action gets its usual keys back, and those that it had taken get their usual jobs."""

        def undone(changes: Changes) -> Changes:
            return {at: its for at, its in changes.items() if action not in (its, _USUAL.get(at))}

        self._change(undone)

    def hints(self, words: Mapping[str, str]) -> str:
        """A line that names the key of each of these commands."""
        return "     ".join(f"{key}: {words[name]}" for name in words if (key := self.label(name)))

    def _adopt(self, changes: Changes) -> None:
        """The changes come before the usual bindings, so that the help shows them."""
        self.changes, bound = changes, changes | _USUAL | changes
        self.actions = {at: action for at, action in bound.items() if action is not None}
        self.keyboard = {name: its for (at, name), its in self.actions.items() if at == "keyboard"}

    def _change(self, change: Callable[[Changes], Changes]) -> None:
        """Here and in keymap.json. Raises InputError if that cannot be read or written."""
        self._adopt(change(self.changes))
        with changing(_stored_path(), lambda: None):
            sections: Document = {device: {} for device in _DEVICES}
            for (device, name), action in change(read_keymap(None).changes).items():
                sections[device][name] = _KEY_TEXTS[action] if isinstance(action, int) else action
            write_document(_stored_path(), VERSION, sections)


def _label(name: str) -> str:
    chord, _, name = name.rpartition("+")
    words = name.removeprefix("dpad_").replace("kp_", "num ").replace("_", " ")
    plain = _LABELS.get(name, words.title())
    return f"{chord.title()}+{plain}" if chord else plain


def read_keymap(path: Path | None) -> Keymap:
    """The usual keys with a file's changes. By default that is keymap.json in the data folder."""
    if not (path or _stored_path().is_file()):
        return Keymap({})
    path = path or _stored_path()
    content = parse_json(decode_text(read_bytes(path, _MAX_FILE_SIZE), path), str(path))
    try:
        if not isinstance(content, dict):
            raise ValueError('a keymap looks like {"keyboard": {"j": "4"}}')
        if (version := content.get("version", VERSION)) not in (VERSION, str(VERSION)):
            raise ValueError(f"this keymap has version {version!r:.20}; upgrade to open it")
        sections = (_known(name, ("version", *_DEVICES), "section") for name in content)
        devices = [section for section in sections if section != "version"]
        return Keymap(dict(chain(*(_changes(device, content[device]) for device in devices))))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _stored_path() -> Path:
    return data_folder() / "keymap.json"


def _changes(device: str, section: object) -> Iterator[tuple[Input, Action | None]]:
    kind = "key" if device == "keyboard" else "button"
    if not isinstance(section, dict):
        raise ValueError(f'each {kind} needs an action, as in {{"x": "4"}}')
    for written, action in section.items():
        name = written.strip().lower()
        if device == "keyboard":
            key = name.removeprefix(CHORD)
            code = SCANCODES[_known(_SYNONYMS.get(key, key), SCANCODES, kind)]
            name = name.removesuffix(key) + KEY_NAMES[code]
        else:
            _known(name, _BUTTONS, kind)
        yield (device, name), None if action is None else _action(action)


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
