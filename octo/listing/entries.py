"""Cut a program into the words that a listing shows, each with its labels and remarks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from octo import cdp1802
from octo.article import faulty, marks_in, tidy
from octo.disassembler.data import Use, find_uses, pixels
from octo.disassembler.flow import RomImage, follow
from octo.disassembler.native import find_native_code
from octo.errors import InputError
from octo.listing.comments import CommentPool
from octo.opcodes import MEMORY_SIZE, rows_for, spell
from octo.program import Program, Statement

TALLEST_PICTURE = 80  # In longer data, a word's two rows of pixels stand side by side.
FEWEST_FOLDED = 24  # Bytes of zeros.
WIDEST_FIGURE = 8  # Bytes of pixels, side by side.
DITTO = '  "'
CODE, DATA, WORK_AREA = "code", "data", "work area"
SHADES = ".#+o"  # In a figure, a pixel that is lit on no plane, the first, the second, or others.
_PICTURE_FILE = re.compile(r':include "[^"]*\.(?:png|gif|bmp|jpe?g)"', re.IGNORECASE)
_TILE = re.compile(r"(.*)-\d+(-\d+-\d+)")  # A colour picture's labels: name, plane, column, row.


class Entry(NamedTuple):
    """A word, or the odd byte that ends a run of data. In the manual, also a figure or a text."""

    address: int
    data: bytes
    remarks: Sequence[str] = ()  # One a line: a sprite has one for each row.
    labels: Sequence[str] = ()
    preface: Sequence[str] = ()  # The comment lines above it.
    kind: str = CODE
    figure: Sequence[str] = ()  # Rows of SHADES, to be drawn beside the bytes.
    is_gap: bool = False  # It is only zeros, which need not be spelled out.

    @property
    def end(self) -> int:
        return self.address + len(self.data)


def entries(program: Program, *, dense: bool = False) -> list[Entry]:
    """`dense` saves paper: a figure or a text is one entry, and so is a long run of zeros.

    The last entries have no bytes, if there are labels after the program's end.
    """
    items = list(_Cutter(program, dense).cut())
    return list(_fold_zeros(items)) if dense else items


def _fold_zeros(items: Sequence[Entry]) -> Iterator[Entry]:
    """A label or a comment begins a new run of zeros."""
    breaks = accumulate(bool(item.labels or item.preface) for item in items)
    for (is_blank, _), group in groupby(items, lambda item: (_is_blank(item), next(breaks))):
        run = list(group)
        if is_blank and (size := run[-1].end - run[0].address) >= FEWEST_FOLDED:
            run = [run[0]._replace(data=bytes(size), remarks=(), is_gap=True)]
        yield from run


def _is_blank(item: Entry) -> bool:
    return item.kind != CODE and not any(item.data) and not "".join(item.remarks).strip(". ")


def _upper_halves(program: Program) -> Iterator[range]:
    """The sprites that `@stack UPPER LOWER` puts on top of as many more, from LOWER on."""
    for mark in marks_in(program.standalone_source, "stack"):
        ends = [program.labels.get(name, -1) for name in mark.argument.split()]
        if len(ends) != 2 or not 0 <= ends[0] < ends[1]:
            raise faulty(program.sources, mark, "it must name two labels, the earlier one first")
        yield range(*ends)


class _Cutter:
    def __init__(self, program: Program, dense: bool) -> None:
        if program.origin + len(program.rom) > MEMORY_SIZE:
            size = f"{len(program.rom):,} bytes"
            raise InputError(f"a listing's addresses end at FFFF, and this ROM has {size}")
        self.program = program
        self.dense = dense
        self.image = RomImage(program.rom, program.origin)
        self.comments = CommentPool(program)
        self.statements = {
            statement.address: statement
            for statement in program.statements
            if statement.size and statement.address in self.image.addresses
        }
        self.prefaces = {
            address: preface
            for address, statement in self.statements.items()
            if (preface := self.comments.above(statement))
        }
        self.labels: dict[int, list[str]] = defaultdict(list)
        tiles = defaultdict(list)
        for name, address in program.labels.items():
            self.labels[address].append(tidy(name).upper().replace(" ", "_"))
            if tile := _TILE.fullmatch(name):
                tiles[tile.groups()].append(address)
        self.planes = {address: tile for tile in tiles.values() for address in tile}
        self.stacks = list(_upper_halves(program))
        code = {
            address: step
            for statement in self.statements.values()
            if statement.is_code
            for address in range(statement.address, statement.address + statement.size, 2)
            if (step := self.image.instruction(address))
        }
        # A source gives both machine code and a variant's opcodes as plain bytes.
        reached = follow(self.image)
        self.variant_code = {at for at, step in reached.items() if not step.opcode.is_octo}
        written = {at: step for at, step in code.items() if at in self.statements}
        native = find_native_code(self.image, (written | reached).values())
        self.native = {at: step for at, step in native.items() if not program.is_code(at)}
        self.uses = find_uses(self.image, code | reached)
        self.uses |= {step.end: Use("table") for step in written.values() if step.arguments}

    def cut(self) -> Iterator[Entry]:
        address, use, macro = self.image.origin, None, ""
        while address in self.image.addresses:
            statement = self.statements.get(address)
            if address in self.native:
                end, use = self.native[address].end, None
                yield from self._native(address, end)
            elif statement and statement.is_code:
                end, use = address + statement.size, None
                yield from self._instructions(statement)
            elif address in self.variant_code:
                end, use = address + 2, None
                yield self._entry(address, end, [self._comment_at(address) or self._spell(address)])
            elif self.program.statement_at(address) or self.image.bytes[address]:
                # Under a new label, more bytes from the same macro are put to the same use.
                maker = self.comments.maker(statement).removeprefix(":include ")
                macro, previous = maker.partition(" ")[0], macro
                if address in self.uses or (address in self.labels and not macro == previous != ""):
                    use = self.uses.get(address)
                end = self._end_of_data(address, is_drawn=bool(use and use.size))
                yield from self._data(address, end, use)
            else:
                end = self._end_of_data(address, is_drawn=False)
                yield self._reserved(address, end)
            address = end
        for later in sorted(at for at in self.labels if at >= address):
            yield self._reserved(later, later)

    def _end_of_data(self, start: int, *, is_drawn: bool) -> int:
        """Data runs on across statements, up to a label or a comment that introduces more.

        Macro calls end it too: at each new line, or if they make pictures at each blank line.
        """
        first = self.program.statement_at(start)
        call = first.call_site if first else None
        for end in range(start + 1, self.image.addresses.stop):
            statement = self.program.statement_at(end)
            if end in self.native or end in self.variant_code or bool(first) != bool(statement):
                return end
            if end in self.labels and (not statement or statement.address == end):
                return end
            if statement and statement.address == end:
                call, previous = statement.call_site, call
                is_apart = (call and call[:2]) != (previous and previous[:2])
                if is_drawn and is_apart and call and previous:
                    is_apart = not self.comments.are_one_paragraph(previous, call)
                if statement.is_code or end in self.prefaces or is_apart:
                    return end
        return self.image.addresses.stop

    def _reserved(self, start: int, end: int) -> Entry:
        """Addresses that `:org` passed over, or that lie after the program's end."""
        names = [name for name, address in self.program.labels.items() if address == start]
        preface = [line for name in names for line in self.comments.of_label(name)]
        labels = self.labels.get(start, ())
        return Entry(start, bytes(end - start), (), labels, preface, WORK_AREA, is_gap=True)

    def _native(self, start: int, end: int) -> Iterator[Entry]:
        text = cdp1802.spell(self.image.bytes[start:end], start, self._name)
        comment = self._comment_at(start)
        if comment.upper().split()[:1] != text.split()[:1]:  # Else it is that mnemonic already.
            comment = f"{text}  {comment}".rstrip()
        is_long = end - start == 3
        yield self._entry(start, start + 1 if is_long else end, [comment])
        if is_long:
            yield self._entry(start + 1, end, ["(its address)"])

    def _name(self, address: int) -> str:
        return self.labels[address][0] if self.labels.get(address) else f"0x{address:03X}"

    def _spell(self, address: int) -> str:
        return spell(self.image.word(address), extensions=self.image.extensions)

    def _instructions(self, statement: Statement) -> Iterator[Entry]:
        start, end = statement.address, statement.address + statement.size
        is_long = any(row.size == 4 for row in rows_for(self.image.word(start)))
        for address in range(start, end, 2):
            if address == start:
                call = self.comments.call(statement)
                own = DITTO if self.comments.is_given(statement) else tidy(statement.text)
                remark = _with_words(call, self.comments.beside(statement)) or own
            elif address == start + 2 and is_long:
                remark = "(its address)"
            else:
                remark = f"({self._spell(address)})"
            yield self._entry(address, end, [remark])

    def _data(self, start: int, end: int, use: Use | None) -> Iterator[Entry]:
        block = self.image.bytes[start:end]
        statement = self.statements.get(start)
        maker, call = self.comments.maker(statement), self.comments.call(statement)
        is_picture = bool(_PICTURE_FILE.match(maker))
        if is_picture and len(block) == 32 and not use:
            use = Use("sprite", 32, row_size=2, height=16)
        is_sprite = bool(use.size) if use else is_picture or (any(block) and not maker)
        height = use.height if use else len(block) if len(block) <= 16 else 8
        width = use.row_size if use else 1
        is_sheet = bool(use and use.size) and len(block) >= 2 * height * width
        if is_sprite and (self.dense or is_sheet):
            items = list(self._figures(start, end, height, width))
        elif maker and not is_sprite:
            notes = " ".join(filter(None, map(self._comment_at, range(start, end))))
            words = call or " ".join(re.findall('".*?"', maker))  # Of a later part, just the text.
            items = list(self._block(start, end, [_with_words(words, notes)]))
        else:
            items = list(self._words(start, end, is_sprite, is_wide=width == 2))
        is_work_area = (use and use.kind in ("buffer", "digits")) or not (any(block) or is_picture)
        return (item._replace(kind=WORK_AREA if is_work_area else DATA) for item in items)

    def _figures(self, start: int, end: int, height: int, width: int) -> Iterator[Entry]:
        """Sprites side by side. Macro calls that each make one band of them stand in a stack."""
        statements = [self.statements[at] for at in range(start, end) if at in self.statements]
        pattern, size = [(each.location, each.text) for each in statements], height * width
        if pattern[size + 1 :] == pattern[: -size - 1] and pattern[size:] != pattern[:-size]:
            size += 1  # A macro adds a byte to each sprite, such as the width of a letter.
        calls = [len(list(run)) for _, run in groupby(each.call_site for each in statements)]
        band = step = size * WIDEST_FIGURE // width
        if len(calls) > 1 and len(set(calls)) == 1 and size < calls[0] <= band:
            band, step = calls[0], 2 * calls[0]
        planes = self.planes.get(start, [start]) if self.dense else [start]
        for first in range(start, end, step):
            last = min(first + step, end)
            bands = [(top, min(top + band, last)) for top in range(first, last, band)]
            bands = bands if start == planes[0] else []  # The first plane's figure shows them all.
            for upper in self.stacks:
                if first in upper:
                    bands += [(top + len(upper), stop + len(upper)) for top, stop in bands]
                elif first - len(upper) in upper:
                    bands = []
            figure = [
                "".join(
                    self._shades([at + plane - start for plane in planes], min(width, stop - at))
                    for at in range(top + row * width, stop, size)
                )
                for top, stop in bands
                for row in range(min(height, -(-(stop - top) // width)))
            ]
            notes = list(filter(None, map(self._comment_at, range(first, last))))
            head, *rest = self._block(first, last, [] if self.dense else figure)
            drawn = figure if self.dense and "".join(figure).strip(".") else ()
            yield from (head._replace(preface=[*head.preface, *notes], figure=drawn), *rest)

    def _shades(self, planes: Sequence[int], size: int) -> str:
        """A row of a sprite, given its address on each plane."""
        rows = [pixels(self.image.bytes[address : address + size]) for address in planes]
        if len(rows) == 1:
            return rows[0]
        colours = (
            sum(1 << n for n, dot in enumerate(dots) if dot == "#")
            for dots in zip(*rows, strict=False)
        )
        return "".join(SHADES[min(colour, 3)] for colour in colours)

    def _block(self, start: int, end: int, remarks: Sequence[str]) -> Iterator[Entry]:
        """Bytes that belong together: one entry if dense, else a word and a remark a line."""
        if self.dense:
            entry = self._entry(start, end, [*remarks] or [""])
            yield entry._replace(data=self.image.bytes[start:end])
            return
        for line, address in enumerate(range(start, end, 2)):
            own = remarks[line:] if address + 2 >= end else remarks[line : line + 1]
            yield self._entry(address, end, [*own] or [""])

    def _words(self, start: int, end: int, is_sprite: bool, *, is_wide: bool) -> Iterator[Entry]:
        for address in range(start, end, 2):
            word = self.image.bytes[address : min(address + 2, end)]
            notes = [self._comment_at(address + offset) for offset in range(len(word))]
            both = " ".join(filter(None, notes))
            statement = self.statements.get(address)
            if statement and statement.text.startswith(":pointer"):
                remarks = [both or tidy(statement.text)]
            elif is_sprite and (is_wide or end - start <= TALLEST_PICTURE):
                narrow = zip(map(int.to_bytes, word), notes, strict=True)
                rows = [(word, both)] if is_wide else narrow
                remarks = [f"{pixels(row)}  {note}".rstrip() for row, note in rows]
            elif is_sprite and any(word):
                remarks = [" ".join(pixels(bytes([byte])) for byte in word) + f"  {both}".rstrip()]
            else:
                remarks = [both or ", ".join(map(str, word)) * any(word)]
            yield self._entry(address, end, remarks)

    def _comment_at(self, address: int) -> str:
        statement = self.statements.get(address)
        comment = self.comments.beside(statement) if statement else ""
        return comment if comment.strip(".# ") else ""  # Some draw the row, as the listing does.

    def _entry(self, address: int, end: int, remarks: list[str]) -> Entry:
        data = self.image.bytes[address : min(address + 2, end)]
        if len(data) == 2 and (inner := self.labels.get(address + 1)):
            remarks[-1] += f" ({', '.join(inner)} is at {address + 1:04X})"
        labels = self.labels.get(address, ())
        return Entry(address, data, remarks, labels, self.prefaces.get(address, ()))


def _with_words(call: str, comment: str) -> str:
    """The comment takes the place of a macro call, unless that call holds a text."""
    return f"{call}  {comment}".strip() if '"' in call or not comment else comment
