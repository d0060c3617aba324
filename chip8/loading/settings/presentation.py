"""The options that concern the player and not the machine: colours, controls and words."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from chip8.machine.quirks import as_number
from octo.text import as_color, normalize

Color = tuple[int, int, int]

# What `info` calls the colour of each index in `Machine.screen`.
PALETTE_NAMES = ("background", "fill", "fill2", "blend", *map(str, range(4, 16)))

# Our names for the colours that Octo has, with Octo's.
OCTO_COLORS = {
    "background": "backgroundColor",
    "fill": "fillColor",
    "fill2": "fillColor2",
    "blend": "blendColor",
    "buzz": "buzzColor",
    "quiet": "quietColor",
}

TOUCH_MODES = ("none", "swipe", "seg16", "seg16fill", "gamepad", "vip")
KEY = "key "  # Begins a control's name, as in `key up`.
SECOND_PLAYER = "player2"  # As in player2Up.
_FIRST_PLAYER = ("up", "down", "left", "right", "a", "b")
CONTROLS = (*_FIRST_PLAYER, *(SECOND_PLAYER + name.title() for name in _FIRST_PLAYER))

_ONE_LINERS = ("title", "author", "year", "description", "id")


def color_text(color: Color) -> str:
    return f"#{bytes(color).hex().upper()}"


def presentation_of(options: Mapping[str, object]) -> dict[str, Any]:
    """What a `Layer` holds of them. Raises ValueError."""
    found = _colors(options)
    found |= {name: " ".join(str(options[name]).split()) for name in _ONE_LINERS if name in options}
    if "instructions" in options:
        found["instructions"] = normalize(str(options["instructions"]))
    if "screenRotation" in options:
        found["rotation"] = _as_rotation(options["screenRotation"])
    if "keys" in options:
        found |= _controls(options["keys"])
    if "keypadRect" in options:
        found["keypad_rect"] = _as_rectangle(options["keypadRect"])
    if "earlierVersions" in options:
        found["earlier_versions"] = _as_digests(options["earlierVersions"])
    # Octo plays a program whatever these two hold.
    if (mode := str(options.get("touchInputMode", "")).lower().replace("_", "")) in TOUCH_MODES:
        found["touch_mode"] = mode
    with suppress(KeyError, ValueError):
        found["max_size"] = as_number(options["maxSize"], "maxSize", range(1, 2**32))
    return found


def _colors(options: Mapping[str, object]) -> dict[str, Any]:
    palette = options.get("palette", [])
    if not isinstance(palette, list | tuple):
        raise ValueError('palette must be a list of colours, such as ["#000", "#FFF"]')
    named = zip(PALETTE_NAMES, palette, strict=False)
    return {
        ours: as_color(options[name], name) for ours, name in OCTO_COLORS.items() if name in options
    } | {name: as_color(text, "each colour of palette") for name, text in named}


def _as_rotation(value: object) -> int:
    if str(value).strip() not in ("0", "90", "180", "270"):
        raise ValueError(f"screenRotation must be 0, 90, 180 or 270, not {value!r:.40}")
    return int(str(value))


def _controls(value: object) -> dict[str, int]:
    """Each on its own, so that a stronger origin may change just one. Any name labels a button."""
    if not isinstance(value, Mapping):
        raise ValueError('keys must look like {"up": 5, "a": 6}')
    return {KEY + name: as_number(key, f"keys.{name}", range(32)) for name, key in value.items()}


def _as_rectangle(value: object) -> tuple[int, ...]:
    if not isinstance(value, list | tuple) or len(value) != 4:
        raise ValueError("keypadRect must be [x, y, width, height]")
    corner = (as_number(part, "keypadRect's corner", range(128)) for part in value[:2])
    size = (as_number(part, "keypadRect's size", range(4, 129)) for part in value[2:])
    return *corner, *size


def _as_digests(value: object) -> tuple[str, ...]:
    digests = [str(digest).lower() for digest in value] if isinstance(value, list) else [""]
    if not all(re.fullmatch("[0-9a-f]{40}", digest) for digest in digests):
        raise ValueError("earlierVersions must be a list of SHA-1s, each of 40 hex digits")
    return tuple(digests)
