"""What an emulator may choose, how it is told that it differs from our machine, and the report."""

from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from chip8.doctor.protocol import Screen, State
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAINLINE_PLATFORMS, MAX_IPF, Platform
from octo.opcodes import OPCODES, Opcode, decode, operands

ROWS = {row.pattern: row for row in OPCODES}
GLYPH_HEIGHTS = {"FX29": 5, "FX30": 10}
Glyphs = dict[tuple[str, int], int]  # The address for an opcode and a digit.

_PLACEHOLDERS = {"x": "X", "n": "N", "nn": "NN", "mask": "NN", "address": "NNN"}


class Bug(NamedTuple):
    opcode: str  # Or `load` or `screen`, for those commands.
    kind: str  # "wrong", "missing", or the kind of a `Failure`.
    message: str  # A headline, and then lines of evidence and advice.
    facts: dict[str, object]  # What a program would need to find the place again.


@dataclass
class Report:
    bugs: list[Bug] = field(default_factory=list)
    quirks: dict[str, Any] = field(default_factory=dict)  # Only those that have shown.
    unexamined: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    checked: int = 0  # Probes, or steps of a log.


class Difference(NamedTuple):
    verb: str
    detail: str


def choices(quirk: str, extension: str = "chip8") -> list[Any]:
    """The values that are no bug, because a platform with that extension has them."""
    platforms = [platform for platform in MAINLINE_PLATFORMS.values() if platform.has(extension)]
    return list(dict.fromkeys(getattr(platform, quirk) for platform in platforms))


def differing_quirks(quirks: dict[str, Any], platform: Platform) -> list[str]:
    return [name for name, value in quirks.items() if getattr(platform, name) != value]


def untimed(platform: Platform) -> Platform:
    """The platform with frames so long that no timer counts down of its own accord."""
    return replace(platform, ipf=MAX_IPF, display_wait="never")


def title(opcode: str) -> str:
    if opcode not in ROWS:
        return f"`{opcode}`"
    return f"{opcode} ({ROWS[opcode].syntax.format(vx='vx', vy='vy', **_PLACEHOLDERS)})"


def meaning(row: Opcode) -> str:
    return row.meaning.format(vx="vX", vy="vY", **_PLACEHOLDERS)


@cache
def opcode_of(word: int) -> str:
    """Its pattern, or nothing if it is no instruction."""
    return row.pattern if (row := decode(word)) else ""


def word_at(machine: Machine, address: int) -> int:
    return int.from_bytes(machine.memory[address : address + 2])


def set_state(machine: Machine, state: State) -> None:
    machine.pc, machine.i = state.pc & 0xFFFF, state.i & 0xFFFF
    machine.v[:] = [value & 0xFF for value in state.v]


def state_of(machine: Machine) -> State:
    return State(machine.pc, machine.i, tuple(machine.v))


def adopt_choices(machine: Machine, word: int, seen: State, glyphs: Glyphs) -> None:
    """After a step, take over the emulator's random number, or its address for a new digit."""
    if (opcode := opcode_of(word)) == "CXNN":
        machine.v[operands(word).x] = seen.v[operands(word).x] & operands(word).nn
    elif opcode in GLYPH_HEIGHTS:
        digit = machine.v[operands(word).x] & 0xF
        machine.i = glyphs.setdefault((opcode, digit), seen.i & 0xFFFF)


def crowded_glyphs(word: int, glyphs: Glyphs) -> Difference | None:
    """Are the digits evenly spaced, but too close? The VIP's overlap too, but unevenly."""
    if (opcode := opcode_of(word)) not in GLYPH_HEIGHTS:
        return None
    places = sorted((digit, i) for (of, digit), i in glyphs.items() if of == opcode)
    gaps = {(j - i) / (second - first) for (first, i), (second, j) in pairwise(places)}
    if len(places) < 4 or len(gaps) > 1 or not 0 <= min(gaps) < GLYPH_HEIGHTS[opcode]:
        return None
    detail = f"the digits are {min(gaps):g} apart, but each has {GLYPH_HEIGHTS[opcode]} bytes"
    return Difference("sets i wrongly", detail)


def compare_states(expected: State, seen: State, word: int) -> Difference | None:
    if expected == seen:
        return None
    for register, (right, wrong) in enumerate(zip(expected.v, seen.v, strict=True)):
        if right != wrong:
            is_x = "X" in opcode_of(word) and register == operands(word).x != 0xF
            detail = f"v{register:X} should be {right:02X}, and is {wrong:02X}"
            return Difference("sets vX wrongly" if is_x else f"sets v{register:X} wrongly", detail)
    name, right, wrong = ("i", expected.i, seen.i)
    if right == wrong:
        name, right, wrong = ("pc", expected.pc, seen.pc)
    return Difference(f"sets {name} wrongly", f"{name} should be {right:03X}, and is {wrong:03X}")


def compare_screens(expected: Screen, seen: Screen, has_colors: bool) -> Difference | None:
    """Low resolution may come with each pixel doubled, as many SUPER-CHIP emulators keep it."""
    if expected.shape != seen.shape:
        expected, seen = (
            screen.repeat(2, 0).repeat(2, 1) if len(screen) == 32 else screen
            for screen in (expected, seen)
        )
    if not has_colors:
        seen = seen.clip(max=1)
    if np.array_equal(expected, seen):
        return None
    y, x = np.argwhere(expected != seen)[0]
    top, left = max(y - 1, 0), min(max(x - 6, 0), seen.shape[1] - 16)
    lines = [
        f"pixel ({x}, {y}) should be {expected[y, x]}, and is {seen[y, x]}",
        f"{'should be':19}is, from ({left}, {top})",
    ]
    for rows in zip(expected[top : top + 6], seen[top : top + 6], strict=True):
        parts = ("".join(".#23456789abcdef"[dot] for dot in row[left:][:16]) for row in rows)
        lines.append("   ".join(parts))
    return Difference("leaves the wrong picture", "\n".join(lines))
