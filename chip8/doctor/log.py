"""Follows an emulator's log of a real game, and stops at the first step that is wrong.

Each step starts from the registers in the log. Our machine supplies what a log does not show:
memory, the stack and the screen. What the emulator may choose is taken from the log's next line.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from chip8.doctor.protocol import State, parse_state
from chip8.doctor.reference import (
    GLYPH_HEIGHTS,
    Bug,
    Difference,
    Glyphs,
    Report,
    adopt_choices,
    choices,
    compare_states,
    crowded_glyphs,
    opcode_of,
    set_state,
    state_of,
    title,
    untimed,
    word_at,
)
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import XO_CHIP
from chip8.machine.quirks import QUIRKS
from octo.errors import InputError
from octo.opcodes import OPCODES, ORIGIN, Effect, explain, matches, operands

_PLATFORM = replace(
    untimed(XO_CHIP), stack_depth=255, full_stack_drops_oldest=True, key_index_masked=True
)
_STORES = {row.pattern for row in OPCODES if row.effects & Effect.STORES}
_DISPLAY = {row.pattern for row in OPCODES if row.effects & (Effect.DRAWS | Effect.CHANGES_SCREEN)}
# These touch only the registers, so a step that was right once is right again.
_PLAIN = {row.pattern for row in OPCODES if row.pattern[0] in "1346789A"}
# The opcodes that quirks change, and those quirks.
_FAMILIES = {
    "8XY6 8XYE": "shifts_in_place",
    "8XY1 8XY2 8XY3": "logic_clears_vf",
    "BNNN": "jump_adds_vx",
    "FX1E FX55 FX65": "load_store_advance index_overflow",
    " ".join(["FX01", *_DISPLAY]): "sprites_wrap lores_big_sprite collision_counts_rows "
    "mode_switch_clears lores_scrolls_half_pixels",
}
_EARLIER_CAUSES = {
    "DXYN": "an earlier sprite, clear or scroll may also have left the wrong pixels",
    "00EE": "2NNN may also have pushed the wrong address",
    "FX07": "the timer can only count down from what FX15 set, and stops at 0",
    "FX85": "FX75 may also have saved the wrong value",
}
_REMEMBERED = 4096  # Lines and steps, since most of a log is loops that wait.
_WHOLE_SCREEN = (1 << 128 * 64) - 1


def follow(rom: bytes, lines: Iterable[str], name: str) -> Report:
    follower, states = _Follower(rom), _states(lines, name)
    number, before = next(states, (0, None))
    if before is None:
        raise InputError(f"{name}: no line starts with `=`; print the state before each step")
    if before.pc != ORIGIN:
        raise InputError(
            f"{name}:{number}: pc starts at {before.pc:X}, not at 200; print it in hexadecimal, "
            "before the instruction is fetched"
        )
    for next_number, after in states:
        if bug := follower.step(number, before, after):
            follower.report.bugs.append(bug)
            break
        number, before = next_number, after
    return follower.finish()


def _states(lines: Iterable[str], name: str) -> Iterator[tuple[int, State]]:
    parse = lru_cache(_REMEMBERED)(parse_state)
    length = 0
    for number, line in enumerate(lines, 1):
        is_cut_off = line[-1] != "\n" and len(line) < length - 1  # The emulator was killed.
        if line[0] == "=" and not is_cut_off:
            length = len(line)
            try:
                yield number, parse(line)
            except ValueError as error:
                raise InputError(f"{name}:{number}: {error}") from None


@dataclass
class _Family:
    """Its opcodes run on a machine for each mixture of quirks that the log has not ruled out."""

    machines: list[Machine]
    unmet: list[str]  # The quirks that no instruction has depended on yet.

    def branch(self, word: int, extension: str) -> None:
        for quirk in [quirk for quirk in self.unmet if _depends_on(word, quirk)]:
            self.unmet.remove(quirk)
            self.machines = [
                machine.moved_to(replace(machine.platform, **{quirk: value}))
                for machine in self.machines
                for value in choices(quirk, extension if quirk == "index_overflow" else "chip8")
            ]


class _Follower:
    def __init__(self, rom: bytes) -> None:
        self.report = Report()
        self._machine = Machine(rom, _PLATFORM)
        self._rom_end = ORIGIN + len(rom)
        self._families: dict[str, _Family] = {}
        for opcodes, quirks in _FAMILIES.items():
            family = _Family([Machine(rom, _PLATFORM)], quirks.split())
            self._families |= dict.fromkeys(opcodes.split(), family)
        # Below the ROM is the emulator's own font, and beyond 4K it may have no memory.
        self._known = bytearray(ORIGIN).ljust(max(self._rom_end, 0x1000), b"\1")
        self._known += bytes(0x10000 - len(self._known))
        self._stores: dict[int, tuple[int, int, int]] = {}  # The line, pc and word, by address.
        self._saved_flags = 0
        self._glyphs: Glyphs = {}
        self._unknown_pixels = 0  # A bit for each of 128 by 64, where unknown bytes were drawn,
        self._unknown_planes = 0  # and the planes that those may be on.
        self._most_delay = 0xFF
        self._key_register: int | None = None  # While an FX0A may still be waiting.
        self._has_key = False
        self._last_opcode = ""
        self._right_steps: set[tuple[int, State, State]] = set()

    def finish(self) -> Report:
        for opcodes, quirks in _FAMILIES.items():
            family = self._families[opcodes.split()[0]]
            for quirk in quirks.split():
                values = {getattr(machine.platform, quirk) for machine in family.machines}
                if len(values) == 1 and quirk not in family.unmet:
                    self.report.quirks[quirk] = values.pop()
        return self.report

    def step(self, line: int, before: State, after: State) -> Bug | None:
        self.report.checked += 1
        opcode = opcode_of(word := word_at(self._machine, before.pc))
        if before == after and "DXYN" in (opcode, self._last_opcode):
            return None  # It waits for the display.
        is_checked = True
        if (x := self._key_register) is not None:
            with_key = before.with_register(x, after.v[x] & 0xF)
            if after in (before, with_key):
                self._has_key |= after != before
                return None
            # The key may come together with the next instruction, and then no line shows it.
            self._key_register, is_checked = None, self._has_key
            before = before if self._has_key or after.v[x] == before.v[x] else with_key
        if opcode in ("0000", "00FD"):
            return None
        self._last_opcode = opcode
        if (word, before, after) in self._right_steps:
            return None
        if opcode in ("", "0NNN") or not self._known[before.pc & 0xFFFF]:
            self._warn(line, before, f"{word:04X} is no instruction that the doctor can check")
            return None
        try:
            difference = self._run(opcode, word, before, after)
        except MachineError as error:
            self._warn(line, before, error.cause)
            return None
        if difference and is_checked:
            return self._bug(line, word, before, after, difference)
        if opcode in _PLAIN and not difference:
            if len(self._right_steps) >= _REMEMBERED:
                self._right_steps.clear()
            self._right_steps.add((word, before, after))
        elif opcode in _STORES:
            for address in _addresses(word, before).values():
                self._known[address], self._stores[address] = 1, (line, before.pc, word)
        return None

    def _run(self, opcode: str, word: int, before: State, after: State) -> Difference | None:
        machine, x = self._machine, word >> 8 & 0xF
        match opcode:  # Take over the keys, the timer and the unknown bytes that the emulator had.
            case "FX0A":
                pc = before.pc if after.pc == before.pc else before.pc + 2
                self._key_register = None if pc == before.pc else x
                self._has_key = after.v[x] != before.v[x]
                key = after.v[x] & 0xF if self._has_key else before.v[x]
                return compare_states(before._replace(pc=pc).with_register(x, key), after, word)
            case "EX9E" | "EXA1":
                is_down = (after.pc != before.pc + 2) == (opcode == "EX9E")
                (machine.press if is_down else machine.release)(before.v[x] & 0xF)
            case "FX15":
                self._most_delay = before.v[x] & 0xFF
            case "FX07":
                machine.delay = self._most_delay = min(self._most_delay, after.v[x] & 0xFF)
            case "FX75":  # Not every platform has more than eight flags.
                self._saved_flags = min(max(self._saved_flags, x + 1), 8)
            case "FX85":
                for register in range(self._saved_flags, x + 1):
                    machine.flags[register] = after.v[register] & 0xFF
            case "FX65" | "5XY3":
                for register, address in _addresses(word, before).items():
                    if not self._known[address]:
                        machine.memory[address] = after.v[register] & 0xFF
        family = self._families.get(opcode)
        if not family or opcode in _STORES:
            set_state(machine, before)
            machine.advance(1)
        if family:
            return self._run_family(family, word, before, after)
        adopt_choices(machine, word, after, self._glyphs)
        if opcode in GLYPH_HEIGHTS and not ORIGIN <= machine.i < self._rom_end:
            glyph = slice(machine.i, machine.i + GLYPH_HEIGHTS[opcode])
            self._known[glyph] = bytes(len(self._known[glyph]))
        return compare_states(state_of(machine), after, word) or crowded_glyphs(word, self._glyphs)

    def _run_family(
        self, family: _Family, word: int, before: State, after: State
    ) -> Difference | None:
        family.branch(word, "xochip" if self._rom_end > 0x1000 else "chip8")
        opcode, data = opcode_of(word), slice(before.i, before.i + 64)
        is_flag_unknown = opcode in _DISPLAY and self._note_pixels(family.machines[0], word, before)
        outcomes = {}
        for machine in family.machines:
            machine.memory[data] = self._machine.memory[data]
            machine.memory[before.pc], machine.memory[before.pc + 1 & 0xFFFF] = divmod(word, 256)
            set_state(machine, before)
            try:
                machine.advance(1)
            except MachineError:  # The emulator went on, so this is not its mixture.
                continue
            if is_flag_unknown and (after.v[0xF] in (0, 1) or machine.hires):
                machine.v[0xF] = after.v[0xF] & 0xFF
            if opcode == "BNNN" and after.pc == machine.pc & 0xFFF:
                machine.pc = after.pc
            outcomes[machine] = state_of(machine)
        if fitting := [machine for machine, state in outcomes.items() if state == after]:
            family.machines = fitting
        if fitting or not outcomes:
            return None
        nearest = max(outcomes.values(), key=lambda state: (state.v == after.v, state.i == after.i))
        return compare_states(nearest, after, word)

    def _note_pixels(self, machine: Machine, word: int, state: State) -> bool:
        """Keep track of the pixels that depend on the font. Does this sprite's vF depend on one?"""
        if opcode_of(word) == "00E0":
            self._unknown_planes &= ~machine.planes
            self._unknown_pixels *= bool(self._unknown_planes)
        elif opcode_of(word) != "DXYN":  # They may have moved anywhere.
            self._unknown_pixels = _WHOLE_SCREEN * bool(self._unknown_pixels)
        else:
            x, y, height, *_ = operands(word)
            area = _area(state.v[x], state.v[y], height, 1 if machine.hires else 2)
            if 0 in self._known[state.i : state.i + (height or 32) * machine.planes.bit_count()]:
                self._unknown_pixels |= area
                self._unknown_planes |= machine.planes
            return bool(area & self._unknown_pixels)
        return False

    def _warn(self, line: int, state: State, cause: str) -> None:
        if not self.report.warnings:
            place = f"line {line:,}, at {state.pc:03X}"
            self.report.warnings.append(f"{place}: {cause}; such steps are taken on trust")

    def _bug(self, line: int, word: int, before: State, after: State, wrong: Difference) -> Bug:
        opcode = opcode_of(word)
        named = [operands(word)[n] for n, letter in enumerate("XY") if letter in opcode]
        inputs = "".join(f"v{x:X} = {before.v[x]:02X}, " for x in dict.fromkeys(named))
        lines = [
            f"{title(opcode)} {wrong.verb} at {before.pc:03X}, on line {line:,} of the log",
            f"after {word:04X} with {inputs}i = {before.i:03X}, {wrong.detail}",
            explain(word, word_at(self._machine, before.pc + 2)),
            _EARLIER_CAUSES.get(opcode, ""),
        ]
        facts: dict[str, object] = {"line": line, "address": before.pc}
        suspects = [before.pc, before.pc + 1]  # The program may have rewritten the instruction.
        if opcode in ("FX65", "5XY3"):
            read = _addresses(word, before).items()
            suspects[:0] = [place for x, place in read if self._machine.memory[place] != after.v[x]]
        for address in [address for address in suspects if address in self._stores][:1]:
            at, pc, store = self._stores[address]
            facts["store"] = {"opcode": opcode_of(store), "line": at, "address": pc}
            lines.append(
                f"the byte at {address:03X} was stored by {title(opcode_of(store))}, which may be "
                f"the one at fault: {store:04X} at {pc:03X}, on line {at:,}"
            )
        return Bug(opcode, "wrong", "\n".join(filter(None, lines)), facts)


@cache
def _depends_on(word: int, quirk: str) -> bool:
    patterns = QUIRKS[quirk].opcodes.split()
    return opcode_of(word) not in {"FX01", *_DISPLAY} or any(matches(p, word) for p in patterns)


def _addresses(word: int, state: State) -> dict[int, int]:
    """Where a load or a store has each register, or each of FX33's digits."""
    opcode, (x, y, *_) = opcode_of(word), operands(word)
    first, last = (x, y) if "Y" in opcode else (0, 2 if opcode == "FX33" else x)
    registers = range(first, last + 1) if first <= last else range(first, last - 1, -1)
    return {register: state.i + offset & 0xFFFF for offset, register in enumerate(registers)}


@lru_cache(maxsize=4096)
def _area(x: int, y: int, height: int, scale: int) -> int:
    """A bit for each pixel that a sprite may cover, if it wraps."""
    row = (1 << (8 if height else 16) * scale) - 1 << x * scale % 128
    row = (row | row >> 128) & (1 << 128) - 1
    return sum(row << (y * scale + line) % 64 * 128 for line in range((height or 16) * scale))
