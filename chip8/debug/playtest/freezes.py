"""Freezes: a program that can never again read a key, or change its picture or its sound.

The machine is deterministic. So if it comes back to the very same state, and has done none of those
things on the way, it will go round that way for ever. Nothing less counts as a freeze.
"""

from collections import defaultdict
from copy import copy
from itertools import groupby
from typing import NamedTuple

from chip8.debug.coverage import Coverage
from chip8.debug.faults import ExplainedError, Remark
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Stepper
from chip8.debug.timeline import Timeline
from chip8.debug.views import backtrace_lines
from chip8.machine.core.base import Core
from chip8.machine.engine import COMPILED
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF
from chip8.machine.script import Script
from chip8.machine.state import slots
from octo.opcodes import Effect, Flow, Opcode, decode, operands, size_of

# A proof is given up after so many frames or instructions, which take a second or so.
_MOST_FRAMES, _MOST_INSTRUCTIONS = (300_000, 200_000_000) if COMPILED else (5000, 1_000_000)
_MOST_STEPS = 100_000  # Of the loop, in the search for its lines.
_MOST_WRITERS = 5
# These parts of the state only count time. No instruction can read them.
_CLOCKS = ("frames", "instructions", "spent", "speaker.phase", "speaker.heard_from")


class Freeze(NamedTuple):
    address: int  # Of a test that never lets the program out of the loop, or else of its end.
    loop: frozenset[int]  # The addresses of its instructions.
    reads: frozenset[int]  # The addresses of the bytes that it reads.
    cause: str = "the program has frozen"


def find_freeze(machine: Machine, examined: set[object]) -> Freeze | None:
    """This runs the machine on. `examined` gathers the places whose long proof has been tried."""
    if (machine.pc, machine.stack) in examined:
        return None
    places: set[object] = set()
    length = cycle_length(machine, places)
    if length != 0:
        examined |= places
    return _examine_loop(machine, length) if length else None


def cycle_length(machine: Machine, places: set[object]) -> int | None:
    """Run until the state repeats, and return the number of instructions between the two.

    Returns 0 at any sign of life, and None if it gives up. This is Brent's method: one state is
    kept for comparison, and replaced after 1, 2, 4, 8... frames. `places` gets each frame's end.
    """
    machine.core.tested_keys = 0
    outputs, kept_registers, kept_state, kept_at = _outputs(machine), object(), object(), 0
    for frame in range(1, min(_MOST_FRAMES, _MOST_INSTRUCTIONS // machine.ipf) + 1):
        try:
            machine.run_frames(1)
            while machine.vip and machine.vip.under_way and not (machine.waiting or machine.halted):
                machine.advance(1)
        except MachineError:
            return 0
        if machine.core.tested_keys or machine.waiting or machine.halted:
            return 0
        if _outputs(machine) != outputs:
            return 0
        places.add((machine.pc, machine.stack))
        # These are quick to compare, and the whole state is not.
        registers = machine.pc, machine.i, bytes(machine.v), machine.delay, machine.sound
        if registers == kept_registers and _state(machine) == kept_state:
            return machine.instructions - kept_at
        if frame.bit_count() == 1:
            kept_registers, kept_state, kept_at = registers, _state(machine), machine.instructions
    return None


def _outputs(machine: Machine) -> object:
    return machine.shown.tobytes(), machine.buzzing and (machine.pitch, machine.pattern)


def _state(machine: Machine) -> object:
    """A VIP's own timing is left out. `_examine_loop` makes sure that the loop cannot see it."""
    parts = slots(machine.core, Core.STATE if machine.vip else machine.core.STATE)
    return [copy(getattr(each.owner, each.name)) for each in parts if each.path not in _CLOCKS]


def _examine_loop(machine: Machine, length: int) -> Freeze | None:
    """None if the loop is an ending, like `loop again`: it has no way out, and computes nothing."""
    loop: dict[int, Opcode] = {}
    reads: set[int] = set()
    visits: dict[tuple[int, int], set[bytes]] = defaultdict(set)  # The registers at each place.
    extensions = machine.platform.extensions
    for _ in range(min(length, _MOST_STEPS)):
        word = machine.word_at(machine.pc)
        row = decode(word, extensions)
        if row is None or (machine.vip and _sees_timing(machine, row)):
            return None
        loop[machine.pc] = row
        reads.update(range(machine.i, machine.i + _bytes_read(machine, row, word)))
        visits[-machine.depth, machine.pc].add(bytes(machine.v))
        machine.step()

    def has_way_out(address: int) -> bool:
        flow, after = loop[address].flow, address + loop[address].size
        branches = {after, after + size_of(machine.word_at(after), extensions)}
        return flow is Flow.COMPUTED_JUMP or (flow is Flow.SKIP and not branches <= loop.keys())

    last = max(visits)  # The outermost `again`.
    exits = [address for _, address in sorted(visits) if has_way_out(address)]
    if not exits and len(visits[last]) == 1:
        return None
    return Freeze(exits[-1] if exits else last[1], frozenset(loop), frozenset(reads))


def _sees_timing(machine: Machine, row: Opcode) -> bool:
    is_native = machine.native_pc is not None or Effect.RUNS_MACHINE_CODE in row.effects
    return is_native or machine.delay > 0 or row.handler == "set_random"


def _bytes_read(machine: Machine, row: Opcode, word: int) -> int:
    x, y, n, *_ = operands(word)
    if Effect.DRAWS in row.effects:
        return (n or 32) * machine.planes.bit_count()
    return {"load": x + 1, "load_range": abs(x - y) + 1, "set_pattern": 16}.get(row.handler, 0)


def explain_freeze(
    names: ProgramNames, machine: Machine, script: Script, frames: int, freeze: Freeze
) -> ExplainedError:
    """Repeat the game from power-on, to see who wrote what."""
    stepper, timeline = Stepper(names), Timeline(machine, script)
    stepper.follow(machine)
    while machine.frames < frames:
        timeline.advance(machine, MAX_IPF, stepper)
    for _ in range(_MOST_STEPS):  # The backtrace is to start at the line that is reported.
        if machine.pc == freeze.address:
            break
        timeline.advance(machine, 1, stepper)
    runs = Coverage(names, freeze.loop).runs(True)
    lines = " and ".join(
        f"{file}:{', '.join(run for _, run, _ in group)}"
        for file, group in groupby(runs, lambda run: run[0])
    )
    message = (
        f"{freeze.cause}: it will never again read a key, or change its picture or sound. "
        f"It goes round {lines or 'a loop outside its code'}"
    )
    # The loop reads its own instructions too, and those may have been overwritten.
    code = {address + offset for address in freeze.loop for offset in (0, 1)}
    written: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for address in sorted(freeze.reads | code):
        if (write := stepper.probe.last_write(address)) and write[0] not in freeze.loop:
            written[write[0]].append((write[1], address))
    remarks = [Remark("error", freeze.address, message)]
    for writer in sorted(written, key=lambda each: max(written[each]))[-_MOST_WRITERS:]:
        (_, first), *others = written[writer]
        what = names.label(first) + (f" to {names.label(others[-1][1])}" if others else "")
        note = f"in frame {max(written[writer])[0]:,} this last wrote {what}, which the loop reads"
        remarks.append(Remark("note", writer, note))
    return ExplainedError(names, remarks, backtrace_lines(names, machine))
