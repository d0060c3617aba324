"""Questions about the past, answered by replaying it a stretch at a time, the latest first."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from chip8.debug.faults import ExplainedError, explain_fault, explain_halt
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Change, Point, Stepper, Stop
from chip8.debug.targets import MachinePart, MemoryRange
from chip8.debug.timeline import Checkpoint, Moment, Timeline, limit_until, moment_of
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.script import Script
from octo.program import Program

# Each change found costs a stop, so these last instructions are searched first, on their own.
_LATELY = 2000


class Past:
    """`pulse` is called often during a search, and may raise to end it.

    A run that nobody watched can be asked about too: give its start as the timeline, and its `end`.
    It is then run again, but only at the first question.
    """

    def __init__(
        self,
        timeline: Timeline,
        names: ProgramNames,
        pulse: Callable[[], None] = lambda: None,
        end: Moment = (0, 0),
    ) -> None:
        self._timeline = timeline
        self._names = names
        self._pulse = pulse
        self._end = end

    def stops(
        self, stepper: Stepper, start: Checkpoint | Machine, end: Moment
    ) -> Iterator[tuple[Machine, Stop]]:
        """Repeat a stretch, and yield wherever the stepper stops."""
        timeline = self._timeline
        machine = start if isinstance(start, Machine) else timeline.restored(start, stepper)
        while True:
            if stop := stepper.look(machine):
                yield machine, stop
            if moment_of(machine) >= end:
                return
            timeline.advance(machine, limit_until(machine, end), stepper)
            self._pulse()

    def stretches(self) -> Iterator[tuple[Checkpoint, Moment]]:
        machine = self._timeline.machine
        while moment_of(machine) < self._end and not machine.halted:
            self._timeline.advance(machine, limit_until(machine, self._end))
        return self._timeline.stretches(moment_of(machine))

    def last_change(self, target: MachinePart, last_frame: int) -> Change | None:
        """Nothing is known to change `target` after `last_frame`."""
        now = self._timeline.machine
        lately = self._timeline.before(now.instructions - _LATELY, self._pulse)
        earlier = (each for each in self.stretches() if each[0].moment[0] <= last_frame)
        return self._last_change(target, chain([(lately, moment_of(now))], earlier))

    def last_write(self, address: int) -> tuple[int, int] | None:
        """For a fault, so it skips each stretch that leaves the byte as it found it."""
        byte, timeline = MemoryRange("", address), self._timeline
        stretches = (
            (start, end)
            for start, end in self.stretches()
            if byte.read(timeline.restored(start)) != byte.read(timeline.machine)
        )
        change = self._last_change(byte, stretches)
        return (change.address, change.frame) if change and change.address is not None else None

    def departure(self) -> tuple[int, int] | None:
        stepper = Stepper(self._names)
        for start, end in self.stretches():
            list(self.stops(stepper, start, end))
            if departure := stepper.departure():
                return departure
        return None

    def _last_change(
        self, target: MachinePart, stretches: Iterable[tuple[Checkpoint | Machine, Moment]]
    ) -> Change | None:
        stepper = Stepper(self._names, Point("", {}, target, sees_edits=True))
        for start, end in stretches:
            if stops := list(self.stops(stepper, start, end)):
                return stops[-1][1].hits[-1].change
        return None


def explain_run(
    program: Program, start: Machine, script: Script, end: Machine, error: MachineError | None
) -> ExplainedError | None:
    """Why a run from `start` to `end` faulted, or ran into 0000. None if it did neither."""
    names = ProgramNames(program)
    past = Past(Timeline(start, script), names, end=moment_of(end))
    return explain_fault(names, end, error, past) if error else explain_halt(names, end, past)
