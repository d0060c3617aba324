"""One run of the assembler: parse a statement, carry it out, and so on to the end."""

from collections.abc import Callable
from functools import cache

from octo.assembler.memory import Memory
from octo.assembler.names import Names
from octo.assembler.parser import Parser, UnexpectedError
from octo.assembler.source import SourceError
from octo.assembler.statements.calculator import Calculator
from octo.assembler.statements.control import ControlFlow
from octo.assembler.statements.directives import Directives
from octo.assembler.statements.instructions import Instructions
from octo.assembler.statements.macros import Macros
from octo.assembler.stream import Stream
from octo.assembler.terminals import Terminals
from octo.assembler.words import Word


class Assembly:
    """The state of one run, in parts that each have a file of their own."""

    def __init__(self, words: list[Word], origin: int, plane_count: int) -> None:
        self.words = words
        self.stream = Stream(words)
        self.names = Names()
        self.memory = Memory(self.stream, self.names, origin)
        self.macros = Macros(self.stream, self.names)
        self.control = ControlFlow(self.stream, self.names, self.memory)
        self.directives = Directives(self.stream, self.names, self.memory)
        self.instructions = Instructions(self.stream, self.names, self.memory)
        self.terminals = Terminals(self.stream, self.names, self.macros, plane_count)
        self.calculator = Calculator(self.stream, self.memory)
        self.parser = Parser(
            self.stream, self.terminals.readers, self.macros.names, self.calculator
        )

    def run(self) -> SourceError | UnexpectedError | None:
        """Assemble up to the end, or up to the next mistake. After one, it can be run again."""
        handler_for = cache(self._handler)
        pending, parse_statement = self.stream.pending, self.parser.parse_statement
        try:
            while pending:
                rule, arguments = parse_statement()
                handler_for(rule)(*arguments)
        except (SourceError, UnexpectedError) as error:
            return error
        self.memory.jump_to_main()
        return None

    @property
    def has_unresolved(self) -> bool:
        """Whether `main` or another label is undefined, or a loop or branch is still open."""
        unclosed = any(self.control.blocks.values())
        return bool(self.memory.lacks_main or self.names.references or unclosed)

    def _handler(self, rule: str) -> Callable[..., None]:
        """The method that an alias in grammar.lark names."""
        if rule.startswith("op_"):
            return self.instructions.encoder(rule.removeprefix("op_"))
        parts = self.instructions, self.control, self.directives, self.macros
        owner = next(part for part in parts if hasattr(part, rule))
        handler: Callable[..., None] = getattr(owner, rule)
        return handler
