"""Colours: how option files spell them, and the palette that each machine starts with."""

import re

from chip8.machine.platforms import Platform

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


def as_color(value: object, name: str) -> Color:
    """Hex with or without `#`, long or short, or anything else that CSS knows."""
    text = str(value).strip()
    if match := re.fullmatch("#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})", text):
        digits = match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])
        red, green, blue = bytes.fromhex(digits)
        return red, green, blue

    from PIL import ImageColor

    try:
        red, green, blue = (min(part, 255) for part in ImageColor.getrgb(text)[:3])
    except ValueError:
        raise ValueError(
            f"{name} must be a colour such as #FFCC00 or gold, not {value!r:.40}"
        ) from None
    return red, green, blue


def color_text(color: Color) -> str:
    return f"#{bytes(color).hex().upper()}"


def palette_of(colors: str) -> tuple[Color, ...]:
    return tuple(as_color(text, "a colour") for text in colors.split())


OCTO_PALETTE = palette_of("996600 FFCC00 FF6600 662200")

# No standard exists. These are the hues, in the same order, of Timendus' Silicon8, for which the
# first 16-colour programs were drawn: four greys, four bright colours, four dark, and four mixed.
_SIXTEEN = palette_of(
    "101014 F6F4EE A9ABB3 55575F  E5383B 46D153 3261E6 FFDD3C "
    "8A1C24 1B7A3A 1B2A80 96801F  E74FD0 45DCE6 7A2486 17808A"
)
_TELEVISION = palette_of("000000 FFFFFF 9A9A9A 555555")
# The VP-590 board: its four backgrounds, then its eight colours.
_COLOR_BOARD = palette_of(
    "000080 000000 008000 800000  181818 FF2020 3050FF FF30FF 20FF20 FFFF20 20FFFF FFFFFF"
)


def default_palette(platform: Platform) -> tuple[Color, ...]:
    if platform.has("chip8x"):
        return _COLOR_BOARD
    if platform.counts_cycles:
        return _TELEVISION
    return _SIXTEEN if platform.color_count > len(OCTO_PALETTE) else OCTO_PALETTE
