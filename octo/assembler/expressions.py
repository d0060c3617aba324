"""The operators of `:calc`, named as in grammar.lark.

Octo calculates in JavaScript: every value is a double, nothing raises an error, and bitwise
operators work on signed 32-bit integers.
"""

import math
import operator
from collections.abc import Callable
from math import copysign, inf, isfinite, isnan, nan
from typing import Any

from octo.assembler.words import characters_of

Unary = Callable[[Any], float]
Binary = Callable[[Any, float], float]


def truncate(value: float) -> int:
    """The integer that a value is emitted as."""
    return int(value) if isfinite(value) else 0


def _int32(value: float) -> int:
    return (truncate(value) + 2**31) % 2**32 - 2**31


def _never_failing(function: Unary) -> Unary:
    def apply(value: float) -> float:
        try:
            return function(value)
        except ValueError:
            return nan
        except OverflowError:
            return inf

    return apply


def _comparing(function: Callable[[float, float], bool]) -> Binary:
    return lambda left, right: float(function(left, right))


def _bitwise(function: Callable[[int, int], int]) -> Binary:
    return lambda left, right: float(_int32(function(_int32(left), _int32(right))))


def _rounding(function: Callable[[float], int]) -> Unary:
    return lambda value: copysign(function(value), value) if isfinite(value) else value


def _divide(dividend: float, divisor: float) -> float:
    return dividend / divisor if divisor else dividend * copysign(inf, divisor)


def _remainder(dividend: float, divisor: float) -> float:
    return math.fmod(dividend, divisor) if divisor and isfinite(dividend) else nan


def _power(base: float, exponent: float) -> float:
    if abs(base) == 1 and not isfinite(exponent):
        return nan
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and not exponent.is_integer():
            return nan
        return copysign(inf, base) if exponent % 2 == 1 else inf


BINARY: dict[str, Binary] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": _divide,
    "remainder": _remainder,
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
}
UNARY: dict[str, Unary] = {
    "negate": operator.neg,
    "bitwise_not": lambda value: float(~_int32(value)),
    "logical_not": lambda value: float(value == 0 or isnan(value)),
    "absolute": abs,
    "square_root": _never_failing(math.sqrt),
    "sign": lambda value: copysign(1, value) if abs(value) > 0 else value,
    "ceiling": _rounding(math.ceil),
    "floor": _rounding(math.floor),
    "string_length": lambda text: float(len(characters_of(text.value))),
}
# These have no exact answer, and no standard says how to round it.
ROUNDED: dict[str, Callable[..., float]] = {
    "power": _power,
    "sine": _never_failing(math.sin),
    "cosine": _never_failing(math.cos),
    "tangent": _never_failing(math.tan),
    "exponential": _never_failing(math.exp),
    "logarithm": _never_failing(lambda value: math.log(value) if value else -inf),
}
