"""The play-tester: a coverage-guided fuzzer whose input is key presses.

It plays game after game with random keys. Each starts from power-on, or from the snapshot of an
earlier game at a moment when that reached something new.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress, pairwise, zip_longest
from random import Random
from typing import NamedTuple

from chip8.debug.coverage import Coverage
from chip8.debug.faults import ExplainedError
from chip8.debug.names import ProgramNames
from chip8.debug.playtest.freezes import Freeze, explain_freeze, find_freeze
from chip8.debug.timeline import explain_run
from chip8.machine.core.tracing import Scout
from chip8.machine.engine import hot_module
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.platforms import Platform
from chip8.machine.robot import Robot, keys_in
from chip8.machine.script import Event, Script

_RESTARTS = 0.6  # The share of games that start from a discovery.
_FRAME_LIMITS = (300, 1000, 3000, 10_000)  # Frames without a discovery that end a game.
_MOST_DISCOVERIES = 1000  # Each holds a snapshot.
_MOST_BYTES = 2**27  # Only MEGA-CHIP's snapshots are large enough to reach this.


class Playthrough(NamedTuple):
    """All that it takes to repeat a game from power-on."""

    rom: bytes
    platform: Platform
    seed: int
    frames: int
    script: Script

    def power_on(self) -> Machine:
        return Machine(self.rom, self.platform, seed=self.seed)

    def replay(self) -> tuple[Machine, MachineError | None]:
        machine = self.power_on()
        try:
            self.script.run(machine, self.frames)
        except MachineError as error:
            return machine, error
        return machine, None


class Crash(NamedTuple):
    error: MachineError | Freeze
    playthrough: Playthrough  # Its last frame has the fault, or is frozen.

    def explain(self, names: ProgramNames) -> ExplainedError:
        game = self.playthrough
        if isinstance(self.error, Freeze):
            return explain_freeze(names, game.power_on(), game.script, game.frames, self.error)
        end, _ = game.replay()
        explanation = explain_run(names, [game.power_on()], game.script, end, self.error)
        assert explanation  # A fault always has one.
        return explanation


class _Keys(NamedTuple):
    """A game's input. Its discoveries and crashes share this, and say how many frames they mean."""

    seed: int
    masks: list[int]  # For each frame from power-on, a bit for each key that is down.


@dataclass
class _Discovery:
    keys: _Keys
    frames: int
    snapshot: bytes
    has_code: bool  # It reached new code, and not only new data or a deeper stack.
    restarts: int = 0


def strict(platform: Platform) -> Platform:
    """The platform without the settings that tolerate a full stack or running into 0000."""
    return replace(
        platform, zero_halts=False, running_off_halts=False, full_stack_drops_oldest=False
    )


class Playtester:
    """The same seed and total of frames give the same games, in any number of calls to `play`."""

    _machine: Machine  # These three belong to the game in progress.
    _keys: _Keys
    _code_known: int

    def __init__(self, names: ProgramNames, platform: Platform, seed: int) -> None:
        self.frames = 0
        self.games = 0
        self.has_crashed = False
        self.names = names
        self.platform = platform
        self._random = Random(seed)
        self._scout: Scout = hot_module("tracing").Scout()
        self._discoveries: list[_Discovery] = []
        self._crashes: dict[tuple[int, str], tuple[int, MachineError | Freeze, _Keys]] = {}
        self._examined: set[object] = set()
        self._begin_game()

    def play(self, frames: int) -> None:
        end = self.frames + frames
        while self.frames < end:
            machine, masks, start = self._machine, self._keys.masks, self._machine.frames
            last = min(len(masks), start + end - self.frames)
            try:
                self._scout.play(machine.core, masks, last)
            except MachineError as error:
                self.frames += machine.frames + 1 - start
                self._note_crash(error, machine.frames + 1)
                self._begin_game()
                continue
            self.frames += machine.frames - start
            if machine.frames == len(masks) or self._scout.code_found > self._code_known:
                del masks[machine.frames :]
                self._keys_ended()

    def crashes(self) -> Iterator[Crash]:
        """One for each address and cause, the quickest first."""
        self._look_for_freeze(Machine.restore(self._machine.snapshot()))  # In the unfinished game.
        for frames, error, keys in sorted(self._crashes.values(), key=lambda crash: crash[0]):
            yield Crash(error, self._playthrough(keys, frames))

    def coverage(self) -> Coverage:
        return Coverage(self.names, set(compress(range(0x10000), self._scout.reached)))

    def covering_games(self) -> list[Playthrough]:
        """Games without a fault that between them reach the code of every discovery."""
        found = (each for each in self._discoveries if each.has_code)
        logs = sorted(_Keys(each.keys.seed, each.keys.masks[: each.frames]) for each in found)
        # In this order, a game that is the beginning of others comes just before one of them.
        longest = [
            keys
            for keys, later in zip_longest(logs, logs[1:])
            if not later or keys != (later.seed, later.masks[: len(keys.masks)])
        ]
        games = [self._playthrough(keys, len(keys.masks)) for keys in longest]
        return games or [self._playthrough(self._keys, self._machine.frames)]

    def _playthrough(self, keys: _Keys, frames: int) -> Playthrough:
        events = []
        for frame, (old, new) in enumerate(pairwise([0, *keys.masks[:frames]])):
            events += [Event(frame, "release", key) for key in keys_in(old & ~new)]
            events += [Event(frame, "press", key) for key in keys_in(new & ~old)]
        return Playthrough(self.names.program.rom, self.platform, keys.seed, frames, Script(events))

    def _begin_game(self) -> None:
        random = self._random
        if self._discoveries and random.random() < _RESTARTS:
            found = min(random.choices(self._discoveries, k=3), key=lambda each: each.restarts)
            found.restarts += 1
            self._keys = _Keys(found.keys.seed, found.keys.masks[: found.frames])
            self._machine = Machine.restore(found.snapshot)
        else:
            self._keys = _Keys(random.getrandbits(32), [])
            self._machine = Machine(self.names.program.rom, self.platform, seed=self._keys.seed)
        self.games += 1
        self._scout.waits.begin(self._machine.core)
        self._robot = Robot.with_random_style(random, self._machine.platform)
        self._frame_limit = random.choice(_FRAME_LIMITS)
        self._give_up = self._machine.frames + self._frame_limit
        self._choose_keys()

    def _choose_keys(self) -> None:
        self._keys.masks.extend(self._robot.next_keys(self._machine))
        self._all_known, self._code_known = self._scout.all_found, self._scout.code_found

    def _keys_ended(self) -> None:
        machine, scout = self._machine, self._scout
        if scout.all_found > self._all_known:
            self._give_up = machine.frames + self._frame_limit
            has_code = scout.code_found > self._code_known
            self._keep(_Discovery(self._keys, machine.frames, machine.snapshot(), has_code))
        if machine.halted or machine.frames >= self._give_up:
            self._look_for_freeze(machine)
            self._begin_game()
        else:
            self._choose_keys()

    def _look_for_freeze(self, machine: Machine) -> None:
        frames = machine.frames
        if freeze := find_freeze(machine, self._examined):
            self._note_crash(freeze, frames)

    def _keep(self, discovery: _Discovery) -> None:
        kept = self._discoveries
        kept.append(discovery)
        most = min(_MOST_DISCOVERIES, _MOST_BYTES // len(discovery.snapshot))
        if len(kept) > most:  # Drop the one that has been restarted most often.
            del kept[max(range(len(kept)), key=lambda n: (not kept[n].has_code, kept[n].restarts))]

    def _note_crash(self, error: MachineError | Freeze, frames: int) -> None:
        kind = error.address, error.cause
        self.has_crashed = True
        if kind not in self._crashes or frames < self._crashes[kind][0]:
            self._crashes[kind] = frames, error, self._keys
