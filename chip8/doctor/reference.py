"""What an emulator may choose, how it is told that it differs from our machine, and the report."""

from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from chip8.doctor.protocol import Screen, State, Symptom
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF, PLATFORMS, Platform
from chip8.machine.state import INDEX, PC
from octo.opcodes import OPCODES, ORIGIN, Flow, decode, operands

ROWS = {row.pattern: row for row in OPCODES}
GLYPH_HEIGHTS = {"FX29": 5, "FX30": 10}
# The protocol loads a ROM at 0x200, and cannot show the cycles that a real VIP counts.
EXAMINABLE = {
    name: one for name, one in PLATFORMS.items() if one.origin == ORIGIN and not one.counts_cycles
}
_PLACEHOLDERS = {"x": "X", "n": "N", "nn": "NN", "mask": "NN", "address": "NNN"}


@dataclass
class Report:
    bugs: list[dict[str, Any]] = field(default_factory=list)  # As `--json` prints them.
    quirks: dict[str, Any] = field(default_factory=dict)  # Only those that have shown.
    unexamined: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    checked: int = 0  # Probes, or steps of a log.

    def add(self, opcode: str, symptom: Symptom, advice: list[str], **facts: object) -> None:
        lines = [f"{title(opcode)} {symptom.verb}", symptom.detail, *advice]
        message = "\n".join(filter(None, lines))
        self.bugs.append({"opcode": opcode, "kind": symptom.kind, "message": message, **facts})


def choices(quirk: str, extension: str = "chip8") -> list[Any]:
    """The values that are no bug, because a platform with that extension has them."""
    platforms = [platform for platform in EXAMINABLE.values() if platform.has(extension)]
    return list(dict.fromkeys(getattr(platform, quirk) for platform in platforms))


def differing_quirks(quirks: dict[str, Any], platform: Platform) -> list[str]:
    return [name for name, value in quirks.items() if getattr(platform, name) != value]


@cache
def untimed(platform: Platform) -> Platform:
    """The platform with frames so long that no timer counts down of its own accord."""
    return replace(platform, ipf=MAX_IPF, display_wait="never")


def title(opcode: str) -> str:
    if not (row := ROWS.get(opcode)):
        return f"`{opcode}`"
    # Octo spells a skip by its opposite, which would mislead whoever is writing that skip.
    words = row.handler.replace("_", " ") if row.flow is Flow.SKIP else row.syntax
    return f"{opcode} ({words.format(vx='vx', vy='vy', **_PLACEHOLDERS)})"


def meaning(opcode: str) -> str:
    return ROWS[opcode].meaning.format(vx="vX", vy="vY", **_PLACEHOLDERS) if opcode in ROWS else ""


@cache
def opcode_of(word: int) -> str:
    """Its pattern, or nothing if it is no instruction."""
    return row.pattern if (row := decode(word)) else ""


class Reference(Machine):
    """Our machine, in the emulator's terms. A log has millions of steps, so it uses the core."""

    def __init__(self, rom: bytes, platform: Platform) -> None:
        super().__init__(rom, untimed(platform), seed=0)
        self._glyphs: dict[str, dict[int, int]] = {}  # For FX29 and FX30, each digit's address.

    def state(self) -> State:
        core = self.core
        return State(core.get_register(PC), core.get_register(INDEX), bytes(core.registers))

    def step_from(self, state: State) -> State:
        core = self.core
        core.set_register(PC, state.pc)
        core.set_register(INDEX, state.i)
        core.registers[:] = state.v
        core.run(1)
        return self.state()

    def adopt_choices(self, word: int, seen: State) -> Symptom | None:
        """After a step, take over the emulator's random number, or its address for a new digit.

        Digits that are evenly spaced but too close are a bug. The VIP's overlap too, but unevenly.
        """
        opcode, x = opcode_of(word), operands(word).x
        if opcode == "CXNN":
            self.v[x] = seen.v[x] & word
        elif height := GLYPH_HEIGHTS.get(opcode):
            places = self._glyphs.setdefault(opcode, {})
            self.i = places.setdefault(self.v[x] & 0xF, seen.i)
            gaps = {(places[b] - places[a]) / (b - a) for a, b in pairwise(places)}
            if len(places) >= 4 and len(gaps) == 1 and 0 <= (gap := gaps.pop()) < height:
                detail = f"the digits are {gap:g} apart, but each has {height} bytes"
                return Symptom("sets i wrongly", detail)
        return None


def compare_states(expected: State, seen: State, word: int) -> Symptom | None:
    if expected[:3] == seen[:3] and not seen.unmasked:
        return None
    pc, i, *v = seen.unmasked or (seen.pc, seen.i, *seen.v)
    for x, (right, wrong) in enumerate(zip(expected.v, v, strict=True)):
        if right != wrong:
            is_x = "X" in opcode_of(word) and x == operands(word).x != 0xF
            detail = f"v{x:X} should be {right:02X}, and is {wrong:02X}"
            return Symptom("sets vX wrongly" if is_x else f"sets v{x:X} wrongly", detail)
    name, right, wrong = ("i", expected.i, i) if expected.i != i else ("pc", expected.pc, pc)
    return Symptom(f"sets {name} wrongly", f"{name} should be {right:03X}, and is {wrong:03X}")


def compare_screens(expected: Screen, seen: Screen, has_colors: bool) -> Symptom | None:
    """Low resolution may come with each pixel doubled, as many SUPER-CHIP emulators keep it."""
    if len(expected) < len(seen):
        expected = expected.repeat(2, 0).repeat(2, 1)
    elif len(expected) > len(seen):
        seen = seen.repeat(2, 0).repeat(2, 1)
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
    return Symptom("leaves the wrong picture", "\n".join(lines))
