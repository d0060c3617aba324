"""Breakpoints and watches: their commands, and how they follow an edit of the source."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from chip8.debug import machine_code
from chip8.debug.commands.command import Arguments, Output, command, followed
from chip8.debug.debugger import Debugger
from chip8.debug.stepper import Point, own_breakpoints
from chip8.debug.targets import Register
from octo.program import Location, Program


@command("break [LINE | FILE:LINE | LABEL | 0xADDRESS] [if CONDITION]", "b")
def break_(debugger: Debugger, arguments: Arguments) -> Output:
    """Stop before an instruction.

    break 41
    break draw-ship if lives == 0 and [level] > 2
    """
    point = breakpoint_for(debugger, arguments)
    yield f"Breakpoint {debugger.add(point)}, {point.description}"
    address, vip = min(point.addresses), debugger.machine.vip
    if vip and address == vip.cpu.r[1] and not vip.follows_interrupts:
        yield "That is the interrupt routine, which stops only after `interrupts on`."
    elif not (vip or debugger.names.code_marks[address]):  # Any byte may be machine code.
        yield "No instruction was assembled there. To stop when data changes, use `watch`."


def breakpoint_for(debugger: Debugger, arguments: Arguments) -> Point:
    names, condition = debugger.names, arguments.take_condition()
    if line := arguments.line():
        native = machine_code.bytes_on_line(names, *line) if debugger.machine.vip else []
        number, addresses = (line[1], native) if native else names.code_from_line(*line)
        line = line[0], number
    else:
        addresses = [followed(arguments.address(arguments.text or "pc"))]
    conditions = {
        address: None if condition is None else arguments.expression(condition, address)
        for address in addresses
    }
    place = names.place(addresses[0])
    where = f"at {place}"
    lasting: str | Location = Location(*line, 1) if line else place.location or str(place)
    if not line and arguments.text in names.program.labels:
        where, lasting = f"{arguments.text} {where}", arguments.text
    if len(addresses) > 1:
        where += f" and {len(addresses) - 1} more"
    description = f"{where} if {condition}" if condition else where
    return Point(description, conditions, place=lasting, condition_text=condition)


@command("watch REGISTER | ADDRESS [LENGTH] [if CONDITION]", "w")
def watch(debugger: Debugger, arguments: Arguments) -> Output:
    """Stop after a register or memory changes.

    watch lives if lives > 3
    watch board 16
    """
    point = watch_for(debugger, arguments)
    yield f"Watch {debugger.add(point)}, {point.description}"


def watch_for(debugger: Debugger, arguments: Arguments) -> Point:
    condition = arguments.take_condition()
    target = arguments.target_with_length()
    test = None if condition is None else arguments.expression(condition)
    length = 1 if isinstance(target, Register) else target.length
    size = "" if length == 1 else f" ({length} bytes)"
    description = f"on {target.name}{size}" + (f" if {condition}" if condition else "")
    lasting = target.name if isinstance(target, Register) else f"{target.name} {length}"
    return Point(description, {}, target, test, place=lasting, condition_text=condition)


@command("points", "info", "breakpoints")
def points(debugger: Debugger, arguments: Arguments) -> Output:
    """List the breakpoints and watches."""
    for number, point in debugger.stepper.points.items():
        yield f"{point.kind} {number}, {point.description}"
    if not debugger.stepper.points:
        yield "There are no breakpoints or watches."


@command("delete [NUMBER...]", "d")
def delete(debugger: Debugger, arguments: Arguments) -> Output:
    """Remove these breakpoints and watches, or all."""
    points = debugger.stepper.points
    numbers = sorted({arguments.value(word) for word in arguments.words} or points)
    if missing := [number for number in numbers if number not in points]:
        raise ValueError(f"nothing has the number {missing[0]}; `points` lists them")
    debugger.remove(numbers)
    yield f"Deleted {', '.join(map(str, numbers)) or 'nothing'}."


def carry_over(debugger: Debugger, old: Program, points: Mapping[int, Point]) -> Iterator[str]:
    """Set the old program's points in the new one. Yields a message for each that is lost."""
    new = debugger.names.program
    names = {point.description for point in own_breakpoints(old)}
    kept = [(number, point.description) for number, point in points.items() if not point.place]
    for point in own_breakpoints(new):
        if twin := next((each for each in kept if each[1] == point.description), None):
            kept.remove(twin)
            debugger.add(point, twin[0])
        elif point.description not in names:  # An old one that is not kept was deleted.
            debugger.add(point)
    for number, point in points.items():
        if place := point.place:
            condition = point.condition_text
            try:
                text = place if isinstance(place, str) else _moved(place, old, new)
                arguments = Arguments(debugger, f"{text} if {condition}" if condition else text, "")
                make = watch_for if point.target else breakpoint_for
                debugger.add(make(debugger, arguments), number)
            except ValueError as error:
                yield f"{point.kind} {number}, {point.description}, is gone: {error}"


def _moved(place: Location, old: Program, new: Program) -> str:
    """Where a line is in the new source. A rewritten line maps to the one that replaced it."""
    before, after = (
        [line.strip() for line in each.sources.get(place.file, "").split("\n")]
        for each in (old, new)
    )
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if start < place.line <= end and new_end > new_start:
            return f"{place.file}:{min(new_start + place.line - start, new_end)}"
    raise ValueError("its line has been removed")
