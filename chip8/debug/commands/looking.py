"""Commands that only look."""

from chip8.debug import views, wording
from chip8.debug.commands.command import Arguments, Output, command
from chip8.debug.debugger import Debugger
from chip8.debug.targets import word_at
from octo.opcodes import Effect, effects_of, operands

_LIST_RADIUS = 5


@command("who REGISTER | ADDRESS [LENGTH] | pixel X Y")
def who(debugger: Debugger, arguments: Arguments) -> Output:
    """Name the line and frame that last changed something.

    who score
    who board 16
    who pixel 12 30
    """
    is_pixel = arguments.words[:1] == ["pixel"] and (
        len(arguments.words) == 3 or "pixel" not in debugger.names
    )
    target = arguments.pixel() if is_pixel else arguments.target_with_length()
    if change := debugger.last_change(target):
        yield wording.change_text(debugger.names, change)
    else:
        yield f"Nothing has changed {target.name} since the start of the run."


@command("backtrace", "bt", "where")
def backtrace(debugger: Debugger, arguments: Arguments) -> Output:
    """Show the calls that led here."""
    arguments.expect(0, 0)
    yield from views.backtrace_lines(debugger.names, debugger.machine)


@command("list [LINE | FILE:LINE | LABEL | 0xADDRESS]", "l")
def list_(debugger: Debugger, arguments: Arguments) -> Output:
    """Show the source around here, or around a place."""
    names, machine = debugger.names, debugger.machine
    if place := arguments.line():
        file, line = place
        lines = views.source_lines(names, file, line - _LIST_RADIUS, line + _LIST_RADIUS)
        if not lines:
            raise ValueError(f"{file} has no line {line}")
    else:
        address = (
            arguments.address(arguments.text) if arguments.text else views.current_address(machine)
        )
        lines = views.source_around(names, address, _LIST_RADIUS)
        if not lines:
            yield from wording.instruction_lines(names, machine, address, _LIST_RADIUS)
    yield from wording.listing_lines(lines)


@command("disassemble [ADDRESS [COUNT]]")
def disassemble(debugger: Debugger, arguments: Arguments) -> Output:
    """Show the instructions that memory holds now, by default ten from here."""
    arguments.expect(0, 2)
    machine = debugger.machine
    start = arguments.address_or(0, views.current_address(machine))
    yield from wording.instruction_lines(debugger.names, machine, start, arguments.number(1, 10))


@command("print EXPRESSION", "p")
def print_(debugger: Debugger, arguments: Arguments) -> Output:
    """Show a value.

    Expressions have registers, aliases, constants, labels, `frame`, `depth` (of the stack),
    `planes`, `pitch`, and [ADDRESS] for a byte of memory. The operators are Python's, with / for
    division and ! for not. A VIP has `cycles` too, and the 1802's R0 to RF, D, DF, P, X, T, IE, Q.

    print [board + y * 8 + x] & 0x0F
    """
    if not arguments.text:
        arguments.expect(1, 1)
    names, text = debugger.names, arguments.text
    if isinstance(constant := names.program.constants.get(text), float):
        yield f"{text} = {constant}"
        return
    value = arguments.value(text)
    if text in names.program.labels and value < len(memory := debugger.machine.memory):
        yield f"{text} = 0x{value:03X}, and [{text}] = {wording.number_text(names, memory[value])}"
    else:
        yield f"{text} = {wording.number_text(names, value)}"


@command("registers", "r", "regs")
def registers(debugger: Debugger, arguments: Arguments) -> Output:
    """Show the registers with their aliases, and each :monitor."""
    arguments.expect(0, 0)
    yield from wording.register_lines(debugger.names, debugger.machine)
    for name, text in views.monitors(debugger.names, debugger.machine):
        yield f"{name}: {text}"


@command("memory [ADDRESS [LENGTH]]", "m", "x")
def memory(debugger: Debugger, arguments: Arguments) -> Output:
    """Show memory, by default 32 bytes at i."""
    arguments.expect(0, 2)
    machine = debugger.machine
    start = arguments.address_or(0, machine.i % len(machine.memory))
    yield from wording.memory_lines(debugger.names, machine, start, arguments.number(1, 32))


@command("screen")
def screen(debugger: Debugger, arguments: Arguments) -> Output:
    """Show the screen."""
    arguments.expect(0, 0)
    yield debugger.machine.shown


@command("sprite [ROWS [ADDRESS]]")
def sprite(debugger: Debugger, arguments: Arguments) -> Output:
    """Draw the sprite at i. 0 rows is 16x16.

    By default it has as many rows as the next `sprite` instruction draws, or else 8.
    """
    arguments.expect(0, 2)
    machine = debugger.machine
    ahead = (word_at(machine, machine.pc + offset) for offset in range(0, 16, 2))
    heights = (operands(word).n for word in ahead if Effect.DRAWS in effects_of(word))
    rows = arguments.number(0, next(heights, 8), range(65))
    start = arguments.address_or(1, machine.i)
    yield f"The sprite at {debugger.names.label(start)}:"
    yield from wording.sprite_lines(machine, start, rows)
