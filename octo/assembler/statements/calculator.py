"""Evaluates what stands between braces, as in `:calc`. Operators are named as in grammar.lark.

Octo calculates in JavaScript: every value is a double, nothing raises an error, and bitwise
operators work on signed 32-bit integers.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, cycle
from math import copysign, frexp, inf, isfinite, isnan, nan, nextafter
from typing import Any, NamedTuple

from octo.assembler.memory import Memory, truncate
from octo.assembler.stream import Stream
from octo.assembler.words import characters_of


def _int32(value: float) -> int:
    return (truncate(value) + 2**31) % 2**32 - 2**31


def _comparing(function: Callable[[float, float], bool]) -> Callable[..., float]:
    return lambda left, right: float(function(left, right))


def _bitwise(function: Callable[[int, int], int]) -> Callable[..., float]:
    return lambda left, right: float(_int32(function(_int32(left), _int32(right))))


def _rounding(function: Callable[[float], int]) -> Callable[..., float]:
    return lambda value: copysign(function(value), value) if isfinite(value) else value


def _power(base: float, exponent: float) -> float:
    if abs(base) == 1 and not isfinite(exponent):
        return nan
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and not exponent.is_integer():
            return nan
        return copysign(inf, base) if exponent % 2 == 1 else inf


EXACT: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "remainder": math.fmod,
    "minimum": lambda left, right: nan if isnan(right) else min(left, right),
    "maximum": lambda left, right: nan if isnan(right) else max(left, right),
    "bitwise_and": _bitwise(operator.and_),
    "bitwise_or": _bitwise(operator.or_),
    "bitwise_xor": _bitwise(operator.xor),
    "shift_left": _bitwise(lambda value, count: value << count % 32),
    "shift_right": _bitwise(lambda value, count: value >> count % 32),
    "equal": _comparing(operator.eq),
    "unequal": _comparing(operator.ne),
    "less": _comparing(operator.lt),
    "greater": _comparing(operator.gt),
    "at_most": _comparing(operator.le),
    "at_least": _comparing(operator.ge),
    "negate": operator.neg,
    "bitwise_not": lambda value: float(~_int32(value)),
    "logical_not": lambda value: float(value == 0 or isnan(value)),
    "absolute": abs,
    "square_root": math.sqrt,
    "sign": lambda value: copysign(1, value) if abs(value) > 0 else value,
    "ceiling": _rounding(math.ceil),
    "floor": _rounding(math.floor),
    "string_length": lambda text: float(len(characters_of(text.value))),
}
# Each maths library rounds the last digit of these differently, and so does each browser that runs
# Octo. `exp log 5` is 5 in one and 4.999999999999999 in another, which emits 4. To warn of that, an
# expression is evaluated again with each such result nudged to the next double above or below.
ROUNDED: dict[str, Callable[..., float]] = {
    "power": _power,
    "sine": math.sin,
    "cosine": math.cos,
    "tangent": math.tan,
    "exponential": math.exp,
    "logarithm": lambda value: math.log(value) if value else -inf,
}

Step = tuple[Callable[..., Any], int, int | None]  # An operator, and where its operands are.

# The directions to try. The last two alternate, since like nudges cancel out in `log a / log b`.
_NUDGES = (inf,), (-inf,), (inf, -inf), (-inf, inf)


class Inexact(float):
    """A constant that another library might have worked out a little differently."""

    nudged: list[float]  # Its value under each of `_NUDGES`.


class Formula(NamedTuple):
    """An expression as three-address code, which runs much faster than a walk over its tree.

    It works on a list of values: first `HERE`, then the statement's tokens, then one for each step.
    """

    steps: list[Step]
    results: list[int]  # Where the handler's arguments are: perhaps a name, and then the result.
    rounded: list[int]  # The steps whose operator is in ROUNDED.


class Calculator:
    def __init__(self, stream: Stream, memory: Memory) -> None:
        self._stream = stream
        self._memory = memory
        self._operators = EXACT | ROUNDED | {"peek": self._peek}

    def compile(self, statement: Any, token_count: int) -> Formula | None:
        """From Lark's tree. None if it has no operator, and so is only a row of tokens."""
        nodes, waiting = [], list(statement.children)
        while waiting:  # An expression may be too deep for recursion.
            node = waiting.pop()
            nodes.append((getattr(node, "data", ""), len(getattr(node, "children", ()))))
            waiting += getattr(node, "children", ())
        if not any(rule for rule, _ in nodes):
            return None
        formula, tokens = Formula([], [], []), count(1)
        steps, stack, rounded = formula
        for rule, children in reversed(nodes):  # Operands come before their operator.
            if not children:
                stack.append(0 if rule == "here" else next(tokens))
                continue
            if rule in ROUNDED:
                rounded.append(len(steps))
            right = stack.pop() if children == 2 else None
            steps.append((self._operators[rule], stack.pop(), right))
            stack.append(token_count + len(steps))
        return formula

    def evaluate(self, formula: Formula, tokens: list[Any]) -> list[Any]:
        """The arguments for the statement's handler, with the expression as one number."""
        steps, results, rounded = formula
        values = self._run(steps, tokens)
        value = values[results[-1]]
        # Far from a whole number, the last digit cannot change a byte. A `:calc` constant may be
        # multiplied later, so it is always checked. Its name is the first of two results.
        if len(results) == 1 and 1e-6 < value % 1 < 1 - 1e-6:
            return [value]
        if Inexact in map(type, tokens) or (rounded and _was_rounded(formula, values)):
            value = self._with_alternatives(value, formula, tokens)
        return [values[results[0]], value] if len(results) > 1 else [value]

    def _run(self, steps: list[Step], tokens: list[Any]) -> list[Any]:
        values = [float(self._memory.here), *tokens]
        for function, left, right in steps:
            try:
                if right is None:
                    values.append(function(values[left]))
                else:
                    values.append(function(values[left], values[right]))
            except ZeroDivisionError:  # Where Python raises, JavaScript has a value.
                values.append(values[left] * copysign(inf, values[right or 0]))
            except OverflowError:
                values.append(inf)
            except ValueError:
                values.append(nan)
        return values

    def _with_alternatives(self, value: float, formula: Formula, tokens: list[Any]) -> float:
        result = Inexact(value)
        result.nudged = []
        for index, nudges in enumerate(map(cycle, _NUDGES)):
            steps = formula.steps.copy()
            for at in formula.rounded:
                function, left, right = steps[at]
                steps[at] = partial(_nudged, function, nudges), left, right
            operands = [each.nudged[index] if type(each) is Inexact else each for each in tokens]
            result.nudged.append(self._run(steps, operands)[formula.results[-1]])
        for other in result.nudged:
            if truncate(other) != truncate(value):
                message = (
                    f"this comes to {value!r}, so a last digit decides between {truncate(value)} "
                    f"and {truncate(other)}, and Octo may differ; "
                    "round it, as with 'floor 0.5 + ...'"
                )
                self._stream.warnings.append(self._stream.finding(message))
                return value  # One warning is enough for all that follows from it.
        return result if set(result.nudged) != {value} else value

    def _peek(self, address: float) -> float:
        memory = self._memory.bytes
        return float(memory[int(address)]) if 0 <= address < len(memory) else 0.0


def _was_rounded(formula: Formula, values: list[Any]) -> bool:
    for at in formula.rounded:
        _, *places = formula.steps[at]
        operands = [values[place] for place in places if place is not None]
        if not _is_exact(values[at - len(formula.steps)], operands):
            return True
    return False


def _nudged(function: Callable[..., float], nudges: Iterator[float], *operands: float) -> float:
    result = function(*operands)
    return result if _is_exact(result, operands) else nextafter(result, next(nudges))


def _is_exact(result: float, operands: Sequence[float]) -> bool:
    """All libraries agree on -1, 0 and 1, and where 32 bits hold every number, as in `2 pow 8`."""
    are_short = all((frexp(each)[0] * 2**32).is_integer() for each in (result, *operands))
    return are_short or result in (-1, 0, 1) or not isfinite(result)
