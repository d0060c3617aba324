"""What the debugger's prompt says of stops, values and memory."""

from collections.abc import Iterator

from chip8.debug import views
from chip8.debug.debugger import Debugger
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Change, Reason, Stop
from chip8.machine.machine import Machine

_BYTES_PER_ROW = 16


def stop_lines(debugger: Debugger, stop: Stop) -> Iterator[str]:
    """Why the machine stopped, and where. After a fault, these follow its report."""
    if stop.explanation:
        yield f"Stopped in frame {debugger.machine.frames:,}. `back` and `who` can look further."
        return
    yield from reason_lines(debugger, stop)
    yield from _position_lines(debugger)
    if debugger.machine.waiting:
        yield waiting_line(debugger)


def reason_lines(debugger: Debugger, stop: Stop) -> Iterator[str]:
    for hit in stop.hits:
        problem = f" (its condition failed: {hit.problem})" if hit.problem else ""
        if hit.change:
            yield f"Watch {hit.number}: {change_text(debugger.names, hit.change)}{problem}"
        else:
            yield hit.point.describe(hit.number) + problem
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


def _position_lines(debugger: Debugger) -> Iterator[str]:
    names, machine, address = debugger.names, debugger.machine, debugger.address
    statement = names.program.statement_at(address)
    frame = f"frame {machine.frames:,}"
    _, _, spelled = next(views.instructions(names, machine, address))
    if statement is None:
        yield f"0x{address:03X}, outside the program, {frame}"
        yield f"     = {spelled}"
        return
    yield f"{names.place(address)}, {names.label(address)} (0x{address:03X}), {frame}"
    yield from listing_lines(views.source_around(names, address, 0))
    if address == machine.native_pc:
        yield f"     = {spelled}  (machine code)"
    elif views.is_overwritten(names, machine, address):
        yield f"     = {spelled}  (changed while running: `who 0x{address:03X}`)"
    elif not names.code_marks[address]:
        yield f"     = {spelled}  (not assembled as an instruction)"
    elif len(list(names.instructions_of(statement))) > 1:
        yield f"     = {spelled}"
    elif statement.text not in " ".join(names.program.source_line(statement.location).split()):
        yield f"     = {statement.text}"  # With a macro's arguments filled in.


def listing_lines(lines: list[views.SourceLine]) -> Iterator[str]:
    for number, text, marked in lines:
        yield f"{number:4} | {text}".rstrip()
        if marked:
            yield f"{'':{len(f'{number:4}')}} | {' ' * marked.start}{'^' * len(marked)}"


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
