"""Commands that only look."""

from itertools import islice

from chip8.debug import machine_code, views, wording
from chip8.debug.commands.command import (
    Output,
    command,
    read_address,
    read_line,
    read_number,
    read_value,
    read_watched,
)
from chip8.debug.debugger import Debugger
from chip8.debug.targets import Pixel
from octo.opcodes import Effect, effects_of, operands

_LIST_RADIUS = 5
_SHADES = ".#+@456789ABCDEF"  # By colour.


@command("who REGISTER | ADDRESS [LENGTH] | pixel X Y")
def who(debugger: Debugger, word: str, *others: str) -> Output:
    """Name the line and frame that last changed something.

    who score
    who board 16
    who pixel 12 30
    """
    is_pixel = word == "pixel" and len(others) == 2
    if word == "pixel" and not is_pixel and word not in debugger.names:
        raise ValueError(f"usage: {who.usage}")
    target = _read_pixel(debugger, *others) if is_pixel else read_watched(debugger, [word, *others])
    if change := debugger.last_change(target):
        yield wording.change_text(debugger.names, change)
    else:
        yield f"Nothing has changed {target.name} since the start of the run."


def _read_pixel(debugger: Debugger, column: str, row: str) -> Pixel:
    """In the coordinates that `sprite` takes. The HP-48 doubles them in lores."""
    machine = debugger.machine
    height, width = machine.screen.shape
    scale = 1 if machine.hires else width // machine.platform.screen_width
    x = read_number(debugger, column, range(width // scale))
    y = read_number(debugger, row, range(height // scale))
    return Pixel(f"pixel {x} {y}", x * scale, y * scale)


@command("backtrace", "bt", "where")
def backtrace(debugger: Debugger) -> Output:
    """Show the calls that led here."""
    yield from views.backtrace_lines(debugger.names, debugger.machine)


@command("list [LINE | FILE:LINE | LABEL | 0xADDRESS]", "l")
def list_(debugger: Debugger, *words: str) -> Output:
    """Show the source around here, or around a place."""
    text = " ".join(words)
    if place := read_line(debugger, text):
        if not (lines := views.source_lines(debugger.names, place, _LIST_RADIUS)):
            raise ValueError(f"{place.file} has no line {place.line}")
    else:
        address = read_address(debugger, text) if text else debugger.address
        if not (lines := views.source_around(debugger.names, address, _LIST_RADIUS)):
            yield from disassemble.run(debugger, text, str(_LIST_RADIUS))
    yield from wording.listing_lines(lines)


@command("disassemble [ADDRESS [COUNT]]")
def disassemble(debugger: Debugger, address: str = "", count: str = "10") -> Output:
    """Show the instructions that memory holds now, by default ten from here."""
    names, machine = debugger.names, debugger.machine
    start = read_address(debugger, address) if address else debugger.address
    labels = {at: name for name, at in names.program.labels.items()}
    instructions = views.instructions(names, machine, start)
    for at, code, spelled in islice(instructions, read_number(debugger, count)):
        if at >= len(machine.memory):
            return
        if at in labels:
            yield f": {labels[at]}"
        arrow = "=>" if at == debugger.address else ""
        line = f"{arrow:<2} 0x{at:03X}  {code:<9}  {spelled:<26}"
        note = " (changed while running)" if views.is_overwritten(names, machine, at) else ""
        yield f"{line} {names.place(at).location or ''}{note}".rstrip()


@command("print EXPRESSION", "p")
def print_(debugger: Debugger, word: str, *others: str) -> Output:
    """Show a value.

    Expressions have registers, aliases, constants, labels, `frame`, `depth` (of the stack),
    `planes`, `pitch`, and [ADDRESS] for a byte of memory. The operators are Python's, with / for
    division and ! for not. A VIP has `cycles` too, and the 1802's R0 to RF, D, DF, P, X, T, IE, Q.

    print [board + y * 8 + x] & 0x0F
    """
    text = " ".join([word, *others])
    yield f"{text} = {value_text(debugger, text)}"


def value_text(debugger: Debugger, text: str) -> str:
    """An expression's value. A label has both its address and the byte there."""
    names = debugger.names
    if isinstance(constant := names.program.constants.get(text), float):
        return str(constant)
    value = read_value(debugger, text)
    if text in names.program.labels and value < len(memory := debugger.machine.memory):
        return f"0x{value:03X}, and [{text}] = {wording.number_text(names, memory[value])}"
    return wording.number_text(names, value)


@command("registers", "r", "regs")
def registers(debugger: Debugger) -> Output:
    """Show the registers with their aliases, and each :monitor."""
    names, machine = debugger.names, debugger.machine
    rows = views.registers(names, machine)
    yield from _columns(
        [f"{name} = 0x{value:02X} {value:3}  {note}" for name, value, note in rows[:16]]
    )
    for name, value, note in rows[16:18]:
        yield f"{name:<2} = 0x{value:03X}     {note}".rstrip()
    keys = wording.keys_text(machine)
    yield f"delay = {machine.delay}, sound = {machine.sound}, keys down: {keys}"
    extras = [f"{name} = {value}" for name, value, _ in rows[20:]]
    if machine.platform.has("xochip"):
        extras.append(f"audio: {machine.pattern.hex(' ').upper()}")
    if extras:
        yield ", ".join(extras)
    if machine.native_pc is not None:
        own = list(machine_code.register_rows(machine))
        yield from _columns([f"{name} = 0x{value:04X}  {role}" for name, value, role in own[:16]])
        yield ", ".join(
            f"{name} = 0x{value:02X}" if name in ("D", "T") else f"{name} = {value:X}"
            for name, value, _ in own[16:]
        )
    for name, text in views.monitors(names, machine):
        yield f"{name}: {text}"


def _columns(cells: list[str]) -> list[str]:
    """Sixteen cells, in two columns."""
    width = max(map(len, cells[:8])) + 2
    return [f"{cells[row]:<{width}}{cells[row + 8]}".rstrip() for row in range(8)]


@command("memory [ADDRESS [LENGTH]]", "m", "x")
def memory(debugger: Debugger, address: str = "", length: str = "32") -> Output:
    """Show memory, by default 32 bytes at i."""
    machine = debugger.machine
    start = read_address(debugger, address) if address else machine.i % len(machine.memory)
    yield from wording.memory_lines(debugger.names, machine, start, read_number(debugger, length))


@command("screen")
def screen(debugger: Debugger) -> Output:
    """Show the screen."""
    yield debugger.machine.shown


@command("sprite [ROWS [ADDRESS]]")
def sprite(debugger: Debugger, rows: str = "", address: str = "") -> Output:
    """Draw the sprite at i. 0 rows is 16x16.

    By default it has as many rows as the next `sprite` instruction draws, or else 8.
    """
    machine = debugger.machine
    ahead = (machine.word_at(machine.pc + offset) for offset in range(0, 16, 2))
    heights = (operands(word).n for word in ahead if Effect.DRAWS in effects_of(word))
    height = read_number(debugger, rows, range(65)) if rows else next(heights, 8)
    start = read_address(debugger, address) if address else machine.i
    yield f"The sprite at {debugger.names.label(start)}:"
    width, height = (1, height) if height else (2, 16)
    # As the instruction does, take the rows of each selected plane after those of the last.
    planes = [1 << n for n in range(machine.platform.plane_count) if machine.planes >> n & 1] or [1]
    for row in range(height):
        places = [start + (plane * height + row) * width for plane in range(len(planes))]
        bits = [machine.word_at(place) >> 8 * (2 - width) for place in places]
        colors = (
            sum(plane * (word >> shift & 1) for plane, word in zip(planes, bits, strict=True))
            for shift in reversed(range(width * 8))
        )
        digits = " ".join(f"{word:0{width * 2}X}" for word in bits)
        yield f"0x{places[0]:03X}  {digits}  {''.join(_SHADES[color] for color in colors)}"
