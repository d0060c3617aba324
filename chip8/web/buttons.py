"""The page's arrows and keypad, as HTML. They are laid out at export, so none moves during play."""

import html
import re
from collections.abc import Mapping, Set

from chip8.loading.guess.keys import DIRECTIONS
from chip8.loading.settings import Settings
from chip8.loading.settings.presentation import SECOND_PLAYER

_LETTERS = dict(zip("123C456D789EA0BF", "1234QWERASDFZXCV", strict=True))  # By place, on QWERTY.
_LABELS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "a": "Space", "b": "Enter"}


def lay_out(settings: Settings, controls: Mapping[str, int], lit: Set[int]) -> dict[str, str]:
    """The parts of page.html that depend on the game's keys."""
    has_arrows = settings.touch_mode not in ("swipe", "vip")
    arrows = {name: controls[name] for name in DIRECTIONS if has_arrows and name in controls}
    # Beside arrows, the game's other keys stand out. If it reads all sixteen, the named ones do.
    wanted = set(lit if len(lit) < 16 else controls.values())
    actions = wanted - set(arrows.values()) if arrows else set()

    keypad = ""
    for digit, letter in _LETTERS.items():
        key = int(digit, 16)
        names = [name for name in controls if controls[name] == key]
        caption = next(filter(None, (_caption(name, settings) for name in names)), "")
        # It has each name that instructions may use: its digit, its letter and its purpose.
        labels = f"<b>{digit}</b>" + (f"<kbd>{letter}</kbd>" if letter != digit else "")
        if caption:
            labels += f'<small style="--letters:{len(caption)}">{html.escape(caption)}</small>'
        keypad += _button(key, "lit " * (key in lit) + "action" * (key in actions), labels)
    named = [(label, controls[name]) for name, label in _LABELS.items() if name in controls]
    return {
        "directions": " ".join(arrows),
        "arrows": "".join(
            _button(key, f"lit {name}", f"<b>{_LABELS[name]}</b>") for name, key in arrows.items()
        ),
        "keypad": keypad,
        "legend": "".join(f"<li><kbd>{label}</kbd>Key {key:X}</li>" for label, key in named),
    }


def keypad_area(settings: Settings) -> tuple[float, ...] | None:
    """Where the keypad lies over the screen: its left, top, width and height, as fractions."""
    columns, rows = settings.platform.screen_width, settings.platform.screen_height
    modes = {"seg16fill": (0, 0, columns, rows), "seg16": ((columns - rows) // 2, 0, rows, rows)}
    if not (rectangle := settings.keypad_rect or modes.get(settings.touch_mode)):
        return None
    left, top, width, height = rectangle
    return left / columns, top / rows, width / columns, height / rows


def _button(key: int, classes: str, labels: str) -> str:
    return f'<div role="button" class="{classes}" data-key="{key}">{labels}</div>'


def _caption(control: str, settings: Settings) -> str:
    name = control.removeprefix(SECOND_PLAYER).lower()
    label = _LABELS.get(name, name)  # A game may name further controls, such as "menu".
    if control.startswith(SECOND_PLAYER):
        return f"P2 {label if name in DIRECTIONS else name}"
    if name in ("a", "b") and not re.search(rf"(?i)\b{label}\b", settings.about.instructions):
        return ""
    return label
