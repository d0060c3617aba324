"""Pages of fixed-width type, on top of ReportLab. Lengths are in points."""

import re
import unicodedata
from pathlib import Path

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

PAPERS = {"a4": A4, "letter": LETTER}
WIDTH = 468  # Of the type, on either paper.
TOP_MARGIN = 78
BOTTOM_MARGIN = 66
PITCH = 0.6  # A character's width, for a font size of 1.
PLAIN, BOLD = "Go-Mono", "Go-Mono-Bold"  # Files in the folder `fonts`.


class Typewriter:
    """A canvas, and the height `y` down to which its page is filled."""

    def __init__(self, paper: str, title: str, author: str) -> None:
        for name in (PLAIN, BOLD):
            registerFont(font := TTFont(name, Path(__file__).with_name("fonts") / f"{name}.ttf"))
        self._glyphs = "".join(map(chr, font.face.charToGlyph))
        self._runs = re.compile(f"([{re.escape(self._glyphs)}]+)|.")
        # `invariant` leaves out the date, so that the same input gives the same file.
        self.canvas = Canvas(None, PAPERS[paper], invariant=True, initialFontName=PLAIN)
        self.canvas.setTitle(title)
        self.canvas.setAuthor(author)
        self.canvas.setSubject("A CHIP-8 program to type in")
        self.canvas.setCreator("chip8 listing")
        page_width, page_height = PAPERS[paper]
        self.left: float = (page_width - WIDTH) / 2
        self.right = self.left + WIDTH
        self.middle = self.left + WIDTH / 2
        self.top: float = page_height - TOP_MARGIN
        self.y: float = self.top
        self.unprintable: set[str] = set()  # The characters that the font lacked.
        self._running_title = title.upper()[:54]

    @property
    def room(self) -> float:
        return self.y - BOTTOM_MARGIN

    def advance(self, height: float, *, keep: float = 0) -> float:
        """Move down, on a new page unless there is room for `keep` more as well."""
        if self.room < height + keep:
            self.turn_page()
        self.y -= height
        return self.y

    def turn_page(self) -> None:
        self._number_page()
        self.canvas.showPage()
        self.y = self.top
        self.type(self.left, self.top + 20, "CHIP-8 TYPE-IN", 9)
        self.type(self.right, self.top + 20, self._running_title, 9, bold=True, align=1)
        self.rule(self.top + 14)

    def finish(self) -> bytes:
        self._number_page()
        return bytes(self.canvas.getpdfdata())

    def _number_page(self) -> None:
        self.type(self.middle, 40, f"Page {self.canvas.getPageNumber()}", 9, align=0.5)

    def rule(self, y: float, weight: float = 0.5, *, length: float = WIDTH) -> None:
        self.canvas.setLineWidth(weight)
        self.canvas.line(self.left, y, self.left + length, y)

    def type(
        self, x: float, y: float, text: str, size: float, *, bold: bool = False, align: float = 0
    ) -> None:
        """`align` is 0 to start at `x`, 0.5 to centre on it, and 1 to end there."""
        text = unicodedata.normalize("NFC", text)
        x -= align * len(text) * size * PITCH
        for run in self._runs.finditer(text):  # Or one character that the font lacks.
            self.canvas.setFont(BOLD if bold else PLAIN, size)
            if run[1]:
                self.canvas.drawString(x + run.start() * size * PITCH, y, run[0])
            else:
                self._stand_in_for(run[0], x + run.start() * size * PITCH, y, size)

    def _stand_in_for(self, character: str, x: float, y: float, size: float) -> None:
        """A letter without its accents, or else its Unicode number. Copying gets the true one."""
        self.unprintable.add(character)
        actual, digits = character.encode("utf-16-be").hex(), f"{ord(character):04X}"
        self.canvas.addLiteral(f"/Span <</ActualText <FEFF{actual}>>> BDC")
        if (base := unicodedata.normalize("NFD", character)[0]).isalpha() and base in self._glyphs:
            self.canvas.drawString(x, y, base)
        else:
            self.canvas.setFontSize(0.9 * size / len(digits[2:]))
            self.canvas.drawString(x, y, digits[2:])
            self.canvas.drawString(x, y + 0.4 * size, digits[:2])
        self.canvas.addLiteral("EMC")
