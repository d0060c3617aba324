"""The processor: its state, its instructions, and the frame that paces them.

Names are the field's own: in an opcode, X and Y are register numbers, and N, NN and NNN are its
last one, two and three hex digits. `i` is the index register, and vF doubles as the flag.
"""

import numpy as np
from numpy.typing import NDArray

from chip8.machine import operations as op
from chip8.machine.faults import diagnose
from chip8.machine.fonts import LARGE_FONT_ADDRESS, SMALL_FONT_ADDRESS
from chip8.machine.platforms import Platform
from chip8.machine.state import WORD, declare

from .base import Core
from .display import Display

# Compiled, these are C variables.
SMALL_DIGITS = SMALL_FONT_ADDRESS
LARGE_DIGITS = LARGE_FONT_ADDRESS
BEYOND_REACH = 0xFFFFF  # More than any sum of `i` and a register.


class Processor(Core):
    STATE = declare(
        **Core.STATE,
        calls=WORD,
        key_register=range(16),
        display=Display.STATE,
    )

    def __init__(self, platform: Platform) -> None:
        super().__init__(platform)
        self.stack = [0] * 256
        self.key_register = 0  # Where FX0A will put the key.
        self.display = Display(platform, self.memory_buffer)

        self.flags = self.flags_buffer
        self.operations_buffer = op.table_for(platform)
        self.operations = self.operations_buffer
        self.pc_mask = self.memory_mask if platform.pc_wraps else 0xFFFF
        self.index_mask = 0xFFF if platform.index_overflow == "wrap" else 0xFFFF
        self.index_limit = 0xFFF if platform.index_overflow == "fault" else BEYOND_REACH
        self.key_mask = 0xF if platform.key_index_masked else 0xFF
        self.stack_depth = platform.stack_depth
        self.flag_registers = platform.flag_registers
        self.shifts_in_place = platform.shifts_in_place
        self.logic_clears_vf = platform.logic_clears_vf
        self.result_overwrites_flag = platform.result_overwrites_flag
        self.load_store_advances = platform.load_store_advance != "0"
        self.load_store_extra = 1 if platform.load_store_advance == "x+1" else 0
        self.jump_adds_vx = platform.jump_adds_vx
        self.skips_long_load = platform.skips_long_load
        self.waits_in_hires = platform.display_wait == "always"
        self.key_wait_beeps = platform.key_wait_beeps

    @property
    def calls(self) -> tuple[int, ...]:
        return tuple([self.stack[level] for level in range(self.depth)])

    @calls.setter
    def calls(self, addresses: tuple[int, ...]) -> None:
        if len(addresses) > 255:
            raise ValueError(f"the stack cannot hold {len(addresses)} calls")
        self.stack = [*addresses, *[0] * (256 - len(addresses))]
        self.depth = len(addresses)

    def divert(self, entry: int) -> tuple[int, ...]:
        if self.depth >= self.stack_depth:
            raise ValueError("the stack is full")
        place = self.pc, self.depth, self.key_register, self.waiting, self.halted
        self.calls = (*self.calls, self.pc)
        self.pc, self.waiting, self.halted = entry, False, False
        return place

    def resume(self, place: tuple[int, ...]) -> None:
        self.pc, self.depth, self.key_register, waiting, halted = place
        self.waiting, self.halted = bool(waiting), bool(halted)

    def picture(self) -> NDArray[np.uint8]:
        return self.display.picture()

    def pixel(self, x: int, y: int) -> int:
        return self.display.pixel(x, y)

    def note_flips(self, y: int, height: int) -> None:
        self.display.note_flips(y, height)

    def take_flips(self) -> NDArray[np.uint8]:
        return self.display.take_flips()

    def adopt_picture(self, picture: NDArray[np.uint8]) -> None:
        if picture.shape != (self.display.rows(), self.display.columns()):
            self.display.paint(picture)

    @property
    def hires(self) -> bool:
        return self.display.hires

    @property
    def planes(self) -> int:
        return self.display.planes

    def run(self, limit: int) -> int:
        """Run up to `limit` instructions of this frame, and end it if it is over.

        Returns how many ran.
        """
        before = self.instructions
        stop = min(self.ipf, self.spent + limit)
        frame_over = self.halted or self.waiting
        while self.spent < stop and not frame_over:
            self.compute(stop - self.spent)
            if self.spent < stop:
                frame_over = self.perform()
        if frame_over or self.spent >= self.ipf:
            self.end_frame()
        return self.instructions - before

    def end_frame(self) -> None:
        if self.key_wait_beeps and self.keys and self.waiting:
            self.speaker.set_timer(4)
        self.speaker.end_frame()
        if self.delay:
            self.delay -= 1
        self.spent = 0
        self.frames += 1

    def compute(self, count: int) -> None:
        """The inner loop: run up to `count` instructions, with the busiest state in locals.

        It stops before a rare instruction, and before one that would fault, and leaves that to
        `perform`. Choosing the branch costs more than most instructions do, so the commonest
        pairs (a test and a jump; a table's address and an index) run as one.
        """
        memory, v, operations, mask = self.memory, self.v, self.operations, self.memory_mask
        pc, i, left = self.pc, self.i, count
        while left:
            high, nn = memory[pc & mask], memory[(pc + 1) & mask]
            operation = operations[high << 8 | nn]
            x = high & 0xF
            pc += 2

            if operation == op.SET:  # 6XNN
                v[x] = nn
            elif operation == op.ADD_BYTE:  # 7XNN
                v[x] = (v[x] + nn) & 0xFF
            elif operation == op.JUMP:  # 1NNN
                if x << 8 | nn == pc - 2:
                    left = 1  # A jump to itself: repeating it would change nothing.
                pc = x << 8 | nn
            elif operation == op.SKIP_EQUAL:  # 3XNN
                following = word_at(memory, mask, pc)
                if v[x] == nn:
                    pc += self.size_of(following)
                elif following >> 12 == 0x1 and left > 1:  # 1NNN follows.
                    pc, left = following & 0xFFF, left - 1
            elif operation == op.SKIP_UNEQUAL:  # 4XNN
                following = word_at(memory, mask, pc)
                if v[x] != nn:
                    pc += self.size_of(following)
                elif following >> 12 == 0x1 and left > 1:  # 1NNN follows.
                    pc, left = following & 0xFFF, left - 1
            elif operation == op.SET_INDEX:  # ANNN
                i = x << 8 | nn
                following = word_at(memory, mask, pc)
                if following & 0xF0FF == 0xF01E and left > 1 and x < 0xF:  # FX1E, within 4K.
                    i, pc, left = i + v[following >> 8 & 0xF], pc + 2, left - 1
            elif operation == op.ADD_INDEX:  # FX1E
                if i + v[x] > self.index_limit:
                    break
                i = (i + v[x]) & self.index_mask
            elif operation == op.COPY:  # 8XY0
                v[x] = v[nn >> 4]
            elif operation == op.ADD:  # 8XY4
                total = v[x] + v[nn >> 4]
                self.set_with_flag(v, x, total, total >> 8)
            elif operation == op.LOAD:  # FX65
                if i + x > self.index_limit:
                    break
                for register in range(x + 1):
                    v[register] = memory[(i + register) & mask]
                i = self.advanced(i, x)
            elif operation == op.SAVE:  # FX55
                if i + x > self.index_limit:
                    break
                for register in range(x + 1):
                    memory[(i + register) & mask] = v[register]
                i = self.advanced(i, x)
            elif operation == op.CALL:  # 2NNN
                if self.depth >= self.stack_depth:
                    break
                self.stack[self.depth] = pc & self.pc_mask
                self.depth += 1
                pc = x << 8 | nn
            elif operation == op.RETURN:  # 00EE
                if self.depth == 0:
                    break
                self.depth -= 1
                pc = self.stack[self.depth]
            elif operation == op.DRAW:  # DXYN
                v[0xF] = self.display.draw(i, v[x], v[nn >> 4], nn & 0xF)
            elif operation == op.PLANES:  # FX01
                self.display.select(x)
            elif operation == op.AND:  # 8XY2
                self.set_logic(v, x, v[x] & v[nn >> 4])
            elif operation == op.OR:  # 8XY1
                self.set_logic(v, x, v[x] | v[nn >> 4])
            elif operation == op.XOR:  # 8XY3
                self.set_logic(v, x, v[x] ^ v[nn >> 4])
            elif operation == op.SUBTRACT:  # 8XY5: vF is 1 unless it borrows.
                total = 0x100 + v[x] - v[nn >> 4]
                self.set_with_flag(v, x, total, total >> 8)
            elif operation == op.SUBTRACT_FROM:  # 8XY7
                total = 0x100 + v[nn >> 4] - v[x]
                self.set_with_flag(v, x, total, total >> 8)
            elif operation == op.SHIFT_RIGHT:  # 8XY6: vF is the bit shifted out.
                total = v[x if self.shifts_in_place else nn >> 4]
                self.set_with_flag(v, x, total >> 1, total & 1)
            elif operation == op.SHIFT_LEFT:  # 8XYE
                total = v[x if self.shifts_in_place else nn >> 4]
                self.set_with_flag(v, x, total << 1, total >> 7)
            elif operation == op.SKIP_SAME:  # 5XY0
                if v[x] == v[nn >> 4]:
                    pc += self.size_of(word_at(memory, mask, pc))
            elif operation == op.SKIP_DIFFERENT:  # 9XY0
                if v[x] != v[nn >> 4]:
                    pc += self.size_of(word_at(memory, mask, pc))
            elif operation == op.SKIP_KEY_DOWN:  # EX9E
                if self.is_down(v[x]):
                    pc += self.size_of(word_at(memory, mask, pc))
            elif operation == op.SKIP_KEY_UP:  # EXA1
                if not self.is_down(v[x]):
                    pc += self.size_of(word_at(memory, mask, pc))
            elif operation == op.GET_DELAY:  # FX07
                v[x] = self.delay
                if self.polls_delay(pc - 2, x):
                    left = (left - 1) % 3 + 1  # All rounds of three are alike: drop them.
            elif operation == op.SET_DELAY:  # FX15
                self.delay = v[x]
            elif operation == op.SET_INDEX_LONG:  # F000 NNNN
                i = word_at(memory, mask, pc)
                pc += 2
            elif operation == op.JUMP_OFFSET:  # BNNN
                pc = (x << 8 | nn) + v[x if self.jump_adds_vx else 0]
            elif operation == op.RANDOM:  # CXNN
                v[x] = self.random_byte() & nn
            elif operation == op.SAVE_RANGE:  # 5XY2: the registers may count down.
                y = nn >> 4
                for offset in range(max(x, y) - min(x, y) + 1):
                    memory[(i + offset) & mask] = v[x + offset if x < y else x - offset]
            elif operation == op.LOAD_RANGE:  # 5XY3
                y = nn >> 4
                for offset in range(max(x, y) - min(x, y) + 1):
                    v[x + offset if x < y else x - offset] = memory[(i + offset) & mask]
            elif operation == op.DECIMAL:  # FX33
                if i + 2 > self.index_limit:
                    break
                total = v[x]
                memory[i & mask] = total // 100
                memory[(i + 1) & mask] = total // 10 % 10
                memory[(i + 2) & mask] = total % 10
            else:
                break
            left -= 1

        # With some left, the loop broke off, and that instruction is still to run.
        self.pc = (pc - 2 if left else pc) & self.pc_mask
        self.i = i
        self.spent += count - left
        self.instructions += count - left

    def perform(self) -> bool:
        """Run the instruction at which `compute` stopped. Does it end the frame?"""
        opcode = word_at(self.memory, self.memory_mask, self.pc)
        operation = self.operations[opcode]
        x, y, n = opcode >> 8 & 0xF, opcode >> 4 & 0xF, opcode & 0xF
        v = self.v
        ends_frame = False

        if operation == op.DRAW_AND_WAIT:  # DXYN
            v[0xF] = self.display.draw(self.i, v[x], v[y], n)
            ends_frame = self.waits_in_hires or not self.display.hires
        elif operation == op.CLEAR:  # 00E0
            self.display.clear(self.display.planes)
        elif operation == op.SCROLL_DOWN:  # 00CN
            self.display.scroll(0, n)
        elif operation == op.SCROLL_UP:  # 00DN
            self.display.scroll(0, -n)
        elif operation == op.SCROLL_RIGHT:  # 00FB
            self.display.scroll(4, 0)
        elif operation == op.SCROLL_LEFT:  # 00FC
            self.display.scroll(-4, 0)
        elif operation == op.LORES:  # 00FE
            self.display.set_resolution(False)
        elif operation == op.HIRES:  # 00FF
            self.display.set_resolution(True)
        elif operation == op.SMALL_DIGIT:  # FX29
            self.i = SMALL_DIGITS + (v[x] & 0xF) * 5
        elif operation == op.LARGE_DIGIT:  # FX30
            self.i = LARGE_DIGITS + (v[x] & 0xF) * 10
        elif operation == op.SET_SOUND:  # FX18
            self.speaker.set_timer(v[x])
        elif operation == op.SET_PATTERN:  # F002
            for offset in range(16):
                self.speaker.pattern[offset] = self.memory[(self.i + offset) & self.memory_mask]
        elif operation == op.SET_PITCH:  # FX3A
            self.speaker.pitch = v[x]
        elif operation == op.SAVE_FLAGS:  # FX75
            for register in range(min(x + 1, self.flag_registers)):
                self.flags[register] = v[register]
        elif operation == op.LOAD_FLAGS:  # FX85
            for register in range(min(x + 1, self.flag_registers)):
                v[register] = self.flags[register]
        elif operation == op.WAIT_KEY:  # FX0A
            self.key_register = x
            self.waiting = ends_frame = True
        elif operation == op.HALT:  # 00FD
            self.halted = ends_frame = True
        elif operation == op.UNDECODED:
            self.operations[opcode] = op.decode(opcode, self.platform)
            return False  # Nothing ran; `compute` tries again.
        else:
            raise diagnose(self.pc, opcode, self.platform)

        self.pc = (self.pc + 2) & self.pc_mask
        self.spent += 1
        self.instructions += 1
        return ends_frame

    def release(self, key: int) -> None:
        if self.waiting and self.keys >> key & 1:
            self.v[self.key_register] = key
            self.waiting, self.key_register = False, 0
        super().release(key)

    def is_down(self, key: int) -> bool:
        key &= self.key_mask
        return key < 16 and self.keys >> key & 1 == 1

    def size_of(self, opcode: int) -> int:
        """How far a skip over this instruction goes."""
        return 4 if opcode == 0xF000 and self.skips_long_load else 2

    def advanced(self, i: int, x: int) -> int:
        """`i` after FX55 or FX65."""
        if self.load_store_advances:
            return (i + x + self.load_store_extra) & self.index_mask
        return i

    def set_with_flag(self, v: bytearray, x: int, result: int, flag: int) -> None:
        v[x] = result & 0xFF
        v[0xF] = flag  # Last, so that the flag wins when X is F.
        if self.result_overwrites_flag:
            v[x] = result & 0xFF

    def set_logic(self, v: bytearray, x: int, result: int) -> None:
        v[x] = result
        if self.logic_clears_vf:
            v[0xF] = 0

    def polls_delay(self, address: int, x: int) -> bool:
        """Is this `loop vx := delay if vx != n then again`, with no way out in this frame?"""
        test = word_at(self.memory, self.memory_mask, address + 2)
        return (
            test >> 8 == 0x30 + x
            and test & 0xFF != self.delay
            and address < 0x1000
            and word_at(self.memory, self.memory_mask, address + 4) == 0x1000 + address
        )


def word_at(memory: bytearray, mask: int, address: int) -> int:
    return memory[address & mask] << 8 | memory[(address + 1) & mask]
