"""The manual: a typewritten magazine article with the program's listing, as a PDF."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from octo.article import Article, Mark, marks_in, paragraphs_of, wrapped
from octo.listing.checks import HEADING, total_line
from octo.listing.layouts import PIXELS_A_LINE, PageSize, PrintedLine, column_heads, paginate
from octo.listing.manual import figures, tables
from octo.listing.manual.figures import Picture
from octo.listing.manual.typewriter import BOTTOM_MARGIN, PITCH, WIDTH, Typewriter
from octo.program import Program
from octo.text import count_of, printable

__all__ = ["Needs", "Picture", "Printing", "make_manual"]

PROSE_SIZE, PROSE_LEADING = 10.5, 14
CODE_SIZE, CODE_LEADING = 10, 11.8
PROSE_COLUMNS = int(WIDTH / (PROSE_SIZE * PITCH))
CODE_COLUMNS = int(WIDTH / (CODE_SIZE * PITCH))
HEADS_HEIGHT = 18
BAND = 4  # Lines of the listing.
FEWEST_LINES = 14  # With less room than this left, the listing starts on a new page.
FASTEST_LIKE_A_VIP = 30  # Instructions per frame.


class Needs(NamedTuple):
    """What the program asks of a machine."""

    language: str  # Such as SUPER-CHIP.
    obstacle: str  # Why a COSMAC VIP cannot run it, or nothing if one did.
    kilobytes: int  # Of that VIP's memory.
    ipf: int


class Printing(NamedTuple):
    layout: str | None  # None for the article alone.
    checksums: bool
    paper: str
    warnings: list[str]  # The printing adds to these.


def make_manual(
    program: Program, article: Article, needs: Needs, screens: Mapping[str, Picture], how: Printing
) -> bytes:
    """`screens` has one or two pictures, by caption."""
    page = Typewriter(how.paper, article.title, article.author)
    is_for_vip = needs.language == "CHIP-8" and not needs.obstacle
    kind = f"A program for {'the COSMAC VIP' if is_for_vip else needs.language}"
    _masthead(page, article, kind, len(program.rom))
    if screens:
        _screens(page, screens)
    for paragraph in article.paragraphs:
        _paragraph(page, *paragraph)

    _heading(page, "THE KEYS", keep=figures.KEYPADS_HEIGHT + 24)
    figures.draw_keypads(page, page.advance(figures.KEYPADS_HEIGHT + 10))
    caption = "The hex keypad, and the same keys on a computer's keyboard."
    page.type(page.middle, page.advance(12), caption, 9, align=0.5)

    for section in chain(*(marks_in(source, "section") for source in program.sources.values())):
        _section(page, section)
    if changes := list(tables.modifications(program)):
        _heading(page, "MODIFICATIONS")
        for number, change in enumerate(changes, 1):
            _paragraph(page, f"{number}. {change}")
    _table(page, "VARIABLES", tables.variables(program))
    _table(page, "MEMORY MAP", tables.memory_map(program, needs.kilobytes))

    if needs.obstacle:
        _heading(page, "NOT FOR A VIP")
        _paragraph(page, f"Play this one on a computer, since {needs.obstacle}.")
    elif how.layout:
        _keying_in(page, program, needs)
    if how.layout:
        _checking(page, how.layout, how.checksums)
        _listing(page, program, how.layout, how.checksums)
    if lacking := textwrap.shorten(" ".join(sorted(page.unprintable)), 60):
        how.warnings.append(f"the font lacks {lacking}, so base letters or code points stand in")
    return page.finish()


def _section(page: Typewriter, section: Mark) -> None:
    _heading(page, textwrap.shorten(section.argument.upper(), 60), keep=4 * PROSE_LEADING)
    for _, group in groupby(section.body, lambda line: line.startswith("  ")):
        if (lines := list(group))[0].startswith("  "):  # A diagram: as it is, and on one page.
            page.advance(0, keep=min(len(lines) + 1, 20) * PROSE_LEADING)
            _paragraph(page, *map(printable, lines))
        else:
            for paragraph in paragraphs_of(lines):
                _paragraph(page, *paragraph)


def _screens(page: Typewriter, screens: Mapping[str, Picture]) -> None:
    bottom = page.advance(figures.TELEVISION_HEIGHT + 18)
    for index, (caption, picture) in enumerate(screens.items()):
        middle = page.middle + (index - (len(screens) - 1) / 2) * (WIDTH - figures.TELEVISION_WIDTH)
        figures.draw_television(page, middle, bottom, picture)
        page.type(middle, bottom - 12, caption, 9, align=0.5)
    page.advance(20)


def _table(page: Typewriter, heading: str, rows: tables.Table) -> None:
    if rows:
        _heading(page, heading, keep=(min(len(rows), 16) + 1) * CODE_LEADING)
        page.advance(6)
    margin = max((len(key) + 2 for key, _ in rows), default=0)
    for key, text in rows:
        for line in textwrap.wrap(text, CODE_COLUMNS - margin, subsequent_indent="  "):
            page.type(page.left, page.advance(CODE_LEADING), key, CODE_SIZE, bold=True)
            page.type(page.left + margin * CODE_SIZE * PITCH, page.y, line, CODE_SIZE)
            key = ""


def _masthead(page: Typewriter, article: Article, kind: str, size: int) -> None:
    top = page.top + 8
    page.type(page.left, top, "CHIP-8 TYPE-IN", 27, bold=True)
    page.type(page.right, top + 12, kind, 9.5, align=1)
    page.type(page.right, top, count_of(size, "byte"), 9.5, align=1)
    page.rule(top - 9, 3)
    page.rule(top - 13.5)
    page.advance(16)

    type_size = 22 if len(article.title) <= 34 else 14
    for line in textwrap.wrap(article.title.upper(), int(WIDTH / (type_size * PITCH))):
        page.type(page.middle, page.advance(type_size + 2), line, type_size, bold=True, align=0.5)
    for line in textwrap.wrap(f"by {article.author}" if article.author else "", PROSE_COLUMNS):
        page.type(page.middle, page.advance(18), line, PROSE_SIZE, align=0.5)


def _heading(page: Typewriter, text: str, *, keep: float = 3 * PROSE_LEADING) -> None:
    y = page.advance(2 * PROSE_LEADING if page.y < page.top else PROSE_LEADING, keep=keep)
    page.type(page.left, y, text, PROSE_SIZE + 1, bold=True)
    page.rule(y - 3, 0.8, length=len(text) * (PROSE_SIZE + 1) * PITCH)
    page.advance(2)


def _paragraph(page: Typewriter, *parts: str) -> None:
    page.y -= PROSE_LEADING / 2
    for part in parts:
        lines = wrapped(part, PROSE_COLUMNS)
        for number, line in enumerate(lines):
            # No page ends with a paragraph's first line, or begins with its last.
            keep = min(len(lines) - 1 - number, 2) * PROSE_LEADING * (number in (0, len(lines) - 2))
            page.type(page.left, page.advance(PROSE_LEADING, keep=keep), line, PROSE_SIZE)


def _keying_in(page: Typewriter, program: Program, needs: Needs) -> None:
    origin, end = program.origin, program.origin + len(program.rom)
    pages = -(-end // 0x100)
    is_plain = needs.language == "CHIP-8"
    book = "Appendix C of the VIP's instruction manual" if is_plain else "the colour board's manual"
    steps = (
        f"Load the {needs.language} interpreter into 0000-{origin - 1:04X}, from tape or "
        f"from {book}.",
        "Flip RUN down. Hold key C, flip RUN up, and let go when you hear the tone.",
        f"Key in the address {origin:04X}, then press 0 for Memory Write. Key in the code, two "
        f"digits to a byte, and watch the address on the screen: the last is {end - 1:04X}.",
        f"To proofread, repeat step 2, key in {origin:04X} and press A. Any key steps to the "
        "next byte.",
        f"To save your work, repeat step 2, key in 0000 and press F. Start the recorder, then "
        f"press {pages:X}, the number of pages to write.",
        "Flip RUN down, and up again to play.",
    )
    _heading(page, "KEYING IT IN ON A VIP", keep=9 * PROSE_LEADING)
    memory = f"{needs.kilobytes}K of memory{'' if is_plain else ' and the VP-590 colour board'}"
    opening = f"In trials, this ran on an emulated COSMAC VIP with {memory}."
    if needs.ipf > FASTEST_LIKE_A_VIP:
        opening += " It was written for a faster machine, so expect it to run slowly."
    opening += ' To spare your fingers, make a tape with "chip8 asm FILE -o game.wav".'
    _paragraph(page, opening)
    for number, step in enumerate(steps, 1):
        _paragraph(page, f"{number}. {step}")


def _checking(page: Typewriter, layout: str, checksums: bool) -> None:
    short = "An address of two digits shares its first two with the one above."
    reading = {
        "viper": f"Each line has an address, perhaps a label, the code and a remark. {short}",
        "columns": f"Read down each column in turn. {short}",
        "dump": "Each row has an address and the eight bytes that start there.",
    }[layout]
    if checksums:
        reading += " The sum in brackets is a check, and not part of the program."
    _heading(page, "READING THE LISTING", keep=10 * PROSE_LEADING)
    _paragraph(page, f"{reading} All numbers in the code are hex: there is no letter O.")
    advice = "On a computer, copy the addresses, the code and the listing's last line into a file."
    _paragraph(page, f"{advice} This command makes the ROM, or points to your slips:")
    _paragraph(page, "    chip8 typein listing.txt -o game.ch8")


def _listing(page: Typewriter, program: Program, layout: str, checksums: bool) -> None:
    _heading(page, HEADING, keep=HEADS_HEIGHT + 8 + FEWEST_LINES * CODE_LEADING)
    page.advance(6)
    rooms = page.top - BOTTOM_MARGIN, page.room  # On a new page, and on this one.
    sheet = PageSize(CODE_COLUMNS, *(int((room - HEADS_HEIGHT) / CODE_LEADING) for room in rooms))
    for number, lines in enumerate(paginate(program, layout, checksums=checksums, sheet=sheet)):
        if number:
            page.turn_page()
        heads = column_heads(layout, checksums=checksums)
        page.type(page.left, page.advance(HEADS_HEIGHT) + 5, heads, CODE_SIZE)
        page.rule(page.y)
        _code_lines(page, lines, figure_column=38 if checksums else 33)
    # The total may reach into the margin: better that than a page of its own.
    page.rule(page.y - 6)
    page.type(page.left, page.y - 17, total_line(program.rom), CODE_SIZE, bold=True)


def _code_lines(page: Typewriter, lines: Sequence[PrintedLine], figure_column: int) -> None:
    """Pale bands, as on printer paper, help a typist to keep their place."""
    page.canvas.setFillGray(0.94)
    for first in range(BAND, len(lines), 2 * BAND):
        top, count = page.y - first * CODE_LEADING - 3, len(lines[first : first + BAND])
        page.canvas.rect(page.left - 3, top, WIDTH + 6, -count * CODE_LEADING, stroke=0, fill=1)
    page.canvas.setFillGray(0)
    left = page.left + figure_column * CODE_SIZE * PITCH
    pixel = min(CODE_LEADING / PIXELS_A_LINE, (page.right - left) / 64)
    for code, remark, figure in lines:
        if figure:
            figures.draw_figure(page, left, page.y - 4, figure, pixel)
        page.y -= CODE_LEADING
        page.type(page.left, page.y, code.rstrip(), CODE_SIZE, bold=True)
        page.type(page.left + len(code) * CODE_SIZE * PITCH, page.y, remark, CODE_SIZE)
