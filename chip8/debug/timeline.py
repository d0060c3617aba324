"""A machine's past: how it is recorded, and how it is searched.

The machine is deterministic, so any moment can be rebuilt from the start of the run and the keys
and edits since. The snapshots along the way only shorten that replay.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from chip8.debug.faults import ExplainedError, explain
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Change, Point, Stepper, Stop
from chip8.debug.targets import MachinePart, MemoryRange
from chip8.machine.engine import COMPILED
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF
from chip8.machine.script import Event, Script

MEMORY_BOUND = 64 * 2**20  # Bytes of snapshots.
SPACING = 250_000 if COMPILED else 10_000  # Instructions between them, near the present.
_FRAME_COST = 200 if COMPILED else 5  # Replaying a frame takes as long as so many instructions.
# Each change that a search finds costs a stop, so it tries the last few instructions first.
_RECENT_INSTRUCTIONS = 2000

Edit = Event | Callable[[Machine], None]
Moment = tuple[int, int]
"""A frame, and the instructions spent in it. Later moments compare greater."""
_MOMENT = itemgetter(0)  # Of a checkpoint or of an entry of the edits, for bisecting them.


def moment_of(machine: Machine) -> Moment:
    return machine.frames, machine.spent


class Checkpoint(NamedTuple):
    """A snapshot, taken before the keys and edits of its moment were applied."""

    moment: Moment
    instructions: int
    cost: int  # Of a replay from the start to here.
    snapshot: bytes


class Timeline:
    """`machine` is the present. Running it on from the past repeats what happened, until an edit
    starts another future.
    """

    def __init__(self, machine: Machine, script: Script, keys: Iterable[Event] = ()) -> None:
        """An edit discards any of `keys` that lie ahead, but never the script's events."""
        self.machine = machine
        self.script = script
        self.checkpoints = [_checkpoint(machine)]
        self._capacity = max(MEMORY_BOUND // (len(self.checkpoints[0].snapshot) + 512), 8)
        self._edits: list[tuple[Moment, Edit]] = [((key.frame, 0), key) for key in keys]
        self._arrive(machine)

    @property
    def keys(self) -> list[Event]:
        """The key events so far. One in the middle of a frame is moved to the next frame."""
        return [
            edit._replace(frame=frame + (spent > 0))
            for (frame, spent), edit in self._edits[: self._edits_until(self.machine)]
            if isinstance(edit, Event)
        ]

    @property
    def has_future(self) -> bool:
        """Are there edits ahead, which running on would repeat?"""
        return self._edits_until(self.machine) < len(self._edits)

    @property
    def expects_input(self) -> bool:
        events = self.script.events
        return self.has_future or bool(events and events[-1].frame > self.machine.frames)

    def edit(self, edit: Edit) -> None:
        """Change the present, and forget what came after it."""
        _apply(edit, self.machine)
        now = moment_of(self.machine)
        del self.checkpoints[bisect_right(self.checkpoints, now, key=_MOMENT) :]
        self._edits[self._edits_until(self.machine) :] = [(now, edit)]

    def advance(self, machine: Machine, limit: int, stepper: Stepper | None = None) -> None:
        """Run the present or a replay a little further: never past `limit` or the frame's end."""
        start, index = moment_of(machine), self._edits_until(machine)
        if index < len(self._edits):
            limit = min(limit, _limit_until(machine, self._edits[index][0]))
        run = stepper.advance if stepper else Machine.advance
        run(machine, min(limit, SPACING))
        if moment_of(machine) != start:
            self._save_if_due(machine)
            self._arrive(machine)

    def restored(self, checkpoint: Checkpoint, stepper: Stepper | None = None) -> Machine:
        """The machine at a checkpoint. The stepper sees what that moment's edits change."""
        machine = Machine.restore(checkpoint.snapshot)
        if stepper:
            stepper.follow(machine)
        self._arrive(machine)
        return machine

    def before(self, instruction: int, poll_user: Callable[[], None]) -> Machine:
        """A copy from just before the instruction with this number, counting from 0."""
        instruction = max(instruction, self.checkpoints[0].instructions)
        index = bisect_right(self.checkpoints, instruction, key=lambda each: each.instructions)
        now, machine = moment_of(self.machine), self.restored(self.checkpoints[index - 1])
        while machine.instructions < instruction or (machine.waiting and moment_of(machine) < now):
            self.advance(machine, max(instruction - machine.instructions, 1))
            poll_user()
        return machine

    def _edits_until(self, machine: Machine) -> int:
        """How many edits were made up to this machine's moment, or in it."""
        return bisect_right(self._edits, moment_of(machine), key=_MOMENT)

    def _arrive(self, machine: Machine) -> None:
        """Apply the keys and edits of this moment."""
        now = moment_of(machine)
        # A state saved at a breakpoint starts the run in the middle of a frame.
        if machine.spent == 0 or now == self.checkpoints[0].moment:
            self.script.apply(machine)
        first = bisect_left(self._edits, now, key=_MOMENT)
        for _, edit in self._edits[first : self._edits_until(machine)]:
            _apply(edit, machine)

    def _save_if_due(self, machine: Machine) -> None:
        cost = _cost(machine)
        index = bisect_right(self.checkpoints, moment_of(machine), key=_MOMENT)
        neighbours = self.checkpoints[index - 1 : index + 1]
        if all(abs(cost - each.cost) >= SPACING for each in neighbours):
            self.checkpoints.insert(index, _checkpoint(machine))
            if len(self.checkpoints) > self._capacity:
                self._thin(cost)

    def _thin(self, now: int) -> None:
        """Drop one checkpoint, chosen so that the gaps grow with their distance from `now`."""
        costs = np.array([each.cost for each in self.checkpoints], float)
        gaps, distances = costs[2:] - costs[:-2], abs(costs[1:-1] - now)
        del self.checkpoints[1 + int(np.argmax(distances / gaps))]


def _limit_until(machine: Machine, end: Moment) -> int:
    return end[1] - machine.spent if machine.frames == end[0] else MAX_IPF


def _apply(edit: Edit, machine: Machine) -> None:
    (edit.apply if isinstance(edit, Event) else edit)(machine)


def _cost(machine: Machine) -> int:
    return machine.instructions + machine.frames * _FRAME_COST


def _checkpoint(machine: Machine) -> Checkpoint:
    return Checkpoint(moment_of(machine), machine.instructions, _cost(machine), machine.snapshot())


@dataclass
class ReplaySearch:
    """Answers questions about the past by replaying its segments, the latest first.

    `poll_user` is called often, and may raise to end a search. To ask about a run that was not
    recorded, give a timeline at its start, and its `end`. The first question then runs it again.
    """

    timeline: Timeline
    names: ProgramNames
    poll_user: Callable[[], None]
    end: Moment = (0, 0)

    def stops(
        self, stepper: Stepper, start: Checkpoint | Machine, end: Moment
    ) -> Iterator[tuple[Machine, Stop]]:
        """Repeat a segment, and yield wherever the stepper stops."""
        timeline = self.timeline
        machine = start if isinstance(start, Machine) else timeline.restored(start, stepper)
        while True:
            if stop := stepper.look(machine):
                yield machine, stop
            if moment_of(machine) >= end:
                return
            timeline.advance(machine, _limit_until(machine, end), stepper)
            self.poll_user()

    def segments(self) -> Iterator[tuple[Checkpoint, Moment]]:
        """The past as pairs of a start and an end, the latest first."""
        machine, checkpoints = self.timeline.machine, self.timeline.checkpoints
        while moment_of(machine) < self.end and not machine.halted:
            self.timeline.advance(machine, _limit_until(machine, self.end))
            self.poll_user()
        end = moment_of(machine)
        for start in reversed(checkpoints[: max(bisect_left(checkpoints, end, key=_MOMENT), 1)]):
            yield start, end
            end = start.moment

    def last_change(self, target: MachinePart, last_frame: int) -> Change | None:
        """Nothing is known to change `target` after `last_frame`."""
        earlier = (each for each in self.segments() if each[0].moment[0] <= last_frame)
        return self._last_change(target, chain([self._recent()], earlier))

    def last_statement(self) -> int | None:
        """The number of the instruction that began the previous statement, at no greater depth."""
        now, stepper = self.timeline.machine, Stepper(self.names)
        earlier = ((self.timeline.restored(start), end) for start, end in self.segments())
        for machine, end in chain([self._recent()], earlier):
            stepper.aim_past_statement(machine, now.depth)
            last = None
            for _ in self.stops(stepper, machine, end):
                stepper.aim_past_statement(machine, now.depth)
                if machine.instructions < now.instructions:
                    last = machine.instructions
            if last:
                return last
        return None

    def _recent(self) -> tuple[Machine, Moment]:
        now = self.timeline.machine
        start = self.timeline.before(now.instructions - _RECENT_INSTRUCTIONS, self.poll_user)
        return start, moment_of(now)

    def last_write(self, address: int) -> tuple[int, int] | None:
        """Who gave the byte its present value. Segments that start with that value are skipped."""
        if address > 0xFFFF:  # The probe does not follow the rest of MEGA-CHIP's memory.
            return None
        byte, timeline = MemoryRange("", address), self.timeline
        segments = (
            (start, end)
            for start, end in self.segments()
            if byte.read(timeline.restored(start)) != byte.read(timeline.machine)
        )
        change = self._last_change(byte, segments)
        return (change.address, change.frame) if change and change.address is not None else None

    @property
    def departure(self) -> tuple[int, int] | None:
        stepper = Stepper(self.names)
        for start, end in self.segments():
            list(self.stops(stepper, start, end))
            if departure := stepper.probe.departure:
                return departure
        return None

    def _last_change(
        self, target: MachinePart, segments: Iterable[tuple[Checkpoint | Machine, Moment]]
    ) -> Change | None:
        stepper = Stepper(self.names, Point("", {}, target, sees_edits=True))
        for start, end in segments:
            if stops := list(self.stops(stepper, start, end)):
                return stops[-1][1].hits[-1].change
        return None


def explain_run(
    names: ProgramNames,
    starts: list[Machine],
    script: Script,
    end: Machine,
    error: MachineError | None,
    poll_user: Callable[[], None] = lambda: None,
) -> ExplainedError | None:
    """Why a run faulted, or ran into 0000. None if it did neither.

    `starts` has the machine at the start of the run, and perhaps some later ones to save time.
    """
    timeline = Timeline(starts[-1], script)
    timeline.checkpoints[:0] = map(_checkpoint, starts[:-1])
    return explain(names, end, error, ReplaySearch(timeline, names, poll_user, moment_of(end)))
