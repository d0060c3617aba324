"""The debugger's arithmetic, for `print`, conditions and addresses. It never reaches Python's eval.

Octo's names may hold any character, so `hit-count-1` is read by looking for the longest name that
the program has.
"""

import operator
import re
from collections.abc import Callable

from chip8.debug import machine_code
from chip8.debug.names import ProgramNames
from chip8.machine.machine import Machine

Expression = Callable[[Machine], int]

MAX_LENGTH = 200

_COMPARISONS: dict[str, Callable[[int, int], int]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OR, _AND = ("or", "||"), ("and", "&&")
# After those two, the loosest first. The order is Python's, so `v0 & 1 == 1` is what it seems.
_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    _COMPARISONS,
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"<<": lambda a, b: a << _distance(b), ">>": lambda a, b: a >> _distance(b)},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": lambda a, b: a // _divisor(b), "%": lambda a, b: a % _divisor(b)},
)
_RANKS = {symbol: rank for rank, level in enumerate((_OR, _AND, *_LEVELS)) for symbol in level}
_UNARY: dict[str, Callable[[int], int]] = {"-": operator.neg, "~": operator.inv, "!": operator.not_}
COUNTERS: dict[str, Expression] = {
    "frame": lambda machine: machine.frames,
    "depth": lambda machine: len(machine.stack),
    "planes": lambda machine: machine.planes,
    "pitch": lambda machine: machine.pitch,
    "cycles": lambda machine: machine.cycles,
    **{name: machine_code.ProcessorRegister(name).read for name in machine_code.REGISTER_NAMES},
}
_CLOSERS = {"(": ")", "[": "]"}
_OTHER_TOKEN = r"[=!<>]=|<<|>>|&&|\|\||[vV][0-9a-fA-F]\b|[^\W\d][\w-]*\w|\w+|\S"
_NOT_WITHIN_A_WORD = r"(?!(?<=\w)\w)"
_NUMBER = re.compile(r"0[xX][0-9a-fA-F]+|0[bB][01]+|[0-9]+")


def parse(text: str, names: ProgramNames, scope: int | None) -> Expression:
    """Aliases are those in force at the address `scope`. Raises ValueError, as may the result."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"an expression may have at most {MAX_LENGTH} characters")
    parser = _Parser(_tokens(text, names), names, scope)
    expression = parser.expression(0)
    if parser.tokens:
        hint = "; write == to compare" if parser.tokens[0] == "=" else ""
        raise ValueError(f"expected an operator before '{parser.tokens[0]}'{hint}")
    return expression


def split_arguments(text: str) -> list[str]:
    """At spaces, except inside brackets and around an operator that stands alone."""
    arguments: list[str] = []
    for word in text.split():
        last = arguments[-1] if arguments else ""
        unclosed = sum(map(last.count, _CLOSERS)) > sum(map(last.count, _CLOSERS.values()))
        if last and (unclosed or word in _RANKS or last.split()[-1] in _RANKS):
            arguments[-1] += f" {word}"
        else:
            arguments.append(word)
    return arguments


def _tokens(text: str, names: ProgramNames) -> list[str]:
    used = [name for name in (*names, *COUNTERS) if name and name in text]
    known = [re.escape(name) + _NOT_WITHIN_A_WORD for name in sorted(used, key=len, reverse=True)]
    return re.findall("|".join([*known, _OTHER_TOKEN]), text)


class _Parser:
    def __init__(self, tokens: list[str], names: ProgramNames, scope: int | None) -> None:
        self.tokens = tokens
        self.names = names
        self.scope = scope

    def expression(self, loosest: int) -> Expression:
        self._refuse_label_as_byte(loosest)
        left = self._operand()
        while self.tokens and _RANKS.get(self.tokens[0], -1) >= loosest:
            symbol = self.tokens.pop(0)
            left = _combined(symbol, left, self.expression(_RANKS[symbol] + 1))
            if symbol in _COMPARISONS and self.tokens and self.tokens[0] in _COMPARISONS:
                raise ValueError("join two comparisons with `and`, as in `1 < v0 and v0 < 5`")
        return left

    def _operand(self) -> Expression:
        if not self.tokens:
            raise ValueError("expected a number or a name at the end")
        token = self.tokens.pop(0)
        if register := self.names.register(token, self.scope):
            return register.read
        if token in COUNTERS and token not in self.names:
            return COUNTERS[token]
        if token in _UNARY:
            apply, operand = _UNARY[token], self._operand()
            return lambda machine: int(apply(operand(machine)))
        if token in _CLOSERS:
            inner = self.expression(0)
            if self.tokens[:1] != [_CLOSERS[token]]:
                raise ValueError(f"this '{token}' needs a '{_CLOSERS[token]}'")
            self.tokens.pop(0)
            return inner if token == "(" else lambda machine: _byte_at(machine, inner(machine))
        if token not in self.names and not re.match(r"\w", token):
            raise ValueError(f"expected a number or a name, not '{token}'")
        value = _number(token) if _NUMBER.fullmatch(token) else self.names.value(token)
        return lambda machine: value

    def _refuse_label_as_byte(self, loosest: int) -> None:
        """`lives == 0` would compare an address, and silently never be true."""
        if len(self.tokens) < 3 or loosest > _RANKS["=="]:
            return
        name, symbol, number = self.tokens[:3]
        is_small = _NUMBER.fullmatch(number) and _number(number) < self.names.program.origin
        if name in self.names.program.labels and symbol in _COMPARISONS and is_small:
            raise ValueError(f"{name} is an address; write [{name}] for the byte there")


def _combined(symbol: str, left: Expression, right: Expression) -> Expression:
    """`or` and `and` read their right side only if need be, so that `v1 and 9 / v1` is safe."""
    if symbol in _OR:
        return lambda machine: int(bool(left(machine) or right(machine)))
    if symbol in _AND:
        return lambda machine: int(bool(left(machine) and right(machine)))
    apply = next(level[symbol] for level in _LEVELS if symbol in level)
    return lambda machine: int(apply(left(machine), right(machine)))


def _number(text: str) -> int:
    return int(text) if text.isdigit() else int(text, 0)


def _byte_at(machine: Machine, address: int) -> int:
    return machine.memory[address % len(machine.memory)]


def _divisor(value: int) -> int:
    if value == 0:
        raise ValueError("division by zero")
    return value


def _distance(value: int) -> int:
    if not 0 <= value <= 32:
        raise ValueError(f"a shift is by 0 to 32 bits, not {value}")
    return value
