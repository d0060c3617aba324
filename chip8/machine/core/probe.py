"""The debugging loops. They run a processor one instruction at a time and look in between, so the
plain loop pays nothing for them. chip8.debug is their only user.
"""

from .base import Core

# Compiled, these are C variables. The first four are the bits that mark an address.
BREAK, WATCH, CODE, IDLE = 1, 2, 4, 8
NOWHERE = -1
WATCH_I = 1 << 16


class Probe:
    """Stops at breakpoints and changes, and notes what a fault's explanation will need."""

    def __init__(self) -> None:
        self.marks_buffer = bytearray(0x10000)  # By address.
        self.marks = self.marks_buffer
        self.pin = memoryview(self.marks_buffer)  # It cannot be resized while it has a view.

        self.armed_from = 0  # Breakpoints stop nothing until so many instructions have run.
        self.floor = 0  # Stop when the stack holds fewer calls.
        self.watched_registers = 0  # A bit for each, and then one for i.
        self.watches_pixel = False
        self.pixel_x = self.pixel_y = 0
        self.stops_at_output = False  # After anything that may be seen or heard.

        self.last_pc = NOWHERE
        self.left_code_at = NOWHERE  # The last instruction that led out of the code,
        self.left_code_for = NOWHERE  # and where to.
        # By address, of the last change: who made it, and the frame plus 1.
        self.writers = [0] * 0x10000
        self.write_frames = [0] * 0x10000
        self.old_bytes = [0] * 16
        self.old_registers = [0] * 16

    def run(self, core: Core, limit: int) -> str | None:
        """Like `Core.run`, but returns why it stopped early: break, change or return."""
        if core.halted or core.waiting:
            core.run(1)
            return None
        frame = core.frames
        for _ in range(limit):
            marked = self.marks[core.pc & core.memory_mask] & BREAK
            if marked and core.instructions >= self.armed_from:
                return "break"
            if self.step(core):
                return "change"
            if core.depth < self.floor:
                return "return"
            if core.frames != frame:
                break
        return None

    def step(self, core: Core) -> bool:
        """Run one instruction. Did it change anything that is watched?"""
        memory, mask, i, frame = core.memory, core.memory_mask, core.i, core.frames
        pc = core.pc & mask
        opcode = memory[pc] << 8 | memory[(pc + 1) & mask]
        written = bytes_written(opcode)
        for offset in range(written):
            self.old_bytes[offset] = memory[(i + offset) & mask]
        if self.watched_registers:
            for register in range(16):
                self.old_registers[register] = core.v[register]
        pixel = self.pixel(core) if self.watches_pixel else 0

        core.run(1)

        changed = self.stops_at_output and is_output(opcode)
        self.last_pc = pc
        if self.marks[pc] & CODE and not self.marks[core.pc & mask] & CODE:
            self.left_code_at, self.left_code_for = pc, core.pc & mask
        for offset in range(written):
            address = (i + offset) & mask
            if memory[address] != self.old_bytes[offset]:
                self.writers[address] = pc
                self.write_frames[address] = frame + 1
                changed |= self.marks[address] & WATCH != 0
        if self.watched_registers:
            changed |= self.watched_registers & WATCH_I != 0 and core.i != i
            for register in range(16):
                if self.watched_registers >> register & 1:
                    changed |= core.v[register] != self.old_registers[register]
        return changed or (self.watches_pixel and self.pixel(core) != pixel)

    def pixel(self, core: Core) -> int:
        return core.pixel(self.pixel_x, self.pixel_y)

    def last_write(self, address: int) -> tuple[int, int] | None:
        """The instruction's address and the frame, if this probe has seen the byte change."""
        address &= 0xFFFF
        if not self.write_frames[address]:
            return None
        return self.writers[address], self.write_frames[address] - 1


class Tally:
    """Counts instructions by address, and by the address at which their subroutine was entered."""

    def __init__(self, marks: bytes, entries: list[int]) -> None:
        """`entries` is where the program began, and then the subroutines that it is in now."""
        self.marks = [marks[address] for address in range(0x10000)]
        self.total = 0
        self.busy = 0  # Those outside the loops that only wait.
        self.counts = [0] * 0x10000
        self.calls = [0] * 0x10000
        self.own = [0] * 0x10000
        self.inclusive = [0] * 0x10000  # Of the calls that have returned.
        self.open_calls = [0] * 0x10000  # With recursion, only the outermost is counted.
        self.entries = [0] * 256  # These two are by the stack's depth.
        self.entered_at = [0] * 256
        for depth, entry in enumerate(entries):
            self.enter(depth, entry)

    def run_frame(self, core: Core) -> None:
        frame = core.frames
        while core.frames == frame:
            pc, depth = core.pc & core.memory_mask, core.depth
            if not core.run(1):
                continue
            self.total += 1
            self.counts[pc] += 1
            self.own[self.entries[depth]] += 1
            if not self.marks[pc] & IDLE:
                self.busy += 1
            if core.depth > depth:
                self.enter(core.depth, core.pc)
            elif core.depth < depth:
                self.leave(depth)

    def enter(self, depth: int, entry: int) -> None:
        self.entries[depth], self.entered_at[depth] = entry, self.total
        self.calls[entry] += 1
        self.open_calls[entry] += 1

    def leave(self, depth: int) -> None:
        entry = self.entries[depth]
        self.open_calls[entry] -= 1
        if not self.open_calls[entry]:
            self.inclusive[entry] += self.total - self.entered_at[depth]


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
