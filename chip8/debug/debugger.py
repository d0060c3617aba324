"""The debugger: it runs a machine forwards with a Stepper, and backwards with a Timeline."""

import itertools
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import partial
from math import inf
from operator import setitem
from typing import Protocol

from chip8.debug.faults import explain
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Change, Hit, Move, Point, Reason, Stepper, Stop, own_breakpoints
from chip8.debug.targets import MachinePart
from chip8.debug.timeline import Edit, ReplaySearch, Timeline
from chip8.debug.views import current_address
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF
from chip8.machine.script import Event, Script
from octo.program import Program

_INDEX_FRAMES = 8  # How often the probe notes which registers and pixels have changed.


class Interruption(BaseException):
    """The user has asked to stop. Like KeyboardInterrupt, it is no error."""


class Frontend(Protocol):
    """The debugger's user interface. `poll_user` and `frame_ended` may raise Interruption."""

    has_player: bool  # Is there a window in which someone can press keys?

    def load_again(self) -> tuple[Program, Machine, Script]:
        """The program as it is on disk now, at its start. Raises InputError."""

    def poll_user(self) -> None:
        """Called often during any long command."""

    def frame_ended(self, machine: Machine) -> Iterable[Event]:
        """Show a frame, wait until the next is due, and return what the keys did meanwhile."""


class Debugger:
    """Without a player, a run that has no end of its own gives up after `frame_limit` frames."""

    def __init__(
        self,
        program: Program,
        machine: Machine,
        script: Script,
        frontend: Frontend,
        frame_limit: int,
    ) -> None:
        self.frontend = frontend
        self.frame_limit = frame_limit
        self.begin(program, machine, script)
        self.stepper.set_points(dict(enumerate(own_breakpoints(program), 1)))
        self.numbers = itertools.count(len(self.stepper.points) + 1)  # For new points.

    def begin(
        self, program: Program, machine: Machine, script: Script, keys: Iterable[Event] = ()
    ) -> None:
        """Start afresh, with no points."""
        self.names = ProgramNames(program)
        self.timeline = Timeline(machine, script, keys)
        self.stepper = Stepper(self.names)
        self.stepper.follow(machine)
        self.stepper.probe.start_index(machine.core)
        self._search = ReplaySearch(self.timeline, self.names, self.frontend.poll_user)
        self._last_edit_frame = -1  # The latest frame in which the user changed something.

    @property
    def machine(self) -> Machine:
        """The present machine. Going backwards replaces it, so do not keep it."""
        return self.timeline.machine

    @property
    def address(self) -> int:
        return current_address(self.machine)

    @property
    def needs_key(self) -> bool:
        """Not the same as `machine.waiting`: a VIP waits a few frames more after its key."""
        return self.machine.vip.needs_key if self.machine.vip else self.machine.waiting

    def add(self, point: Point, number: int | None = None) -> int:
        """Add a breakpoint or a watch. Returns its number, which by default is a new one."""
        number = number or next(self.numbers)
        self.stepper.set_points(dict(sorted({**self.stepper.points, number: point}.items())))
        return number

    def remove(self, numbers: Container[int]) -> None:
        points = self.stepper.points
        self.stepper.set_points({n: point for n, point in points.items() if n not in numbers})

    def write(self, start: int, content: bytes) -> None:
        if not 0 <= start <= len(self.machine.memory) - len(content):
            where = self.names.label(start)
            raise ValueError(f"{len(content)} bytes at {where} do not fit in memory")
        place = slice(start, start + len(content))
        self.edit(lambda machine: setitem(machine.memory, place, content))

    def edit(self, edit: Edit) -> None:
        """Change the machine in a way that the timeline remembers."""
        self.timeline.edit(edit)
        self.stepper.changes(self.machine)  # Watches do not stop for the user's own edit.
        self._last_edit_frame = max(self._last_edit_frame, self.machine.frames)

    def apply_keys(self, events: Iterable[Event]) -> None:
        for event in events:
            if (event.value in self.machine.keys) != (event.action == "press"):
                self.timeline.edit(event)

    def go(self, move: Move | None, count: int = 1) -> Stop:
        """Make a move (see `Stepper.aim`). With None, run until something stops the machine."""
        self.aim(move, count)
        return self.resume()

    def aim(self, move: Move | None, count: int = 1) -> None:
        self.stepper.aim(self.machine, move, count, waits_for_key=self.machine.waiting)

    def resume(self) -> Stop:
        """Carry on with the move that was aimed at, also after an interruption."""
        machine = self.machine
        try:
            stop = self._run()
        except Interruption:
            stop = self.stepper.look(machine) or Stop(Reason.INTERRUPTED)
        except MachineError as error:
            return Stop(Reason.FAULT, (), explain(self.names, machine, error, self._search))
        if machine.halted:
            return Stop(Reason.HALTED, (), explain(self.names, machine, None, self._search))
        return stop

    def back(self, count: int) -> Stop:
        goal = self.machine.instructions - count
        reached = goal >= self.timeline.checkpoints[0].instructions
        return self._go_back(goal, Stop(Reason.DONE if reached else Reason.BEGINNING))

    def back_over(self) -> Stop:
        """Back to the start of the previous statement, passing over the calls that it made."""
        start = self._search.last_statement()
        return self._go_back(start or 0, Stop(Reason.DONE if start else Reason.BEGINNING))

    def reverse(self) -> Stop:
        """Back to the last breakpoint, or to just before the last watched change."""
        stepper = Stepper(self.names)
        stepper.set_points(self.stepper.points)
        for start, end in self._search.segments() if stepper.points else ():
            hits_at = defaultdict[int, list[Hit]](list)
            for machine, stop in self._search.stops(stepper, start, end):
                for hit in stop.hits:
                    hits_at[machine.instructions - bool(hit.change)].append(hit)
            if earlier := [each for each in hits_at if each < self.machine.instructions]:
                return self._go_back(max(earlier), Stop(Reason.HIT, tuple(hits_at[max(earlier)])))
        return self._go_back(0, Stop(Reason.BEGINNING))

    def last_change(self, target: MachinePart) -> Change | None:
        # The probe has seen every frame, so the search can start where it last saw a change.
        self.stepper.probe.catch_up(self.machine.core)
        frame = max(target.last_frame(self.stepper.probe), self._last_edit_frame)
        return self._search.last_change(target, frame)

    def _go_back(self, instruction: int, stop: Stop) -> Stop:
        self.stepper.probe.catch_up(self.machine.core)
        self.timeline.machine = self.timeline.before(instruction, self.frontend.poll_user)
        self.stepper.follow(self.machine)
        self.stepper.probe.start_index(self.machine.core)
        if stop.reason is not Reason.BEGINNING:
            self.stepper.pass_breakpoint(self.machine)
        return stop

    def _run(self) -> Stop:
        """Run to the stepper's goal. With a window, a move of unknown length runs in real time."""
        machine, timeline, goal = self.machine, self.timeline, self.stepper.goal
        scripted = [event.frame for event in timeline.script.events[-1:]]
        give_up = max([machine.frames, *scripted]) + self.frame_limit
        frame = machine.frames
        while not (stop := self.stepper.look(machine)):
            self.frontend.poll_user()
            played = goal.is_open_ended and self.frontend.has_player
            if machine.halted:
                return Stop(Reason.HALTED)
            if self.needs_key and not (played or timeline.expects_input or goal.frames < inf):
                return Stop(Reason.WAITING)
            if goal.is_open_ended and machine.frames != frame:
                if self._has_ended():
                    return Stop(Reason.SPINNING)
                if machine.frames >= give_up and not played:
                    return Stop(Reason.TOO_LONG)
            frame = machine.frames
            timeline.advance(machine, MAX_IPF, self.stepper)
            if machine.frames != frame and frame % _INDEX_FRAMES == 0:
                self.stepper.probe.catch_up(machine.core)
            if played and machine.frames != frame:
                self._play_keys(list(self.frontend.frame_ended(machine)))
        return stop

    def _play_keys(self, events: list[Event]) -> None:
        """If the player takes over from a replay, first release the keys that the replay held."""
        if events and self.timeline.has_future and not self.machine.waiting:
            events[:0] = map(partial(Event, self.machine.frames, "release"), self.machine.keys)
        self.apply_keys(events)

    def _has_ended(self) -> bool:
        machine = self.machine
        busy = machine.waiting or machine.sound or self.timeline.has_future
        return machine.jumps_to_itself and not busy
