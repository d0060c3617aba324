"""c-octo's .octo.rc, in the words of Octo's JSON.

c-octo passes over every line that is not `name=value`, takes the number that a value starts with,
and replaces one that is out of range.
"""

import re
from collections.abc import Iterator

from chip8.machine.fonts import FONT_STYLES

_NAMES = {
    "core.tickrate": "tickrate",
    "core.max_rom": "maxSize",
    "core.rotation": "screenRotation",
    "core.font": "fontStyle",
    "core.touch_mode": "touchInputMode",
    "color.plane0": "backgroundColor",
    "color.plane1": "fillColor",
    "color.plane2": "fillColor2",
    "color.plane3": "blendColor",
    "color.background": "quietColor",
    "color.sound": "buzzColor",
    "quirks.shift": "shiftQuirks",
    "quirks.loadstore": "loadStoreQuirks",
    "quirks.jump0": "jumpQuirks",
    "quirks.logic": "logicQuirks",
    "quirks.clip": "clipQuirks",
    "quirks.vblank": "vBlankQuirks",
}


def rc_options(text: str) -> Iterator[tuple[int, str, object]]:
    """The line, name and value of each option."""
    for number, line in enumerate(text.split("\n"), 1):
        key, _, value = (part.strip().strip("\"'") for part in line.partition("="))
        if value and (name := _NAMES.get(key.lower())):
            yield number, name, _value(name, value)


def _value(name: str, text: str) -> object:
    """What holds no number, such as `gold` or `true`, is left to be read as in the JSON."""
    if name == "fontStyle":
        style = text.split()[0].lower().replace("_", "")
        return style if style in FONT_STYLES else "octo"
    if name == "touchInputMode":
        return text.split()[0].replace("_", "")
    if "Color" in name:
        digits = re.match(r"(?:0[xX])?([0-9A-Fa-f]{1,8})\b", text)
        return f"#{int(digits[1], 16) & 0xFFFFFF:06X}" if digits else text
    if not (digits := re.match(r"[-+]?[0-9]{1,20}", text)):
        return text
    number = int(digits[0])
    if name == "screenRotation":
        return number if number in (90, 180, 270) else 0
    if name == "maxSize":
        return number if number in (3232, 3583, 3584) else 65024
    return min(max(number, 1), 50_000) if name == "tickrate" else bool(number)
