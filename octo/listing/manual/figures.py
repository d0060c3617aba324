"""The manual's drawings: the game on a television, the keypad beside a keyboard, and sprites."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from octo.listing.manual.typewriter import Typewriter


class Picture(NamedTuple):
    rows: Sequence[Sequence[int]]  # Of indices into the palette.
    palette: Sequence[tuple[int, int, int]]


TELEVISION_HEIGHT = 164
KEYPADS_HEIGHT = 112
KEYPAD = ("123C", "456D", "789E", "A0BF")
KEYBOARD = ("1234", "QWER", "ASDF", "ZXCV")
_KEY, _KEY_STEP = 20, 24


def draw_television(page: Typewriter, bottom: float, picture: Picture) -> None:
    canvas = page.canvas
    width, height = 352, TELEVISION_HEIGHT - 4
    canvas.saveState()
    canvas.translate(page.middle - width / 2, bottom + 4)
    canvas.setLineWidth(1.4)
    for foot in (34, width - 64):
        canvas.rect(foot, -4, 30, 4, fill=1, stroke=0)
    canvas.roundRect(0, 0, width, height, 9)
    canvas.roundRect(9, 8, 280, height - 16, 14, fill=1)

    panel = 320
    canvas.setLineWidth(1)
    for centre, (dx, dy) in ((height - 30, (7, 9)), (height - 66, (-10, 5))):
        canvas.circle(panel, centre, 13)
        canvas.line(panel - dx, centre - dy, panel + dx, centre + dy)
    for slot in range(14, 70, 6):
        canvas.line(panel - 18, slot, panel + 18, slot)

    rows, columns = len(picture.rows), len(picture.rows[0])
    size = min(256 / columns, 128 / rows)
    canvas.translate(149 - columns * size / 2, (height + rows * size) / 2)
    _draw_pixels(page, picture, size)
    canvas.restoreState()


def _draw_pixels(page: Typewriter, picture: Picture, size: float) -> None:
    """One path for each colour, so that no seams show between pixels at any zoom."""
    paths = {colour: page.canvas.beginPath() for colour in sorted(set().union(*picture.rows))}
    for y, row in enumerate(picture.rows):
        x = 0
        for colour, run in groupby(row):
            length = len(list(run))
            paths[colour].rect(x * size, -(y + 1) * size, length * size, size)
            x += length
    for colour, path in paths.items():
        page.canvas.setFillColorRGB(*(part / 255 for part in picture.palette[colour]))
        page.canvas.drawPath(path, stroke=0, fill=1)


def draw_sprite_rows(page: Typewriter, lines: Sequence[str], leading: float) -> None:
    """Each line's `#` and `.` as on squared paper, at the right margin, from `page.y` downwards.

    A 64K ROM may have 65,000 rows, so this writes PDF's operators itself, in units of one line.
    """
    if any(lines):
        scale = f"{leading} 0 0 {-leading} {page.right:.2f} {page.y - 3:.2f} cm"
        drawn = " 1 0 0 1 0 1 cm\n".join(map(_line_operators, lines))
        page.canvas.addLiteral(f"q {scale} 0.2 g 0.7 G 0.03 w\n{drawn} Q")


def sprite_width(pixels: str) -> int:
    """In heights of a line, which holds one row of 16 pixels or two rows of 8."""
    return 16 if len(pixels) == 16 else 4


def _line_operators(pixels: str) -> str:
    if len(pixels) == 16:
        return _row_operators(pixels)
    rows = " 1 0 0 1 0 1 cm ".join(map(_row_operators, pixels.split()))
    return rows and f"q .5 0 0 .5 0 0 cm {rows} Q"


@lru_cache(maxsize=1024)
def _row_operators(row: str) -> str:
    left = -len(row)
    lit = [f"{left + run.start()} 0 {len(run[0])} 1 re f" for run in re.finditer("#+", row)]
    cells = [f"{x} 0 1 1 re" for x in range(left, 0, 2)]
    return " ".join([*lit, *cells, f"{left} 0 {-left} 1 re S"])


def draw_keypads(page: Typewriter, bottom: float) -> None:
    canvas = page.canvas
    side = 3 * _KEY_STEP + _KEY
    keypad, keyboard = page.middle - 52 - side, page.middle + 44
    canvas.saveState()
    canvas.setLineWidth(1.4)
    canvas.roundRect(keypad - 7, bottom + 3, side + 14, side + 14, 6)
    canvas.setLineWidth(0.9)
    for row, (digits, letters) in enumerate(zip(KEYPAD, KEYBOARD, strict=True)):
        y = bottom + 10 + (3 - row) * _KEY_STEP
        for column, (digit, letter) in enumerate(zip(digits, letters, strict=True)):
            _draw_key(page, keypad + column * _KEY_STEP, y, digit, dark=True)
            _draw_key(page, keyboard + column * _KEY_STEP + row * 7, y, letter, dark=False)
    middle = bottom + 10 + side / 2
    canvas.line(page.middle - 26, middle, page.middle + 30, middle)
    for tip, back in ((page.middle - 26, 6), (page.middle + 30, -6)):
        canvas.lines([(tip, middle, tip + back, middle + rise) for rise in (-4, 4)])
    canvas.restoreState()


def _draw_key(page: Typewriter, x: float, y: float, legend: str, *, dark: bool) -> None:
    page.canvas.setFillGray(0)
    page.canvas.roundRect(x, y, _KEY, _KEY, 3, fill=dark)
    page.canvas.setFillGray(1 if dark else 0)
    page.type(x + _KEY / 2, y + 6, legend, 13, bold=True, align=0.5)
