# cython: infer_types=True
"""The instructions: a handler for each, and at the end the table that leads to them.

Names are the field's own: in an opcode, X and Y are register numbers, and N, NN and NNN are its
last one, two and three hex digits. `i` is the index register, and vF doubles as the flag.

Every handler ends by calling the next, through `proceed`. Compiled, that call is a jump, and a CPU
predicts fifty separate jumps far better than one shared `switch`. The busiest state travels along
as arguments, and so stays in the CPU's registers: `pc`, which is already past the opcode, `i`, and
`left`, the number of instructions that the chain may run after this one.
"""

from collections.abc import Callable

from chip8.machine.fonts import LARGE_FONT_ADDRESS, SMALL_FONT_ADDRESS
from chip8.machine.platforms import Platform

from .hardware import Hardware

# Compiled, these are C variables.
SMALL_DIGITS = SMALL_FONT_ADDRESS
LARGE_DIGITS = LARGE_FONT_ADDRESS


# The chain


def run_chain(core: Hardware, count: int) -> int:
    """Run up to `count` instructions, which is at least one. Returns how many ran."""
    while count > 1 and not has_room(core, core.pc, count):
        count //= 2
    opcode = word_at(core, core.pc)
    return count - core.handlers[opcode](core, opcode, core.pc + 2, core.i, count - 1)


def has_room(core: Hardware, pc: int, count: int) -> bool:
    """Do so many instructions stay inside memory, if each moves `pc` on by four bytes at most?

    A chain asks at its start and at each longer move, so that `proceed` need not mask `pc`.
    """
    return pc + 4 * count <= core.memory_mask


def proceed(core: Hardware, pc: int, i: int, left: int) -> int:
    """Run the next instruction, while any are left."""
    if left == 0:
        return stop(core, pc, i, left)
    high, low = core.memory[pc], core.memory[pc + 1]
    opcode = high << 8 | low
    return core.handlers[opcode](core, opcode, pc + 2, i, left - 1)


def go_to(core: Hardware, pc: int, i: int, left: int) -> int:
    """`proceed`, from any address."""
    if not has_room(core, pc, left):
        return stop(core, pc, i, left)
    return proceed(core, pc, i, left)


def proceed_through_jump(core: Hardware, pc: int, i: int, left: int) -> int:
    """`proceed`, where a jump is likely to come next. It costs less to do than to dispatch."""
    if left and core.memory[pc] >> 4 == 0x1:
        return go_to(core, (core.memory[pc] & 0xF) << 8 | core.memory[pc + 1], i, left - 1)
    return proceed(core, pc, i, left)


def stop(core: Hardware, pc: int, i: int, left: int) -> int:
    core.pc, core.i = pc & core.pc_mask, i
    return left


def stop_for_this_frame(core: Hardware, pc: int, i: int, left: int) -> int:
    core.frame_over = True
    return stop(core, pc, i, left)


def stop_idling(core: Hardware, period: int, pc: int, i: int, left: int) -> int:
    """The program is in a loop of `period` instructions, which it cannot leave in this frame."""
    core.idle_period = period
    return stop(core, pc, i, left)


def refuse(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """Stop just before an instruction that would fault."""
    core.refused = True
    return stop(core, pc - 2, i, left + 1)


def ask_for_decoding(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """Every opcode's handler, until the opcode is first met."""
    core.undecoded = True
    return stop(core, pc - 2, i, left + 1)


def word_at(core: Hardware, address: int) -> int:
    mask = core.memory_mask
    return core.memory[address & mask] << 8 | core.memory[(address + 1) & mask]


def x(opcode: int) -> int:
    return opcode >> 8 & 0xF


def y(opcode: int) -> int:
    return opcode >> 4 & 0xF


# Jumps and calls


def jump(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """1NNN, `jump nnn`."""
    target = opcode & 0xFFF
    if target == pc - 2:  # The usual way to end a program.
        return stop_idling(core, 1, target, i, left)
    return go_to(core, target, i, left)


def jump_with_offset(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """BNNN, `jump0 nnn`: jump to NNN + v0."""
    # CHIP-48 and SUPER-CHIP read the first N as a register's number too.
    target = (opcode & 0xFFF) + core.v[x(opcode) if core.jump_adds_vx else 0]
    if not has_room(core, target, left):
        return stop(core, target, i, left)
    return proceed_through_jump(core, target, i, left)  # NNN is usually a table of jumps.


def call(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """2NNN, `:call nnn`, or just the subroutine's name."""
    if core.depth >= core.stack_depth:
        if not core.full_stack_drops_oldest:
            return refuse(core, opcode, pc, i, left)
        drop_oldest_call(core)
    core.stack[core.depth] = pc & core.pc_mask
    core.depth += 1
    return go_to(core, opcode & 0xFFF, i, left)


def drop_oldest_call(core: Hardware) -> None:
    """Many games jump out of subroutines, and so never miss their oldest return addresses."""
    core.depth -= 1
    for level in range(core.depth):
        core.stack[level] = core.stack[level + 1]


def return_from_call(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00EE, `return` or `;`."""
    if core.depth == 0:
        return refuse(core, opcode, pc, i, left)
    core.depth -= 1
    return go_to(core, core.stack[core.depth], i, left)


def halt(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00FD, `exit`: the picture stays."""
    core.halted = True
    return stop_for_this_frame(core, pc, i, left)


def run_into_zeros(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """0000: empty memory, which Octo takes as the end of the program."""
    if core.zero_halts:
        return halt(core, opcode, pc, i, left)
    return refuse(core, opcode, pc, i, left)


# Skips. Octo spells each by the condition under which it does *not* skip.


def skip_if_equal(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """3XNN, `if vx != nn then`."""
    return skip_if(core, core.v[x(opcode)] == opcode & 0xFF, pc, i, left)


def skip_if_unequal(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """4XNN, `if vx == nn then`."""
    return skip_if(core, core.v[x(opcode)] != opcode & 0xFF, pc, i, left)


def skip_if_same(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY0, `if vx != vy then`."""
    return skip_if(core, core.v[x(opcode)] == core.v[y(opcode)], pc, i, left)


def skip_if_different(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """9XY0, `if vx == vy then`."""
    return skip_if(core, core.v[x(opcode)] != core.v[y(opcode)], pc, i, left)


def skip_if_key_down(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """EX9E, `if vx -key then`."""
    return skip_if(core, is_down(core, core.v[x(opcode)]), pc, i, left)


def skip_if_key_up(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """EXA1, `if vx key then`."""
    return skip_if(core, not is_down(core, core.v[x(opcode)]), pc, i, left)


def skip_if(core: Hardware, condition: bool, pc: int, i: int, left: int) -> int:
    if not condition:
        return proceed_through_jump(core, pc, i, left)
    if core.memory[pc & core.memory_mask] == 0xF0 and is_long(core, pc):
        return go_to(core, pc + 4, i, left)
    return proceed(core, pc + 2, i, left)


def is_long(core: Hardware, pc: int) -> bool:
    return core.skips_long_load and word_at(core, pc) == 0xF000


def is_down(core: Hardware, key: int) -> bool:
    key &= core.key_mask
    if key > 0xF:
        return False
    core.tested_keys |= 1 << key
    return core.keys >> key & 1 == 1


# Arithmetic


def set_byte(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """6XNN, `vx := nn`."""
    core.v[x(opcode)] = opcode & 0xFF
    return proceed(core, pc, i, left)


def add_byte(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """7XNN, `vx += nn`: there is no carry."""
    core.v[x(opcode)] = (core.v[x(opcode)] + opcode) & 0xFF
    return proceed(core, pc, i, left)


def set_random(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """CXNN, `vx := random nn`: NN is a mask, not a limit."""
    core.v[x(opcode)] = core.random_byte() & opcode
    return proceed(core, pc, i, left)


def copy(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY0, `vx := vy`."""
    core.v[x(opcode)] = core.v[y(opcode)]
    return proceed(core, pc, i, left)


def bitwise_or(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY1, `vx |= vy`."""
    set_logic(core, x(opcode), core.v[x(opcode)] | core.v[y(opcode)])
    return proceed(core, pc, i, left)


def bitwise_and(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY2, `vx &= vy`."""
    set_logic(core, x(opcode), core.v[x(opcode)] & core.v[y(opcode)])
    return proceed(core, pc, i, left)


def bitwise_xor(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY3, `vx ^= vy`."""
    set_logic(core, x(opcode), core.v[x(opcode)] ^ core.v[y(opcode)])
    return proceed(core, pc, i, left)


def add(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY4, `vx += vy`: vF receives the carry."""
    total = core.v[x(opcode)] + core.v[y(opcode)]
    set_with_flag(core, x(opcode), total, total >> 8)
    return proceed(core, pc, i, left)


def subtract(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY5, `vx -= vy`: vF is 1 unless it borrows."""
    total = 0x100 + core.v[x(opcode)] - core.v[y(opcode)]
    set_with_flag(core, x(opcode), total, total >> 8)
    return proceed(core, pc, i, left)


def subtract_from(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY7, `vx =- vy`: vX becomes vY - vX, and vF is 1 unless it borrows."""
    total = 0x100 + core.v[y(opcode)] - core.v[x(opcode)]
    set_with_flag(core, x(opcode), total, total >> 8)
    return proceed(core, pc, i, left)


def shift_right(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XY6, `vx >>= vy`: vF receives the bit shifted out."""
    # The COSMAC VIP reads vY; CHIP-48 and SUPER-CHIP ignore it.
    value = core.v[x(opcode) if core.shifts_in_place else y(opcode)]
    set_with_flag(core, x(opcode), value >> 1, value & 1)
    return proceed(core, pc, i, left)


def shift_left(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """8XYE, `vx <<= vy`: vF receives the bit shifted out."""
    value = core.v[x(opcode) if core.shifts_in_place else y(opcode)]
    set_with_flag(core, x(opcode), value << 1, value >> 7)
    return proceed(core, pc, i, left)


def set_logic(core: Hardware, register: int, result: int) -> None:
    core.v[register] = result
    if core.logic_clears_vf:  # On the VIP, these three share their code with those that carry.
        core.v[0xF] = 0


def set_with_flag(core: Hardware, register: int, result: int, flag: int) -> None:
    core.v[register] = result & 0xFF
    core.v[0xF] = flag  # Last, so that the flag wins when X is F.
    if core.result_overwrites_flag:
        core.v[register] = result & 0xFF


# The index register


def set_index(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """ANNN, `i := nnn`."""
    i = opcode & 0xFFF
    if left and looks_up_table(core, pc, i):
        return proceed(core, pc + 2, i + core.v[core.memory[pc] & 0xF], left - 1)
    return proceed(core, pc, i, left)


def looks_up_table(core: Hardware, pc: int, i: int) -> bool:
    """Does `i += vx` follow, and stay below 0x1000, free of quirks? Then both run as one."""
    return core.memory[pc + 1] == 0x1E and core.memory[pc] >= 0xF0 and i <= 0xF00


def set_long_index(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """F000 NNNN, `i := long nnnn`: the only instruction of four bytes."""
    return proceed(core, pc + 2, word_at(core, pc), left)


def add_to_index(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX1E, `i += vx`: there is no carry."""
    total = i + core.v[x(opcode)]
    if total > core.index_limit:
        return refuse(core, opcode, pc, i, left)
    return proceed(core, pc, total & core.index_mask, left)


def point_at_digit(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX29, `i := hex vx`: a digit's sprite has five rows."""
    return proceed(core, pc, SMALL_DIGITS + (core.v[x(opcode)] & 0xF) * 5, left)


def point_at_large_digit(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX30, `i := bighex vx`: ten rows."""
    return proceed(core, pc, LARGE_DIGITS + (core.v[x(opcode)] & 0xF) * 10, left)


# Memory


def save(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX55, `save vx`: store v0 to vX at `i`."""
    last = x(opcode)
    if i + last > core.index_limit:
        return refuse(core, opcode, pc, i, left)
    for register in range(last + 1):
        core.memory[(i + register) & core.memory_mask] = core.v[register]
    return proceed(core, pc, advanced(core, i, last), left)


def load(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX65, `load vx`: fill v0 to vX from `i`."""
    last = x(opcode)
    if i + last > core.index_limit:
        return refuse(core, opcode, pc, i, left)
    for register in range(last + 1):
        core.v[register] = core.memory[(i + register) & core.memory_mask]
    return proceed(core, pc, advanced(core, i, last), left)


def advanced(core: Hardware, i: int, last: int) -> int:
    """The VIP leaves `i` past the last byte, CHIP-48 on it, and SUPER-CHIP 1.1 where it was."""
    if core.load_store_advances:
        return (i + last + core.load_store_extra) & core.index_mask
    return i


def save_range(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY2, `save vx - vy`: the registers may count down, and `i` stays."""
    first, last = x(opcode), y(opcode)
    for offset in range(max(first, last) - min(first, last) + 1):
        register = first + offset if first < last else first - offset
        core.memory[(i + offset) & core.memory_mask] = core.v[register]
    return proceed(core, pc, i, left)


def load_range(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """5XY3, `load vx - vy`."""
    first, last = x(opcode), y(opcode)
    for offset in range(max(first, last) - min(first, last) + 1):
        register = first + offset if first < last else first - offset
        core.v[register] = core.memory[(i + offset) & core.memory_mask]
    return proceed(core, pc, i, left)


def save_decimal(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX33, `bcd vx`: store vX's hundreds, tens and units at `i`."""
    if i + 2 > core.index_limit:
        return refuse(core, opcode, pc, i, left)
    value = core.v[x(opcode)]
    core.memory[i & core.memory_mask] = value // 100
    core.memory[(i + 1) & core.memory_mask] = value // 10 % 10
    core.memory[(i + 2) & core.memory_mask] = value % 10
    return proceed(core, pc, i, left)


def save_flags(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX75, `saveflags vx`: store v0 to vX where they outlast the program."""
    for register in range(min(x(opcode) + 1, core.flag_registers)):
        core.flags[register] = core.v[register]
    return proceed(core, pc, i, left)


def load_flags(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX85, `loadflags vx`."""
    for register in range(min(x(opcode) + 1, core.flag_registers)):
        core.v[register] = core.flags[register]
    return proceed(core, pc, i, left)


# The display


def draw(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """DXYN, `sprite vx vy n`: XOR N rows from `i` onto the screen. vF tells of a collision."""
    core.v[0xF] = core.display.draw(i, core.v[x(opcode)], core.v[y(opcode)], opcode & 0xF)
    if core.waits_in_hires if core.display.is_hires else core.waits_in_lores:
        return stop_for_this_frame(core, pc, i, left)
    return proceed(core, pc, i, left)


def clear(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00E0, `clear`."""
    core.display.clear(core.display.planes)
    return proceed(core, pc, i, left)


def select_planes(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX01, `plane x`: X has a bit for each plane that drawing, clearing and scrolling touch."""
    core.display.select(x(opcode))
    return proceed(core, pc, i, left)


def enter_lores(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00FE, `lores`."""
    core.display.set_resolution(False)
    return proceed(core, pc, i, left)


def enter_hires(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00FF, `hires`."""
    core.display.set_resolution(True)
    return proceed(core, pc, i, left)


def scroll_down(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00CN, `scroll-down n`."""
    if opcode & 0xF == 0 and core.scroll_zero_faults:
        return refuse(core, opcode, pc, i, left)
    core.display.scroll(0, opcode & 0xF)
    return proceed(core, pc, i, left)


def scroll_up(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00DN, `scroll-up n`."""
    rows = opcode & 0xF
    core.display.scroll(0, -rows)
    return proceed(core, pc, i, left)


def scroll_right(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00FB, `scroll-right`."""
    core.display.scroll(4, 0)
    return proceed(core, pc, i, left)


def scroll_left(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00FC, `scroll-left`."""
    core.display.scroll(-4, 0)
    return proceed(core, pc, i, left)


def switch_display_on(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00F8 on the ETI-660. Octo has no words for that machine's instructions."""
    core.display.is_on = True
    return proceed(core, pc, i, left)


def switch_display_off(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00FC on the ETI-660: drawing goes on unseen."""
    core.display.is_on = False
    return proceed(core, pc, i, left)


# Waiting, and sound


def do_nothing(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """00FF on the ETI-660."""
    return proceed(core, pc, i, left)


def wait_for_key(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX0A, `vx := key`: nothing more runs until a key is released."""
    core.waiting, core.key_register = True, x(opcode)
    return stop_for_this_frame(core, pc, i, left)


def set_delay(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX15, `delay := vx`."""
    core.delay = core.v[x(opcode)]
    return proceed(core, pc, i, left)


def read_delay(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX07, `vx := delay`."""
    core.v[x(opcode)] = core.delay
    if polls_delay(core, pc - 2, x(opcode)):
        return stop_idling(core, 3, pc, i, left)
    return proceed(core, pc, i, left)


def polls_delay(core: Hardware, address: int, register: int) -> bool:
    """Is this `loop vx := delay if vx != n then again`, with no way out in this frame?"""
    test = word_at(core, address + 2)
    return (
        test >> 8 == 0x30 + register
        and test & 0xFF != core.delay
        and address < 0x1000
        and word_at(core, address + 4) == 0x1000 + address
    )


def set_sound(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX18, `buzzer := vx`: sound for vX frames."""
    core.speaker.set_timer(core.v[x(opcode)])
    return proceed(core, pc, i, left)


def set_pattern(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """F002, `audio`: the sixteen bytes at `i` become the waveform, a bit for each step."""
    for offset in range(16):
        core.speaker.pattern[offset] = core.memory[(i + offset) & core.memory_mask]
    return proceed(core, pc, i, left)


def set_pitch(core: Hardware, opcode: int, pc: int, i: int, left: int) -> int:
    """FX3A, `pitch := vx`; and FX00 on the ETI-660."""
    core.speaker.pitch = core.v[x(opcode)]
    return proceed(core, pc, i, left)


# Decoding

HANDLERS = [refuse] * 256  # Compiled, a C array. Number 0 is for unknown opcodes.
ROWS: list[tuple[int, str, int, int]] = []  # What `define` has been told.


class Decoder:
    """The handler of each opcode on one platform, worked out when the opcode is first met.

    The index is not the address, so code that rewrites itself leaves nothing stale.
    """

    def __init__(self, platform: Platform) -> None:
        self.platform = platform
        self.handlers = [ask_for_decoding] * 0x10000

    def learn(self, opcode: int) -> None:
        self.handlers[opcode] = HANDLERS[decode(opcode, self.platform)]


def decode(opcode: int, platform: Platform) -> int:
    """The number of the opcode's handler, or 0 if the platform has no such instruction."""
    for number, extension, mask, fixed_digits in ROWS:
        if opcode & mask == fixed_digits and platform.has(extension):
            return number
    if opcode >> 12 in (0x5, 0x9) and opcode & 0xF and platform.compare_ignores_n:
        return decode(opcode & 0xFFF0, platform)
    return 0


def define(extension: str, pattern: str, handler: Callable[..., int]) -> None:
    number = len(ROWS) + 1
    mask = "".join("0" if digit in "XYN" else "F" for digit in pattern)
    fixed_digits = "".join("0" if digit in "XYN" else digit for digit in pattern)
    ROWS.append((number, extension, int(mask, 16), int(fixed_digits, 16)))
    HANDLERS[number] = handler


define("chip8", "0000", run_into_zeros)
define("chip8", "00E0", clear)
define("chip8", "00EE", return_from_call)
define("chip8", "1NNN", jump)
define("chip8", "2NNN", call)
define("chip8", "3XNN", skip_if_equal)
define("chip8", "4XNN", skip_if_unequal)
define("chip8", "5XY0", skip_if_same)
define("chip8", "6XNN", set_byte)
define("chip8", "7XNN", add_byte)
define("chip8", "8XY0", copy)
define("chip8", "8XY1", bitwise_or)
define("chip8", "8XY2", bitwise_and)
define("chip8", "8XY3", bitwise_xor)
define("chip8", "8XY4", add)
define("chip8", "8XY5", subtract)
define("chip8", "8XY6", shift_right)
define("chip8", "8XY7", subtract_from)
define("chip8", "8XYE", shift_left)
define("chip8", "9XY0", skip_if_different)
define("chip8", "ANNN", set_index)
define("chip8", "BNNN", jump_with_offset)
define("chip8", "CXNN", set_random)
define("chip8", "DXYN", draw)
define("chip8", "EX9E", skip_if_key_down)
define("chip8", "EXA1", skip_if_key_up)
define("chip8", "FX07", read_delay)
define("chip8", "FX0A", wait_for_key)
define("chip8", "FX15", set_delay)
define("chip8", "FX18", set_sound)
define("chip8", "FX1E", add_to_index)
define("chip8", "FX29", point_at_digit)
define("chip8", "FX33", save_decimal)
define("chip8", "FX55", save)
define("chip8", "FX65", load)

define("schip10", "00FD", halt)
define("schip10", "00FE", enter_lores)
define("schip10", "00FF", enter_hires)
define("schip10", "FX30", point_at_large_digit)
define("schip10", "FX75", save_flags)
define("schip10", "FX85", load_flags)

define("schip11", "00CN", scroll_down)
define("schip11", "00FB", scroll_right)
define("schip11", "00FC", scroll_left)

define("xochip", "00DN", scroll_up)
define("xochip", "5XY2", save_range)
define("xochip", "5XY3", load_range)
define("xochip", "F000", set_long_index)
define("xochip", "FX01", select_planes)
define("xochip", "F002", set_pattern)
define("xochip", "FX3A", set_pitch)

define("eti660", "00F8", switch_display_on)
define("eti660", "00FC", switch_display_off)
define("eti660", "00FF", do_nothing)
define("eti660", "FX00", set_pitch)
