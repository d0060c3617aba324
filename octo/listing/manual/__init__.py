"""The manual: a typewritten magazine article with the program's listing, as a PDF."""

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from octo.article import Article, hang_of
from octo.listing.checks import HEADING, total_line
from octo.listing.layouts import PageSize, PrintedLine, column_heads, paginate
from octo.listing.manual import figures
from octo.listing.manual.figures import Picture
from octo.listing.manual.typewriter import BOTTOM_MARGIN, PITCH, WIDTH, Typewriter
from octo.program import Program
from octo.text import count_of

__all__ = ["Needs", "Picture", "make_manual"]

PROSE_SIZE, PROSE_LEADING = 11, 14
CODE_SIZE, CODE_LEADING = 10, 11.8
PROSE_COLUMNS = int(WIDTH / (PROSE_SIZE * PITCH))
CODE_COLUMNS = int(WIDTH / (CODE_SIZE * PITCH))
HEADS_HEIGHT = 18
FEWEST_LINES = 14  # With less room than this left, the listing starts on a new page.
FASTEST_LIKE_A_VIP = 30  # Instructions per frame.
_PIXELS = re.compile(r"-- ([.#]{8}(?: ?[.#]{8})?)(?:$|  | \()")


class Needs(NamedTuple):
    """What the program asks of a machine."""

    language: str  # Such as SUPER-CHIP.
    obstacle: str  # Why a COSMAC VIP cannot run it, or nothing if one did.
    kilobytes: int  # Of that VIP's memory.
    ipf: int


def make_manual(
    program: Program,
    article: Article,
    needs: Needs,
    screen: Picture | None,
    *,
    layout: str = "viper",
    checksums: bool = False,
    paper: str = "a4",
) -> bytes:
    page = Typewriter(paper, article.title, article.author)
    machine = (
        "the COSMAC VIP" if needs.language == "CHIP-8" and not needs.obstacle else needs.language
    )
    _masthead(page, article, f"A program for {machine}", len(program.rom))
    if screen:
        figures.draw_television(page, page.advance(figures.TELEVISION_HEIGHT + 20), screen)
        page.advance(8)
    for paragraph in article.paragraphs:
        _paragraph(page, *paragraph)

    _heading(page, "THE KEYS", keep=figures.KEYPADS_HEIGHT + 24)
    figures.draw_keypads(page, page.advance(figures.KEYPADS_HEIGHT + 10))
    caption = "The hex keypad, and the same keys on a computer's keyboard."
    page.type(page.middle, page.advance(12), caption, 9, align=0.5)

    if needs.obstacle:
        _heading(page, "NOT FOR A VIP")
        _paragraph(page, f"Play this one on a computer, since {needs.obstacle}.")
    else:
        _keying_in(page, program, needs)
    _checking(page, layout, checksums)
    _listing(page, program, layout, checksums)
    return page.finish()


def _masthead(page: Typewriter, article: Article, kind: str, size: int) -> None:
    top = page.top + 8
    page.canvas.setFont("Helvetica-Bold", 27)
    page.canvas.drawString(page.left, top, "CHIP-8 TYPE-IN")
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
    page.canvas.setLineWidth(0.8)
    page.canvas.line(page.left, y - 3, page.left + len(text) * (PROSE_SIZE + 1) * PITCH, y - 3)
    page.advance(2)


def _paragraph(page: Typewriter, *parts: str) -> None:
    page.y -= PROSE_LEADING / 2
    for part in parts:
        indent = " " * min(hang_of(part), PROSE_COLUMNS // 2)
        lines = textwrap.wrap(part, PROSE_COLUMNS, subsequent_indent=indent, break_on_hyphens=False)
        for number, line in enumerate(lines):
            # A short paragraph is not split, nor are the first lines of a long one.
            keep = min(len(lines) - 1, 2) * PROSE_LEADING if number == 0 else 0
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
    board = "" if is_plain else " and the VP-590 colour board"
    opening = (
        f"In trials, this ran on an emulated COSMAC VIP with {needs.kilobytes}K of memory{board}."
    )
    if needs.ipf > FASTEST_LIKE_A_VIP:
        opening += " It was written for a faster machine, so expect it to run slowly."
    opening += ' To spare your fingers, make a tape with "chip8 asm FILE -o game.wav".'
    _paragraph(page, opening)
    for number, step in enumerate(steps, 1):
        _paragraph(page, f"{number}. {step}")


def _checking(page: Typewriter, layout: str, checksums: bool) -> None:
    reading = {
        "viper": "Each line has an address, perhaps a label, the code and a remark. An address "
        "of two digits shares its first two with the one above.",
        "columns": "Read down each column in turn. An address of two digits shares its first "
        "two with the one above.",
        "dump": "Each row has an address and the eight bytes that start there.",
    }[layout]
    if checksums:
        reading += " The sum in brackets is a check, and not part of the program."
    _heading(page, "READING THE LISTING", keep=10 * PROSE_LEADING)
    _paragraph(page, f"{reading} All numbers in the code are hex: there is no letter O.")
    _paragraph(
        page,
        "On a computer, copy the addresses and the code into a text file, and end it with the "
        "listing's last line. This command makes the ROM, or points to your slips:",
    )
    _paragraph(page, "    chip8 typein listing.txt -o game.ch8")


def _listing(page: Typewriter, program: Program, layout: str, checksums: bool) -> None:
    _heading(page, HEADING, keep=HEADS_HEIGHT + 8 + FEWEST_LINES * CODE_LEADING)
    page.advance(6)
    sheet = PageSize(
        width=CODE_COLUMNS,
        height=int((page.top - BOTTOM_MARGIN - HEADS_HEIGHT) / CODE_LEADING),
        first_height=int((page.room - HEADS_HEIGHT) / CODE_LEADING),
    )
    for number, lines in enumerate(paginate(program, layout, checksums=checksums, sheet=sheet)):
        if number:
            page.turn_page()
        heads = column_heads(layout, checksums=checksums)
        page.type(page.left, page.advance(HEADS_HEIGHT) + 5, heads, CODE_SIZE)
        page.rule(page.y)
        _code_lines(page, lines)
    # The total may reach into the margin: better that than a page of its own.
    page.rule(page.y - 6)
    page.type(page.left, page.y - 17, total_line(program.rom), CODE_SIZE, bold=True)


def _pixels(line: PrintedLine) -> str:
    """The pixels in a line's remark, if there is room to draw them beside it."""
    pixels = _PIXELS.match(line.remark)
    taken = (len(line.code + line.remark) + 1) * CODE_SIZE * PITCH
    fits = pixels and taken + figures.sprite_width(pixels[1]) * CODE_LEADING <= WIDTH
    return pixels[1] if pixels and fits else ""


def _code_lines(page: Typewriter, lines: Sequence[PrintedLine]) -> None:
    """Pale bands, as on printer paper, help a typist to keep their place."""
    edges = [0]
    for index, line in enumerate(lines):
        if index >= edges[-1] + 4 and line.code[:1].isalnum():  # At an address in full.
            edges.append(index)
    edges.append(len(lines))
    page.canvas.setFillGray(0.94)
    for first, end in zip(edges[1::2], edges[2::2], strict=False):
        bottom, height = page.y - end * CODE_LEADING - 3, (end - first) * CODE_LEADING
        page.canvas.rect(page.left - 3, bottom, WIDTH + 6, height, stroke=0, fill=1)
    page.canvas.setFillGray(0)
    figures.draw_sprite_rows(page, [_pixels(line) for line in lines], CODE_LEADING)
    page.type_lines(lines, CODE_SIZE, CODE_LEADING)
