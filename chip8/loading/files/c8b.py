"""Timendus' CHIP-8 binary format, .c8b: a game's ROMs for several platforms, with its settings.

A header of six bytes points at two tables, each ended by a zero. One has a platform's number, an
offset and a size for each ROM. The other has a kind and an offset for each property.
"""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from chip8.machine.platforms import MAX_IPF, PLATFORMS
from octo.errors import InputError

# The format's numbers for our platforms, the one that we would rather play first.
_PLATFORMS = {
    **{0x33: "megachip", 0x34: "xochip", 0x35: "xochip"},
    **{0x2D: "schip", 0x2F: "schip", 0x2C: "schip10", 0x16: "chip8x", 0x08: "chip10"},
    **{0x06: "cosmac", 0x13: "chip8e", 0x2B: "chip48", 0x01: "vip"},
    **{0x23: "eti660", 0x1F: "dream6800"},
}
_SPEED, _NAME, _DESCRIPTION, _AUTHOR, _DATE, _KEYS, _COLORS, _TURN = 1, 2, 3, 4, 6, 8, 9, 11
_FONT = 12
_CONTROLS = ("up", "down", "left", "right", "a", "b")
_ROTATIONS = (0, 90, 270, 180)
_MOST_PROPERTIES = 100
_UNLIMITED_IPF = 100_000  # For the speed 0, which asks for as fast as possible.


def read_c8b(
    data: bytes, name: str, wanted: str | None
) -> tuple[bytes, dict[str, Any], tuple[str, ...]]:
    """A ROM, its options and any warning. It is the `wanted` platform's, if the file has that."""
    if data[3:4] > b"\0":
        raise InputError(f"{name}: this .c8b has version {data[3]}, and we read only version 0")
    try:
        places = {number: place for number, *place in _table(data, data[4], ">BHH")}
        ours = [number for number in _PLATFORMS if number in places]
        if not ours:
            listed = ", ".join(f"0x{number:02X}" for number in places) or "none"
            raise InputError(f"{name}: this .c8b is for no platform of ours; it has {listed}")
        number = min(ours, key=lambda it: _misfit(_PLATFORMS[it], wanted)) if wanted else ours[0]
        start, size = places[number]
        [rom] = struct.unpack_from(f"{size}s", data, start)
        properties = list(islice(_table(data, data[5], ">BH"), _MOST_PROPERTIES))
        warning = f"{name}: warning: it has a font of its own, but the platform's is used"
        notes = (warning,) if _FONT in dict(properties) else ()
        return rom, {"platform": _PLATFORMS[number], **_options(data, properties)}, notes
    except (struct.error, IndexError, ValueError):
        raise InputError(f"{name}: this .c8b is damaged or cut short") from None


def _misfit(name: str, wanted: str) -> tuple[bool, bool]:
    """The wanted platform sorts first, and then those whose instructions it has."""
    return name != wanted, not PLATFORMS[name].extensions <= PLATFORMS[wanted].extensions


def _table(data: bytes, start: int, layout: str) -> Iterator[Any]:
    while start and data[start]:
        yield struct.unpack_from(layout, data, start)
        start += struct.calcsize(layout)


def _options(data: bytes, properties: list[tuple[int, int]]) -> dict[str, Any]:
    at = dict(reversed(properties))

    def texts(wanted: int) -> str:
        starts = (offset for kind, offset in properties if kind == wanted)
        return ", ".join(data[at : data.index(0, at)].decode(errors="replace") for at in starts)

    def items(kind: int, size: int) -> list[bytes]:
        return list(struct.unpack_from(f"{size}s" * data[at[kind]], data, at[kind] + 1))

    options: dict[str, Any] = {
        "title": texts(_NAME),
        "author": texts(_AUTHOR),
        "instructions": texts(_DESCRIPTION),
    }
    if _SPEED in at:
        speed = int.from_bytes(*struct.unpack_from("3s", data, at[_SPEED]))
        options["tickrate"] = min(speed or _UNLIMITED_IPF, MAX_IPF)
    if _DATE in at:
        [seconds] = struct.unpack_from(">I", data, at[_DATE])
        options["year"] = datetime.fromtimestamp(seconds, UTC).year
    if _TURN in at:
        options["screenRotation"] = _ROTATIONS[data[at[_TURN]]]
    if _KEYS in at:  # A key in the high digit is on the second keypad.
        pairs = [pair for pair in reversed(items(_KEYS, 2)) if pair[0] < len(_CONTROLS)]
        options["keys"] = {_CONTROLS[c]: key if key < 16 else 16 + (key >> 4) for c, key in pairs}
    if _COLORS in at:
        options["palette"] = _in_our_order([color.hex() for color in items(_COLORS, 3)])
    return options


def _in_our_order(colors: list[str]) -> list[str]:
    """The format counts the first plane as a colour number's highest bit, and we as its lowest."""
    planes = len(colors).bit_length() - 1
    reversed_bits = (int(f"{index:0{planes}b}"[::-1], 2) for index in range(2**planes))
    return [colors[index] for index in reversed_bits] if colors else []
