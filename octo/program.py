"""What assembly produces: the ROM, and all that listings and the debugger ask about it."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from octo.errors import Diagnostic
from octo.opcodes import ORIGIN

KIT = Path(__file__).with_name("kit")  # The Octo library, which any program may include.

AliasHistory = Sequence[tuple[str, int]]  # The name and register of each `:alias`, in order.


class Location(NamedTuple):
    """A place in an original source file. Lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Statement(NamedTuple):
    """Consecutive bytes that one statement, or one line's run of numbers, emitted."""

    address: int
    size: int
    is_code: bool
    text: str  # As written, with macro arguments filled in.
    location: Location  # Of its first word, which may be in a macro's body.
    call_site: Location | None  # Of the outermost macro call, if it came from one.
    alias_history: AliasHistory  # Of the whole program, shared by all its statements.
    alias_count: int  # How many of those definitions come before this statement.

    @property
    def aliases(self) -> dict[str, int]:
        """Those in force here, from name to register number. The latest definition is last."""
        aliases: dict[str, int] = {}
        for name, register in self.alias_history[: self.alias_count]:
            aliases.pop(name, None)
            aliases[name] = register
        return aliases


class Monitor(NamedTuple):
    """A `:monitor`, showing either `length` bytes or a `format` string."""

    name: str
    on_registers: bool
    start: int  # A register number or an address.
    length: int
    format: str | None


@dataclass(frozen=True, kw_only=True)
class Program:
    rom: bytes
    origin: int = ORIGIN  # The address of its first byte.
    labels: Mapping[str, int]
    labels_in_directives: Collection[str]  # Used where no byte is emitted, as in `:calc`.
    constants: Mapping[str, float]
    aliases: Mapping[str, int]  # As last defined.
    breakpoints: Mapping[int, str]  # From address to name.
    monitors: Sequence[Monitor]
    # Only listings and the debugger need these two, so they are worked out on first use.
    find_statements: Callable[[], Sequence[Statement]] = field(repr=False, compare=False)
    find_comments: Callable[[], Mapping[tuple[str, int], str]] = field(repr=False, compare=False)
    sources: Mapping[str, str] = field(repr=False)  # The text of each file, the main one first.
    files: Sequence[Path] = ()  # Every file that was read, pictures and binaries too.
    asset_files: Mapping[Location, str]  # The file of each `:include` that gives bytes.
    code_end: int = ORIGIN  # The address after the last instruction.
    options: Mapping[str, object] = field(default_factory=dict, repr=False)  # From `:config`.
    warnings: Sequence[Diagnostic] = field(default=(), repr=False)
    # One text that gives the same ROM with no other file and no preprocessor.
    standalone_source: str = field(default="", repr=False)

    @cached_property
    def statements(self) -> Sequence[Statement]:
        """In order of address."""
        return self.find_statements()

    @cached_property
    def comments(self) -> Mapping[tuple[str, int], str]:
        """By file and line, without the `#`."""
        return self.find_comments()

    def statement_at(self, address: int) -> Statement | None:
        """The statement that emitted the byte at this address."""
        index = bisect_right(self.statements, address, key=lambda statement: statement.address)
        if index and address < (found := self.statements[index - 1]).address + found.size:
            return found
        return None

    def is_code(self, address: int) -> bool:
        statement = self.statement_at(address)
        return statement is not None and statement.is_code

    def source_line(self, location: Location) -> str:
        return self._lines[location.file][location.line - 1]

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        return {file: text.split("\n") for file, text in self.sources.items()}
