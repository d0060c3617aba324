"""The words after an included picture's name, as Octopus 2 has them."""

import re
from dataclasses import dataclass

from octo.assembler.source import MistakeError, Span, quote
from octo.suggestions import did_you_mean

Color = tuple[int, ...]  # Red, green and blue.


@dataclass
class Modifiers:
    size: tuple[int, int] | None = None
    palette: list[Color] | None = None
    labelled: bool = True
    dithered: bool = False
    debug: bool = False


def read_modifiers(written: Span | None) -> Modifiers:
    modifiers = Modifiers()
    if not written:
        return modifiers
    for match in re.compile(r"\[[^\]]*\]?|\S+").finditer(written.source.text, *written[1:]):
        word, span = match[0].lower(), Span(written.source, *match.span())
        if size := re.fullmatch("([0-9]{1,5})x([0-9]{1,5})", word):
            modifiers.size = width, height = int(size[1]), int(size[2])
            if not width or width % 8 or not height:
                message = f"'{word}' is not a sprite size: the width must be a multiple of 8"
                raise MistakeError(f"{message}, and neither may be 0", span)
        elif word.startswith("["):
            modifiers.palette = _palette(word, span)
        elif word == "no-labels":
            modifiers.labelled = False
        elif word in ("dithered", "dither"):
            modifiers.dithered = True
        elif word == "debug":
            modifiers.debug = True
        else:
            known = "a sprite size, a palette, 'no-labels', 'dithered' or 'debug'"
            hint = did_you_mean(word, ["no-labels", "dithered", "debug"])
            raise MistakeError(f"{quote(word)} is not {known}{hint}", span)
    return modifiers


def _palette(text: str, span: Span) -> list[Color]:
    colors = text.strip("[]").replace(",", " ").split()
    if not text.endswith("]") or not all(
        re.fullmatch("([0-9a-f]{3}){1,2}", each) for each in colors
    ):
        message = "a palette is colours in hexadecimal, without '#', such as [000 C80000 00F FFF]"
        raise MistakeError(message, span)
    if len(colors) not in (2, 4, 8, 16):
        raise MistakeError(f"a palette has 2, 4, 8 or 16 colours, not {len(colors)}", span)
    in_full = [re.sub("(.)", r"\1\1", color) if len(color) == 3 else color for color in colors]
    return [tuple(bytes.fromhex(color)) for color in in_full]
