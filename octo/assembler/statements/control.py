"""Conditions, branches and loops, all built from instructions that skip the next one."""

from typing import NamedTuple

from octo.assembler.memory import JUMP, Memory
from octo.assembler.names import Names
from octo.assembler.parser import Token
from octo.assembler.source import Note, UnmatchedError
from octo.assembler.stream import Expansion, Finding, Stream
from octo.assembler.words import Word

_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "key": "-key"}
_OPPOSITES |= {opposite: test for test, opposite in _OPPOSITES.items()}
# Each skips when its condition is false.
_KEY_SKIPS = {"key": 0xE0A1, "-key": 0xE09E}
_BYTE_SKIPS = {"==": 0x4000, "!=": 0x3000}
_REGISTER_SKIPS = {"==": 0x9000, "!=": 0x5000}
# No instruction compares for order. These subtract into vF, then skip on the borrow.
_ORDERINGS = {
    ">": (0x8F05, 0x4F00),
    "<": (0x8F07, 0x4F00),
    ">=": (0x8F07, 0x3F00),
    "<=": (0x8F05, 0x3F00),
}


class Block(NamedTuple):
    """A loop or branch that is still open."""

    word: Word
    expansion: Expansion | None
    start: int
    exits: list[int]  # The jumps that wait for the block's end.


class ControlFlow:
    def __init__(self, stream: Stream, names: Names, memory: Memory) -> None:
        self._stream = stream
        self._names = names
        self._memory = memory
        self.blocks: dict[str, list[Block]] = {"again": [], "end": []}  # By their closing word.
        self.wrapped_jumps: list[Finding] = []  # Only the first: all later ones would wrap too.
        self._last_closed: dict[str, Word] = {}

    def if_then(self, *operands: Token) -> None:
        self._memory.emit_code(*_skip_unless(self._test(), *operands))

    def if_begin(self, *operands: Token) -> None:
        self._leave_unless(operands, self.open("end", self._stream.statement[-1]))

    def begin_else(self) -> None:
        finished = self._pop("end")
        self.open("end", self._stream.statement[0]).exits.append(self._memory.here)
        self._memory.emit_code(JUMP)
        self._patch_exits(finished)

    def end_branch(self) -> None:
        self._patch_exits(self._pop("end"))

    def begin_loop(self) -> None:
        self.open("again", self._stream.statement[0])

    def loop_while(self, *operands: Token) -> None:
        self._leave_unless(operands, self._innermost("again"))

    def end_loop(self) -> None:
        loop = self._pop("again")
        self._memory.emit_code(JUMP | self._wrap(loop.start))
        self._patch_exits(loop)

    def open(self, closer: str, word: Word) -> Block:
        self.blocks[closer].append(Block(word, self._stream.expansion, self._memory.here, []))
        return self.blocks[closer][-1]

    def _pop(self, closer: str) -> Block:
        block = self._innermost(closer)
        self.blocks[closer].pop()
        self._last_closed[closer] = self._stream.statement[0]
        return block

    def _test(self) -> str:
        """The current condition's operator, which follows `if v0` or `while v0`."""
        return str(self._stream.statement[2].value)

    def _leave_unless(self, operands: tuple[Token, ...], block: Block) -> None:
        self._memory.emit_code(*_skip_unless(_OPPOSITES[self._test()], *operands), JUMP)
        block.exits.append(self._memory.here - 2)

    def _patch_exits(self, block: Block) -> None:
        for jump in block.exits:
            self._memory.patch(jump, jump + 1, self._wrap(self._memory.here))

    def _wrap(self, target: int) -> int:
        """Octo lets a jump past 0xFFF wrap around. Here that is an error."""
        if target > 0xFFF and not (self.wrapped_jumps or self._names.may_overflow):
            message = (
                f"this '{self._stream.statement[0].value}' needs a jump to 0x{target:X}, but jumps "
                "only reach 0xFFF; move data behind the code, as with ':segment data'"
            )
            self.wrapped_jumps.append(self._stream.finding(message))
        return target & 0xFFF

    def _innermost(self, closer: str) -> Block:
        if self.blocks[closer]:
            return self.blocks[closer][-1]
        word, opener = self._stream.statement[0], "loop" if closer == "again" else "if ... begin"
        closed = self._last_closed.get(closer)
        notes = [Note("the last one was closed here", closed.span)] if closed else []
        raise UnmatchedError(f"this '{word.value}' has no open '{opener}'", word.span, *notes)


def _skip_unless(test: str, register: Token, other: Token | None = None) -> list[int]:
    x = register.value
    if other is None:
        return [_KEY_SKIPS[test] | x << 8]
    with_register = other.terminal == "REGISTER"
    operand = other.value << 4 if with_register else other.value & 0xFF
    if test in _ORDERINGS:
        subtract, skip = _ORDERINGS[test]
        return [(0x8F00 if with_register else 0x6F00) | operand, subtract | x << 4, skip]
    return [(_REGISTER_SKIPS if with_register else _BYTE_SKIPS)[test] | x << 8 | operand]
