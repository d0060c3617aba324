"""Colours: how option files spell them, and the palette that each machine starts with."""

import re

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
