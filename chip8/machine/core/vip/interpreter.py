"""Where CHIP-8 keeps its state on a VIP, and how an instruction spends time.

The state lives in the processor's registers and in memory, where machine code expects it:

    R1  the interrupt routine     R6.1  the page that ends with v0 to vF    RA    i
    R2  the stack, in that page   R8.1  the delay timer                     RB.1  the display's page
    R5  the program counter       R8.0  the sound timer

An interrupt may fall within an instruction, so an instruction is a series of actions. Its handler
is called for each one, and ends by saying how long it is until the next (`then`) or until the
instruction is over (`finish`, `jump`). Until then R5 stays on the instruction.
"""

from chip8.machine.state import BYTE, FLAG, WORD, declare

from .board import Board
from .cdp1802 import Cdp1802
from .video import Video

START, ACT = 0, 1  # Stages. A handler with more than two numbers its own.
BUILT_IN_INTERRUPT = 0x8146
TWO_PAGE_INTERRUPT = 0x0206
INTERPRETER_LOOP = 0x0042  # Machine code returns by making R4, which holds this, the counter.


class Interpreter:
    STATE = declare(
        opcode=WORD,
        stage=range(8),
        count=BYTE,
        left=range(64),
        top=range(64),
        collided=FLAG,
        last_opcode=WORD,
        in_machine_code=FLAG,
        called_from=WORD,
        calls=range(251),
        has_two_pages=FLAG,
    )

    def __init__(self, cpu: Cdp1802, board: Board, video: Video) -> None:
        self.cpu = cpu
        self.board = board
        self.video = video

        self.opcode = 0  # The instruction under way, and its next action:
        self.stage = START
        self.count = 0  # Which byte, zone or key it has come to.
        self.left = self.top = 0  # A sprite's place.
        self.collided = False

        self.last_opcode = 0  # The last that left anything in R6 and R7.
        self.in_machine_code = False
        self.called_from = 0
        self.calls = 0  # How many were on the stack when machine code took over.
        self.has_two_pages = False

    def lay_out_memory(self, two_pages: bool) -> None:
        """The display takes the top of memory, and the page below has v0 to vF and the stack."""
        cpu, top_page = self.cpu, self.board.core.memory_mask >> 8
        self.has_two_pages = two_pages
        cpu.r[1] = TWO_PAGE_INTERRUPT if two_pages else BUILT_IN_INTERRUPT
        cpu.put_high(6, top_page - (2 if two_pages else 1))
        cpu.r[2] = self.work_area(0xCF)
        cpu.put_high(0xB, top_page)
        cpu.p, cpu.x = 3, 2

    # The state.

    def work_area(self, offset: int) -> int:
        return (self.cpu.r[6] & 0xFF00) + offset

    def v(self, x: int) -> int:
        return self.board.read(self.work_area(0xF0 + x) & 0xFFFF)

    def set_v(self, x: int, value: int) -> None:
        self.board.write(self.work_area(0xF0 + x), value & 0xFF)

    def display(self, offset: int) -> int:
        return ((self.cpu.r[0xB] & 0xFF00) + offset) & 0xFFFF

    def word_at(self, address: int) -> int:
        return self.board.read(address & 0xFFFF) << 8 | self.board.read((address + 1) & 0xFFFF)

    def push(self, address: int) -> None:
        """Nothing checks the depth: the stack just grows down into the program."""
        self.cpu.add_to(2, -1)
        self.board.write(self.cpu.r[2], address & 0xFF)
        self.cpu.add_to(2, -1)
        self.board.write(self.cpu.r[2], address >> 8 & 0xFF)

    def pop(self) -> int:
        self.cpu.add_to(2, 2)
        return self.word_at(self.cpu.r[2] - 2)

    def count_calls(self) -> int:
        """This is wrong while machine code runs, which keeps other things on the stack too."""
        return min(max(self.work_area(0xCF) - self.cpu.r[2], 0) // 2, 250)

    # Time.

    def then(self, cycles: int, stage: int) -> None:
        self.video.cycle += cycles
        self.stage = stage

    def acts_after(self, cycles: int) -> bool:
        """For an instruction with one action, so many cycles in: is it time?"""
        if self.stage != START:
            return True
        self.then(cycles, ACT)
        return False

    def await_interrupt(self, stage: int) -> None:
        """The processor idles, as after its own IDL."""
        self.cpu.idle = True
        self.then(2, stage)

    def begin_waiting(self) -> None:
        """As in the other core, an instruction that waits for a key counts as run."""
        if not self.board.core.waiting:
            self.board.core.instructions += 1
        self.board.core.waiting = True

    def finish(self, cycles: int) -> None:
        self.jump(cycles, self.cpu.r[5] + 2)

    def skip_if(self, cycles: int, condition: bool) -> None:
        if condition:
            self.jump(cycles + 4, self.cpu.r[5] + 4)
        else:
            self.finish(cycles)

    def jump(self, cycles: int, address: int) -> None:
        self.video.cycle += cycles
        self.cpu.r[5] = address & 0xFFFF
        if not self.board.core.waiting:
            self.board.core.instructions += 1
        if self.opcode >> 12:
            self.last_opcode = self.opcode
        self.forget_instruction()

    def forget_instruction(self) -> None:
        self.opcode, self.stage, self.count = 0, START, 0
        self.board.core.waiting = False

    # Machine code.

    def enter_machine_code(self, address: int) -> None:
        """Set the registers as RCA's interpreter leaves them, since routines rely on that."""
        cpu = self.cpu
        self.called_from = cpu.r[5]
        self.finish(0)
        self.calls = self.count_calls()
        cpu.p, cpu.x, cpu.r[3], cpu.r[4] = 3, 2, address, INTERPRETER_LOOP
        cpu.d, cpu.df = address & 0xFF, address >> 11
        cpu.put_high(7, cpu.r[6] >> 8)
        cpu.put_high(0xC, 0)
        cpu.put_low(0xF, address >> 8)
        if self.last_opcode:
            self.point_at_operands(self.last_opcode)
        self.last_opcode = 0
        self.in_machine_code = True

    def point_at_operands(self, opcode: int) -> None:
        """An instruction leaves R6 pointing at vX and R7 at vY, unless it had a use for them."""
        group, x, y = opcode >> 12, opcode >> 8 & 0xF, opcode >> 4 & 0xF
        first, second = 0xF0 + x, 0xF0 + y
        if group == 0xD:
            first, second = 0xFF, self.v(0xF)
        elif group == 0x8 and opcode & 0xF:
            first = 0xFF
        elif group == 0xB:
            second = 0xF0
        elif opcode & 0xF0FF in (0xF055, 0xF065):
            second = (0xF1 + x) & 0xFF
        self.cpu.put_low(6, first)
        self.cpu.put_low(7, second)

    def notice_return(self) -> None:
        if self.cpu.p == 4 and self.cpu.r[4] == INTERPRETER_LOOP:
            self.in_machine_code = False

    # The interrupt.

    def has_built_in_interrupt(self) -> bool:
        return self.cpu.r[1] == BUILT_IN_INTERRUPT

    def run_built_in_interrupt(self) -> None:
        """Show the picture, which keeps the processor busy for half the field; then the timers."""
        cpu = self.cpu
        if self.in_machine_code:
            self.push(cpu.d << 8 | cpu.x << 4 | cpu.p)
            self.pop()
        self.video.scan_page(cpu, cpu.r[0xB] >> 8)
        self.video.cycle += 1832
        if cpu.r[8] >> 8:
            cpu.add_to(8, -0x100)
            self.video.cycle += 8
        cpu.q = cpu.r[8] & 0xFF != 0
        if cpu.q:
            cpu.add_to(8, -1)
            self.video.cycle += 4
        cpu.add_to(9, 1)
