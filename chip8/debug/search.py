"""Questions about the past, answered by replaying it a stretch at a time, the latest first."""

from collections.abc import Callable, Iterator

from chip8.debug.faults import ExplainedError, explain_fault, explain_halt
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Change, Point, Stepper, Stop
from chip8.debug.targets import MachinePart, MemoryRange
from chip8.debug.timeline import Checkpoint, Moment, Timeline, limit_until, moment_of
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.script import Script
from octo.program import Program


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
        self, stepper: Stepper, start: Checkpoint, end: Moment
    ) -> Iterator[tuple[Machine, Stop]]:
        for machine, stop in self._timeline.replay(start, end, stepper):
            if stop:
                yield machine, stop
            self._pulse()

    def stretches(self) -> Iterator[tuple[Checkpoint, Moment]]:
        machine = self._timeline.machine
        while moment_of(machine) < self._end and not machine.halted:
            self._timeline.advance(machine, limit_until(machine, self._end))
        return self._timeline.stretches(moment_of(machine))

    def last_change(self, target: MachinePart, last_frame: int) -> Change | None:
        """Nothing is known to change `target` after `last_frame`."""
        return self._last_change(target, lambda start: start.moment[0] <= last_frame)

    def last_write(self, address: int) -> tuple[int, int] | None:
        """For a fault, so it skips each stretch that leaves the byte as it found it."""
        byte, timeline = MemoryRange("", address), self._timeline
        change = self._last_change(
            byte, lambda start: byte.read(timeline.restored(start)) != byte.read(timeline.machine)
        )
        return (change.address, change.frame) if change and change.address is not None else None

    def departure(self) -> tuple[int, int] | None:
        stepper = Stepper(self._names)
        for start, end in self.stretches():
            list(self.stops(stepper, start, end))
            if departure := stepper.departure():
                return departure
        return None

    def _last_change(
        self, target: MachinePart, may_change: Callable[[Checkpoint], bool]
    ) -> Change | None:
        stepper = Stepper(self._names, Point("", {}, target, sees_edits=True))
        for start, end in self.stretches():
            if may_change(start) and (stops := list(self.stops(stepper, start, end))):
                return stops[-1][1].hits[-1].change
        return None


def explain_run(
    program: Program, start: Machine, script: Script, end: Machine, error: MachineError | None
) -> ExplainedError | None:
    """Why a run from `start` to `end` faulted, or ran into 0000. None if it did neither."""
    names = ProgramNames(program)
    past = Past(Timeline(start, script), names, end=moment_of(end))
    return explain_fault(names, end, error, past) if error else explain_halt(names, end, past)
