"""One game in play: its machine, its past, and the recording that leads to its present."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.script import Event, Script
from chip8.player.history import PER_SECOND, History
from chip8.player.inspection import Inspector, Pause
from chip8.storage.recording import Recording


@dataclass
class _Take:
    """Play from a reset or a loaded state. Rewinding cuts its events short."""

    start: Recording
    events: list[Event] = field(default_factory=list)


class Playthrough:
    def __init__(self, game: Game, inspector: Inspector, flags: bytes) -> None:
        self.game = game
        self._inspector = inspector
        self.ipf = game.settings.platform.ipf  # The machine takes it up at the next frame.
        self.flags = flags  # As the game last wrote them: going back in time leaves them be.
        self.in_frame = False  # Has this frame had its key events?
        self._flags_seen = flags
        self._history: History[tuple[_Take, int]] = History()
        self.reset(game.seed)
        self._first_take = self._take

    def reset(self, seed: int) -> None:
        platform, rom = self.game.settings.platform, self.game.input.rom
        start = Recording(rom=rom, platform=platform, seed=seed, frames=0, flags=self.flags)
        self._adopt(start.machine(), _Take(start))

    def restore(self, snapshot: bytes) -> None:
        machine = Machine.restore(snapshot)
        start = replace(self._take.start, platform=machine.platform, start=snapshot)
        self._adopt(machine, _Take(start))
        self.ipf = machine.ipf

    @property
    def restarted(self) -> bool:
        """Does the present come from a reset or a loaded state?"""
        return self._take is not self._first_take

    @property
    def has_past(self) -> bool:
        return bool(self._history)

    def rewind(self) -> bool:
        """Go back a few frames, even to before a reset or a load. False if no past is left."""
        if not self._history:
            return False
        snapshot, (take, event_count) = self._history.pop()
        del take.events[event_count:]
        self._adopt(Machine.restore(snapshot), take)
        return True

    def advance(self, limit: int, key_events: Callable[[Machine], list[Event]]) -> Pause | None:
        """Run up to `limit` instructions of a frame. Returns why the inspector stopped, if so."""
        machine = self.machine
        if not self.in_frame:
            self._begin_frame(key_events(machine))
        frame = machine.frames
        try:
            return self._inspector.run(machine, limit)
        except MachineError:
            self.faulted = True
            raise
        finally:
            self.in_frame = machine.frames == frame
            if machine.flags != self._flags_seen:
                self.flags = self._flags_seen = bytes(machine.flags)

    def recording(self) -> Recording:
        """All that leads to the present machine, with the frame of its fault."""
        start = self._take.start
        frames = self.machine.frames - start.machine().frames + self.faulted
        return replace(start, frames=frames, script=Script(self._take.events))

    def _adopt(self, machine: Machine, take: _Take) -> None:
        self.machine = machine
        self.in_frame = False
        self.faulted = False
        self._take = take
        self._flags_seen = bytes(machine.flags)
        self._next_snapshot = machine.frames

    def _begin_frame(self, events: list[Event]) -> None:
        machine = self.machine
        if machine.frames >= self._next_snapshot and not machine.halted:
            self._history.add(machine.snapshot(), (self._take, len(self._take.events)))
            interval = math.ceil(machine.platform.frame_rate / PER_SECOND)
            self._next_snapshot = machine.frames + interval
        if machine.ipf != self.ipf:
            events = [*events, Event(machine.frames, "ipf", self.ipf)]
        for event in events:
            event.apply(machine)
        self._take.events += events
