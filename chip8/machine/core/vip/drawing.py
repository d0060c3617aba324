"""The instructions that keep time with the picture: clearing, sprites and colours."""

from .interpreter import Interpreter

START, WAIT, BEGIN, COMPARE, STORE = range(5)
SHIFTED_ROWS = 0xD0  # In the work area.
WAIT_INSTRUCTION, NOP = 0x00AC, 0xC4  # Some programs patch the interpreter's IDL away.


def clear(vip: Interpreter) -> None:
    """00E0, `clear`: a byte at a time, from the last. It is slow enough to be seen half done."""
    if not vip.acts_after(50):
        return
    vip.board.write(vip.display(0xFF - vip.count), 0)
    if vip.count < 0xFF:
        vip.count += 1
        vip.then(12, STORE)
    else:
        vip.finish(8)


def draw(vip: Interpreter, x: int, y: int, n: int) -> None:
    """DXYN, `sprite vx vy n`: drawn just after a picture, so that none shows half a sprite."""
    if vip.stage == START:
        vip.left, vip.top, vip.collided = vip.v(x) % 64, vip.v(y) % screen_height(vip), False
        shift_rows(vip, n)
        vip.then((140 if vip.has_two_pages else 134) + n * (46 + 20 * (vip.left % 8)), WAIT)
    elif vip.stage == WAIT and vip.board.read(WAIT_INSTRUCTION) == NOP:
        vip.then(3, BEGIN)
    elif vip.stage == WAIT:
        vip.await_interrupt(BEGIN)
    elif vip.stage == BEGIN:
        go_on_drawing(vip, n, 26)
    else:
        draw_byte(vip, n)


def shift_rows(vip: Interpreter, n: int) -> None:
    """Spread each row over the two bytes of the screen that it will touch."""
    for row in range(n):
        pixels = vip.board.read((vip.cpu.r[0xA] + row) & 0xFFFF) << 8 >> vip.left % 8
        vip.board.write(vip.work_area(SHIFTED_ROWS + 2 * row), pixels >> 8)
        vip.board.write(vip.work_area(SHIFTED_ROWS + 2 * row + 1), pixels & 0xFF)


def draw_byte(vip: Interpreter, n: int) -> None:
    """Flip the pixels of one shifted byte. Those on the left have even counts."""
    row, is_right = vip.count >> 1, vip.count & 1
    address = vip.display((vip.top + row) * 8 + vip.left // 8 + is_right)
    old = vip.board.read(address)
    flips = vip.board.read(vip.work_area(SHIFTED_ROWS + vip.count % 32))
    if vip.stage == COMPARE and old & flips:
        vip.collided = True
        vip.then(4, STORE)
        return

    vip.board.write(address, old ^ flips)
    if is_right or vip.left >= 56:  # At the edge there is no byte to the right.
        vip.count = 2 * (row + 1)
        go_on_drawing(vip, n, (30 if is_right else 34) + (12 if vip.has_two_pages else 0))
    else:
        vip.count += 1
        vip.then(20, COMPARE)


def go_on_drawing(vip: Interpreter, n: int, cycles: int) -> None:
    """After so many cycles the next row begins, or the sprite is done."""
    rows = vip.count >> 1
    is_at_bottom = vip.top + rows >= screen_height(vip)
    if rows < n and not is_at_bottom:
        vip.then(cycles, COMPARE)
        return
    vip.set_v(0xF, vip.collided)
    vip.finish(cycles - (2 if vip.has_two_pages else 4) if is_at_bottom else cycles)


def screen_height(vip: Interpreter) -> int:
    return 64 if vip.has_two_pages else 32


def next_background(vip: Interpreter) -> None:
    """02A0 of CHIP-8X: blue, black, green, red, and blue again."""
    if vip.acts_after(42):
        vip.board.colors.next_background()
        vip.finish(6)


def color(vip: Interpreter, x: int, y: int, n: int) -> None:
    """BXYN of CHIP-8X: give colour vY to the place in vX and the register after it."""
    if vip.stage == START:
        vip.then(80, WAIT)
    elif vip.stage == WAIT:
        vip.await_interrupt(BEGIN)
    elif n:
        color_rows(vip, vip.v(x), vip.v(x + 1), n, vip.v(y))
    elif vip.stage == BEGIN:
        vip.then(96, STORE)
    else:
        color_zone(vip, vip.v(x), vip.v(x + 1), vip.v(y))


def color_rows(vip: Interpreter, left: int, top: int, rows: int, shade: int) -> None:
    """The place is in pixels, as for a sprite."""
    for row in range(top, top + rows):
        vip.board.colors.paint(row % 32 * 8 + left % 64 // 8, shade, True)
    vip.finish(46 + 16 * rows)


def color_zone(vip: Interpreter, across: int, down: int, shade: int) -> None:
    """Colour the next zone of 8 by 4 pixels, column by column.

    In each direction the low digit is the first zone, and the high digit says how many more.
    """
    width, height = (across >> 4) % 8 + 1, (down >> 4) % 8 + 1
    column, row = vip.count // height, vip.count % height
    vip.board.colors.paint((down + row) % 8 * 32 + (across + column) % 8, shade, False)
    if vip.count + 1 >= width * height:
        vip.finish(82)
    else:
        vip.count += 1
        vip.then(100 if row + 1 == height else 78, STORE)
