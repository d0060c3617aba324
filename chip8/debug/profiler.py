"""Where a run spends its instructions, or on a VIP its cycles: by subroutine, line and frame."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chip8.debug.coverage import Coverage, percent
from chip8.debug.names import ProgramNames
from chip8.debug.targets import callee
from chip8.machine.core.tracing import Tally
from chip8.machine.core.vip.video import FIELD
from chip8.machine.engine import hot_module
from chip8.machine.machine import Machine
from octo.program import Location
from octo.text import count_of


class FrameLoad(NamedTuple):
    number: int
    work: int  # What the frame spent before it began to wait.
    budget: int


class Profiler:
    """Adds up any number of runs. For each, call `begin` and then `run_frame` for every frame."""

    def __init__(self, names: ProgramNames) -> None:
        self.names = names
        self.frames = 0
        self._tally: Tally = hot_module("tracing").Tally()
        self._counts_cycles = False
        self._overhang = 0  # The cycles of a long instruction that fall into the next frame.
        self._waited = 0
        self._idled = 0  # What was left of their budgets, in the frames that a sprite cut short.
        self._busiest: FrameLoad | None = None
        self._full_frames = 0  # Those that spent their whole budget, and did not come to wait.
        self._drawing_frames = 0  # Those that ended early, as a sprite waited for the display.

    def begin(self, machine: Machine) -> None:
        program = self.names.program
        self._counts_cycles, self._overhang = machine.platform.counts_cycles, 0
        callees = [callee(machine, address - 2) for address in machine.stack]
        self._tally.begin(machine.core, [program.labels.get("main", program.origin), *callees])

    def run_frame(self, machine: Machine) -> None:
        """Raises MachineError, after which the counts so far still hold."""
        tally, number, vip = self._tally, machine.frames, machine.vip
        start, spent = tally.total, machine.spent
        idle_before, video_before = (vip.idle_cycles, vip.video_cycles) if vip else (0, 0)
        try:
            tally.run_frame(machine.core)
        finally:
            count = tally.total - start
            if vip:  # Its budget is the cycles that are not spent on showing the picture.
                budget = FIELD - (vip.video_cycles - video_before)
                idle = vip.idle_cycles - idle_before
                used = min(self._overhang + count, budget - idle)
                self._overhang += count - used
            else:
                budget, used = machine.ipf, spent + count
                has_stopped = tally.waited or machine.waiting or machine.halted
                idle = 0 if has_stopped else max(budget - used, 0)
            load = FrameLoad(number, max(used - tally.waited, 0), budget)
            self.frames += 1
            self._waited += tally.waited
            if not self._busiest or load.work > self._busiest.work:
                self._busiest = load
        if load.work >= budget:
            self._full_frames += 1
        elif idle:
            self._drawing_frames += 1
            self._idled += idle

    def coverage(self) -> Coverage:
        return Coverage(self.names, self._counts())

    def report(self, top: int) -> Iterator[str]:
        """Call it after the last frame. Each table has at most `top` rows."""
        self._tally.end()
        unit = "cycles" if self._counts_cycles else "instructions"
        waiting = f", {self._waited:,} of them in loops that only wait" if self._waited else ""
        yield f"{count_of(self.frames, 'frame')}, {self._tally.total:,} {unit}{waiting}"
        if self._idled and self._counts_cycles:
            yield f"Another {self._idled:,} cycles passed in waiting for the display"
        if self._busiest:
            number, work, budget = self._busiest
            yield (
                f"Busiest frame: {number:,}, with {work:,} {unit} of a budget of {budget:,} "
                f"({percent(work, budget)})"
            )
        yield f"Frames that used their whole budget: {self._full_frames:,}"
        if self._drawing_frames:
            yield f"Frames that a sprite's wait for the display cut short: {self._drawing_frames:,}"
        yield ""
        yield from self._subroutine_table(top)
        yield ""
        yield from self._line_table(top)
        yield ""
        coverage = self.coverage()
        yield f"The run covered {coverage}."
        yield from coverage.gaps()

    def _counts(self) -> dict[int, int]:
        """By address."""
        return {address: count for address, count in enumerate(self._tally.counts) if count}

    def _subroutine_table(self, top: int) -> Iterator[str]:
        calls, own, inclusive = self._tally.calls, self._tally.own, self._tally.inclusive
        entries = (entry for entry, count in enumerate(calls) if count)
        rows = [
            (
                *self._share(own[entry]),
                *self._share(inclusive[entry]),
                f"{calls[entry]:,}",
                self.names.label(entry),
                str(self.names.place(entry)),
            )
            for entry in sorted(entries, key=lambda entry: -own[entry])
        ]
        return _table(("own", "", "inclusive", "", "calls", "subroutine", ""), rows, top)

    def _line_table(self, top: int) -> Iterator[str]:
        """A macro's instructions count where they are written."""
        lines: Counter[Location | None] = Counter()
        for address, count in self._counts().items():
            location = self.names.place(address).location
            lines[location and location._replace(column=1)] += count
        rows = []
        for line, count in lines.most_common():
            text = " ".join(self.names.program.source_line(line).split()) if line else ""
            rows.append((*self._share(count), str(line or "outside the program"), text[:50]))
        return _table(("cycles" if self._counts_cycles else "count", "", "line", ""), rows, top)

    def _share(self, count: int) -> tuple[str, str]:
        return f"{count:,}", f"{count / max(self._tally.total, 1):.1%}"


def _table(heading: tuple[str, ...], rows: Sequence[tuple[str, ...]], top: int) -> Iterator[str]:
    """The last two columns are text, and the others are numbers."""
    shown = [heading, *rows[:top]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        numbers = map(str.rjust, row[:-2], widths)
        yield "  ".join([*numbers, row[-2].ljust(widths[-2]), row[-1]]).rstrip()
    if len(rows) > top:
        yield f"and {len(rows) - top:,} more"
