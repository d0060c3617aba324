"""The computer as a `Core`, whose fields are here only copies of registers and memory."""

import numpy as np
from numpy.typing import NDArray

from chip8.machine.platforms import Platform
from chip8.machine.state import BYTE, COUNT, declare

from ..base import Core
from .computer import Computer

FIRST_COLOR = 4  # The index of a lit pixel's colour 0, after the four backgrounds.


class Cosmac(Core):
    STATE = declare(
        **Core.STATE,
        computer=Computer.STATE,
        cycles=COUNT,
        native_pc=range(-1, 2**16),
        depth=BYTE,
        published_v=BYTE,
    )

    def __init__(self, platform: Platform) -> None:
        Core.__init__(self, platform)
        self.computer = Computer(self)
        self.cpu, self.interpreter = self.computer.cpu, self.computer.interpreter
        self.published_v = [0] * 16

    def load(self, rom: bytes) -> None:
        self.computer.switch_on(rom)
        self.publish()

    def run(self, limit: int) -> int:
        """`limit` counts steps, as `spent` does, so fewer instructions may complete."""
        before, self.change_count = self.instructions, 0
        self.take_in()
        try:
            self.computer.run(limit)
        finally:
            self.publish()
        return self.instructions - before

    def take_in(self) -> None:
        if self.pc != self.visible_pc():
            self.go_to(self.pc)
        self.cpu.r[0xA] = self.i
        self.cpu.r[8] = self.delay << 8 | self.speaker.timer
        for x in range(16):
            if self.v[x] != self.published_v[x]:  # Otherwise `memory` may have the newer value.
                self.interpreter.set_v(x, self.v[x])

    def publish(self) -> None:
        cpu, vip, computer = self.cpu, self.interpreter, self.computer
        self.pc, self.native_pc, self.i = self.visible_pc(), computer.native_address(), cpu.r[0xA]
        self.delay, self.speaker.timer = cpu.r[8] >> 8, cpu.r[8] & 0xFF
        for x in range(16):
            self.v[x] = self.published_v[x] = vip.v(x)
        if not computer.is_native():
            vip.count_calls()
        is_following = computer.interrupted and computer.follows_interrupts
        self.depth = vip.calls + vip.in_machine_code + is_following

    def visible_pc(self) -> int:
        """As in the other core, it is already past an instruction that waits or has halted."""
        is_stuck = self.waiting or (self.halted and not self.interpreter.in_machine_code)
        return (self.cpu.r[5] + (2 if is_stuck else 0)) & 0xFFFF

    def go_to(self, address: int) -> None:
        """Give up the instruction under way. An interrupt routine still runs to its end."""
        self.interpreter.forget_instruction()
        self.interpreter.in_machine_code = self.halted = False
        self.cpu.idle = self.cpu.idle and self.computer.interrupted
        self.cpu.r[5] = address

    @property
    def calls(self) -> tuple[int, ...]:
        vip = self.interpreter
        first = vip.work_area(0xCD)
        return tuple([vip.word_at(first - 2 * call) for call in range(vip.calls)])

    def divert(self, entry: int) -> tuple[int, ...]:
        """An instruction under way will start afresh."""
        self.leave_interrupt()
        if self.computer.is_native():
            raise ValueError("machine code is running, and it is using the stack")
        place = self.cpu.r[5], self.cpu.r[2]
        self.interpreter.push(self.cpu.r[5])
        self.go_to(entry)
        self.publish()
        return place

    def resume(self, place: tuple[int, ...]) -> None:
        self.leave_interrupt()
        self.go_to(place[0])
        self.cpu.r[2] = place[1]
        self.publish()

    def leave_interrupt(self) -> None:
        """Step through the program's routine, which has its own things on top of the stack."""
        computer, last_frame = self.computer, self.frames + 1
        follows, instructions = computer.follows_interrupts, self.instructions
        self.take_in()
        computer.follows_interrupts = True
        try:
            while computer.interrupted and self.frames <= last_frame:
                computer.run(1)
        finally:
            computer.follows_interrupts, self.instructions = follows, instructions
            self.publish()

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
        """This one is from the display's memory, so that a change points at its instruction."""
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
