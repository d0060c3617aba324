"""Cuts an included picture into sprites, and warns if some of its art is lost."""

import re
import struct
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from io import BytesIO
from itertools import zip_longest
from math import ceil, sqrt
from operator import mul
from typing import NamedTuple

from PIL import Image, ImageChops, ImageSequence

from octo.assembler.assets import Asset, Block, SpriteLayout
from octo.assembler.limits import MAX_PICTURE_BITS
from octo.assembler.source import SourceError, Span, quote
from octo.errors import Diagnostic
from octo.text import as_color, count_of, did_you_mean

Color = tuple[int, ...]  # Red, green and blue.
_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "TIFF", "TGA")
_FORMAT_NAMES = f"{', '.join(_FORMATS[:-1])} or {_FORMATS[-1]}"
_TOO_LARGE = f"the picture has more pixels than the limit of {MAX_PICTURE_BITS:,} in all its planes"
_FLAGS = ("no-labels", "dithered", "debug", "count-sprites", "count-eights")
_BLACK_AND_WHITE: list[Color] = [(0, 0, 0), (255, 255, 255)]
_VISIBLE = 150  # A colour this far from the background's was meant to be seen.
_VIVID = 80  # A colour whose tint differs this much is not just a shade of the background.

Box = tuple[int, int, int, int]  # Left, top, right and bottom.


class Modifiers(NamedTuple):
    """The words after the picture's name, as Octopus 2 has them."""

    size: tuple[int, int] | None
    palette: list[Color] | None
    flags: set[str]


def read_modifiers(written: Span | None, options: Mapping[str, object]) -> Modifiers:
    size, palette, flags = None, None, set[str]()
    if not written:
        return Modifiers(size, palette, flags)
    for match in re.compile(r"\[[^\]]*\]?|\S+").finditer(written.source.text, *written[1:]):
        word, span = match[0].lower(), Span(written.source, *match.span())
        if numbers := re.fullmatch("([0-9]{1,5})x([0-9]{1,5})", word):
            size = width, height = int(numbers[1]), int(numbers[2])
            if not width or not height or (width > 8 and width % 8):
                message = f"'{word}' is not a sprite size: a width above 8 must be a multiple of 8"
                raise SourceError(f"{message}, and neither may be 0", span)
        elif word == "palette" or word.startswith("["):
            palette = _palette(word, options, span)
        elif word in (*_FLAGS, "dither"):
            flags.add("dithered" if word == "dither" else word)
        else:
            words = ["palette", *_FLAGS]
            known = f"a sprite size, colours in brackets, or one of {', '.join(words)}"
            raise SourceError(f"{quote(word)} is not {known}{did_you_mean(word, words)}", span)
    return Modifiers(size, palette, flags)


def _palette(word: str, options: Mapping[str, object], span: Span) -> list[Color]:
    """The colours of `:config`, or those that are written in brackets."""
    colors = options.get("palette") if word == "palette" else re.findall(r"[^\s,]+", word[1:-1])
    if not isinstance(colors, list):
        raise SourceError("""no ':config' above this line has a "palette" to use""", span)
    if not re.fullmatch(r"palette|\[([\s,]|([0-9a-f]{3}){1,2}\b)*\]", word):
        message = "a palette is colours in hexadecimal, without '#', such as [000 C80000 00F FFF]"
        raise SourceError(message, span)
    if len(colors) not in (2, 4, 8, 16):
        raise SourceError(f"a palette has 2, 4, 8 or 16 colours, not {len(colors)}", span)
    try:
        return [as_color(color, "each colour of palette") for color in colors]
    except ValueError as error:
        raise SourceError(str(error), span) from None


class SpriteSheet:
    def __init__(self, data: bytes, stem: str, span: Span, modifiers: Modifiers) -> None:
        self.modifiers = modifiers
        self._stem = stem
        self._span = span
        self._palette = self.modifiers.palette or _BLACK_AND_WHITE
        self._planes = range(len(self._palette).bit_length() - 1)
        self._is_dithered = "dithered" in modifiers.flags
        # Without a palette or dithering, follow Octopus 1, which has neither.
        self._is_plain = not (self.modifiers.palette or self._is_dithered)
        try:
            with warnings.catch_warnings(action="ignore"):
                picture: Image.Image = Image.open(BytesIO(data), formats=_FORMATS)
                self._width, self._height = self._sprite_size(*picture.size)  # Before decoding.
                if picture.format in ("GIF", "PNG") and getattr(picture, "is_animated", False):
                    picture = self._film_strip(picture)
                if picture.mode.startswith("I"):  # Sixteen-bit grey, which Pillow would clip.
                    picture = picture.convert("I").point(lambda level: level / 257).convert("L")
                self._picture = picture.convert("RGBA")
        except Image.DecompressionBombError:
            raise SourceError(_TOO_LARGE, span) from None
        except (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error):
            message = f"{span.text} is damaged, or is not a {_FORMAT_NAMES} picture"
            raise SourceError(message, span) from None
        self._indices = Image.frombytes("L", picture.size, self._color_indices())

    def asset(self, *, columns_in_eights: bool) -> Asset:
        """Each sprite's planes, row by row. Pixels below the picture's edge are dark."""
        planes = [
            self._indices.point([index >> plane & 1 for index in range(256)], "1")
            for plane in self._planes
        ]
        sprites = [plane.crop(box).tobytes() for box in self._boxes() for plane in planes]
        blocks = list(zip_longest(self.labels(columns_in_eights=columns_in_eights), sprites))
        return Asset(blocks, layout=SpriteLayout(ceil(self._width / 8), self._height, len(planes)))

    def labels(self, *, columns_in_eights: bool) -> list[str]:
        flags = self.modifiers.flags
        is_ambiguous = (self._width, self._height) == (16, 16) and self._is_plain
        by_default = columns_in_eights and is_ambiguous and "count-sprites" not in flags
        column_width = 8 if by_default or "count-eights" in flags else self._width
        stems = [f"{self._stem}-{plane}" for plane in self._planes]
        return [
            f"{stem}-{left // column_width}-{top // self._height}"
            for left, top, _, _ in self._boxes()
            for stem in (stems if len(stems) > 1 else [self._stem])
            if "no-labels" not in flags
        ]

    def losses(self) -> Iterator[SourceError]:
        transparent = self._picture.getchannel("A").point(lambda alpha: 255 * (alpha == 0))
        if solid := ImageChops.darker(transparent, self._indices).getbbox():
            remedy = "add the palette [000 FFF], which takes them as black"
            if not self._is_plain:
                remedy = "they count as black, so fill them with the palette's first colour"
            message = f"transparent pixels turn solid, from row {solid[1]} on; {remedy}"
            yield SourceError(message, self._span)
        lost = [(box, color) for box in self._boxes() if (color := self._lost_color(box))]
        if lost:
            (left, top, _, _), color = lost[0]
            remedy = f"name its colour in a palette, such as [000 {bytes(color).hex().upper()}]"
            background = self._palette[0]
            if _distance(color, background) < _VISIBLE and _tint(color, background) < _VIVID:
                remedy = "it has the background's colour, so draw it in another"
            others = f" and {len(lost) - 1:,} more" if lost[1:] else ""
            message = f"the art vanishes from the sprite at x {left}, y {top}{others}; {remedy}"
            yield SourceError(message, self._span)

    def describe(self, blocks: Sequence[Block]) -> Diagnostic:
        """A note that draws each sprite under its labels: `.` is colour 0, and others a mark."""
        marks = ".#" if len(self._planes) == 1 else ".123456789ABCDEF"
        labels = [label for label, _ in blocks if label]
        room = max([self._width, *map(len, labels)])
        drawings = []
        for number, box in enumerate(self._boxes()):
            pixels = "".join(marks[index] for index in self._indices.crop(box).tobytes())
            rows = [pixels[at : at + self._width] for at in range(0, len(pixels), self._width)]
            own = labels[number * len(self._planes) : (number + 1) * len(self._planes)]
            drawings.append([text.ljust(room) for text in own + rows])
        across = self._picture.width // self._width
        lines = [
            " ".join(texts).rstrip()
            for first in range(0, len(drawings), across)
            for texts in zip(*drawings[first : first + across], strict=True)
        ]
        sprites, planes = count_of(len(drawings), "sprite"), count_of(len(self._planes), "plane")
        message = f"{sprites} of {self._width}x{self._height} in {planes}"
        return self._span.diagnose("note", message)._replace(drawing="\n".join(lines))

    def _film_strip(self, animation: Image.Image) -> Image.Image:
        """The frames, one below the other."""
        width, height = animation.size
        if height % self._height:
            message = f"each frame is {height} pixels high, not a multiple of {self._height}"
            raise SourceError(message, self._span)
        frames: list[bytes] = []
        for frame in ImageSequence.Iterator(animation):
            frames.append(frame.convert("RGBA").tobytes())
            if len(frames) * width * height * len(self._planes) > MAX_PICTURE_BITS:
                raise SourceError(_TOO_LARGE, self._span)
        return Image.frombytes("RGBA", (width, height * len(frames)), b"".join(frames))

    def _sprite_size(self, columns: int, rows: int) -> tuple[int, int]:
        tallest = max(height for height in range(1, 16) if rows % height == 0)
        width, height = self.modifiers.size or ((16, 16) if columns == rows == 16 else (8, tallest))
        if columns * max(rows, height) * len(self._planes) > MAX_PICTURE_BITS:
            raise SourceError(_TOO_LARGE, self._span)
        if columns % width:
            message = f"the picture is {columns} pixels wide, which is not a multiple of {width}"
            raise SourceError(message, self._span)
        return width, height

    def _color_indices(self) -> bytes:
        """For each pixel, the number of its colour in the palette."""
        if self._is_plain:
            return bytes(sum(color) > 3 * 128 for color in _colors(self._picture.convert("RGB")))
        on_black = Image.new("RGB", self._picture.size)
        on_black.paste(self._picture, mask=self._picture)
        if self._is_dithered:
            swatch = Image.new("P", (1, 1))
            swatch.putpalette([level for color in self._palette for level in color])
            on_black = on_black.quantize(palette=swatch).convert("RGB")
        # Pillow's own search rounds each colour first, and would give other bytes than Octopus 2.
        return bytes(map(cache(self._nearest), _colors(on_black)))

    def _nearest(self, color: Color) -> int:
        distances = [_distance(color, each) for each in self._palette]
        return distances.index(min(distances))

    def _boxes(self) -> Iterator[Box]:
        for top in range(0, self._picture.height, self._height):
            for left in range(0, self._picture.width, self._width):
                yield left, top, left + self._width, top + self._height

    def _lost_color(self, box: Box) -> Color | None:
        """The colour of the art in a sprite, if all or most of it came out blank."""
        left, top, right, bottom = box
        box = left, top, right, min(bottom, self._picture.height)
        sprite, indices = self._picture.crop(box), self._indices.crop(box).tobytes()
        pixels = zip(_colors(sprite), indices, strict=True)
        dropped = Counter(pixel[:3] for pixel, index in pixels if not index and pixel[3] >= 128)
        background, kept = self._palette[0], len(indices) - indices.count(0)
        if kept:  # Art is often drawn on grey, so only vivid pixels count against those kept.
            vivid = [color for color in dropped if _tint(color, background) >= _VIVID]
            is_lost = sum(dropped[color] for color in vivid) > kept and not self._is_dithered
            return max(vivid, key=dropped.__getitem__) if is_lost else None
        is_cut_out = dropped.total() < len(indices)  # Solid pixels among transparent ones.
        art = [color for color in dropped if is_cut_out or _distance(color, background) >= _VISIBLE]
        return max(art, key=lambda color: _distance(color, background), default=None)


def _tint(color: Color, background: Color) -> int:
    """How much two colours differ in hue. It is 0 if one is only lighter than the other."""
    changes = [a - b for a, b in zip(color, background, strict=True)]
    return max(changes) - min(changes)


def _distance(one: Color, other: Color) -> float:
    """How unlike two colours look, from 0 to 765, by the "redmean" rule."""
    redness = (one[0] + other[0]) / 2
    weights = 2 + redness / 256, 4, 2 + (255 - redness) / 256
    squares = ((a - b) ** 2 for a, b in zip(one, other, strict=True))
    return sqrt(sum(map(mul, weights, squares)))


def _colors(picture: Image.Image) -> Iterator[Color]:
    return zip(*(band.tobytes() for band in picture.split()), strict=True)
