"""Works out a parsed expression, and notices when its last digit decides a byte.

`sin`, `pow` and their kin round their last digit differently in each maths library, and so in each
browser that runs Octo. `exp log 5` is 5 in one, and 4.999999999999999 in another, which emits 4.
"""

from collections.abc import Iterator
from itertools import cycle, starmap
from math import frexp, inf, isfinite, nextafter
from typing import Any

from octo.assembler.expressions import BINARY, ROUNDED, UNARY, truncate
from octo.assembler.memory import Memory
from octo.assembler.stream import Expansion, Stream
from octo.assembler.words import Word

Postfix = list[tuple[str, int]]

# Which way to push each rounded result in turn. The last two keep `log a / log b` from cancelling.
_NUDGES = (inf,), (-inf,), (inf, -inf), (-inf, inf)


class Inexact(float):
    """A constant that another library might have worked out a little differently."""

    nudged: list[float]


class Calculator:
    def __init__(self, stream: Stream, memory: Memory) -> None:
        self._stream = stream
        self._memory = memory
        self._unary = UNARY | {"peek": self._peek}
        self._rounded: list[tuple[float, list[float]]] = []  # Results, and their operands.
        # The calculation's first word, with what it gave and what it might have given.
        self.close_calls: list[tuple[Word, Expansion | None, float, float]] = []

    def evaluate(self, postfix: Postfix, tokens: list[Any]) -> list[Any]:
        """An expression becomes its value, and a condition its alias and its tokens."""
        self._rounded.clear()
        results = self._run(postfix, tokens)
        value = results[-1]
        # A fraction is safe as a byte, but a constant may yet be multiplied.
        if len(results) == 1 and isinstance(value, float) and 1e-6 < value % 1 < 1 - 1e-6:
            return results
        if Inexact in map(type, tokens) or not all(starmap(_is_exact, self._rounded)):
            results[-1] = self._with_doubts(value, postfix, tokens)
        return results

    def _run(
        self, postfix: Postfix, tokens: list[Any], nudges: Iterator[float] | None = None
    ) -> list[Any]:
        stack: list[Any] = []
        leaves = iter(tokens)
        for rule, children in postfix:
            if not children:
                stack.append(float(self._memory.here) if rule else next(leaves))
            elif rule in BINARY:
                right = stack.pop()
                stack[-1] = BINARY[rule](stack[-1], right)
            elif rule in ROUNDED:
                operands = stack[-children:]
                result = ROUNDED[rule](*operands)
                self._rounded.append((result, operands))
                if nudges and not _is_exact(result, operands):
                    result = nextafter(result, next(nudges))
                stack[-children:] = [result]
            elif rule in self._unary:
                stack[-1] = self._unary[rule](stack[-1])
            else:
                stack[-children:] = [(rule, stack[-children:])]
        return stack

    def _with_doubts(self, value: float, postfix: Postfix, tokens: list[Any]) -> float:
        result = Inexact(value)
        result.nudged = []
        for index, nudges in enumerate(_NUDGES):
            operands = [
                each.nudged[index] if isinstance(each, Inexact) else each for each in tokens
            ]
            result.nudged.append(self._run(postfix, operands, cycle(nudges))[-1])
        for other in result.nudged:
            if truncate(other) != truncate(value):
                self.close_calls.append(
                    (self._stream.statement[0], self._stream.expansion, value, other)
                )
                return value  # One warning is enough for all that follows from it.
        return result if set(result.nudged) != {value} else value

    def _peek(self, address: float) -> float:
        memory = self._memory.bytes
        return float(memory[int(address)]) if 0 <= address < len(memory) else 0.0


def _is_exact(result: float, operands: list[float]) -> bool:
    """All libraries agree on `cos PI`, and on short answers to short questions, as in `2 pow 8`."""
    are_short = all((frexp(each)[0] * 2**32).is_integer() for each in (result, *operands))
    return are_short or result in (-1, 0, 1) or not isfinite(result)
