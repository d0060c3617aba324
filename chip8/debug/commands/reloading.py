"""Commands that take up an edited source."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from chip8.debug.commands.arguments import Arguments
from chip8.debug.commands.command import Output, command, report
from chip8.debug.commands.stopping import breakpoint_for, watch_for
from chip8.debug.debugger import Debugger
from chip8.debug.stepper import Point, Reason, Stop, own_breakpoints
from octo.program import Location, Program


@command("reload")
def reload(debugger: Debugger, arguments: Arguments) -> Output:
    """Assemble again, and replay your keys up to this frame.

    Breakpoints and watches follow their labels and lines. What you `set` is not repeated.
    """
    arguments.expect(0, 0)
    yield from _begin_again(debugger, replays=True)


@command("restart")
def restart(debugger: Debugger, arguments: Arguments) -> Output:
    """Assemble again, and go to the start. Breakpoints and watches stay."""
    arguments.expect(0, 0)
    yield from _begin_again(debugger, replays=False)


def _begin_again(debugger: Debugger, *, replays: bool) -> Output:
    old, points, frame = debugger.names.program, debugger.stepper.points, debugger.machine.frames
    program, machine, script = debugger.frontend.load_again()
    debugger.begin(program, machine, script, debugger.timeline.keys if replays else ())
    stop = Stop(Reason.DONE)
    if replays and frame > machine.frames:
        stop = debugger.go("frame", frame - machine.frames)
    # The points come first: output may be cut short, and they must not be lost.
    notes = list(_carry_over(debugger, old, points))
    change = "The ROM is as it was" if program.rom == old.rom else "The ROM has changed"
    yield f"{change}. {'Replayed to' if replays else 'Back at'} frame {machine.frames:,}."
    yield from notes
    yield from report(debugger, stop)


def _carry_over(debugger: Debugger, old: Program, points: Mapping[int, Point]) -> Iterator[str]:
    """Points keep their numbers. Yields a line for each that is lost."""
    new = debugger.names.program
    names = {point.description for point in own_breakpoints(old)}
    kept = [(number, point.description) for number, point in points.items() if not point.request]
    for point in own_breakpoints(new):
        if twin := next((each for each in kept if each[1] == point.description), None):
            kept.remove(twin)
            debugger.add(point, twin[0])
        elif point.description not in names:  # Else the user has deleted it.
            debugger.add(point)
    for number, point in points.items():
        if point.request:
            place, condition = point.request
            try:
                text = place if isinstance(place, str) else _moved(place, old, new)
                arguments = Arguments(debugger, f"{text} if {condition}" if condition else text, "")
                debugger.add(
                    (watch_for if point.target else breakpoint_for)(debugger, arguments), number
                )
            except ValueError as error:
                yield f"{point.kind} {number}, {point.description}, is gone: {error}"


def _moved(place: Location, old: Program, new: Program) -> str:
    """Where a line has gone. One that was rewritten is found among those that replaced it."""
    before, after = (
        [line.strip() for line in each.sources.get(place.file, "").split("\n")]
        for each in (old, new)
    )
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if start < place.line <= end and new_end > new_start:
            return f"{place.file}:{min(new_start + place.line - start, new_end)}"
    raise ValueError("its line has been removed")
