"""Cut a program into the words that a listing shows, each with its labels and remarks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from octo import cdp1802
from octo.article import tidy
from octo.disassembler.data import Use, find_uses, pixels
from octo.disassembler.flow import RomImage, follow
from octo.disassembler.native import find_native_code
from octo.listing.comments import CommentPool
from octo.opcodes import spell
from octo.program import Program, Statement

TALLEST_PICTURE = 80  # In longer data, a word's two rows of pixels stand side by side.
FEWEST_FOLDED = 12  # Words of zeros.


class Entry(NamedTuple):
    """A word, or the odd byte that ends a run of data."""

    address: int
    data: bytes
    remarks: Sequence[str] = ()  # One a line: a sprite has one for each row.
    labels: Sequence[str] = ()
    preface: Sequence[str] = ()  # The comment lines above it.


class Gap(NamedTuple):
    """Addresses where the ROM holds only zeros, such as those that `:org` passed over."""

    address: int
    end: int


def entries(program: Program, *, dense: bool = False) -> list[Entry | Gap]:
    """`dense` saves paper: a word of pixels takes one line, and so does a long run of zeros."""
    items = _Cutter(program, dense).cut()
    return list(_fold_zeros(items) if dense else items)


def _fold_zeros(items: Iterable[Entry | Gap]) -> Iterator[Entry | Gap]:
    for is_blank, group in groupby(items, _is_blank):
        run = list(group)
        if is_blank and len(run) >= FEWEST_FOLDED and isinstance(last := run[-1], Entry):
            yield Gap(run[0].address, last.address + len(last.data))
        else:
            yield from run


def _is_blank(item: Entry | Gap) -> bool:
    if isinstance(item, Gap) or any(item.data) or item.labels or item.preface:
        return False
    return not "".join(item.remarks).strip(". ")


class _Cutter:
    def __init__(self, program: Program, dense: bool) -> None:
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
        for name, address in program.labels.items():
            self.labels[address].append(tidy(name).upper().replace(" ", "_"))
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

    def cut(self) -> Iterator[Entry | Gap]:
        address, use = self.image.origin, None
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
            else:
                end = self._end_of_data(address)
                if address in self.labels or address in self.uses:
                    use = self.uses.get(address)
                if self.program.statement_at(address) or any(self.image.bytes[address:end]):
                    yield from self._data(address, end, use)
                else:
                    yield Gap(address, end)
            address = end

    def _end_of_data(self, start: int) -> int:
        """Data runs on across statements, up to a label or a comment that introduces more."""
        is_written = self.program.statement_at(start) is not None
        for end in range(start + 1, self.image.addresses.stop):
            statement = self.program.statement_at(end)
            if end in self.native or end in self.variant_code or is_written != bool(statement):
                return end
            is_introduced = end in self.labels or end in self.prefaces
            if statement and statement.address == end and (statement.is_code or is_introduced):
                return end
        return self.image.addresses.stop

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
        for address in range(start, end, 2):
            if address == start:
                remark = self.comments.beside(statement) or tidy(statement.text)
            elif self.image.word(address - 2) == 0xF000 and address == start + 2:
                remark = "(its address)"
            else:
                remark = f"({self._spell(address)})"
            yield self._entry(address, end, [remark])

    def _data(self, start: int, end: int, use: Use | None) -> Iterator[Entry]:
        block = self.image.bytes[start:end]
        is_sprite = bool(use.size) if use else any(block)
        is_wide = use is not None and use.row_size == 2
        for address in range(start, end, 2):
            word = block[address - start : address - start + 2]
            notes = [self._comment_at(address + offset) for offset in range(len(word))]
            both = " ".join(filter(None, notes))
            statement = self.statements.get(address)
            if statement and statement.text.startswith(":pointer"):
                remarks = [both or tidy(statement.text)]
            elif is_sprite and is_wide:
                remarks = [_row(word, both)]
            elif is_sprite and len(block) <= TALLEST_PICTURE and not self.dense:
                remarks = [_row(bytes([byte]), notes[row]) for row, byte in enumerate(word)]
            elif is_sprite and (self.dense or any(word)):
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


def _row(row: bytes, comment: str) -> str:
    return f"{pixels(row)}  {comment}".rstrip()
