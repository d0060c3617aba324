"""Follows an emulator's log of a real game, and stops at the first step that is wrong.

Each step starts from the registers in the log. Our machine supplies what a log does not show:
memory, the stack and the screen. What the emulator may choose is taken from the log's next line.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

from chip8.doctor import reference
from chip8.doctor.protocol import State, Symptom, is_answer, parse_state
from chip8.doctor.reference import GLYPH_HEIGHTS, Reference, Report, compare_states, opcode_of
from chip8.machine.faults import MachineError
from chip8.machine.platforms import XO_CHIP
from chip8.machine.quirks import QUIRKS
from octo.errors import InputError
from octo.opcodes import ORIGIN, explain, operands

_PLATFORM = replace(XO_CHIP, stack_depth=255, full_stack_drops_oldest=True, key_index_masked=True)
_STORES = ("FX55", "FX33", "5XY2")
_DISPLAY = ("DXYN", "00E0", "00CN", "00DN", "00FB", "00FC", "00FE", "00FF", "FX01")
_DISPLAY_QUIRKS = (
    "sprites_wrap lores_big_sprite collision_counts_rows mode_switch_clears "
    "lores_scrolls_half_pixels"
)
# The opcodes that quirks change, and those quirks. Opcodes with the same quirks are a family.
_FAMILIES = {
    **dict.fromkeys(("8XY6", "8XYE"), "shifts_in_place"),
    **dict.fromkeys(("8XY1", "8XY2", "8XY3"), "logic_clears_vf"),
    **dict.fromkeys(("FX55", "FX65"), "load_store_advance"),
    **dict.fromkeys(_DISPLAY, _DISPLAY_QUIRKS),
    "BNNN": "jump_adds_vx",
}
_EARLIER_CAUSES = {
    "DXYN": "an earlier sprite, clear or scroll may also have left the wrong pixels",
    "00EE": "2NNN may also have pushed the wrong address",
    "FX07": "the timer can only count down from what FX15 set, and stops at 0",
    "FX85": "FX75 may also have saved the wrong value",
}
_WHOLE_SCREEN = (1 << 128 * 64) - 1


def follow(rom: bytes, lines: Iterable[str], name: str) -> Report:
    follower, states = _Follower(rom), _states(lines, name)
    report = follower.report
    number, before = next(states, (0, None))
    if before is None:
        raise InputError(f"{name}: no line starts with `=`; print the state before each step")
    if before.pc != ORIGIN:
        raise InputError(
            f"{name}:{number}: pc starts at {before.pc:X}, not at 200; print it in hexadecimal, "
            "before the instruction is fetched"
        )
    for next_number, after in states:
        report.checked += 1
        follower.step(number, before, after)
        if report.bugs:
            break
        number, before = next_number, after
    for quirk, family in follower.met.items():
        if len(values := {getattr(one.platform, quirk) for one in follower.machines[family]}) == 1:
            report.quirks[quirk] = values.pop()
    return report


def _states(lines: Iterable[str], name: str) -> Iterator[tuple[int, State]]:
    last = ""
    for number, line in enumerate(lines, 1):
        # If the emulator was killed, its last line may stop short.
        if is_answer(line) and (line[-1] == "\n" or len(line) >= len(last) - 1):
            try:
                yield number, parse_state(last := line)
            except ValueError as error:
                raise InputError(f"{name}:{number}: {error}") from None


class _Follower:
    def __init__(self, rom: bytes) -> None:
        self.report = Report()
        # A family runs on a machine for each mixture of its quirks that the log has not ruled out.
        self.machines = {family: [Reference(rom, _PLATFORM)] for family in set(_FAMILIES.values())}
        self.met: dict[str, str] = {}  # The quirks that a step has depended on, with their family.
        self._ours = Reference(rom, _PLATFORM)
        self._memory = self._ours.memory
        self._rom_end = ORIGIN + len(rom)
        # Below the ROM is the emulator's own font, and beyond 4K it may have no memory.
        self._known = bytearray(ORIGIN).ljust(max(self._rom_end, 0x1000), b"\1")
        self._known += bytes(0x10000 - len(self._known))
        self._stores: dict[int, tuple[int, int, int]] = {}  # The line, pc and word, by address.
        self._saved_flags = 0
        self._unknown_pixels = 0  # A bit for each of 128 by 64, where unknown bytes were drawn,
        self._unknown_planes = 0  # and the planes that those may be on.
        self._most_delay = 0xFF
        self._key_register: int | None = None  # While an FX0A may still be waiting.
        self._has_key = False
        self._last_opcode = ""

    def step(self, line: int, before: State, after: State) -> None:
        pc = before.pc
        opcode = opcode_of(word := self._memory[pc] << 8 | self._memory[pc + 1 & 0xFFFF])
        if before == after and "DXYN" in (opcode, self._last_opcode):
            return  # It waits for the display.
        is_checked = True
        if (x := self._key_register) is not None:
            with_key = before.with_register(x, after.v[x] & 0xF)
            if after in (before, with_key):
                self._has_key |= after != before
                return
            # The key may come together with the next instruction, and then no line shows it.
            self._key_register, is_checked = None, self._has_key
            before = before if self._has_key or after.v[x] == before.v[x] else with_key
        self._last_opcode = opcode
        if opcode in ("0000", "00FD"):
            return
        if opcode in ("", "0NNN") or not self._known[pc]:
            self._warn(line, pc, f"{word:04X} is no instruction that the doctor can check")
            return
        try:
            symptom = self._run(opcode, word, before, after)
        except MachineError as error:
            self._warn(line, pc, error.cause)
            return
        if symptom and is_checked:
            self._blame(line, word, before, after, symptom)
        elif opcode in _STORES:
            for address in _addresses(word, before.i).values():
                self._known[address], self._stores[address] = 1, (line, pc, word)

    def _run(self, opcode: str, word: int, before: State, after: State) -> Symptom | None:
        ours, x = self._ours, operands(word).x
        match opcode:  # Take over the keys, the timer and the unknown bytes that the emulator had.
            case "FX0A":
                pc = before.pc if after.pc == before.pc else before.pc + 2
                self._key_register = None if pc == before.pc else x
                self._has_key = after.v[x] != before.v[x]
                key = after.v[x] & 0xF if self._has_key else before.v[x]
                return compare_states(before._replace(pc=pc).with_register(x, key), after, word)
            case "EX9E" | "EXA1":
                is_down = (after.pc != before.pc + 2) == (opcode == "EX9E")
                ours.core.keys = 0xFFFF if is_down else 0
            case "FX15":
                self._most_delay = before.v[x]
            case "FX07":
                ours.delay = self._most_delay = min(self._most_delay, after.v[x])
            case "FX75":  # Not every platform has more than eight flags.
                self._saved_flags = min(max(self._saved_flags, x + 1), 8)
            case "FX85":
                ours.flags[self._saved_flags :] = after.v[self._saved_flags :]
            case "FX65" | "5XY3":
                for register, address in _addresses(word, before.i).items():
                    if not self._known[address]:
                        self._memory[address] = after.v[register]
        family = _FAMILIES.get(opcode)
        if not family or opcode in _STORES:
            expected = ours.step_from(before)
        if family:
            expected = self._run_family(family, word, before, after)
        elif opcode == "CXNN" or opcode in GLYPH_HEIGHTS:
            if symptom := ours.adopt_choices(word, after):
                return symptom
            expected = ours.state()
            if opcode in GLYPH_HEIGHTS and not ORIGIN <= after.i < self._rom_end:
                glyph = slice(after.i, after.i + GLYPH_HEIGHTS[opcode])
                self._known[glyph] = bytes(len(self._known[glyph]))
        return (
            None if expected == after else compare_states(self._wrap(expected, after), after, word)
        )

    def _wrap(self, state: State, seen: State) -> State:
        """If the game fits in 4K, the emulator may keep only twelve bits of pc and of i."""
        if self._rom_end <= 0x1000 and seen[:2] == (state.pc & 0xFFF, state.i & 0xFFF):
            return state._replace(pc=seen.pc, i=seen.i)
        return state

    def _run_family(self, family: str, word: int, before: State, after: State) -> State:
        """Drops the mixtures that this step rules out, and returns the nearest outcome."""
        first = self.machines[family][0]
        for quirk in _quirks_of(word, first.hires, family) - self.met.keys():
            self.met[quirk] = family
            self.machines[family] = [
                machine.moved_to(replace(machine.platform, **{quirk: value}))
                for machine in self.machines[family]
                for value in reference.choices(quirk)
            ]
        code, data = slice(before.pc, before.pc + 2), slice(before.i, before.i + 64)
        is_flag_unknown = family == _DISPLAY_QUIRKS and self._note_pixels(first, word, before)
        outcomes = {}
        for machine in self.machines[family]:
            memory = machine.memory
            memory[code], memory[data] = self._memory[code], self._memory[data]
            state = machine.step_from(before)
            if is_flag_unknown and (after.v[0xF] in (0, 1) or machine.hires):
                state = state.with_register(0xF, after.v[0xF])
            outcomes[machine] = state if state == after else self._wrap(state, after)
        if fitting := [machine for machine, state in outcomes.items() if state == after]:
            self.machines[family] = fitting
            return after
        return max(outcomes.values(), key=lambda state: (state.v == after.v, state.i == after.i))

    def _note_pixels(self, machine: Reference, word: int, state: State) -> bool:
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

    def _warn(self, line: int, pc: int, cause: str) -> None:
        if not self.report.warnings:
            warning = f"line {line:,}, at {pc:03X}: {cause}; such steps are taken on trust"
            self.report.warnings.append(warning)

    def _blame(self, line: int, word: int, before: State, after: State, wrong: Symptom) -> None:
        opcode = opcode_of(word)
        named = [operands(word)[n] for n, letter in enumerate("XY") if letter in opcode]
        inputs = "".join(f"v{x:X} = {before.v[x]:02X}, " for x in dict.fromkeys(named))
        verb = f"{wrong.verb} at {before.pc:03X}, on line {line:,} of the log"
        detail = f"after {word:04X} with {inputs}i = {before.i:03X}, {wrong.detail}"
        notes = [explain(word, self._ours.word_at(before.pc + 2)), _EARLIER_CAUSES.get(opcode, "")]
        facts: dict[str, object] = {"line": line, "address": before.pc}
        read = _addresses(word, before.i) if opcode in ("FX65", "5XY3") else {}
        suspects = [address for x, address in read.items() if self._memory[address] != after.v[x]]
        # The program may also have rewritten the instruction itself.
        if stored := [one for one in (*suspects, before.pc, before.pc + 1) if one in self._stores]:
            at, pc, store = self._stores[stored[0]]
            facts["store"] = {"opcode": opcode_of(store), "line": at, "address": pc}
            notes.append(
                f"the byte at {stored[0]:03X} was stored by {reference.title(opcode_of(store))}, "
                f"which may be the one at fault: {store:04X} at {pc:03X}, on line {at:,}"
            )
        self.report.add(opcode, Symptom(verb, detail), notes, **facts)


@cache
def _quirks_of(word: int, hires: bool, family: str) -> set[str]:
    """Those of the family's quirks that can change this instruction."""
    found = {quirk for quirk in family.split() if QUIRKS[quirk].applies_to(word)}
    return found if hires else found - {"collision_counts_rows"}


@lru_cache(maxsize=4096)
def _addresses(word: int, i: int) -> dict[int, int]:
    """Where a load or a store has each register, or each of FX33's digits."""
    opcode, (x, y, *_) = opcode_of(word), operands(word)
    first, last = (x, y) if "Y" in opcode else (0, 2 if opcode == "FX33" else x)
    registers = range(first, last + 1) if first <= last else range(first, last - 1, -1)
    return {register: i + offset & 0xFFFF for offset, register in enumerate(registers)}


@lru_cache(maxsize=4096)
def _area(x: int, y: int, height: int, scale: int) -> int:
    """A bit for each pixel that a sprite may cover, if it wraps."""
    row = (1 << (8 if height else 16) * scale) - 1 << x * scale % 128
    row = (row | row >> 128) & (1 << 128) - 1
    return sum(row << (y * scale + line) % 64 * 128 for line in range((height or 16) * scale))
