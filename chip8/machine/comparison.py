"""Compares two runs of a program.

`film` takes pictures of a demo, which is enough to say whether two runs look alike. `Experiments`
repeats a scripted run on another platform, and finds the instruction at which it goes another way.
There only the outcome counts: the picture, the sound, the saved flags, a halt and a fault. A vF or
an i that differs, but that nothing reads, never reaches the outcome.
"""

from array import array
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chip8.machine.engine import hot_module
from chip8.machine.faults import MachineError
from chip8.machine.fonts import LARGE_FONT_ADDRESS, LARGE_FONTS, SMALL_FONT_ADDRESS, SMALL_FONTS
from chip8.machine.machine import Machine
from chip8.machine.platforms import MAX_IPF, Platform
from chip8.machine.robot import Demo
from chip8.machine.script import Script
from octo.opcodes import matches, operands

Observer = Callable[[Machine], int]

_FAULT = -1  # No hash is -1.
_LEAST_GRACE = 60  # Frames that a run which is only late gets, to catch up.


class Film(NamedTuple):
    pictures: list[NDArray[np.uint8]]  # Each of 128 by 64 pixels.
    fault: MachineError | None

    def looks_like(self, other: "Film") -> bool:
        same_end = (self.fault is None) == (other.fault is None)
        return same_end and all(map(np.array_equal, self.pictures, other.pictures))


def film(demo: Demo, count: int, frames_apart: int, instructions: int) -> Film:
    """Play the demo, and take `count` pictures. It stops short of more than `instructions`."""
    pictures: list[NDArray[np.uint8]] = []
    while len(pictures) < count:
        # Asked before playing on, since a VIP shows its last picture a frame later.
        had_ended = demo.machine.halted or demo.machine.jumps_to_itself
        demo.play(frames_apart, instructions // count)
        pictures += [full_picture(demo.machine)] * (count - len(pictures) if had_ended else 1)
    return Film(pictures, demo.fault)


class Difference(NamedTuple):
    """A `late` run has the same outputs in other frames. An `inside` one differs only in its
    registers or memory.
    """

    frame: int  # In which it first shows.
    kind: Literal["fault", "output", "late", "inside"]

    @property
    def matters(self) -> bool:
        return self.kind in ("fault", "output")


class Culprit(NamedTuple):
    address: int
    opcode: int


class Experiments:
    """Each method compares with the run of `start` on the platform `reference`."""

    def __init__(self, start: Machine, script: Script, frames: int, reference: Platform) -> None:
        self.reference = reference
        self._start, self._script = start, script
        self._frames = range(start.frames, start.frames + frames)
        self._results: dict[Platform, Difference | None] = {reference: None}
        self._outcomes, self._paths = array("q"), array("q")
        machine = self._begin(reference)
        for frame in self._frames:
            self._outcomes.append(self._observe(machine, frame, _outcome))
            self._paths.append(_path(machine))
        self._final_insides = _insides(machine)

    def difference(self, platform: Platform) -> Difference | None:
        if platform not in self._results:
            self._results[platform] = self._compare(platform)
        return self._results[platform]

    def _compare(self, platform: Platform) -> Difference | None:
        machine = self._begin(platform)
        parted = None  # The first frame that ended at another instruction.
        for frame, outcome, path in zip(self._frames, self._outcomes, self._paths, strict=True):
            observed = self._observe(machine, frame, _outcome)
            if parted is None and _path(machine) != path:
                parted = frame
            if observed == outcome:
                continue
            if observed == _FAULT:
                return Difference(frame, "fault")
            is_late = parted is not None and self._is_only_late(platform, parted)
            return Difference(frame, "late" if is_late else "output")
        if _insides(machine) != self._final_insides:
            return Difference(self._frames[-1], "inside")
        return None

    def fault(self, platform: Platform) -> tuple[Culprit, Difference] | None:
        """The fault, if any, of a run with that platform's own speed and font."""
        machine = self._moved(self._start, platform, keeps_digits=False)
        if platform.ipf != self.reference.ipf:
            machine.ipf = platform.ipf
        try:
            self._script.run(machine, len(self._frames))
        except MachineError as error:
            return Culprit(error.address, error.opcode), Difference(machine.frames, "fault")
        return None

    def blame(self, platform: Platform, difference: Difference) -> Culprit:
        """Run the first instructions on `platform` and the rest on the reference, and find by
        bisection how many it takes to change the outcome. The last of them is the culprit.
        """
        frame = difference.frame
        observer = _insides if difference.kind == "inside" else _outcome
        expected = self._observe(self._begin(self.reference), frame, observer)
        whole_run = self._begin(platform)
        self._observe(whole_run, frame, observer)
        innocent = self._begin(platform)
        guilty = whole_run.instructions + (difference.kind == "fault")
        while guilty - innocent.instructions > 1:
            middle = (innocent.instructions + guilty) // 2
            trial = self._moved(innocent, platform)
            while trial.instructions < middle:
                self._advance(trial, middle - trial.instructions)
            if self._observe(self._moved(trial, self.reference), frame, observer) == expected:
                innocent = trial
            else:
                guilty = middle
        return Culprit(innocent.pc % len(innocent.memory), innocent.word_at(innocent.pc))

    def _is_only_late(self, platform: Platform, parted: int) -> bool:
        """A path of another length may give the same outputs in the same order, in other frames."""
        end = self._frames.stop
        runs = (self._outputs(each, parted) for each in (self.reference, platform))
        for (frame, output), (other_frame, other) in zip_longest(*runs, fillvalue=(end, None)):
            if min(frame, other_frame) >= end:
                break
            if output != other:
                return False
        return True

    def _outputs(self, platform: Platform, first: int) -> Iterator[tuple[int, int]]:
        """From this frame until well after the end: each new output, and its frame."""
        machine, probe = self._begin(platform), hot_module("tracing").Probe()
        probe.stops_at_output = True
        self._observe(machine, first - 1, _outcome)
        end = self._frames.stop + max(len(self._frames), _LEAST_GRACE)
        last = _lasting_outcome(machine)
        yield first, last
        while (frame := machine.frames) < end:
            sets_sound = False
            try:
                if probe.run(machine.core, MAX_IPF) or machine.halted:
                    sets_sound = matches("FX18", machine.word_at(probe.last_pc))
                    if (now := _lasting_outcome(machine)) != last:
                        yield frame, (last := now)
            except MachineError:
                yield frame, _FAULT
                return
            if sets_sound:
                yield frame, machine.v[operands(machine.word_at(probe.last_pc)).x]
            if machine.frames != frame:
                self._script.apply(machine)

    def _begin(self, platform: Platform) -> Machine:
        machine = self._moved(self._start, platform)
        self._script.apply(machine)
        return machine

    def _moved(self, machine: Machine, platform: Platform, keeps_digits: bool = True) -> Machine:
        """A copy of the machine, with the platform's fonts in its memory.

        With `keeps_digits` the large digits keep their shapes, so that only a missing one shows.
        """
        moved = machine.moved_to(platform)
        if platform.small_font != machine.platform.small_font:
            small = SMALL_FONTS[platform.small_font]
            moved.memory[SMALL_FONT_ADDRESS : SMALL_FONT_ADDRESS + len(small)] = small
        if platform.large_font != machine.platform.large_font:
            its = LARGE_FONTS[platform.large_font]
            own = LARGE_FONTS[self._start.platform.large_font] if keeps_digits else its
            large = (own[: len(its)] + its[len(own) :]).ljust(len(LARGE_FONTS["octo"]), b"\0")
            moved.memory[LARGE_FONT_ADDRESS : LARGE_FONT_ADDRESS + len(large)] = large
        return moved

    def _observe(self, machine: Machine, frame: int, observer: Observer) -> int:
        """Run to the end of this frame, and look."""
        try:
            while machine.frames <= frame:
                self._advance(machine, MAX_IPF)
        except MachineError:
            return _FAULT
        return observer(machine)

    def _advance(self, machine: Machine, limit: int) -> None:
        frame = machine.frames
        machine.advance(limit)
        if machine.frames != frame:
            self._script.apply(machine)


def full_picture(machine: Machine) -> NDArray[np.uint8]:
    """The screen at 128 by 64, so that pictures in different resolutions can be compared."""
    screen = machine.screen
    rows = np.arange(64) * len(screen) // 64
    columns = np.arange(128) * screen.shape[1] // 128
    return screen[rows][:, columns]


def _lasting_outcome(machine: Machine) -> int:
    sound = machine.pattern, machine.pitch
    return hash((full_picture(machine).tobytes(), sound, bytes(machine.flags), machine.halted))


def _outcome(machine: Machine) -> int:
    return hash((_lasting_outcome(machine), machine.sound, machine.buzzing))


def _path(machine: Machine) -> int:
    return hash((machine.pc, machine.instructions))


def _insides(machine: Machine) -> int:
    """Registers and memory, less vF and i, which quirks often change to no effect."""
    program = bytes(machine.memory[machine.platform.origin :])
    return hash((bytes(machine.v[:0xF]), program.rstrip(b"\0")))
