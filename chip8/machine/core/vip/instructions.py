"""The CHIP-8 instructions, each with the machine cycles that it takes on a VIP, fetch included."""

from . import cdp1802, drawing
from .interpreter import Interpreter

START, SCAN, BEEP, LISTEN, PROLONG, HELD, LET_GO = range(7)  # The stages of FX0A.
FONT = 0x8100


def act(vip: Interpreter) -> bool:
    """Do the next action of the instruction at R5. False, with nothing done, if it is a fault."""
    if vip.stage == START:
        vip.opcode = vip.word_at(vip.cpu.r[5])
    group, nnn = vip.opcode >> 12, vip.opcode & 0xFFF
    x, y, n, nn = nnn >> 8, nnn >> 4 & 0xF, nnn & 0xF, nnn & 0xFF
    is_chip8x = vip.board.is_expanded

    if group == 0x0:
        return call_routine(vip, nnn)
    if group == 0x8:
        return calculate(vip, x, y, n)
    if group == 0xE:
        return skip_on_key(vip, x, nn)
    if group == 0xF:
        return miscellany(vip, x, nn)

    if group == 0x1:  # `jump nnn`
        vip.jump(80, nnn)
    elif group == 0x2:  # `:call nnn`
        vip.push(vip.cpu.r[5] + 2)
        vip.jump(94, nnn)
    elif group == 0x3:  # `if vx != nn then`
        vip.skip_if(78, vip.v(x) == nn)
    elif group == 0x4:  # `if vx == nn then`
        vip.skip_if(78, vip.v(x) != nn)
    elif group == 0x5 and is_chip8x and n & 1:
        add_digits(vip, x, y)
    elif group == 0x5:  # `if vx != vy then`
        vip.skip_if(90 if is_chip8x else 82, vip.v(x) == vip.v(y))
    elif group == 0x6:  # `vx := nn`
        vip.set_v(x, nn)
        vip.finish(74)
    elif group == 0x7:  # `vx += nn`
        vip.set_v(x, vip.v(x) + nn)
        vip.finish(78)
    elif group == 0x9:  # `if vx == vy then`
        vip.skip_if(82, vip.v(x) != vip.v(y))
    elif group == 0xA:  # `i := nnn`
        vip.cpu.r[0xA] = nnn
        vip.finish(80)
    elif group == 0xB and is_chip8x:
        drawing.color(vip, x, y, n)
    elif group == 0xB:  # `jump0 nnn`
        vip.jump(92 if nn + vip.v(0) > 0xFF else 90, nnn + vip.v(0))
    elif group == 0xC:
        randomize(vip, x, nn)
    else:
        drawing.draw(vip, x, y, n)
    return True


def call_routine(vip: Interpreter, address: int) -> bool:
    """0NNN, `native nnn`. Even `clear` and `return` are routines, but in the interpreter."""
    if address == 0x0E0 and not vip.has_two_pages:
        drawing.clear(vip)
    elif address == 0x0EE:
        vip.jump(50, vip.pop())
    elif address == 0x04B:
        turn_display_on(vip)
    elif address == 0x2A0 and vip.board.is_expanded:
        drawing.next_background(vip)
    elif address < vip.board.origin:
        return False
    elif vip.acts_after(40):
        vip.enter_machine_code(address)
    return True


def turn_display_on(vip: Interpreter) -> None:
    """004B, with which the interpreter starts every program."""
    if vip.acts_after(42):
        vip.video.on = True
        vip.finish(6)


def calculate(vip: Interpreter, x: int, y: int, n: int) -> bool:
    """8XYN. Apart from the copy, it is the processor's own instruction FN, with vY in D.

    That is why `|=`, `&=` and `^=` clear vF, and why the shifts read vY.
    """
    if n == 0x0:  # `vx := vy`
        vip.set_v(x, vip.v(y))
        vip.finish(80)
    elif n <= 0x7 or n == 0xE:
        result = cdp1802.alu(n, vip.v(y), vip.v(x), n & 1)
        vip.set_v(x, result)
        vip.set_v(0xF, result >> 8)  # Last, so that the flag wins when X is F.
        vip.finish(112)
    else:
        return False
    return True


def add_digits(vip: Interpreter, x: int, y: int) -> None:
    """5XY1 of CHIP-8X: add each digit by itself, modulo 8, as suits the zones of BXY0."""
    vip.set_v(x, ((vip.v(x) & 0x77) + (vip.v(y) & 0x77)) & 0x77)
    vip.finish(96)


def randomize(vip: Interpreter, x: int, mask: int) -> None:
    """CXNN, `vx := random nn`. RCA stirs R9 with its own code's bytes, so the numbers differ."""
    byte = vip.board.core.random_byte()
    vip.cpu.add_to(9, 1)
    vip.cpu.put_high(9, byte)
    vip.set_v(x, byte & mask)
    vip.finish(104)


def skip_on_key(vip: Interpreter, x: int, nn: int) -> bool:
    """EX9E, `if vx -key then`, and EXA1. CHIP-8X has EXF2 and EXF5 for its second keypad."""
    if nn in (0x9E, 0xA1):
        keypad = 0
    elif nn in (0xF2, 0xF5) and vip.board.is_expanded:
        keypad = 1
    else:
        return False
    if vip.acts_after(78):
        vip.skip_if(4, vip.board.test_key(vip.v(x), keypad) == (nn in (0x9E, 0xF2)))
    return True


def miscellany(vip: Interpreter, x: int, nn: int) -> bool:
    """FXNN, where NN is the address of a routine in the interpreter's second page."""
    if nn == 0x07:  # `vx := delay`
        if vip.acts_after(72):
            vip.set_v(x, vip.cpu.r[8] >> 8)
            vip.finish(6)
    elif nn == 0x0A:
        wait_for_key(vip, x)
    elif nn == 0x15:  # `delay := vx`
        if vip.acts_after(74):
            vip.cpu.put_high(8, vip.v(x))
            vip.finish(4)
    elif nn == 0x18:  # `buzzer := vx`. The next interrupt starts the tone.
        if vip.acts_after(74):
            vip.cpu.put_low(8, vip.v(x))
            vip.finish(4)
    elif nn == 0x1E:  # `i += vx`
        carries = (vip.cpu.r[0xA] & 0xFF) + vip.v(x) > 0xFF
        vip.cpu.add_to(0xA, vip.v(x))
        vip.finish(90 if carries else 84)
    elif nn == 0x29:  # `i := hex vx`
        vip.cpu.r[0xA] = FONT + vip.board.read(FONT + (vip.v(x) & 0xF))
        vip.finish(88)
    elif nn == 0x33:
        store_decimal(vip, x)
    elif nn == 0x55:
        save(vip, x)
    elif nn == 0x65:
        load(vip, x)
    elif nn == 0xF8 and vip.board.is_expanded:  # CHIP-8X's tone
        vip.board.set_tone(vip.v(x))
        vip.finish(78)
    elif nn == 0xFB and vip.board.is_expanded:
        wait_for_input(vip, x)
    else:
        return False
    return True


def wait_for_key(vip: Interpreter, x: int) -> None:
    """FX0A, `vx := key`: scan for a key, and beep until it has been let go.

    Nothing that these loops read changes before the video chip next acts, so the rounds until
    then are passed over. Their lengths still count: all later timing depends on them.
    """
    cpu, board, key = vip.cpu, vip.board, vip.count
    if vip.stage == START:
        vip.begin_waiting()
        vip.then(104, SCAN)
    elif vip.stage == SCAN:
        if board.is_down(key, 0):
            vip.then(4, BEEP)
        else:
            rounds = 1 if board.core.keys & 0xFFFF else rounds_left(vip, 16)
            vip.count = (key - rounds) & 0xF
            vip.then(16 * rounds, SCAN)
    elif vip.stage == BEEP:
        cpu.put_low(8, 4)
        vip.then(2, LISTEN)
    elif vip.stage == LISTEN:
        if cpu.r[8] & 0xFF:
            vip.then(4 * rounds_left(vip, 4), LISTEN)
        else:
            vip.then(6, PROLONG)
    elif vip.stage == PROLONG:
        cpu.put_low(8, 4)
        vip.then(2, HELD)
    elif vip.stage == HELD:
        vip.then(4, PROLONG if board.is_down(key, 0) else LET_GO)
    elif cpu.q:
        vip.then(2, HELD)
    else:
        vip.set_v(x, key)
        vip.finish(18)


def needs_key(vip: Interpreter) -> bool:
    """Is a wait stuck until a key is pressed, or until one is let go?"""
    keys = vip.board.core.keys
    if vip.opcode & 0xFF == 0xFB:
        return keys >> (16 + vip.board.latched_key) & 1 == 0
    return keys & 0xFFFF == 0 if vip.stage == SCAN else keys >> (vip.count & 0xF) & 1 == 1


def rounds_left(vip: Interpreter, cycles: int) -> int:
    """How many rounds of a loop begin before the video chip next acts."""
    return (vip.video.due - vip.video.cycle + cycles - 1) // cycles


def store_decimal(vip: Interpreter, x: int) -> None:
    """FX33, `bcd vx`. The interpreter divides by subtracting, so large digits take longer."""
    value, i = vip.v(x), vip.cpu.r[0xA]
    hundreds, tens, ones = value // 100, value // 10 % 10, value % 10
    vip.board.write(i, hundreds)
    vip.board.write((i + 1) & 0xFFFF, tens)
    vip.board.write((i + 2) & 0xFFFF, ones)
    vip.finish(152 + 16 * (hundreds + tens + ones))


def save(vip: Interpreter, x: int) -> None:
    """FX55, `save vx`."""
    for register in range(x + 1):
        vip.board.write(vip.cpu.r[0xA], vip.v(register))
        vip.cpu.add_to(0xA, 1)
    vip.finish(100 + 14 * x)


def load(vip: Interpreter, x: int) -> None:
    """FX65, `load vx`."""
    for register in range(x + 1):
        vip.set_v(register, vip.cpu.read_and_advance(0xA))
    vip.finish(100 + 14 * x)


def wait_for_input(vip: Interpreter, x: int) -> None:
    """FXFB of CHIP-8X. Nothing is on the port, but the second keypad shares its strobe, EF4."""
    if not vip.acts_after(72):
        return
    if vip.board.flag(4):
        vip.set_v(x, vip.board.input(3))
        vip.finish(6)
    else:
        vip.begin_waiting()
        vip.then(2 * rounds_left(vip, 2), SCAN)
