"""The whole computer: who runs next, interrupts, and frames.

A step is one instruction, of CHIP-8 or of the program's machine code, or as much of it as comes
before the video chip next acts. So a step may complete none.
"""

from collections.abc import Iterator
from typing import cast

import numpy as np
from numpy.typing import NDArray

from chip8.machine.diagnosis import diagnose_machine_code, diagnose_on_a_vip
from chip8.machine.platforms import Platform
from chip8.machine.state import COUNT, DELAY, DEPTH, FLAG, INDEX, PC, SOUND, declare
from octo.opcodes import Effect

from ..base import Core
from . import instructions
from .board import Board
from .cdp1802 import Cdp1802
from .colors import ColorBoard
from .interpreter import Interpreter
from .video import Video

# The few bytes of RCA's interpreter that programs are known to read.
KNOWN_BYTES = {0x000: 0x91, 0x006: 0xF8, 0x00D: 0x46, 0x1FF: 0x4B}
TWO_PAGE_HEADER = bytes.fromhex("1260 017A")
LONGEST_INSTRUCTION = 8  # Frames, with room to spare.
NO_LIMIT = 2**16  # More instructions than a frame holds.
FIRST_COLOR = 4  # The index of a lit pixel's colour 0, after the four backgrounds.
FILLS_REGISTERS = Effect.FILLS_REGISTERS.value


class Computer(Core):
    STATE = declare(
        **Core.STATE,
        cycles=COUNT,
        cpu=Cdp1802.STATE,
        video=Video.STATE,
        colors=ColorBoard.STATE,
        board=Board.STATE,
        interpreter=Interpreter.STATE,
        interrupted=FLAG,
        postponed=range(2**13),
        follows_interrupts=FLAG,
        tone_began=FLAG,
        last_count=COUNT,
        stalled_frames=range(LONGEST_INSTRUCTION + 1),
        idle_cycles=COUNT,
        video_cycles=COUNT,
    )

    def __init__(self, platform: Platform) -> None:
        Core.__init__(self, platform)
        self.video = Video()
        self.colors = ColorBoard()
        self.board = Board(self, self.video, self.colors)
        self.cpu = Cdp1802(self.board, self.memory_buffer)
        self.interpreter = Interpreter(self.cpu, self.board, self.video)

        self.interrupted = False  # Is an interrupt routine of the program's own running?
        self.postponed = 0  # How far off the next CHIP-8 action will be when that returns.
        # That routine's instructions are not steps, unless a debugger asks to follow them.
        self.follows_interrupts = False
        self.tone_began = False  # In this frame.
        self.last_count = 0  # Of instructions, at the end of the last frame.
        self.stalled_frames = 0
        self.idle_cycles = 0  # These two and `cycles` add up to all the cycles so far.
        self.video_cycles = 0

    def switch_on(self, rom: bytes) -> None:
        """Leave things as RCA's interpreter has them when it comes to the first instruction."""
        memory, origin = self.memory_buffer, self.board.origin
        for address, byte in KNOWN_BYTES.items():
            memory[address] = byte
        memory[origin : origin + len(rom)] = rom
        self.board.set_tone(0)

        # A two-page program that does not patch the interpreter expects to find it patched.
        if memory.startswith(TWO_PAGE_HEADER, 0x200) and memory[0x250] == 0:
            self.interpreter.lay_out_memory(True)
            self.cpu.add_to(0xB, -0x100)
            self.cpu.r[5] = 0x260
            self.video.start_at(1776)
            self.video.row_height = 2
        else:
            self.interpreter.lay_out_memory(False)
            self.cpu.r[5] = origin
            self.video.start_at(3326 if self.board.is_expanded else 3248)

    def run(self, limit: int) -> int:
        """In each step the program acts, and then the video chip, until the frame is over.

        `limit` counts steps, as `spent` does, so fewer instructions may complete.
        """
        frame, before, self.change_count = self.frames, self.instructions, 0
        while limit and self.frames == frame:
            taken = self.run_program(limit) if self.is_programs_turn() else 1
            self.spent += taken - 1  # The last one is not over until the chip has had its turn.
            while self.frames == frame and not self.is_programs_turn():
                self.run_video()
            self.spent = self.spent + 1 if self.frames == frame else 0
            limit -= taken
        return self.instructions - before

    def is_programs_turn(self) -> bool:
        return self.can_act() and (self.follows_interrupts or not self.interrupted)

    def can_act(self) -> bool:
        return self.video.cycle < self.video.due and not self.cpu.idle

    def run_program(self, steps: int) -> int:
        """Take at least one of these steps. Returns how many it took."""
        start, taken = self.video.cycle, 1
        if self.is_native():
            taken = self.run_machine_code(steps)
            self.instructions += taken
        else:
            self.run_chip8()
        self.cycles += self.video.cycle - start
        self.notice_end_of_interrupt()
        return taken

    def run_chip8(self) -> None:
        vip = self.interpreter
        while True:
            if not instructions.act(vip):
                opcode = vip.opcode
                vip.forget_instruction()
                raise diagnose_on_a_vip(self.cpu.r[5], opcode, self.platform, vip.has_two_pages)
            if not (vip.stage and self.can_act()):
                break

    def run_machine_code(self, limit: int) -> int:
        """Run instructions until something else needs attention. Returns how many."""
        was_sounding = self.cpu.q
        count = self.run_processor(limit)
        if not self.interrupted:
            self.tone_began |= self.cpu.q and not was_sounding
            self.interpreter.notice_return()
        return count

    def run_processor(self, limit: int) -> int:
        """Run the 1802 within the program's own memory. An attempt to leave it is one step."""
        count = self.cpu.run(self.video, limit, self.board.origin)
        if not count:
            self.leave_program()
        return max(count, 1)

    def leave_program(self) -> None:
        """Leaving is a fault, except to restart an interpreter that is patched for 64 rows."""
        vip, address = self.interpreter, self.cpu.r[self.cpu.p]
        is_patched = self.memory[0x7E] == 0x3F  # The mask for a sprite's row.
        if address != 0x0000 or not is_patched or self.interrupted:
            caller = vip.called_from if vip.in_machine_code else self.cpu.r[5]
            raise diagnose_machine_code(
                caller, vip.word_at(caller), address, self.platform, self.interrupted
            )
        vip.lay_out_memory(True)
        vip.in_machine_code = False
        self.cpu.r[5] = 0x1FA
        self.video.cycle += 38

    def run_video(self) -> None:
        """Whatever the picture needs next: the chip, the interrupt routine, or the frame's end."""
        video = self.video
        if self.cpu.idle and video.cycle < video.due:
            self.idle_cycles += video.due - video.cycle
            video.cycle = video.due
        start = video.cycle + self.postponed
        if video.cycle < video.due:
            self.run_interrupt_routine()
        elif not video.frame_is_over():
            self.serve_chip()
        else:
            self.end_frame()
            start = video.cycle + self.postponed
        self.video_cycles += video.cycle + self.postponed - start
        self.notice_end_of_interrupt()

    def run_interrupt_routine(self) -> None:
        """It takes turns with the chip's scan lines, a few instructions at a time."""
        cpu, video = self.cpu, self.video
        while not (cpu.ie or cpu.idle):
            if video.cycle < video.due:
                self.run_processor(NO_LIMIT)
            elif video.frame_is_over():
                break
            else:
                video.act(cpu, video.cycle)

    def serve_chip(self) -> None:
        now = self.video.cycle
        if not self.is_native():  # RCA's interpreter can be stopped at every second cycle.
            now = self.video.due + (now - self.video.due) % 2
        if not (self.video.act(self.cpu, now) and self.cpu.ie):
            return
        if self.interpreter.has_built_in_interrupt():
            self.interpreter.run_built_in_interrupt()
        else:
            if not self.is_native():
                self.interpreter.calls = self.interpreter.count_calls()
            self.cpu.interrupt()
            self.interrupted = True
            self.postponed += self.video.cycle - now
            self.video.cycle = now + 1

    def notice_end_of_interrupt(self) -> None:
        if self.interrupted and self.cpu.ie:
            self.video.cycle += self.postponed
            self.interrupted, self.postponed = False, 0

    def end_frame(self) -> None:
        if self.board.is_expanded:
            self.colors.show()
        self.speaker.play_frame(self.cpu.q or self.tone_began)
        self.tone_began = False
        self.video.next_frame()
        self.frames += 1
        self.notice_stall()

    def notice_stall(self) -> None:
        """After eight frames without an instruction, treat a running interrupt routine as the
        program; otherwise halt. A VIP that idles with its display off never wakes.
        """
        if self.waiting or self.instructions != self.last_count:
            self.last_count, self.stalled_frames, self.halted = self.instructions, 0, False
        elif self.stalled_frames < LONGEST_INSTRUCTION:
            self.stalled_frames += 1
        elif self.interrupted and not self.follows_interrupts:
            self.follows_interrupts = True
        else:
            self.halted = True

    def is_native(self) -> bool:
        """Is the processor in the program's own machine code?"""
        return self.interpreter.in_machine_code or self.interrupted

    def is_following(self) -> bool:
        """Is the program's own interrupt routine running, with each instruction as a step?"""
        return self.interrupted and self.follows_interrupts

    # For `Machine` and the debugger. interpreter.py says where each of CHIP-8's registers is kept.

    def chip8_calls(self) -> int:
        """How many of CHIP-8's own calls have not yet returned."""
        return self.interpreter.calls if self.is_native() else self.interpreter.count_calls()

    @property
    def under_way(self) -> bool:
        """Would the next step only go on with an instruction, or with waiting?"""
        if self.is_following():
            return not self.can_act()
        return self.interpreter.stage != 0 or not self.is_programs_turn()

    @property
    def needs_key(self) -> bool:
        """Will a wait go on until a key changes? The beep of FX0A ends by itself."""
        return self.waiting and instructions.needs_key(self.interpreter)

    @property
    def callers(self) -> tuple[int, ...]:
        """The addresses of the 0NNN whose machine code is running, and of what was interrupted."""
        vip = self.interpreter
        call: tuple[int, ...] = (vip.called_from,) if vip.in_machine_code else ()
        if not self.is_following():
            return call
        return (*call, self.native_address_before_interrupt() if call else self.cpu.r[5])

    def native_address(self) -> int:
        if self.is_following():
            return self.cpu.r[self.cpu.p]
        if not self.interpreter.in_machine_code:
            return -1
        return self.native_address_before_interrupt()

    def native_address_before_interrupt(self) -> int:
        return self.cpu.r[self.cpu.t & 0xF if self.interrupted else self.cpu.p]

    def register(self, number: int) -> int:
        cpu, vip = self.cpu, self.interpreter
        if number < INDEX:
            return vip.v(number)
        if number == INDEX:
            return cpu.r[0xA]
        if number == PC:  # As in the other core, it is past an instruction that waits or halted.
            is_stuck = self.waiting or (self.halted and not vip.in_machine_code)
            return (cpu.r[5] + (2 if is_stuck else 0)) & 0xFFFF
        if number == DEPTH:
            return self.chip8_calls() + vip.in_machine_code + self.is_following()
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

    def effects_of(self, opcode: int) -> int:
        """The registers are in memory, where any instruction may reach them."""
        return FILLS_REGISTERS

    def go_to(self, address: int) -> None:
        """Give up the instruction under way. An interrupt routine still runs to its end."""
        self.interpreter.forget_instruction()
        self.interpreter.in_machine_code = self.halted = False
        self.cpu.idle = self.cpu.idle and self.interrupted
        self.cpu.r[5] = address

    @property
    def calls(self) -> tuple[int, ...]:
        vip, count = self.interpreter, self.chip8_calls()
        first = vip.work_area(0xCD)
        return tuple([vip.word_at(first - 2 * call) for call in range(count)])

    def calling(self, entry: int) -> Iterator[None]:
        """An instruction under way will start afresh."""
        self.leave_interrupt()
        if self.is_native():
            raise ValueError("machine code is running, and it is using the stack")
        pc, stack_pointer = self.cpu.r[5], self.cpu.r[2]
        self.interpreter.push(pc)
        self.go_to(entry)
        try:
            yield
        finally:
            self.leave_interrupt()
            self.go_to(pc)
            self.cpu.r[2] = stack_pointer

    def leave_interrupt(self) -> None:
        """Step through the program's routine, which has its own things on top of the stack."""
        last_frame = self.frames + 1
        follows, count = self.follows_interrupts, self.instructions
        self.follows_interrupts = True
        try:
            while self.interrupted and self.frames <= last_frame:
                self.run(1)
        finally:
            self.follows_interrupts, self.instructions = follows, count

    def picture(self) -> NDArray[np.uint8]:
        """What the television last showed, which is not what the display's memory holds by now."""
        video, colors = self.video, self.colors
        lines = np.array(video.lines, ">u8") if video.showing else np.zeros(128, ">u8")
        lit = np.unpackbits(lines.view(np.uint8).reshape(128, 8)[:: video.row_height], axis=1)
        if not self.board.is_expanded:
            return lit
        cells = np.array(colors.shown_cells, np.uint8).reshape(32, 8).repeat(4, axis=0)
        shades = FIRST_COLOR + cells[:: video.row_height].repeat(8, axis=1)
        return np.where(lit, shades, colors.shown_background).astype(np.uint8)

    def pixel(self, x: int, y: int) -> int:
        """Read from the display's memory, so that the debugger sees a change when it is made."""
        board, line = self.board, y * self.video.row_height
        if x >= 64 or line >= 128:
            return 0
        if not board.read(self.interpreter.display(y * 8 + x // 8)) << x % 8 & 0x80:
            return board.colors.background
        cell = board.colors.cell_in_use(line // 4 * 8 + x // 8)
        return FIRST_COLOR + board.colors.cells[cell] if board.is_expanded else 1

    @property
    def hires(self) -> bool:
        return self.video.row_height < 4
