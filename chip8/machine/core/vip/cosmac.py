"""The computer as a `Core`. interpreter.py says where it keeps each of CHIP-8's registers."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from chip8.machine.platforms import Platform
from chip8.machine.state import COUNT, DELAY, DEPTH, INDEX, PC, SOUND, declare
from octo.opcodes import Effect

from ..base import Core
from .computer import Computer

FIRST_COLOR = 4  # The index of a lit pixel's colour 0, after the four backgrounds.
FILLS_REGISTERS = Effect.FILLS_REGISTERS.value


class Cosmac(Core):
    STATE = declare(**Core.STATE, computer=Computer.STATE, cycles=COUNT)

    def __init__(self, platform: Platform) -> None:
        Core.__init__(self, platform)
        self.computer = Computer(self)
        self.cpu, self.interpreter = self.computer.cpu, self.computer.interpreter

    def switch_on(self, rom: bytes) -> None:
        self.computer.switch_on(rom)

    def run(self, limit: int) -> int:
        """`limit` counts steps, as `spent` does, so fewer instructions may complete."""
        before, self.change_count = self.instructions, 0
        self.computer.run(limit)
        return self.instructions - before

    def register(self, number: int) -> int:
        cpu, vip, computer = self.cpu, self.interpreter, self.computer
        if number < INDEX:
            return vip.v(number)
        if number == INDEX:
            return cpu.r[0xA]
        if number == PC:  # As in the other core, it is past an instruction that waits or halted.
            is_stuck = self.waiting or (self.halted and not vip.in_machine_code)
            return (cpu.r[5] + (2 if is_stuck else 0)) & 0xFFFF
        if number == DEPTH:
            is_following = computer.interrupted and computer.follows_interrupts
            return computer.chip8_calls() + vip.in_machine_code + is_following
        return cpu.r[8] >> 8 if number == DELAY else cpu.r[8] & 0xFF

    def set_register(self, number: int, value: int) -> None:
        if number == INDEX:
            self.cpu.r[0xA] = value
        elif number == DELAY:
            self.cpu.put_high(8, value)
        elif number == SOUND:
            self.cpu.put_low(8, value)
        elif value != self.register(PC):
            self.go_to(value)

    @property
    def registers(self) -> bytearray:
        """A view of memory. If machine code has moved them out of the RAM, they read 0."""
        start = self.interpreter.work_area(0xF0)
        return cast(bytearray, memoryview(self.memory_buffer)[start : start + 16] or bytearray(16))

    def native_address(self) -> int:
        return self.computer.native_address()

    def effects_of(self, opcode: int) -> int:
        """The registers are in memory, where any instruction may reach them."""
        return FILLS_REGISTERS

    def go_to(self, address: int) -> None:
        """Give up the instruction under way. An interrupt routine still runs to its end."""
        self.interpreter.forget_instruction()
        self.interpreter.in_machine_code = self.halted = False
        self.cpu.idle = self.cpu.idle and self.computer.interrupted
        self.cpu.r[5] = address

    @property
    def calls(self) -> tuple[int, ...]:
        vip, count = self.interpreter, self.computer.chip8_calls()
        first = vip.work_area(0xCD)
        return tuple([vip.word_at(first - 2 * call) for call in range(count)])

    def divert(self, entry: int) -> tuple[int, ...]:
        """An instruction under way will start afresh."""
        self.leave_interrupt()
        if self.computer.is_native():
            raise ValueError("machine code is running, and it is using the stack")
        place = self.cpu.r[5], self.cpu.r[2]
        self.interpreter.push(self.cpu.r[5])
        self.go_to(entry)
        return place

    def resume(self, place: tuple[int, ...]) -> None:
        self.leave_interrupt()
        self.go_to(place[0])
        self.cpu.r[2] = place[1]

    def leave_interrupt(self) -> None:
        """Step through the program's routine, which has its own things on top of the stack."""
        computer, last_frame = self.computer, self.frames + 1
        follows, instructions = computer.follows_interrupts, self.instructions
        computer.follows_interrupts = True
        try:
            while computer.interrupted and self.frames <= last_frame:
                computer.run(1)
        finally:
            computer.follows_interrupts, self.instructions = follows, instructions

    def picture(self) -> NDArray[np.uint8]:
        """What the television last showed, which is not what the display's memory holds by now."""
        video, colors = self.computer.video, self.computer.colors
        lines = np.array(video.lines, ">u8") if video.showing else np.zeros(128, ">u8")
        lit = np.unpackbits(lines.view(np.uint8).reshape(128, 8)[:: video.row_height], axis=1)
        if not self.computer.board.is_expanded:
            return lit
        cells = np.array(colors.shown_cells, np.uint8).reshape(32, 8).repeat(4, axis=0)
        shades = FIRST_COLOR + cells[:: video.row_height].repeat(8, axis=1)
        return np.where(lit, shades, colors.shown_background).astype(np.uint8)

    def pixel(self, x: int, y: int) -> int:
        """Read from the display's memory, so that the debugger sees a change when it is made."""
        board, line = self.computer.board, y * self.computer.video.row_height
        if x >= 64 or line >= 128:
            return 0
        if not board.read(self.interpreter.display(y * 8 + x // 8)) << x % 8 & 0x80:
            return board.colors.background
        cell = board.colors.cell_in_use(line // 4 * 8 + x // 8)
        return FIRST_COLOR + board.colors.cells[cell] if board.is_expanded else 1

    @property
    def hires(self) -> bool:
        return self.computer.video.row_height < 4
