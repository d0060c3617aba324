"""The manual's drawings: the game on a television, the keypad beside a keyboard, and sprites."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from octo.listing.entries import SHADES
from octo.listing.manual.typewriter import Typewriter

Picture = Sequence[Sequence[int]]  # Rows of colours, each as 0xRRGGBB.

TELEVISION_WIDTH, TELEVISION_HEIGHT = 226, 142
KEYPADS_HEIGHT = 112
KEYPAD = ("123C", "456D", "789E", "A0BF")
KEYBOARD = ("1234", "QWER", "ASDF", "ZXCV")
_KEY, _KEY_STEP = 20, 24
_BLANK = -1
_INKS = dict(zip(SHADES, (_BLANK, 0x191919, 0xB2B2B2, 0x737373), strict=True))


def draw_television(page: Typewriter, middle: float, bottom: float, picture: Picture) -> None:
    canvas = page.canvas
    width, height = TELEVISION_WIDTH, TELEVISION_HEIGHT - 4
    canvas.saveState()
    canvas.translate(middle - width / 2, bottom + 4)
    canvas.setLineWidth(1.4)
    for foot in (24, width - 48):
        canvas.rect(foot, -4, 24, 4, fill=1, stroke=0)
    canvas.roundRect(0, 0, width, height, 8)
    canvas.roundRect(6, 22, width - 12, height - 28, 10, fill=1)
    canvas.setLineWidth(0.8)
    for knob in (width - 22, width - 42):
        canvas.circle(knob, 11, 6)
        canvas.line(knob - 3, 6, knob + 3, 16)
    canvas.lines([(16, slot, 90, slot) for slot in (7, 11, 15)])

    rows, columns = len(picture), len(picture[0])
    size = min(192 / columns, 96 / rows)
    left, top = (width - columns * size) / 2, (height + 16 + rows * size) / 2
    _draw_pixels(page, left, top, picture, size)
    canvas.restoreState()


def draw_figure(page: Typewriter, x: float, top: float, rows: Sequence[str], size: float) -> None:
    """Rows of pixels on squared paper."""
    width, height = len(rows[0]), len(rows)
    grid = [f"{column} 0 m {column} {height} l" for column in range(width + 1)]
    grid += [f"0 {row} m {width} {row} l" for row in range(height + 1)]
    picture = [[_INKS[shade] for shade in row] for row in rows]
    _draw_pixels(page, x, top, picture, size, f"0.78 G 0.06 w {' '.join(grid)} S")


def _draw_pixels(
    page: Typewriter, left: float, top: float, picture: Picture, size: float, under: str = ""
) -> None:
    """One path for each colour, so that no seams show between pixels at any zoom.

    A 64K ROM may have 65,000 rows, so this writes PDF's operators itself, in units of one pixel.
    """
    boxes = defaultdict(list)
    for y, row in enumerate(picture):
        x = 0
        for colour, run in groupby(row):
            boxes[colour].append(f"{x} {y} {(length := len(list(run)))} 1 re")
            x += length
    operators = [f"{size:.3f} 0 0 {-size:.3f} {left:.2f} {top:.2f} cm", under]
    for colour in sorted(boxes.keys() - {_BLANK}):
        operators += [*(f"{part / 255:.3f}" for part in colour.to_bytes(3)), "rg"]
        operators += [*boxes[colour], "f"]
    page.canvas.addLiteral(f"q {' '.join(operators)} Q")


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
