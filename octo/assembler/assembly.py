"""One run of the assembler: parse a statement, carry it out, and so on to the end."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from octo.assembler.control import JUMP, ControlFlow
from octo.assembler.directives import Directives
from octo.assembler.expressions import truncate
from octo.assembler.instructions import Instructions
from octo.assembler.macros import Macros
from octo.assembler.memory import Memory
from octo.assembler.names import Names
from octo.assembler.parser import Parser, UnexpectedError
from octo.assembler.source import MistakeError, Source
from octo.assembler.stream import Stream
from octo.assembler.terminals import Terminals
from octo.assembler.words import Word
from octo.diagnostics import Diagnostic

if TYPE_CHECKING:
    from octo.assembler.recovery import Recovery


class Assembly:
    def __init__(self, words: list[Word], main_file: Source, origin: int) -> None:
        self.words = words
        self.main_file = main_file
        self.errors: list[Diagnostic] = []
        self.stream = Stream(words)
        self.names = Names()
        self.memory = Memory(self.stream, self.names, origin)
        self.macros = Macros(self.stream, self.names)
        self.control = ControlFlow(self.stream, self.memory)
        self.directives = Directives(self.stream, self.names, self.memory)
        self.instructions = Instructions(self.stream, self.names, self.memory)
        terminals = Terminals(self.stream, self.names, self.macros, self.memory)
        self.parser = Parser(self.stream, terminals.readers, self.macros.names)

    def run(self) -> None:
        """Fill the memory, or else `errors`."""
        handlers: dict[str, Callable[..., None]] = {}
        pending, parse_statement = self.stream.pending, self.parser.parse_statement
        while pending:
            try:
                statement = parse_statement()
                if statement.data not in handlers:
                    handlers[statement.data] = self._handler(statement.data)
                handlers[statement.data](*statement.children)
            except (MistakeError, UnexpectedError) as error:
                if not self._recovery.recover(error):
                    return
        self._finish()

    def _handler(self, alias: str) -> Callable[..., None]:
        """The method that an alias in grammar.lark names."""
        if alias.startswith("op_"):
            return self.instructions.encoder(alias.removeprefix("op_"))
        parts = self.instructions, self.control, self.directives, self.macros
        owner = next(part for part in parts if hasattr(part, alias))
        handler: Callable[..., None] = getattr(owner, alias)
        return handler

    def _finish(self) -> None:
        if self.memory.needs_jump_to_main:
            main = self.names.address_of("main")
            if main is None or main < 0 or main > 0xFFF or "main" in self.names.registers:
                self._recovery.report_main(main)
            else:
                origin = self.memory.origin
                self.memory.bytes[origin : origin + 2] = (JUMP | truncate(main)).to_bytes(2)
        if self.names.references or self.control.loops or self.control.branches:
            self._recovery.report_loose_ends()

    @cached_property
    def _recovery(self) -> "Recovery":
        from octo.assembler.recovery import Recovery  # A correct program never pays for it.

        return Recovery(self)
