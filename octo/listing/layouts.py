"""The three layouts, as pages of lines: for a terminal, a text file or the manual."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from octo.article import paragraphs_of, wrapped
from octo.listing.checks import gap_mark, line_check, total_line
from octo.listing.entries import Entry, entries
from octo.program import Program

LAYOUTS = ("viper", "columns", "dump")
COLUMNS = 4
DUMP_ROW = 8
LABEL_WIDTH = 7
LONGEST_UNSPLIT = 128  # Bytes of one entry that stay on one page.
PIXELS_A_LINE = 3  # How many rows of a figure are as high as a line of type.
# Longer or stranger labels get a line of their own.
_INLINE_LABEL = re.compile(r"[\w-]{1,5}:")

T = TypeVar("T")


class PrintedLine(NamedTuple):
    """What is keyed in, and the remark after it. The manual sets the first in bold."""

    code: str = ""
    remark: str = ""
    figure: Sequence[str] = ()  # Drawn from this line downwards, where the remarks would stand.

    def __str__(self) -> str:
        return (self.code + self.remark).rstrip()


class PageSize(NamedTuple):
    """The room on a page, in characters."""

    width: int
    height: int
    first_height: int  # The first page may hold the article's end as well.

    def height_of(self, page_number: int) -> int:
        return self.first_height if page_number == 1 else self.height


Page = list[PrintedLine]
PLAIN_SHEET = PageSize(width=80, height=56, first_height=56)


def format_listing(program: Program, layout: str = "viper", *, checksums: bool = False) -> str:
    """A program's listing as text, ending with its length and CRC-32."""
    pages = paginate(program, layout, checksums=checksums)
    blocks = ["\n".join(map(str, page)) for page in pages if page]
    return "\n\n".join([*blocks, total_line(program.rom)]) + "\n"


def paginate(
    program: Program, layout: str, *, checksums: bool, sheet: PageSize | None = None
) -> list[Page]:
    """The listing's lines. Without a sheet, only columns are cut into pages."""
    if layout == "viper":
        return _viper(entries(program, dense=sheet is not None), checksums, sheet)
    if layout == "columns":
        words = [item for item in entries(program) if item.data]
        return _columns(words, checksums, sheet or PLAIN_SHEET)
    if layout == "dump":
        lines = list(_dump(program, checksums))
        return list(_cut(lines, sheet)) if sheet else [lines]
    raise ValueError(f"no layout is called {layout!r}; choose from {', '.join(LAYOUTS)}")


def column_heads(layout: str, *, checksums: bool) -> str:
    """The words that stand over a page's columns."""
    check = "  SUM" * checksums
    if layout == "viper":
        return f"ADDR {'LABEL':{LABEL_WIDTH}}CODE{check}    REMARKS"
    if layout == "columns":
        return _side_by_side([f"ADDR CODE{check}"] * COLUMNS)
    return "ADDR  " + " ".join(f"+{offset}" for offset in range(DUMP_ROW)) + check


def _address(entry: Entry, previous: Entry | None) -> str:
    """In full where the first three digits change, after a gap and at the top of a page."""
    if previous and not previous.is_gap and previous.address >> 4 == entry.address >> 4:
        return f"  {entry.address & 0xFF:02X}"
    return f"{entry.address:04X}"


def _check(address: int, data: bytes, checksums: bool) -> str:
    return f" [{line_check(address, data)}]" if checksums else ""


def _word(entry: Entry, checksums: bool) -> str:
    return f"{entry.data.hex(' ', -2).upper():4}{_check(entry.address, entry.data, checksums)}"


def _viper(items: Sequence[Entry], checksums: bool, sheet: PageSize | None) -> list[Page]:
    pages: list[Page] = [[]]
    previous = None
    for item in items:
        lines = _viper_lines(item, previous, checksums, sheet)
        room = sheet.height_of(len(pages)) - len(pages[-1]) if sheet else len(lines)
        if pages[-1] and room < len(lines) and (room < 8 or len(item.data) <= LONGEST_UNSPLIT):
            pages.append([])
            lines = _viper_lines(item, None, checksums, sheet)
        pages[-1] += lines
        if sheet and len(pages[-1]) > sheet.height_of(len(pages)):  # A long comment or table.
            pages[-1:] = _cut(pages[-1], sheet._replace(first_height=sheet.height_of(len(pages))))
        previous = item
    return pages


def _viper_lines(
    item: Entry, previous: Entry | None, checksums: bool, sheet: PageSize | None
) -> list[PrintedLine]:
    margin = " " * len("0200 ")
    lines = [PrintedLine()] if item.preface and previous else []
    lines += [PrintedLine(margin, remark) for remark in _remarks(item.preface, margin, sheet)]

    labels = [f"{label}:" for label in item.labels]
    is_inline = labels and _INLINE_LABEL.fullmatch(labels[-1]) and not item.is_gap
    inline = labels.pop() if is_inline else ""
    for label in labels:
        too_long = sheet and len(margin + label) > sheet.width
        lines.append(PrintedLine(margin + (f"{label[:40]}...:" if too_long else label)))

    if not item.data:
        return [*lines, PrintedLine(margin, f"-- At {item.address:04X}, after the last byte")]
    if item.is_gap:
        gap = gap_mark(item.address, item.end)
        return [*lines, PrintedLine(margin + gap, " -- Nothing here but zeros")]

    codes = []
    for offset in range(0, len(item.data), DUMP_ROW):
        row = Entry(item.address + offset, item.data[offset : offset + DUMP_ROW])
        address = _address(row, previous if len(item.data) <= 2 else None)
        codes.append(f"{address} {inline * (not offset):{LABEL_WIDTH}}{_word(row, checksums)} ")
    indent = " " * len(codes[0])
    remarks = _remarks(item.remarks, indent, sheet)
    remarks = remarks or [""] * (len(item.figure) // PIXELS_A_LINE + 1)
    first, *others = (
        PrintedLine(f"{code:{len(indent)}}", remark)
        for code, remark in zip_longest(codes, remarks, fillvalue="")
    )
    return [*lines, first._replace(figure=item.figure), *others]


def _remarks(texts: Sequence[str], indent: str, sheet: PageSize | None) -> list[str]:
    """Comments that were written for a wider page are wrapped again."""
    if sheet and max(map(len, texts), default=0) > (width := sheet.width - len(indent + "-- ")):
        texts = [line for part in chain(*paragraphs_of(texts)) for line in wrapped(part, width)]
    return [f"-- {text}" for text in texts if text]


def _columns(items: Sequence[Entry], checksums: bool, sheet: PageSize) -> list[Page]:
    pages = []
    for share in _cut(items, sheet, per_line=COLUMNS):
        # A lone row would read as one address and its words, so a few words make one column.
        rows = len(share) if len(share) <= COLUMNS else -(-len(share) // COLUMNS)
        cells = []
        for index, item in enumerate(share):
            address = _address(item, share[index - 1] if index % rows else None)
            word = f"{address} {_word(item, checksums)}"
            cells.append(gap_mark(item.address, item.end) if item.is_gap else word)
        pages.append([PrintedLine(_side_by_side(cells[row::rows])) for row in range(rows)])
    return pages


def _side_by_side(cells: Sequence[str]) -> str:
    return "".join(f"{cell:19}" for cell in cells).rstrip()


def _dump(program: Program, checksums: bool) -> Iterator[PrintedLine]:
    for offset in range(0, len(program.rom), DUMP_ROW):
        address, row = program.origin + offset, program.rom[offset : offset + DUMP_ROW]
        digits = row.hex(" ").upper().ljust(3 * DUMP_ROW - 1)
        yield PrintedLine(f"{address:04X}  {digits}{_check(address, row, checksums)}")


def _cut(items: Sequence[T], sheet: PageSize, per_line: int = 1) -> Iterator[list[T]]:
    start, end = 0, sheet.first_height * per_line
    while start < len(items):
        yield list(items[start:end])
        start, end = end, end + sheet.height * per_line
