"""Pages of fixed-width type, on top of ReportLab. Lengths are in points."""

import io
import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

PAPERS = {"a4": A4, "letter": LETTER}
WIDTH = 468  # Of the type, on either paper.
TOP_MARGIN = 78
BOTTOM_MARGIN = 66
PITCH = 0.6  # A character's width, for a font size of 1.
PLAIN, BOLD = "IBMPlexMono-Regular", "IBMPlexMono-Bold"


class Typewriter:
    """A canvas, and the height `y` down to which its page is filled."""

    def __init__(self, paper: str, title: str, author: str) -> None:
        self._file = io.BytesIO()
        plain, _ = (_font(name).fontName for name in (PLAIN, BOLD))
        # `invariant` leaves out the date, so that the same input gives the same file.
        self.canvas = Canvas(self._file, PAPERS[paper], invariant=True, initialFontName=plain)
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
        self.canvas.save()
        return self._file.getvalue()

    def _number_page(self) -> None:
        self.type(self.middle, 40, f"Page {self.canvas.getPageNumber()}", 9, align=0.5)

    def rule(self, y: float, weight: float = 0.5) -> None:
        self.canvas.setLineWidth(weight)
        self.canvas.line(self.left, y, self.right, y)

    def type(
        self, x: float, y: float, text: str, size: float, *, bold: bool = False, align: float = 0
    ) -> None:
        """`align` is 0 to start at `x`, 0.5 to centre on it, and 1 to end there."""
        if not (text := unicodedata.normalize("NFC", text)):
            return
        x -= align * len(text) * size * PITCH
        self.canvas.setFont(BOLD if bold else PLAIN, size)
        if text.isascii() or all(map(_has_glyph, text)):
            self.canvas.drawString(x, y, text)
            return
        # Show the nearest letters, and keep the true ones for copying and searching.
        for is_known, group in groupby(text, _has_glyph):
            run = "".join(group)
            bases = (unicodedata.normalize("NFKD", character)[0] for character in run)
            shown = "".join(base if _has_glyph(base) else "?" for base in bases)
            self.canvas.addLiteral(
                f"/Span <</ActualText <FEFF{run.encode('utf-16-be').hex()}>>> BDC"
            )
            self.canvas.drawString(x, y, run if is_known else shown)
            self.canvas.addLiteral("EMC")
            x += len(run) * size * PITCH


def _has_glyph(character: str) -> bool:
    return ord(character) in _font(PLAIN).face.charToGlyph


@cache
def _font(name: str) -> TTFont:
    """IBM Plex Mono descends from the Selectric typewriter's type. Its licence is the OFL."""
    font = TTFont(name, str(files("fontpkg_ibm_plex_mono") / "files" / f"{name}.ttf"))
    registerFont(font)
    return font
