"""A machine's past. It is deterministic, so its start and all that was done to it from outside
give any moment again; the snapshots along the way only shorten the replay.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from chip8.debug.stepper import Stepper
from chip8.machine.engine import COMPILED
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF
from chip8.machine.script import Event, Script

MEMORY_BOUND = 64 * 2**20  # Bytes of snapshots.
SPACING = 250_000 if COMPILED else 10_000  # Instructions between them, near the present.
_FRAME_COST = 200 if COMPILED else 5  # Replaying a frame takes as long as so many instructions.

Edit = Event | Callable[[Machine], None]
Moment = tuple[int, int]
"""A frame, and the instructions spent in it. Later moments compare greater."""


def moment_of(machine: Machine) -> Moment:
    return machine.frames, machine.spent


class Checkpoint(NamedTuple):
    """Taken before the keys and edits of its moment."""

    moment: Moment
    instructions: int
    cost: int  # Of a replay from the start to here.
    snapshot: bytes


class Timeline:
    """`machine` is the present. Running it on from the past repeats what happened, until an edit
    starts another future.
    """

    def __init__(
        self,
        machine: Machine,
        script: Script,
        keys: Iterable[Event] = (),
        memory_bound: int = MEMORY_BOUND,
    ) -> None:
        """`keys` are a future like any other. The script's events come in every future."""
        self.machine = machine
        self.script = script
        self.checkpoints = [_checkpoint(machine)]
        self._capacity = max(memory_bound // (len(self.checkpoints[0].snapshot) + 512), 8)
        # By frame, each with the instructions spent in that frame before it.
        self._edits: dict[int, list[tuple[int, Edit]]] = {}
        self._last_edit: Moment = (-1, 0)
        for event in keys:
            self._edits.setdefault(event.frame, []).append((0, event))
            self._last_edit = event.frame, 0
        self._arrive(machine)

    @property
    def keys(self) -> list[Event]:
        """Those of the past, each moved on to the start of a frame."""
        return [
            edit._replace(frame=frame + (spent > 0))
            for frame, edits in sorted(self._edits.items())
            for spent, edit in edits
            if isinstance(edit, Event) and (frame, spent) <= moment_of(self.machine)
        ]

    @property
    def has_future(self) -> bool:
        """Are there edits ahead, which running on would repeat?"""
        return self._last_edit > moment_of(self.machine)

    @property
    def expects_input(self) -> bool:
        events = self.script.events
        return self.has_future or bool(events and events[-1].frame > self.machine.frames)

    def edit(self, edit: Edit) -> None:
        """Change the present, and forget what came after it."""
        _apply(edit, self.machine)
        frame, spent = now = moment_of(self.machine)
        del self.checkpoints[bisect_right(self.checkpoints, now, key=lambda each: each.moment) :]
        if self.has_future:
            self._edits = {each: edits for each, edits in self._edits.items() if each <= frame}
        earlier = [each for each in self._edits.get(frame, ()) if each[0] <= spent]
        self._edits[frame] = [*earlier, (spent, edit)]
        self._last_edit = now

    def advance(self, machine: Machine, limit: int, stepper: Stepper | None = None) -> None:
        """Run the present or a replay a little further: never past `limit` or the frame's end."""
        frame, spent = start = moment_of(machine)
        ahead = [each - spent for each, _ in self._edits.get(frame, ()) if each > spent]
        run = stepper.advance if stepper else Machine.advance
        run(machine, min(limit, SPACING, *ahead))
        if moment_of(machine) != start:
            self._save_if_due(machine)
            self._arrive(machine)

    def restored(self, checkpoint: Checkpoint, stepper: Stepper | None = None) -> Machine:
        """A stepper gets to see what the keys and edits of that moment change."""
        machine = Machine.restore(checkpoint.snapshot)
        if stepper:
            stepper.follow(machine)
        self._arrive(machine)
        return machine

    def before(self, instruction: int, pulse: Callable[[], None]) -> Machine:
        """A copy from just before the instruction with this number, counting from 0."""
        instruction = max(instruction, self.checkpoints[0].instructions)
        index = bisect_right(self.checkpoints, instruction, key=lambda each: each.instructions)
        now, machine = moment_of(self.machine), self.restored(self.checkpoints[index - 1])
        while machine.instructions < instruction or (machine.waiting and moment_of(machine) < now):
            self.advance(machine, max(instruction - machine.instructions, 1))
            pulse()
        return machine

    def stretches(self, end: Moment) -> Iterator[tuple[Checkpoint, Moment]]:
        """The past before `end` as pairs of a start and an end, the latest first."""
        count = max(bisect_left(self.checkpoints, end, key=lambda each: each.moment), 1)
        for checkpoint in reversed(self.checkpoints[:count]):
            yield checkpoint, end
            end = checkpoint.moment

    def _arrive(self, machine: Machine) -> None:
        """Apply the keys and edits of this moment."""
        frame, spent = moment_of(machine)
        # A state saved at a breakpoint starts the run in the middle of a frame.
        if spent == 0 or (frame, spent) == self.checkpoints[0].moment:
            self.script.apply(machine)
        for each, edit in self._edits.get(frame, ()):
            if each == spent:
                _apply(edit, machine)

    def _save_if_due(self, machine: Machine) -> None:
        cost = _cost(machine)
        index = bisect_right(self.checkpoints, moment_of(machine), key=lambda each: each.moment)
        neighbours = self.checkpoints[index - 1 : index + 1]
        if all(abs(cost - each.cost) >= SPACING for each in neighbours):
            self.checkpoints.insert(index, _checkpoint(machine))
            if len(self.checkpoints) > self._capacity:
                self._thin(cost)

    def _thin(self, now: int) -> None:
        """Drop the one that is least missed, so that gaps grow with their distance from `now`."""
        costs = np.array([each.cost for each in self.checkpoints], float)
        gaps, distances = costs[2:] - costs[:-2], abs(costs[1:-1] - now)
        del self.checkpoints[1 + int(np.argmax(distances / gaps))]


def limit_until(machine: Machine, end: Moment) -> int:
    return end[1] - machine.spent if machine.frames == end[0] else MAX_IPF


def _apply(edit: Edit, machine: Machine) -> None:
    (edit.apply if isinstance(edit, Event) else edit)(machine)


def _cost(machine: Machine) -> int:
    return machine.instructions + machine.frames * _FRAME_COST


def _checkpoint(machine: Machine) -> Checkpoint:
    return Checkpoint(moment_of(machine), machine.instructions, _cost(machine), machine.snapshot())
