# cython: infer_types=True
"""The CPU of every platform but the cycle-timed VIP: its registers, its frames and its handlers.

In an opcode, X and Y are register numbers, and N, NN and NNN are its last one, two and three hex
digits. `i` is the index register, and vF doubles as the flag. octo/opcodes.py says which handler
each opcode has.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chip8.machine.diagnosis import diagnose
from chip8.machine.fonts import LARGE_FONT_ADDRESS, LARGE_FONTS, SMALL_FONT_ADDRESS, SMALL_FONTS
from chip8.machine.platforms import Platform
from chip8.machine.state import BYTE, DELAY, DEPTH, DWORD, INDEX, PC, WORD, declare
from octo.opcodes import fixed_bits

from .base import Core
from .display import Display

# Each handler calls the next. Python, and some C compilers, keep all those calls on the stack, so
# a chain of them must end soon. Python slows down if they outgrow one block of its stack.
LONGEST_CHAIN = 24 if __file__.endswith(".py") else 200


class Cpu(Core):
    STATE = declare(
        **Core.STATE,
        v_buffer=BYTE,
        pc=WORD,
        i=WORD,
        delay=BYTE,
        calls=WORD,
        key_register=range(16),
        sleeping_at=DWORD,
        display=Display.STATE,
    )

    def __init__(self, platform: Platform) -> None:
        super().__init__(platform)
        self.v_buffer = bytearray(16)
        self.pins.append(memoryview(self.v_buffer))
        self.v, self.flags = self.v_buffer, self.flags_buffer  # Compiled, these are pointers.
        self.pc = platform.origin
        self.i = 0
        self.delay = 0
        self.stack = [0] * 255  # The most that any platform allows.
        self.depth = 0  # How many calls have not yet returned.
        self.key_register = 0  # Where FX0A will put the key.
        self.sleeping_at = 0  # The `pc` after an instruction that is waiting for a timer, or 0.
        self.display: Display = Display(platform, self.memory_buffer)
        self.decoder = decoder_for(platform)
        self.handlers = self.decoder.handlers

        # An instruction that breaks off its chain says why in one of these.
        self.frame_over = False
        self.undecoded = False
        self.refused = False
        self.idle_period = 0

        # The platform's fields again, as the C variables that compiled code can read quickly.
        self.pc_limit = min(self.memory_mask, 0xFFFF)
        self.pc_mask = self.pc_limit if platform.pc_wraps else 0xFFFF
        self.index_mask = 0xFFF if platform.index_overflow == "wrap" else 0xFFFF
        self.index_limit = 0xFFF if platform.index_overflow == "fault" else 0xFFFFFFF  # No limit.
        self.key_mask = 0xF if platform.key_index_masked else 0xFF
        self.stack_depth = platform.stack_depth
        self.full_stack_drops_oldest = platform.full_stack_drops_oldest
        self.flag_registers = platform.flag_registers
        self.shifts_in_place = platform.shifts_in_place
        self.logic_clears_vf = platform.logic_clears_vf
        self.result_overwrites_flag = platform.result_overwrites_flag
        self.load_store_advances = platform.load_store_advance != "0"
        self.load_store_extra = 1 if platform.load_store_advance == "x+1" else 0
        self.jump_adds_vx = platform.jump_adds_vx
        self.skips_long_load = platform.skips_long_load
        self.long_mask, self.long_word = fixed_bits("F000")  # The instruction of four bytes.
        self.waits_in_lores = platform.display_wait != "never"
        self.waits_in_hires = platform.display_wait == "always"
        self.zero_halts = platform.zero_halts or platform.running_off_halts
        self.scroll_zero_faults = platform.scroll_zero_faults
        self.key_wait_beeps = platform.key_wait_beeps

    def switch_on(self, rom: bytes) -> None:
        for address, content in (
            (SMALL_FONT_ADDRESS, SMALL_FONTS[self.platform.small_font]),
            (LARGE_FONT_ADDRESS, LARGE_FONTS[self.platform.large_font]),
            (self.platform.origin, rom),
        ):
            self.memory_buffer[address : address + len(content)] = content

    # A frame runs up to `ipf` instructions, and then both timers count down.

    def run(self, limit: int) -> int:
        before = self.spent
        goal = min(self.ipf, self.spent + limit)
        self.frame_over = self.halted or self.waiting
        while self.spent < goal and not self.frame_over:
            self.spend(run_chain(self, min(goal - self.spent, LONGEST_CHAIN)))
            if self.idle_period:
                self.pass_idle_rounds(goal - self.spent)
            elif self.undecoded:
                self.undecoded = False
                self.learn(word_at(self, self.pc))
            elif self.refused:
                self.refused = False
                raise diagnose(self.pc, word_at(self, self.pc), self.platform, self)
        ran = self.spent - before
        if self.frame_over or self.spent >= self.ipf:
            self.end_frame()
        return ran

    def learn(self, opcode: int) -> None:
        """Look up an opcode that has not been met before."""
        row = self.platform.decode(opcode)
        self.decoder.handlers[opcode] = self.find_handler(row.handler if row else "refuse")
        self.decoder.effects[opcode] = row.effects.value if row else 0

    def find_handler(self, name: str) -> Callable[..., int]:
        return handler_named(name)

    def spend(self, count: int) -> None:
        self.spent += count
        self.instructions += count

    def pass_idle_rounds(self, left: int) -> None:
        """Each round of an idle loop leaves the machine as it was, so they need only be counted."""
        self.spend(left - left % self.idle_period)
        self.idle_period = 0

    def end_frame(self) -> None:
        if self.key_wait_beeps and self.waiting and self.keys:
            self.speaker.set_timer(4)
        self.speaker.end_frame()
        if self.delay:
            self.delay -= 1
        self.spent = 0
        self.frames += 1

    def hold(self, keys: int) -> None:
        """FX0A completes when a key goes up, even one that was down before the wait began."""
        released, self.keys = self.keys & ~keys, keys
        for key in range(16 if released else 0):
            if self.waiting and released >> key & 1:
                self.v[self.key_register] = key
                self.waiting, self.key_register = False, 0

    # The rest of the class is for `Machine` and the debugger. base.py explains each method.

    def register(self, number: int) -> int:
        if number < INDEX:
            return self.v[number]
        if number == INDEX:
            return self.i
        if number == PC:
            return self.pc
        if number == DEPTH:
            return self.depth
        return self.delay if number == DELAY else self.speaker.timer

    def set_register(self, number: int, value: int) -> None:
        if number == INDEX:
            self.i = value
        elif number == PC:
            self.pc = value
        elif number == DELAY:
            self.delay = value
        else:
            self.speaker.set_timer(value)

    def effects_of(self, opcode: int) -> int:
        if self.handlers[opcode] == ask_for_decoding:
            self.learn(opcode)
        return self.decoder.effects[opcode]

    @property
    def registers(self) -> bytearray:
        return self.v_buffer

    @property
    def calls(self) -> tuple[int, ...]:
        return tuple([self.stack[level] for level in range(self.depth)])

    @calls.setter
    def calls(self, addresses: tuple[int, ...]) -> None:
        if len(addresses) > 255:
            raise ValueError(f"the stack cannot hold {len(addresses)} calls")
        self.stack = [*addresses, *[0] * (255 - len(addresses))]
        self.depth = len(addresses)

    def calling(self, entry: int) -> Iterator[None]:
        if self.depth >= self.stack_depth:
            raise ValueError("the stack is full")
        place = self.pc, self.depth, self.key_register, self.waiting, self.halted
        self.calls = (*self.calls, self.pc)
        self.pc, self.waiting, self.halted = entry, False, False
        try:
            yield
        finally:
            self.pc, self.depth, self.key_register, self.waiting, self.halted = place

    def picture(self) -> NDArray[np.uint8]:
        return self.display.picture()

    def pixel(self, x: int, y: int) -> int:
        return self.display.pixel(x, y)


# The chain
#
# Every handler ends by calling the next, through `proceed`. Compiled, that call is a jump, and a
# real processor predicts fifty separate jumps far better than one shared `switch`. The busiest
# state travels along as arguments, and so stays in that processor's registers: `pc`, which is
# already past the opcode, `i`, and `left`, the number of instructions that may follow this one.


def run_chain(cpu: Cpu, count: int) -> int:
    """Run up to `count` instructions, which is at least one. Returns how many ran."""
    opcode = word_at(cpu, cpu.pc)
    return count - cpu.handlers[opcode](cpu, opcode, cpu.pc + 2, cpu.i, count - 1)


def proceed(cpu: Cpu, pc: int, i: int, left: int) -> int:
    """Run the next instruction, while any are left. A chain also stops at the end of memory."""
    if left == 0 or pc >= cpu.pc_limit:
        return stop(cpu, pc, i, left)
    high, low = cpu.memory[pc], cpu.memory[pc + 1]
    opcode = high << 8 | low
    return cpu.handlers[opcode](cpu, opcode, pc + 2, i, left - 1)


def stop(cpu: Cpu, pc: int, i: int, left: int) -> int:
    cpu.pc, cpu.i = pc & cpu.pc_mask, i
    return left


def stop_for_this_frame(cpu: Cpu, pc: int, i: int, left: int) -> int:
    cpu.frame_over = True
    return stop(cpu, pc, i, left)


def stop_idling(cpu: Cpu, period: int, pc: int, i: int, left: int) -> int:
    """The program is in a loop of `period` instructions, which it cannot leave in this frame."""
    cpu.idle_period = period
    return stop(cpu, pc, i, left)


def refuse(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """Stop just before an instruction that would fault."""
    cpu.refused = True
    return stop(cpu, pc - 2, i, left + 1)


def ask_for_decoding(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """Every opcode's handler, until the opcode is first met."""
    cpu.undecoded = True
    return stop(cpu, pc - 2, i, left + 1)


def word_at(cpu: Cpu, address: int) -> int:
    mask = cpu.memory_mask
    return cpu.memory[address & mask] << 8 | cpu.memory[(address + 1) & mask]


def x(opcode: int) -> int:
    return opcode >> 8 & 0xF


def y(opcode: int) -> int:
    return opcode >> 4 & 0xF


# Jumps and calls


def jump(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """1NNN, `jump nnn`."""
    target = opcode & 0xFFF
    if target == pc - 2:  # The usual way to end a program.
        return stop_idling(cpu, 1, target, i, left)
    return proceed(cpu, target, i, left)


def jump_with_offset(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """BNNN, `jump0 nnn`: jump to NNN + v0."""
    # CHIP-48 and SUPER-CHIP read the first N as a register's number too.
    offset = cpu.v[x(opcode) if cpu.jump_adds_vx else 0]
    return proceed(cpu, (opcode & 0xFFF) + offset, i, left)


def call(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """2NNN, `:call nnn`, or just the subroutine's name."""
    if cpu.depth >= cpu.stack_depth:
        if not cpu.full_stack_drops_oldest:
            return refuse(cpu, opcode, pc, i, left)
        drop_oldest_call(cpu)
    cpu.stack[cpu.depth] = pc & cpu.pc_mask
    cpu.depth += 1
    return proceed(cpu, opcode & 0xFFF, i, left)


def drop_oldest_call(cpu: Cpu) -> None:
    """Many games jump out of subroutines, and so never miss their oldest return addresses."""
    cpu.dropped_a_call = True
    cpu.depth -= 1
    for level in range(cpu.depth):
        cpu.stack[level] = cpu.stack[level + 1]


def return_from_call(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00EE, `return` or `;`."""
    if cpu.depth == 0:
        return refuse(cpu, opcode, pc, i, left)
    cpu.depth -= 1
    return proceed(cpu, cpu.stack[cpu.depth], i, left)


def halt(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FD, `exit`: the picture stays. Some variants have another word for it."""
    cpu.halted = True
    return stop_for_this_frame(cpu, pc, i, left)


def run_into_zeros(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """0000: empty memory, which Octo takes as the end of the program."""
    if cpu.zero_halts:
        return halt(cpu, opcode, pc, i, left)
    return refuse(cpu, opcode, pc, i, left)


# Skips. Octo spells each by the condition under which it does *not* skip.


def skip_if_equal(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """3XNN, `if vx != nn then`."""
    return skip_if(cpu, cpu.v[x(opcode)] == opcode & 0xFF, pc, i, left)


def skip_if_unequal(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """4XNN, `if vx == nn then`."""
    return skip_if(cpu, cpu.v[x(opcode)] != opcode & 0xFF, pc, i, left)


def skip_if_same(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY0, `if vx != vy then`."""
    return skip_if(cpu, cpu.v[x(opcode)] == cpu.v[y(opcode)], pc, i, left)


def skip_if_different(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """9XY0, `if vx == vy then`."""
    return skip_if(cpu, cpu.v[x(opcode)] != cpu.v[y(opcode)], pc, i, left)


def skip_if_key_down(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """EX9E, `if vx -key then`."""
    return skip_if(cpu, is_down(cpu, cpu.v[x(opcode)]), pc, i, left)


def skip_if_key_up(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """EXA1, `if vx key then`."""
    return skip_if(cpu, not is_down(cpu, cpu.v[x(opcode)]), pc, i, left)


def skip_if(cpu: Cpu, condition: bool, pc: int, i: int, left: int) -> int:
    if not condition:
        return proceed(cpu, pc, i, left)
    if cpu.memory[pc & cpu.memory_mask] == cpu.long_word >> 8 and is_long(cpu, pc):
        return proceed(cpu, pc + 4, i, left)
    return proceed(cpu, pc + 2, i, left)


def is_long(cpu: Cpu, pc: int) -> bool:
    return cpu.skips_long_load and word_at(cpu, pc) & cpu.long_mask == cpu.long_word


def is_down(cpu: Cpu, key: int) -> bool:
    key &= cpu.key_mask
    if key > 0xF:
        return False
    cpu.tested_keys |= 1 << key
    return cpu.keys >> key & 1 == 1


# Arithmetic


def set_byte(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """6XNN, `vx := nn`."""
    cpu.v[x(opcode)] = opcode & 0xFF
    return proceed(cpu, pc, i, left)


def add_byte(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """7XNN, `vx += nn`: there is no carry."""
    cpu.v[x(opcode)] = (cpu.v[x(opcode)] + opcode) & 0xFF
    return proceed(cpu, pc, i, left)


def set_random(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """CXNN, `vx := random nn`: NN is a mask, not a limit."""
    cpu.v[x(opcode)] = cpu.random_byte() & opcode
    return proceed(cpu, pc, i, left)


def copy(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY0, `vx := vy`."""
    cpu.v[x(opcode)] = cpu.v[y(opcode)]
    return proceed(cpu, pc, i, left)


def bitwise_or(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY1, `vx |= vy`."""
    set_logic(cpu, x(opcode), cpu.v[x(opcode)] | cpu.v[y(opcode)])
    return proceed(cpu, pc, i, left)


def bitwise_and(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY2, `vx &= vy`."""
    set_logic(cpu, x(opcode), cpu.v[x(opcode)] & cpu.v[y(opcode)])
    return proceed(cpu, pc, i, left)


def bitwise_xor(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY3, `vx ^= vy`."""
    set_logic(cpu, x(opcode), cpu.v[x(opcode)] ^ cpu.v[y(opcode)])
    return proceed(cpu, pc, i, left)


def add(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY4, `vx += vy`: vF receives the carry."""
    total = cpu.v[x(opcode)] + cpu.v[y(opcode)]
    set_with_flag(cpu, x(opcode), total, total >> 8)
    return proceed(cpu, pc, i, left)


def subtract(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY5, `vx -= vy`: vF is 1 unless it borrows."""
    total = 0x100 + cpu.v[x(opcode)] - cpu.v[y(opcode)]
    set_with_flag(cpu, x(opcode), total, total >> 8)
    return proceed(cpu, pc, i, left)


def subtract_from(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY7, `vx =- vy`: vX becomes vY - vX, and vF is 1 unless it borrows."""
    total = 0x100 + cpu.v[y(opcode)] - cpu.v[x(opcode)]
    set_with_flag(cpu, x(opcode), total, total >> 8)
    return proceed(cpu, pc, i, left)


def shift_right(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY6, `vx >>= vy`: vF receives the bit shifted out."""
    # The COSMAC VIP reads vY; CHIP-48 and SUPER-CHIP ignore it.
    value = cpu.v[x(opcode) if cpu.shifts_in_place else y(opcode)]
    set_with_flag(cpu, x(opcode), value >> 1, value & 1)
    return proceed(cpu, pc, i, left)


def shift_left(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """8XYE, `vx <<= vy`: vF receives the bit shifted out."""
    value = cpu.v[x(opcode) if cpu.shifts_in_place else y(opcode)]
    set_with_flag(cpu, x(opcode), value << 1, value >> 7)
    return proceed(cpu, pc, i, left)


def set_logic(cpu: Cpu, register: int, result: int) -> None:
    cpu.v[register] = result
    if cpu.logic_clears_vf:  # On the VIP, these three share their code with those that carry.
        cpu.v[0xF] = 0


def set_with_flag(cpu: Cpu, register: int, result: int, flag: int) -> None:
    cpu.v[register] = result & 0xFF
    cpu.v[0xF] = flag  # Last, so that the flag wins when X is F.
    if cpu.result_overwrites_flag:
        cpu.v[register] = result & 0xFF


# The index register


def set_index(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """ANNN, `i := nnn`."""
    i = opcode & 0xFFF
    if left and pc < cpu.pc_limit and looks_up_table(cpu, pc, i):
        return proceed(cpu, pc + 2, i + cpu.v[cpu.memory[pc] & 0xF], left - 1)
    return proceed(cpu, pc, i, left)


def looks_up_table(cpu: Cpu, pc: int, i: int) -> bool:
    """Does `i += vx` follow, with a sum too small for any quirk? Then both run as one."""
    return cpu.memory[pc + 1] == 0x1E and cpu.memory[pc] >= 0xF0 and i <= 0xF00


def set_long_index(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """F000 NNNN, `i := long nnnn`: an instruction of four bytes."""
    return proceed(cpu, pc + 2, word_at(cpu, pc), left)


def add_to_index(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX1E, `i += vx`: there is no carry."""
    total = i + cpu.v[x(opcode)]
    if total > cpu.index_limit:
        return refuse(cpu, opcode, pc, i, left)
    return proceed(cpu, pc, total & cpu.index_mask, left)


def point_at_digit(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX29, `i := hex vx`: a digit's sprite has five rows."""
    return proceed(cpu, pc, SMALL_FONT_ADDRESS + (cpu.v[x(opcode)] & 0xF) * 5, left)


def point_at_large_digit(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX30, `i := bighex vx`: ten rows."""
    return proceed(cpu, pc, LARGE_FONT_ADDRESS + (cpu.v[x(opcode)] & 0xF) * 10, left)


# Memory


def save(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX55, `save vx`: store v0 to vX at `i`."""
    last = x(opcode)
    if i + last > cpu.index_limit:
        return refuse(cpu, opcode, pc, i, left)
    for register in range(last + 1):
        cpu.memory[(i + register) & cpu.memory_mask] = cpu.v[register]
    return proceed(cpu, pc, advanced(cpu, i, last), left)


def load(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX65, `load vx`: fill v0 to vX from `i`."""
    last = x(opcode)
    if i + last > cpu.index_limit:
        return refuse(cpu, opcode, pc, i, left)
    for register in range(last + 1):
        cpu.v[register] = cpu.memory[(i + register) & cpu.memory_mask]
    return proceed(cpu, pc, advanced(cpu, i, last), left)


def advanced(cpu: Cpu, i: int, last: int) -> int:
    """The VIP leaves `i` past the last byte, CHIP-48 on it, and SUPER-CHIP 1.1 where it was."""
    if cpu.load_store_advances:
        return (i + last + cpu.load_store_extra) & cpu.index_mask
    return i


def save_range(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY2, `save vx - vy`: the registers may count down, and `i` stays."""
    first, last = x(opcode), y(opcode)
    for offset in range(max(first, last) - min(first, last) + 1):
        register = first + offset if first < last else first - offset
        cpu.memory[(i + offset) & cpu.memory_mask] = cpu.v[register]
    return proceed(cpu, pc, i, left)


def load_range(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY3, `load vx - vy`."""
    first, last = x(opcode), y(opcode)
    for offset in range(max(first, last) - min(first, last) + 1):
        register = first + offset if first < last else first - offset
        cpu.v[register] = cpu.memory[(i + offset) & cpu.memory_mask]
    return proceed(cpu, pc, i, left)


def save_decimal(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX33, `bcd vx`: store vX's hundreds, tens and units at `i`."""
    if i + 2 > cpu.index_limit:
        return refuse(cpu, opcode, pc, i, left)
    value = cpu.v[x(opcode)]
    cpu.memory[i & cpu.memory_mask] = value // 100
    cpu.memory[(i + 1) & cpu.memory_mask] = value // 10 % 10
    cpu.memory[(i + 2) & cpu.memory_mask] = value % 10
    return proceed(cpu, pc, i, left)


def save_flags(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX75, `saveflags vx`: store v0 to vX where they outlast the program."""
    for register in range(min(x(opcode) + 1, cpu.flag_registers)):
        cpu.flags[register] = cpu.v[register]
    cpu.flag_saves += 1
    return proceed(cpu, pc, i, left)


def load_flags(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX85, `loadflags vx`."""
    for register in range(min(x(opcode) + 1, cpu.flag_registers)):
        cpu.v[register] = cpu.flags[register]
    return proceed(cpu, pc, i, left)


# The display


def draw(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """DXYN, `sprite vx vy n`: XOR N rows from `i` onto the screen. vF tells of a collision."""
    cpu.v[0xF] = cpu.display.draw(i, cpu.v[x(opcode)], cpu.v[y(opcode)], opcode & 0xF)
    if cpu.waits_in_hires if cpu.display.is_hires else cpu.waits_in_lores:
        return stop_for_this_frame(cpu, pc, i, left)
    return proceed(cpu, pc, i, left)


def clear(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00E0, `clear`."""
    cpu.display.clear(cpu.display.planes)
    return proceed(cpu, pc, i, left)


def select_planes(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX01, `plane x`: X has a bit for each plane that drawing, clearing and scrolling touch."""
    cpu.display.select(x(opcode))
    return proceed(cpu, pc, i, left)


def enter_lores(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FE, `lores`."""
    cpu.display.set_resolution(False)
    return proceed(cpu, pc, i, left)


def enter_hires(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FF, `hires`."""
    cpu.display.set_resolution(True)
    return proceed(cpu, pc, i, left)


def scroll_down(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00CN, `scroll-down n`."""
    if opcode & 0xF == 0 and cpu.scroll_zero_faults:
        return refuse(cpu, opcode, pc, i, left)
    cpu.display.scroll(0, opcode & 0xF)
    return proceed(cpu, pc, i, left)


def scroll_up(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00DN, `scroll-up n`; and 00BN on MEGA-CHIP."""
    rows = opcode & 0xF
    cpu.display.scroll(0, -rows)
    return proceed(cpu, pc, i, left)


def scroll_right(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FB, `scroll-right`."""
    cpu.display.scroll(4, 0)
    return proceed(cpu, pc, i, left)


def scroll_left(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FC, `scroll-left`."""
    cpu.display.scroll(-4, 0)
    return proceed(cpu, pc, i, left)


def switch_display_on(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00F8 on the ETI-660. Octo has no words for that machine's instructions."""
    cpu.display.is_on = True
    return proceed(cpu, pc, i, left)


def switch_display_off(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """00FC on the ETI-660: drawing goes on unseen."""
    cpu.display.is_on = False
    return proceed(cpu, pc, i, left)


# Waiting, and sound


def do_nothing(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """Such as 00FF on the ETI-660."""
    return proceed(cpu, pc, i, left)


def wait_for_key(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX0A, `vx := key`: nothing more runs until a key is released."""
    cpu.waiting, cpu.key_register = True, x(opcode)
    return stop_for_this_frame(cpu, pc, i, left)


def set_delay(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX15, `delay := vx`."""
    cpu.delay = cpu.v[x(opcode)]
    return proceed(cpu, pc, i, left)


def read_delay(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX07, `vx := delay`."""
    cpu.v[x(opcode)] = cpu.delay
    if polls_delay(cpu, pc - 2, x(opcode)):
        return stop_idling(cpu, 3, pc, i, left)
    return proceed(cpu, pc, i, left)


def polls_delay(cpu: Cpu, address: int, register: int) -> bool:
    """Is this `loop vx := delay if vx != n then again`, with no way out in this frame?"""
    test = word_at(cpu, address + 2)
    return (
        test >> 8 == 0x30 + register
        and test & 0xFF != cpu.delay
        and address < 0x1000
        and word_at(cpu, address + 4) == 0x1000 + address
    )


def set_sound(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX18, `buzzer := vx`: sound for vX frames."""
    cpu.speaker.set_timer(cpu.v[x(opcode)])
    return proceed(cpu, pc, i, left)


def set_pattern(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """F002, `audio`: the sixteen bytes at `i` become the waveform, a bit for each step."""
    for offset in range(16):
        cpu.speaker.pattern[offset] = cpu.memory[(i + offset) & cpu.memory_mask]
    return proceed(cpu, pc, i, left)


def set_pitch(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX3A, `pitch := vx`; and FX00 on the ETI-660."""
    cpu.speaker.pitch = cpu.v[x(opcode)]
    return proceed(cpu, pc, i, left)


# CHIP-8E and the DREAM 6800


def skip_always(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """0188."""
    return skip_if(cpu, True, pc, i, left)


def skip_if_greater(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY1."""
    return skip_if(cpu, cpu.v[x(opcode)] > cpu.v[y(opcode)], pc, i, left)


def skip_bytes(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX1B: pass over vX bytes."""
    return proceed(cpu, pc + cpu.v[x(opcode)], i, left)


def jump_back(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """BBNN: NN bytes from this instruction's own address."""
    return proceed(cpu, (pc - 2 - (opcode & 0xFF)) & 0xFFFF, i, left)


def jump_forward(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """BFNN."""
    return proceed(cpu, pc - 2 + (opcode & 0xFF), i, left)


def save_and_advance(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY2: store vX up to vY, and leave `i` past them."""
    for register in range(x(opcode), y(opcode) + 1):
        cpu.memory[i & cpu.memory_mask] = cpu.v[register]
        i = (i + 1) & cpu.index_mask
    return proceed(cpu, pc, i, left)


def load_and_advance(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY3."""
    for register in range(x(opcode), y(opcode) + 1):
        cpu.v[register] = cpu.memory[i & cpu.memory_mask]
        i = (i + 1) & cpu.index_mask
    return proceed(cpu, pc, i, left)


def read_port(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FXE3 and FXE7. Nothing is attached to the port."""
    cpu.v[x(opcode)] = 0
    return proceed(cpu, pc, i, left)


def wait_for_delay(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """0151."""
    return sleep_while(cpu, cpu.delay > 0, pc, i, left)


def sleep(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX4F: wait for vX frames, by the delay timer."""
    if cpu.sleeping_at != pc:
        cpu.delay = cpu.v[x(opcode)]
    return sleep_while(cpu, cpu.delay > 0, pc, i, left)


def sound_and_wait(cpu: Cpu, opcode: int, pc: int, i: int, left: int) -> int:
    """FX18 on the DREAM 6800, where nothing runs during a tone."""
    if cpu.sleeping_at != pc:
        cpu.speaker.set_timer(cpu.v[x(opcode)])
    return sleep_while(cpu, cpu.speaker.timer > 0, pc, i, left)


def sleep_while(cpu: Cpu, condition: bool, pc: int, i: int, left: int) -> int:
    """End the frame, and run this instruction again in the next."""
    cpu.sleeping_at = ((pc - 2) & cpu.pc_mask) + 2 if condition else 0
    return stop_for_this_frame(cpu, pc - 2, i, left) if condition else proceed(cpu, pc, i, left)


# Decoding


class Decoder:
    """The handler of each opcode on one platform, looked up when the opcode is first met.

    The index is the opcode and not its address, so code that rewrites itself leaves nothing stale.
    """

    def __init__(self) -> None:
        self.handlers: list[Callable[..., int]] = [ask_for_decoding] * 0x10000
        self.effects = [0] * 0x10000


@lru_cache(maxsize=32)
def decoder_for(platform: Platform) -> Decoder:
    """The machines of a platform share what they have decoded."""
    return Decoder()


def handler_named(name: str) -> Callable[..., int]:
    """C cannot look a function up by name, so setup.py turns the `if` into one for each handler."""
    if name in globals():
        return globals()[name]  # type: ignore[no-any-return]
    return refuse  # Such as `call_machine_code`, which only the VIP's core can do.
