"""The loops of the debugger, the profiler and the play-tester.

Each runs any core one instruction at a time and looks at it in between, so the plain loop pays
nothing for them.
"""

import numpy as np

from chip8.machine.state import DELAY, DEPTH, INDEX, PC
from octo.opcodes import Effect, fixed_bits

from .base import Core

# Compiled, these are C variables. The first three are the bits that mark an address.
BREAK, WATCH, CODE = 1, 2, 4
NOWHERE = -1
LOW_64_BITS, MIXER = 2**64 - 1, 0x9E3779B97F4A7C15
RANDOM_MASK, RANDOM_BITS = fixed_bits("CXNN")
STORES, FILLS_REGISTERS = Effect.STORES.value, Effect.FILLS_REGISTERS.value
DRAWS, CHANGES_SCREEN = Effect.DRAWS.value, Effect.CHANGES_SCREEN.value
OUTPUT = (Effect.DRAWS | Effect.CHANGES_SCREEN | Effect.SOUNDS | Effect.SAVES_FLAGS).value


class Probe:
    """Stops at breakpoints and changes, and notes what a fault's explanation will need."""

    def __init__(self) -> None:
        self.marks_buffer = bytearray(0x10000)  # By address.
        self.marks = self.marks_buffer
        self.pin = memoryview(self.marks_buffer)  # It cannot be resized while it has a view.

        self.armed_from = 0  # Breakpoints stop nothing until so many instructions have run.
        self.stop_outside(0, 0, NOWHERE)
        self.watched_registers = 0  # A bit for each.
        self.pixel_x = self.pixel_y = NOWHERE
        self.stops_at_output = False  # After anything that may be seen or heard.

        self.last_pc = NOWHERE
        self.departure: tuple[int, int] | None = None  # The last step out of the code: from, to.
        self.writers = [0] * 0x10000  # The instruction that last changed each byte.
        # The frame of each thing's last change, plus 1. Registers and pixels need `start_index`.
        self.keeps_index = False
        self.write_frames = [0] * 0x10000
        self.register_frames = [0] * 17
        self.pixel_frames = np.zeros((192, 256), np.int64)
        self.changed_registers = 0
        self.old_bytes = [0] * 16
        self.old_registers = [0] * 17
        self.old_words = [0] * 512  # The display's, as they were last seen,
        self.flips = [0] * 128  # and the pixels that have changed since `catch_up`, on any plane.

    def disarm(self, marks: bytes) -> None:
        self.marks_buffer[:] = marks
        self.watched_registers = 0
        self.pixel_x = NOWHERE

    def stop_outside(self, start: int, end: int, deepest: int) -> None:
        """Stop outside these addresses, once the stack holds at most so many calls."""
        self.start, self.end, self.deepest = start, end, deepest

    def run(self, core: Core, limit: int) -> bool:
        """Like `Core.run`. Did it stop early, for any of its reasons?"""
        frame = core.frames
        self.note_registers(core, 0, FILLS_REGISTERS)  # A key, or the user, may have changed one.
        if core.halted or core.waiting:
            core.run(1)
            return False
        for _ in range(limit):
            pc = address_of(core)
            if self.marks[pc] & BREAK and core.instructions >= self.armed_from:
                return True
            if self.step(core, pc) or (self.deepest != NOWHERE and self.is_outside(core)):
                return True
            if core.frames != frame:
                break
        return False

    def is_outside(self, core: Core) -> bool:
        depth = core.register(DEPTH)
        return depth <= self.deepest and not self.start <= address_of(core) < self.end

    def step(self, core: Core, pc: int) -> bool:
        """Run the instruction at `pc`. Did it change anything that is watched?"""
        memory, mask, frame = core.memory, core.memory_mask, core.frames
        opcode = memory[pc & mask] << 8 | memory[(pc + 1) & mask]
        effects = core.effects_of(opcode)
        written = 16 if effects & STORES else 0
        i = core.register(INDEX) if written else 0
        for offset in range(written):
            self.old_bytes[offset] = memory[(i + offset) & mask]
        y = core.register(opcode >> 4 & 0xF) if effects & DRAWS else 0
        watches_pixel = self.pixel_x != NOWHERE
        pixel = core.pixel(self.pixel_x, self.pixel_y) if watches_pixel else 0

        core.run(1)

        changed = self.stops_at_output and effects & OUTPUT != 0
        self.last_pc = pc
        next_pc = core.register(PC) & mask
        if self.marks[pc] & CODE and not self.marks[next_pc] & CODE and core.native_address() < 0:
            self.departure = pc, next_pc
        for offset in range(written):
            address = (i + offset) & mask
            if memory[address] != self.old_bytes[offset]:
                changed |= self.note_write(address, frame)
        for offset in range(core.change_count):  # A VIP lists the bytes that it has changed.
            changed |= self.note_write(core.changes[offset], frame)
        if self.keeps_index and effects & DRAWS:
            self.note_flips(core, y, opcode & 0xF or 16)
        elif self.keeps_index and effects & CHANGES_SCREEN:
            self.note_flips(core, 0, 128)
        if self.keeps_index or self.watched_registers:
            registers = self.note_registers(core, opcode >> 8 & 0xF, effects)
            changed |= registers & self.watched_registers != 0
        return changed or (watches_pixel and core.pixel(self.pixel_x, self.pixel_y) != pixel)

    def note_write(self, address: int, frame: int) -> bool:
        """Record that a byte has changed, and say whether it is watched."""
        if address > 0xFFFF:  # The rest of MEGA-CHIP's memory is not followed.
            return False
        self.writers[address] = self.last_pc
        self.write_frames[address] = frame + 1
        return self.marks[address] & WATCH != 0

    def note_registers(self, core: Core, x: int, effects: int) -> int:
        """A bit for each register that has changed. Most instructions reach only vX, vF and i."""
        changed = self.note(core, x) | self.note(core, 0xF) | self.note(core, INDEX)
        if effects & FILLS_REGISTERS:
            for register in range(16):
                changed |= self.note(core, register)
        self.changed_registers |= changed
        return changed

    def note(self, core: Core, register: int) -> int:
        value = core.register(register)
        old, self.old_registers[register] = self.old_registers[register], value
        return (old != value) << register

    def note_flips(self, core: Core, y: int, height: int) -> None:
        """Look for changes in the rows that a sprite covers. Drawing itself pays nothing for it."""
        if (display := core.display) is None:
            return
        rows = display.rows if height <= 16 else 64  # Anything taller means the whole display.
        scale = 2 if display.doubles_lores and not display.is_hires else 1
        row = y * scale % display.y_period
        for _ in range(min(height * scale, rows)):
            for plane in range(display.plane_count):
                for half in range(2):
                    place = plane * 128 + row * 2 + half
                    word = display.words[place] if display.is_on else 0
                    self.flips[row * 2 + half] |= word ^ self.old_words[place]
                    self.old_words[place] = word
            row = row + 1 if row + 1 < rows else 0

    def start_index(self, core: Core) -> None:
        """Start recording changes. Call it for each new core, whose picture is then the old one."""
        self.keeps_index = True
        self.note_flips(core, 0, 128)
        self.flips = [0] * 128

    def catch_up(self, core: Core) -> None:
        """Bring the index up to date. What has changed since the last call counts as of now."""
        self.note_registers(core, 0, FILLS_REGISTERS)
        for register in range(17):
            if self.changed_registers >> register & 1:
                self.register_frames[register] = core.frames + 1
        self.changed_registers = 0
        if core.display is None or core.platform.hardware.true_color:
            self.pixel_frames[:] = core.frames + 1  # These pixels are not followed one by one.
        flipped = np.unpackbits(np.array(self.flips, ">u8").view(np.uint8)).reshape(64, 128)
        self.pixel_frames[:64, :128][flipped != 0] = core.frames + 1
        self.flips = [0] * 128

    def last_write(self, address: int) -> tuple[int, int] | None:
        """The instruction's address and the frame, if this probe has seen the byte change."""
        if address > 0xFFFF or not self.write_frames[address]:
            return None
        return self.writers[address], self.write_frames[address] - 1


class WaitFinder:
    """Notices a loop that comes back to the same state within a frame.

    Keys and timers hold still during a frame, so such a loop only waits for the next. States are
    compared by a 64-bit hash, at each jump backwards. A round that changes nothing counts even if
    a frame ends in the middle of it, as it may on a slow machine.
    """

    def __init__(self) -> None:
        self.period = 0  # If the last step closed such a loop, its instructions or cycles.
        self.known_memory = [0] * 0x10000
        self.memory_hash = 0
        self.stack_hashes = [0] * 256  # By depth.
        self.events = 0  # How often the program has drawn, sounded, or used chance or machine code.
        self.last_state = self.last_time = 0  # At the last jump backwards.
        self.states = [0] * 0x10000  # A hash table, in which a new entry replaces an old one.
        self.times = [0] * 0x10000

    def begin(self, core: Core) -> None:
        """Call it for each new core."""
        self.events += 1
        for address in range(min(core.memory_mask + 1, 0x10000)):
            self.known_memory[address] = core.memory[address]

    def step(self, core: Core, pc: int) -> int:
        """Run the instruction at `pc`, in place of `core.run(1)`."""
        mask, depth = core.memory_mask, core.register(DEPTH)
        opcode = core.memory[pc & mask] << 8 | core.memory[(pc + 1) & mask]
        effects, frame = core.effects_of(opcode), core.frames
        i = core.register(INDEX) if effects & STORES else 0
        ran = core.run(1)
        for offset in range(16 if effects & STORES else 0):
            self.note_byte(core, (i + offset) & mask)
        for offset in range(core.change_count):
            self.note_byte(core, core.changes[offset])
        # A VIP does not tell when it draws, but its sprites wait for the next frame.
        on_vip = core.counts_cycles and (core.native_address() >= 0 or core.frames != frame)
        if effects & OUTPUT or opcode & RANDOM_MASK == RANDOM_BITS or on_vip:
            self.events += 1
        self.period, new_depth = 0, core.register(DEPTH)
        if new_depth > depth:
            self.stack_hashes[new_depth & 0xFF] = mix(self.stack_hashes[depth & 0xFF], pc)
        elif ran and new_depth == depth and core.register(PC) <= pc:
            self.look_up_state(core)
        return ran

    def note_byte(self, core: Core, address: int) -> None:
        old, new = self.known_memory[address & 0xFFFF], core.memory[address]
        if old != new:
            self.memory_hash ^= mix(mix(1, address), old) ^ mix(mix(1, address), new)
            self.known_memory[address & 0xFFFF] = new

    def look_up_state(self, core: Core) -> None:
        state = mix(self.memory_hash ^ self.stack_hashes[core.register(DEPTH) & 0xFF], self.events)
        for number in range(PC + 1):  # v0 to vF, i and pc.
            state = mix(state, core.register(number))
        state = mix(state, inputs_of(core))
        now = core.cycles if core.counts_cycles else core.instructions
        entry = mix(state, core.frames)
        if state == self.last_state:
            self.period = now - self.last_time
        elif self.states[entry & 0xFFFF] == entry:
            self.period = now - self.times[entry & 0xFFFF]
        self.last_state, self.last_time = state, now
        self.states[entry & 0xFFFF], self.times[entry & 0xFFFF] = entry, now


class Tally:
    """Counts instructions, or on a VIP their cycles, for each address and each subroutine."""

    def __init__(self) -> None:
        self.waits = WaitFinder()
        self.total = 0
        self.waited = 0  # The part of this frame that went to waiting.
        self.awaited_inputs = NOWHERE  # A wait goes on for as long as the keys and timer are these.
        self.counts = [0] * 0x10000
        self.calls = [0] * 0x10000
        self.own = [0] * 0x10000
        self.inclusive = [0] * 0x10000  # Of the calls that have returned.
        self.open_calls = [0] * 0x10000  # With recursion, only the outermost is counted.
        self.entries = [0] * 256  # These two are by the stack's depth.
        self.entered_at = [0] * 256
        self.open_depths = 0

    def begin(self, core: Core, entries: list[int]) -> None:
        """Start a run that is inside these subroutines, outermost first."""
        self.end()
        self.waits.begin(core)
        self.awaited_inputs = NOWHERE
        for depth, entry in enumerate(entries):
            self.enter(depth, entry)

    def end(self) -> None:
        """Close the calls that are still open."""
        while self.open_depths:
            self.leave(self.open_depths - 1)

    def run_frame(self, core: Core) -> None:
        frame, start, self.waited = core.frames, self.total, 0
        is_circling = inputs_of(core) == self.awaited_inputs
        if not is_circling:
            self.awaited_inputs = NOWHERE
        while core.frames == frame:
            pc, cycles, was_waiting = address_of(core), core.cycles, core.waiting
            depth = core.register(DEPTH)
            ran = self.waits.step(core, pc)
            cost = core.cycles - cycles if core.counts_cycles else ran
            if not cost:
                continue
            self.total += cost
            self.counts[pc] += cost
            self.own[self.entries[depth]] += cost
            polls_keypad = core.counts_cycles and (was_waiting or core.waiting)
            if is_circling or polls_keypad:
                self.waited += cost
            elif self.waits.period:
                is_circling = True
                self.awaited_inputs = inputs_of(core)
                self.waited = min(self.waited + self.waits.period, self.total - start)
            depth = core.register(DEPTH)
            while self.open_depths <= depth:
                self.enter(self.open_depths, address_of(core))
            while self.open_depths - 1 > depth:  # Machine code may drop several at once.
                self.leave(self.open_depths - 1)

    def enter(self, depth: int, entry: int) -> None:
        self.entries[depth], self.entered_at[depth] = entry, self.total
        self.open_depths = depth + 1
        self.calls[entry] += 1
        self.open_calls[entry] += 1

    def leave(self, depth: int) -> None:
        entry, self.open_depths = self.entries[depth], depth
        self.open_calls[entry] -= 1
        if not self.open_calls[entry]:
            self.inclusive[entry] += self.total - self.entered_at[depth]


class Scout:
    """Presses keys, and counts what is new: an instruction, a depth of the stack, a value of i."""

    def __init__(self) -> None:
        self.waits = WaitFinder()
        self.reached = [False] * 0x10000
        self.pointed_at = [False] * 0x10000
        self.deepest = 0
        self.code_found = 0  # These two only grow.
        self.all_found = 0

    def play(self, core: Core, keys: list[int], end: int) -> None:
        """Run up to the frame `end`, or until a frame has reached new code.

        `keys` has a mask for each frame since the machine was switched on.
        """
        known = self.code_found
        while core.frames < end and self.code_found == known:
            core.hold(keys[core.frames])
            self.run_frame(core)

    def run_frame(self, core: Core) -> None:
        frame = core.frames
        while core.frames == frame:
            pc = address_of(core)
            if not (core.waiting or core.halted):
                self.note(core, pc)
            self.waits.step(core, pc)
            if self.waits.period and core.frames == frame:  # The rest of it holds nothing new.
                core.run_frames(1)

    def note(self, core: Core, pc: int) -> None:
        if not self.reached[pc]:
            self.reached[pc] = True
            self.code_found += 1
            self.all_found += 1
        depth, i = core.register(DEPTH), core.register(INDEX) & 0xFFFF
        if depth > self.deepest:
            self.deepest = depth
            self.all_found += 1
        if not self.pointed_at[i]:
            self.pointed_at[i] = True
            self.all_found += 1


def inputs_of(core: Core) -> int:
    return core.register(DELAY) << 32 | core.keys


def mix(state: int, value: int) -> int:
    """A hash of the two."""
    state = (state ^ value) * MIXER & LOW_64_BITS
    return state ^ state >> 32


def address_of(core: Core) -> int:
    """The address of the next instruction, or of the one that is waiting for a key."""
    if core.counts_cycles and core.native_address() >= 0:
        return core.native_address()
    return (core.register(PC) - (2 if core.waiting else 0)) & core.memory_mask & 0xFFFF
