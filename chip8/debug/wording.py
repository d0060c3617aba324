"""What the debugger's prompt says of stops, values and memory."""

from collections.abc import Iterator
from itertools import islice

from chip8.debug import machine_code
from chip8.debug.debugger import Debugger
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Change, Hit, Reason, Stop
from chip8.debug.targets import word_at
from chip8.debug.views import (
    SourceLine,
    current_address,
    instruction_at,
    instructions,
    is_overwritten,
    platform_registers,
    registers,
    source_around,
)
from chip8.machine.machine import Machine

_BYTES_PER_ROW = 16
_SHADES = ".#+@456789ABCDEF"  # By colour.


def stop_lines(debugger: Debugger, stop: Stop) -> Iterator[str]:
    """Why the machine stopped, and where. A fault's explanation says both itself."""
    yield from reason_lines(debugger, stop)
    yield from position_lines(debugger.names, debugger.machine)
    if debugger.machine.waiting:
        yield waiting_line(debugger)


def reason_lines(debugger: Debugger, stop: Stop) -> Iterator[str]:
    for hit in stop.hits:
        yield _hit_line(debugger.names, hit)
    headlines = {
        Reason.HALTED: "The program has halted. `back` goes back.",
        Reason.SPINNING: "The program has ended, in a jump to itself.",
        Reason.INTERRUPTED: "Interrupted.",
        Reason.TOO_LONG: f"Nothing stopped it for {debugger.frame_limit:,} frames.",
        Reason.BEGINNING: "This is the start of the run.",
    }
    if stop.reason in headlines:
        yield headlines[stop.reason]


def waiting_line(debugger: Debugger) -> str:
    if not debugger.needs_key:
        return "The key has come, and the VIP is beeping: `step` runs on to the end of that."
    if debugger.timeline.expects_input:
        remedy = "`step` runs on until the recorded one comes"
    elif held := sorted(debugger.machine.keys):
        remedy = f"`release {held[0]:X}` ends the wait"
    else:
        remedy = "`tap 5` is one" + (", or use the window" if debugger.frontend.has_player else "")
    return f"Waiting for a key to be pressed and released: {remedy}."


def position_lines(names: ProgramNames, machine: Machine) -> Iterator[str]:
    address = current_address(machine)
    statement = names.program.statement_at(address)
    frame = f"frame {machine.frames:,}"
    spelled = instruction_at(names, machine, address)
    if statement is None:
        yield f"0x{address:03X}, outside the program, {frame}"
        yield f"     = {spelled}"
        return
    yield f"{names.place(address)}, {names.label(address)} (0x{address:03X}), {frame}"
    yield from listing_lines(source_around(names, address, 0))
    if address == machine.native_pc:
        yield f"     = {spelled}  (machine code)"
    elif is_overwritten(names, machine, address):
        yield f"     = {spelled}  (changed while running: `who 0x{address:03X}`)"
    elif not names.code_marks[address]:
        yield f"     = {spelled}  (not assembled as an instruction)"
    elif len(list(names.instructions_of(statement))) > 1:
        yield f"     = {spelled}"
    elif statement.text not in " ".join(names.program.source_line(statement.location).split()):
        yield f"     = {statement.text}"  # With a macro's arguments filled in.


def listing_lines(lines: list[SourceLine]) -> Iterator[str]:
    for number, text, marked in lines:
        yield f"{number:4} | {text}".rstrip()
        if marked:
            yield f"{'':{len(f'{number:4}')}} | {' ' * marked.start}{'^' * len(marked)}"


def _hit_line(names: ProgramNames, hit: Hit) -> str:
    problem = f" (its condition failed: {hit.problem})" if hit.problem else ""
    if hit.change:
        return f"Watch {hit.number}: {change_text(names, hit.change)}{problem}"
    return f"Breakpoint {hit.number}, {hit.point.description}{problem}"


def change_text(names: ProgramNames, change: Change) -> str:
    old, new = (_content(value) for value in (change.old, change.new))
    what = change.target.name
    if isinstance(change.old, bytes) and isinstance(change.new, bytes) and len(change.old) > 4:
        pairs = enumerate(zip(change.old, change.new, strict=True))
        offsets = [offset for offset, (before, after) in pairs if before != after]
        part = slice(offsets[0], offsets[-1] + 1)
        what += f"+{part.start}" if part.start else ""
        old, new = _content(change.old[part]), _content(change.new[part])
    by = "your `set`" if change.address is None else names.cite(change.address)
    return f"{what} went from {old} to {new} in frame {change.frame:,}, by {by}"


def _content(value: int | bytes) -> str:
    if isinstance(value, bytes) and len(value) != 1:
        return value.hex(" ").upper()
    number = value if isinstance(value, int) else value[0]
    return str(number) if number < 256 else f"0x{number:03X}"


def number_text(names: ProgramNames, value: int) -> str:
    if value < 0:
        return str(value)
    if value < 256:
        return f"{value} (0x{value:02X}, 0b{value:08b})"
    label = names.label(value) if value < 0x10000 else "0x"
    return f"{value} (0x{value:03X}{'' if label.startswith('0x') else f', {label}'})"


def register_lines(names: ProgramNames, machine: Machine) -> Iterator[str]:
    rows = registers(names, machine)
    cells = [f"{name} = 0x{value:02X} {value:3}  {note}" for name, value, note in rows[:16]]
    width = max(map(len, cells[:8])) + 2
    for left, right in zip(cells[:8], cells[8:], strict=True):
        yield f"{left:<{width}}{right}".rstrip()
    for name, value, note in rows[16:18]:
        yield f"{name:<2} = 0x{value:03X}     {note}".rstrip()
    yield f"delay = {machine.delay}, sound = {machine.sound}, keys down: {keys_text(machine)}"
    extras = [f"{name} = {value}" for name, value, _ in platform_registers(machine)]
    if machine.platform.has("xochip"):
        extras.append(f"audio: {machine.pattern.hex(' ').upper()}")
    if extras:
        yield ", ".join(extras)
    if machine.native_pc is not None:
        yield from _processor_lines(machine)


def _processor_lines(machine: Machine) -> Iterator[str]:
    rows = list(machine_code.register_rows(machine))
    cells = [f"{name} = 0x{value:04X}  {role}" for name, value, role in rows[:16]]
    yield from (f"{a:<30}{b}".rstrip() for a, b in zip(cells[:8], cells[8:], strict=True))
    yield ", ".join(
        f"{name} = 0x{value:02X}" if name in ("D", "T") else f"{name} = {value:X}"
        for name, value, _ in rows[16:]
    )


def keys_text(machine: Machine) -> str:
    return " ".join(f"{key:X}" for key in sorted(machine.keys)) or "none"


def memory_lines(names: ProgramNames, machine: Machine, start: int, length: int) -> Iterator[str]:
    """A new row starts at each label."""
    labels = {address: name for name, address in names.program.labels.items()}
    address, end = start, min(start + length, len(machine.memory))
    while address < end:
        limit = min(address + _BYTES_PER_ROW, end)
        stop = next((each for each in range(address + 1, limit) if each in labels), limit)
        row = machine.memory[address:stop].hex(" ").upper()
        yield f"0x{address:03X}  {row:<{_BYTES_PER_ROW * 3}} {labels.get(address, '')}".rstrip()
        address = stop


def instruction_lines(
    names: ProgramNames, machine: Machine, address: int, count: int
) -> Iterator[str]:
    """Each with its bytes and its line, under its label. An arrow marks the current one."""
    labels = {at: name for name, at in names.program.labels.items()}
    for at, code, spelled in islice(instructions(names, machine, address), count):
        if at >= len(machine.memory):
            return
        if at in labels:
            yield f": {labels[at]}"
        arrow = "=>" if at == current_address(machine) else ""
        line = f"{arrow:<2} 0x{at:03X}  {code:<9}  {spelled:<26}"
        note = " (changed while running)" if is_overwritten(names, machine, at) else ""
        yield f"{line} {names.place(at).location or ''}{note}".rstrip()


def sprite_lines(machine: Machine, start: int, rows: int) -> Iterator[str]:
    """As `sprite` would draw it: 0 rows is 16x16, and each selected plane follows the last."""
    width, height = (1, rows) if rows else (2, 16)
    planes = [1 << n for n in range(machine.platform.plane_count) if machine.planes >> n & 1] or [1]
    for row in range(height):
        places = [start + (plane * height + row) * width for plane in range(len(planes))]
        bits = [word_at(machine, place) >> 8 * (2 - width) for place in places]
        colors = (
            sum(plane * (word >> shift & 1) for plane, word in zip(planes, bits, strict=True))
            for shift in reversed(range(width * 8))
        )
        digits = " ".join(f"{word:0{width * 2}X}" for word in bits)
        yield f"0x{places[0]:03X}  {digits}  {''.join(_SHADES[color] for color in colors)}"
