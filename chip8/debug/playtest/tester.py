"""Game after game of random keys: from power-on, or from a moment that reached something new."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import compress
from random import Random
from typing import NamedTuple

from chip8.debug.coverage import Coverage
from chip8.debug.names import ProgramNames
from chip8.debug.playtest.hands import Hands
from chip8.debug.waiting import waiting_loops
from chip8.machine.core.probe import Scout
from chip8.machine.engine import hot_module
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import Platform
from chip8.machine.script import Event

PowerOn = Callable[[int], Machine]  # From a seed.

_RESTARTS = 0.6  # The share of games that start from a discovery.
_PATIENCE = (300, 1000, 3000, 10_000)  # A game ends after so many frames without one.


class Attempt(NamedTuple):
    """All that it takes to repeat a game from power-on."""

    seed: int
    events: tuple[Event, ...]
    frames: int


class Crash(NamedTuple):
    error: MachineError
    attempt: Attempt  # Its last frame has the fault.

    @property
    def kind(self) -> tuple[int, str]:
        return self.error.address, self.error.cause


@dataclass
class _Discovery:
    attempt: Attempt
    snapshot: bytes
    restarts: int = 0
    leads_on: bool = False  # Is it on the way to a later one?


def strict(platform: Platform) -> Platform:
    """Without the leniency that lets a faulty program play on, or end in silence."""
    return replace(
        platform, zero_halts=False, running_off_halts=False, full_stack_drops_oldest=False
    )


class Playtester:
    """The same seed and number of frames give the same games, however `play` divides them."""

    def __init__(self, names: ProgramNames, power_on: PowerOn, seed: int) -> None:
        self.frames = 0
        self.games = 0
        self.crashes: dict[tuple[int, str], Crash] = {}  # The quickest, by address and cause.
        self._names = names
        self._power_on = power_on
        self._chance = Random(seed)
        self._scout: Scout = hot_module("probe").Scout(waiting_loops(names))
        self._discoveries: list[_Discovery] = []
        self._begin_game()

    def play(self, frames: int) -> None:
        end = self.frames + frames
        while self.frames < end:
            machine, start = self._machine, self._machine.frames
            if start == self._next_keys:
                self._change_keys()
            try:
                self._scout.run_frames(
                    machine.core, min(self._next_keys - start, end - self.frames)
                )
            except MachineError as error:
                self.frames += machine.frames + 1 - start
                self._note_crash(error)
                self._begin_game()
                continue
            self.frames += machine.frames - start
            if machine.frames == self._next_keys:
                self._take_stock()

    def coverage(self) -> Coverage:
        return Coverage(self._names, set(compress(range(0x10000), self._scout.reached)))

    def tour(self) -> list[Attempt]:
        """Games without a fault that between them repeat every discovery."""
        ends = [each.attempt for each in self._discoveries if not each.leads_on]
        return ends or [self._attempt(self._machine.frames)]

    def _begin_game(self) -> None:
        chance = self._chance
        self._latest: _Discovery | None = None  # The last on this game's way.
        if self._discoveries and chance.random() < _RESTARTS:
            self._latest = min(
                chance.choices(self._discoveries, k=3), key=lambda each: each.restarts
            )
            self._latest.restarts += 1
            self._seed, events, _ = self._latest.attempt
            self._machine = Machine.restore(self._latest.snapshot)
        else:
            self._seed, events = chance.getrandbits(32), ()
            self._machine = self._power_on(self._seed)
        self.games += 1
        self._events = list(events)
        self._hands = Hands(chance, self._machine)
        self._next_keys = self._machine.frames
        self._patience = chance.choice(_PATIENCE)
        self._give_up = self._machine.frames + self._patience
        self._known = self._scout.discoveries

    def _change_keys(self) -> None:
        machine = self._machine
        frame, held = machine.frames, machine.keys
        keys, frames = self._hands.next_keys(machine)
        events = [Event(frame, "release", key) for key in sorted(held - keys)]
        events += [Event(frame, "press", key) for key in sorted(keys - held)]
        for event in events:
            event.apply(machine)
        self._events += events
        self._next_keys = frame + frames

    def _take_stock(self) -> None:
        machine = self._machine
        if self._scout.discoveries > self._known:
            self._known = self._scout.discoveries
            self._give_up = machine.frames + self._patience
            if self._latest:
                self._latest.leads_on = True
            self._latest = _Discovery(self._attempt(machine.frames), machine.snapshot())
            self._discoveries.append(self._latest)
        if machine.halted or machine.frames >= self._give_up:
            self._begin_game()

    def _note_crash(self, error: MachineError) -> None:
        crash = Crash(error, self._attempt(self._machine.frames + 1))
        if crash.attempt.frames < self.crashes.setdefault(crash.kind, crash).attempt.frames:
            self.crashes[crash.kind] = crash

    def _attempt(self, frames: int) -> Attempt:
        return Attempt(self._seed, tuple(self._events), frames)
