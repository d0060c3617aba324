"""The debugging loops. They run any core one instruction at a time and look in between, so the
plain loop pays nothing for them. chip8.debug is their only user.
"""

import numpy as np

from .base import Core

# Compiled, these are C variables. The first four are the bits that mark an address.
BREAK, WATCH, CODE, IDLE = 1, 2, 4, 8
NOWHERE = -1
INDEX = 16  # Where `i` stands among the registers.
ANY = 0xFF65  # An instruction that may change any of them.


class Probe:
    """Stops at breakpoints and changes, and notes what a fault's explanation will need."""

    def __init__(self) -> None:
        self.marks_buffer = bytearray(0x10000)  # By address.
        self.marks = self.marks_buffer
        self.pin = memoryview(self.marks_buffer)  # It cannot be resized while it has a view.

        self.armed_from = 0  # Breakpoints stop nothing until so many instructions have run.
        self.floor = 0  # Stop when the stack holds fewer calls.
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
        self.pixel_frames = np.zeros((128, 128), np.int64)
        self.changed_registers = 0
        self.old_bytes = [0] * 16
        self.old_registers = [0] * 17

    def disarm(self, marks: bytes) -> None:
        self.marks_buffer[:] = marks
        self.watched_registers = 0
        self.pixel_x = NOWHERE

    def run(self, core: Core, limit: int) -> bool:
        """Like `Core.run`. Did it stop for a breakpoint, a change or a return?"""
        frame = core.frames
        self.note_registers(core, ANY)  # A key, or the user, may have changed one.
        if core.halted or core.waiting:
            core.run(1)
            return False
        for _ in range(limit):
            marked = self.marks[address_of(core)] & BREAK
            if marked and core.instructions >= self.armed_from:
                return True
            if self.step(core) or core.depth < self.floor:
                return True
            if core.frames != frame:
                break
        return False

    def step(self, core: Core) -> bool:
        """Run one instruction. Did it change anything that is watched?"""
        memory, mask, i, frame = core.memory, core.memory_mask, core.i, core.frames
        pc = address_of(core)
        # On a VIP everything is in memory, so the core itself lists what has changed.
        opcode = ANY if core.counts_cycles else memory[pc] << 8 | memory[(pc + 1) & mask]
        written = bytes_written(opcode)
        for offset in range(written):
            self.old_bytes[offset] = memory[(i + offset) & mask]
        y = core.v[opcode >> 4 & 0xF]
        watches_pixel = self.pixel_x != NOWHERE
        pixel = core.pixel(self.pixel_x, self.pixel_y) if watches_pixel else 0

        core.run(1)

        changed = self.stops_at_output and is_output(opcode)
        self.last_pc = pc
        if self.marks[pc] & CODE and not self.marks[core.pc & mask] & CODE and core.native_pc < 0:
            self.departure = pc, core.pc & mask
        for offset in range(written):
            address = (i + offset) & mask
            if memory[address] != self.old_bytes[offset]:
                changed |= self.note_write(address, frame)
        for offset in range(core.change_count):
            changed |= self.note_write(core.changes[offset], frame)
        if self.keeps_index and opcode >> 12 == 0xD:
            core.note_flips(y, opcode & 0xF or 16)
        elif self.keeps_index and opcode < 0x100 and opcode != 0x00EE:
            core.note_flips(0, 128)
        if self.keeps_index or self.watched_registers:
            changed |= self.note_registers(core, opcode) & self.watched_registers != 0
        return changed or (watches_pixel and core.pixel(self.pixel_x, self.pixel_y) != pixel)

    def note_write(self, address: int, frame: int) -> bool:
        """Is the byte watched?"""
        self.writers[address] = self.last_pc
        self.write_frames[address] = frame + 1
        return self.marks[address] & WATCH != 0

    def note_registers(self, core: Core, opcode: int) -> int:
        """A bit for each that the instruction has changed. Most reach only vX, vF and i."""
        x = opcode >> 8 & 0xF
        changed = self.note(x, core.v[x]) | self.note(0xF, core.v[0xF]) | self.note(INDEX, core.i)
        if opcode & 0xF01F == 0xF005 or opcode & 0xF00F == 0x5003:  # load, loadflags
            for register in range(16):
                changed |= self.note(register, core.v[register])
        self.changed_registers |= changed
        return changed

    def note(self, register: int, value: int) -> int:
        old, self.old_registers[register] = self.old_registers[register], value
        return (old != value) << register

    def start_index(self, core: Core) -> None:
        """Call it for each new core: what that already shows is no change."""
        self.keeps_index = True
        core.note_flips(0, 128)
        core.take_flips()

    def catch_up(self, core: Core) -> None:
        """Bring the index up to date. What has changed since the last call counts as of now."""
        self.note_registers(core, ANY)
        for register in range(17):
            if self.changed_registers >> register & 1:
                self.register_frames[register] = core.frames + 1
        self.changed_registers = 0
        flips = core.take_flips()
        self.pixel_frames[: flips.shape[0], : flips.shape[1]][flips != 0] = core.frames + 1

    def last_write(self, address: int) -> tuple[int, int] | None:
        """The instruction's address and the frame, if this probe has seen the byte change."""
        address &= 0xFFFF
        if not self.write_frames[address]:
            return None
        return self.writers[address], self.write_frames[address] - 1


class Tally:
    """Counts instructions, or on a VIP their cycles: by address, and by their subroutine's."""

    def __init__(self, marks: bytes) -> None:
        self.marks = [marks[address] for address in range(0x10000)]
        self.total = 0
        self.circling = False  # Has it gone back to the top of a loop that only waits?
        self.waited = 0  # Instructions since then, in this frame.
        self.counts = [0] * 0x10000
        self.calls = [0] * 0x10000
        self.own = [0] * 0x10000
        self.inclusive = [0] * 0x10000  # Of the calls that have returned.
        self.open_calls = [0] * 0x10000  # With recursion, only the outermost is counted.
        self.entries = [0] * 256  # These two are by the stack's depth.
        self.entered_at = [0] * 256
        self.open_depths = 0

    def begin(self, entries: list[int]) -> None:
        """End a run. The next began at the first entry, and is now in the others' subroutines."""
        while self.open_depths:
            self.leave(self.open_depths - 1)
        self.circling = False
        for depth, entry in enumerate(entries):
            self.enter(depth, entry)

    def run_frame(self, core: Core) -> None:
        frame, self.waited = core.frames, 0
        while core.frames == frame:
            pc, depth, cycles, was_waiting = address_of(core), core.depth, core.cycles, core.waiting
            ran = core.run(1)
            cost = core.cycles - cycles if core.counts_cycles else ran
            if not cost:
                continue
            self.total += cost
            self.counts[pc] += cost
            self.own[self.entries[depth]] += cost
            if core.counts_cycles and (was_waiting or core.waiting):  # It polls the keypad.
                self.waited += cost
            elif not self.marks[pc] & IDLE:
                # Keys and timers hold still within a frame, so a loop that it left was no wait.
                self.circling, self.waited = False, 0
            elif self.circling:
                self.waited += cost
            else:
                self.circling = ran > 0 and core.pc <= pc
            while self.open_depths <= core.depth:
                self.enter(self.open_depths, address_of(core))
            while self.open_depths - 1 > core.depth:  # Machine code may drop several at once.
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


def address_of(core: Core) -> int:
    """Of the next instruction, be it machine code, or of the one that is waiting for a key."""
    if core.native_pc >= 0:
        return core.native_pc
    return (core.pc - 2 if core.waiting else core.pc) & core.memory_mask


def bytes_written(opcode: int) -> int:
    """How many bytes at i an instruction stores: at most sixteen."""
    x, y = opcode >> 8 & 0xF, opcode >> 4 & 0xF
    if opcode & 0xF0FF == 0xF055:
        return x + 1
    if opcode & 0xF00F == 0x5002:
        return max(x, y) - min(x, y) + 1
    return 3 if opcode & 0xF0FF == 0xF033 else 0


def is_output(opcode: int) -> bool:
    if opcode >> 12 == 0xF:
        return opcode & 0xFF in (0x02, 0x18, 0x3A, 0x75)  # audio, buzzer, pitch, saveflags
    return opcode >> 12 == 0xD or (opcode < 0x100 and opcode != 0x00EE)
