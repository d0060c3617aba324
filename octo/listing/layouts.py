"""The three layouts, as pages of lines: for a terminal, a text file or the manual."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from octo.listing.checks import gap_mark, line_check, total_line
from octo.listing.entries import Entry, Gap, entries
from octo.program import Program

LAYOUTS = ("viper", "columns", "dump")
COLUMNS = 4
DUMP_ROW = 8
LABEL_WIDTH = 7
# Longer or stranger labels get a line of their own.
_INLINE_LABEL = re.compile(r"[\w-]{1,5}:")

T = TypeVar("T")


class PrintedLine(NamedTuple):
    """What is keyed in, and the remark after it. The manual sets the first in bold."""

    code: str = ""
    remark: str = ""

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
        return _columns(entries(program), checksums, sheet or PLAIN_SHEET)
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


def _address(entry: Entry, previous: Entry | Gap | None) -> str:
    """In full where the first three digits change, after a gap and at the top of a page."""
    if isinstance(previous, Entry) and previous.address >> 4 == entry.address >> 4:
        return f"  {entry.address & 0xFF:02X}"
    return f"{entry.address:04X}"


def _check(address: int, data: bytes, checksums: bool) -> str:
    return f" [{line_check(address, data):02X}]" if checksums else ""


def _word(entry: Entry, checksums: bool) -> str:
    return f"{entry.data.hex().upper():4}{_check(entry.address, entry.data, checksums)}"


def _viper(items: Sequence[Entry | Gap], checksums: bool, sheet: PageSize | None) -> list[Page]:
    pages: list[Page] = [[]]
    previous = None
    for item in items:
        lines = _viper_lines(item, previous, checksums, sheet)
        if sheet and pages[-1] and len(pages[-1]) + len(lines) > sheet.height_of(len(pages)):
            pages.append([])
            lines = _viper_lines(item, None, checksums, sheet)
        pages[-1] += lines
        if sheet and len(pages[-1]) > sheet.height_of(len(pages)):  # A very long comment.
            pages[-1:] = _cut(pages[-1], sheet._replace(first_height=sheet.height_of(len(pages))))
        previous = item
    return pages


def _viper_lines(
    item: Entry | Gap, previous: Entry | Gap | None, checksums: bool, sheet: PageSize | None
) -> list[PrintedLine]:
    margin = " " * len("0200 ")
    if isinstance(item, Gap):
        return [PrintedLine(margin + gap_mark(*item), " -- Nothing here but zeros")]

    def remark_lines(indent: str, remarks: Sequence[str]) -> list[str]:
        if sheet:
            remarks = list(_rewrap(remarks, sheet.width - len(indent + "-- ")))
        return [f"-- {remark}" for remark in remarks if remark]

    lines = [PrintedLine()] if item.preface and previous else []
    lines += [PrintedLine(margin, remark) for remark in remark_lines(margin, item.preface)]

    labels = [f"{label}:" for label in item.labels]
    inline = labels.pop() if labels and _INLINE_LABEL.fullmatch(labels[-1]) else ""
    for label in labels:
        too_long = sheet and len(margin + label) > sheet.width
        lines.append(PrintedLine(margin + (f"{label[:40]}...:" if too_long else label)))

    code = f"{_address(item, previous)} {inline:{LABEL_WIDTH}}{_word(item, checksums)} "
    first, *others = remark_lines(code, item.remarks) or [""]
    return [
        *lines,
        PrintedLine(code, first),
        *(PrintedLine(" " * len(code), other) for other in others),
    ]


def _rewrap(remarks: Sequence[str], width: int) -> Iterator[str]:
    """What is too long for a line runs on into the next, if that goes on with the sentence."""
    rest = ""
    for remark in remarks:
        if rest and remark[:1].isalpha():
            remark = f"{rest} {remark}"
        elif rest:
            yield rest
        rest = ""
        if len(remark) <= width:
            yield remark
        else:
            *full, rest = textwrap.wrap(remark, width, break_on_hyphens=False)
            yield from full
    if rest:
        yield rest


def _columns(items: Sequence[Entry | Gap], checksums: bool, sheet: PageSize) -> list[Page]:
    pages = []
    for share in _cut(items, sheet, per_line=COLUMNS):
        # A lone row would read as one address and its words, so a few words make one column.
        rows = len(share) if len(share) <= COLUMNS else -(-len(share) // COLUMNS)
        cells = [
            gap_mark(*item)
            if isinstance(item, Gap)
            else f"{_address(item, share[index - 1] if index % rows else None)} "
            + _word(item, checksums)
            for index, item in enumerate(share)
        ]
        pages.append([PrintedLine(_side_by_side(cells[row::rows])) for row in range(rows)])
    return pages


def _side_by_side(cells: Sequence[str]) -> str:
    return "".join(f"{cell:19}" for cell in cells).rstrip()


def _dump(program: Program, checksums: bool) -> Iterator[PrintedLine]:
    for offset in range(0, len(program.rom), DUMP_ROW):
        address, row = program.origin + offset, program.rom[offset : offset + DUMP_ROW]
        digits = row.hex(" ").upper()
        yield PrintedLine(
            f"{address:04X}  {digits:{3 * DUMP_ROW - 1}}{_check(address, row, checksums)}"
        )


def _cut(items: Sequence[T], sheet: PageSize, per_line: int = 1) -> Iterator[list[T]]:
    start, end = 0, sheet.first_height * per_line
    while start < len(items):
        yield list(items[start:end])
        start, end = end, end + sheet.height * per_line
