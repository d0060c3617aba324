"""Breakpoints and watches: their commands, and how they follow an edit of the source."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from chip8.debug import machine_code
from chip8.debug.commands.command import (
    Output,
    command,
    read_address,
    read_line,
    read_value,
    read_watched,
    stoppable,
)
from chip8.debug.debugger import Debugger
from chip8.debug.expressions import parse, split_arguments
from chip8.debug.stepper import Point, own_breakpoints
from chip8.debug.targets import Register
from octo.program import Location, Program


@command("break [LINE | FILE:LINE | LABEL | 0xADDRESS] [if CONDITION]", "b")
def break_(debugger: Debugger, *words: str) -> Output:
    """Stop before an instruction.

    break 41
    break draw-ship if lives == 0 and [level] > 2
    """
    point = make_breakpoint(debugger, *_split_condition(words))
    yield point.describe(debugger.add(point))
    address, vip = min(point.addresses), debugger.machine.vip
    if vip and address == vip.cpu.r[1] and not vip.follows_interrupts:
        yield "That is the interrupt routine, which stops only after `interrupts on`."
    elif not (vip or debugger.names.code_marks[address]):  # Any byte may be machine code.
        yield "No instruction was assembled there. To stop when data changes, use `watch`."


def make_breakpoint(debugger: Debugger, place: str | Location, condition: str | None) -> Point:
    names = debugger.names
    if line := place if isinstance(place, Location) else read_line(debugger, place):
        native = machine_code.bytes_on_line(names, line) if debugger.machine.vip else []
        place, addresses = (line, native) if native else names.code_from_line(line)
    else:
        addresses = [stoppable(read_address(debugger, str(place) or "pc"))]
    first = names.place(addresses[0])
    where = f"at {first}" + (f" and {len(addresses) - 1} more" if len(addresses) > 1 else "")
    if place in names.program.labels:
        where = f"{place} {where}"
    elif not line:  # After an edit, an address is of less use than its line.
        place = first.location or str(first)
    tests = {at: None if condition is None else parse(condition, names, at) for at in addresses}
    return Point(where, tests, place=place, condition_text=condition)


@command("watch REGISTER | ADDRESS [LENGTH] [if CONDITION]", "w")
def watch(debugger: Debugger, *words: str) -> Output:
    """Stop after a register or memory changes.

    watch lives if lives > 3
    watch board 16
    """
    point = make_watch(debugger, *_split_condition(words))
    yield point.describe(debugger.add(point))


def make_watch(debugger: Debugger, text: str, condition: str | None) -> Point:
    target = read_watched(debugger, split_arguments(text))
    test = None if condition is None else parse(condition, debugger.names, debugger.address)
    length = 1 if isinstance(target, Register) else target.length
    where = f"on {target.name}" + (f" ({length} bytes)" if length > 1 else "")
    place = target.name if isinstance(target, Register) else f"{target.name} {length}"
    return Point(where, {}, target, test, place=place, condition_text=condition)


def _split_condition(words: tuple[str, ...]) -> tuple[str, str | None]:
    place, *condition = re.split(r"(?:^| )if(?: |$)", " ".join(words), maxsplit=1)
    return place, condition[0] if condition else None


@command("points", "info", "breakpoints")
def points(debugger: Debugger) -> Output:
    """List the breakpoints and watches."""
    for number, point in debugger.stepper.points.items():
        yield point.describe(number)
    if not debugger.stepper.points:
        yield "There are no breakpoints or watches."


@command("delete [NUMBER...]", "d")
def delete(debugger: Debugger, *words: str) -> Output:
    """Remove these breakpoints and watches, or all."""
    points = debugger.stepper.points
    numbers = sorted({read_value(debugger, word) for word in words} or points)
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
        place, condition = point.place, point.condition_text
        try:
            if isinstance(place, Location):
                debugger.add(make_breakpoint(debugger, _moved(place, old, new), condition), number)
            elif place:
                make = make_watch if point.target else make_breakpoint
                debugger.add(make(debugger, place, condition), number)
        except ValueError as error:
            yield f"{point.describe(number)}, is gone: {error}"


def _moved(place: Location, old: Program, new: Program) -> Location:
    """Where a line is in the new source. A rewritten line maps to the one that replaced it."""
    before, after = (
        [line.strip() for line in each.sources.get(place.file, "").split("\n")]
        for each in (old, new)
    )
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if start < place.line <= end and new_end > new_start:
            return place._replace(line=min(new_start + place.line - start, new_end))
    raise ValueError("its line has been removed")
