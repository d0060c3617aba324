"""Where a run spends its instructions: by subroutine, by line and by frame."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, groupby
from typing import NamedTuple

from chip8.debug.names import ProgramNames
from chip8.debug.targets import word_at
from chip8.machine.core.probe import IDLE, Tally
from chip8.machine.engine import hot_module
from chip8.machine.machine import Machine
from chip8.machine.script import Script
from octo.opcodes import Flow, decode
from octo.program import Location
from octo.text import count_of

Line = tuple[str, int]

_LONGEST_WAITING_LOOP = 32  # Bytes.
_READS_INPUT = ("FX07", "EX9E", "EXA1")
_SETS_UP_A_TEST = ("6XNN", "8XY0")


class Subroutine(NamedTuple):
    address: int
    calls: int
    own: int
    inclusive: int  # With all that it calls.


class Frame(NamedTuple):
    number: int
    work: int  # Instructions, less those that only wait.
    budget: int


class Profiler:
    def __init__(self, names: ProgramNames, machine: Machine, script: Script) -> None:
        self.names = names
        self.machine = machine
        self._script = script
        main = names.program.labels.get("main", names.program.origin)
        callees = [word_at(machine, address - 2) & 0xFFF for address in machine.stack]
        self._tally: Tally = hot_module("probe").Tally(_waiting_loops(names), [main, *callees])
        self.frames = 0
        self.busiest = Frame(machine.frames, 0, machine.ipf)
        self.full_frames = 0  # Those that spent their whole budget on work.

    def run_frame(self) -> None:
        """Raises MachineError, after which the counts so far still hold."""
        machine, tally = self.machine, self._tally
        self._script.apply(machine)
        number, before = machine.frames, tally.busy
        try:
            tally.run_frame(machine.core)
        finally:
            work = tally.busy - before
            self.frames += 1
            self.full_frames += work >= machine.ipf
            if work > self.busiest.work:
                self.busiest = Frame(number, work, machine.ipf)

    def finish(self) -> "Profile":
        """Call it once, after the last frame."""
        tally = self._tally
        for depth in reversed(range(len(self.machine.stack) + 1)):
            tally.leave(depth)
        rows = zip(range(0x10000), tally.calls, tally.own, tally.inclusive, strict=True)
        return Profile(
            self.names,
            self.frames,
            tally.total,
            tally.total - tally.busy,
            self.busiest,
            self.full_frames,
            sorted((Subroutine(*row) for row in rows if row[1]), key=lambda each: -each.own),
            {address: count for address, count in enumerate(tally.counts) if count},
        )


class Profile(NamedTuple):
    names: ProgramNames
    frames: int
    instructions: int
    idle: int  # Of those, in loops that only wait.
    busiest: Frame
    full_frames: int
    subroutines: list[Subroutine]
    counts: dict[int, int]  # By address.

    def by_line(self) -> Counter[Line | None]:
        """A macro's instructions count where they are written. None is outside the program."""
        lines: Counter[Line | None] = Counter()
        for address, count in self.counts.items():
            statement = self.names.program.statement_at(address)
            lines[statement.location[:2] if statement else None] += count
        return lines

    def coverage(self) -> dict[Line, bool]:
        """For each line with code, whether any of it ran."""
        ran: dict[Line, bool] = {}
        for statement in self.names.code:
            used = any(address in self.counts for address in self.names.instructions_of(statement))
            for place in filter(None, (statement.location, statement.call_site)):
                ran[place[:2]] = used or ran.get(place[:2], False)
        return dict(sorted(ran.items()))

    def coverage_text(self) -> str:
        lines = self.coverage().values()
        return (
            f"{sum(lines):,} of {len(lines):,} lines of code ({_percent(sum(lines), len(lines))})"
        )

    def report(self, top: int) -> Iterator[str]:
        """Each table has at most `top` rows."""
        waiting = f", {self.idle:,} of them in loops that only wait" if self.idle else ""
        frames = count_of(self.frames, "frame")
        yield f"{frames}, {self.instructions:,} instructions{waiting}"
        number, work, budget = self.busiest
        yield (
            f"Busiest frame: {number:,}, with {work:,} instructions of a budget of {budget:,} "
            f"({_percent(work, budget)})"
        )
        yield f"Frames that used their whole budget: {self.full_frames:,}"
        yield ""
        yield from self._subroutine_table(top)
        yield ""
        yield from self._line_table(top)
        yield ""
        yield f"The run covered {self.coverage_text()}."
        yield from self._never_executed()

    def _subroutine_table(self, top: int) -> Iterator[str]:
        rows = [
            (
                *self._share(each.own),
                *self._share(each.inclusive),
                f"{each.calls:,}",
                self.names.label(each.address),
                str(self.names.place(each.address)),
            )
            for each in self.subroutines
        ]
        return _table(("own", "", "inclusive", "", "calls", "subroutine", ""), rows, top)

    def _line_table(self, top: int) -> Iterator[str]:
        rows = []
        for line, count in self.by_line().most_common():
            if line is None:
                rows.append((*self._share(count), "outside the program", ""))
            else:
                text = self.names.program.source_line(Location(*line, 1))
                rows.append(
                    (*self._share(count), f"{line[0]}:{line[1]}", " ".join(text.split())[:50])
                )
        return _table(("count", "", "line", ""), rows, top)

    def _never_executed(self) -> Iterator[str]:
        """Each run of lines, with the label that it comes under."""
        coverage = self.coverage()
        if all(coverage.values()):
            return
        yield "Never executed:"
        addresses = {
            place[:2]: statement.address
            for statement in reversed(self.names.code)
            for place in filter(None, (statement.location, statement.call_site))
        }
        for (file, ran), run in groupby(coverage, key=lambda line: (line[0], coverage[line])):
            if not ran:
                first, *rest = run
                lines = f"{first[1]}-{rest[-1][1]}" if rest else first[1]
                yield f"  {file}:{lines}  {self.names.label(addresses[first])}"

    def _share(self, count: int) -> tuple[str, str]:
        return f"{count:,}", f"{count / max(self.instructions, 1):.1%}"


def _percent(part: int, whole: int) -> str:
    return f"{part * 100 // max(whole, 1)}%"  # Rounded down, so that 100% means all.


def _table(heading: tuple[str, ...], rows: Sequence[tuple[str, ...]], top: int) -> Iterator[str]:
    """The last two columns are text, and the others are numbers."""
    shown = [heading, *rows[:top]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        numbers = map(str.rjust, row[:-2], widths)
        yield "  ".join([*numbers, row[-2].ljust(widths[-2]), row[-1]]).rstrip()
    if len(rows) > top:
        yield f"and {len(rows) - top:,} more"


def _waiting_loops(names: ProgramNames) -> bytes:
    """IDLE on each jump to itself, and each short loop that only tests the delay timer or keys."""
    marks = bytearray(0x10000)
    for end in compress(range(0x1000), names.code_marks):
        word = names.assembled(end) or 0
        start = word & 0xFFF
        if word >> 12 != 0x1 or not 0 <= end - start <= _LONGEST_WAITING_LOOP:
            continue
        body = [names.assembled(address) or 0 for address in range(start, end, 2)]
        patterns = {opcode.pattern for opcode in map(decode, body) if opcode}
        if all(map(_only_tests, body)) and (not body or patterns.intersection(_READS_INPUT)):
            marks[start : end + 2] = bytes([IDLE]) * (end + 2 - start)
    return bytes(marks)


def _only_tests(word: int) -> bool:
    opcode = decode(word)
    return opcode is not None and (
        opcode.flow in (Flow.SKIP, Flow.JUMP)
        or opcode.pattern in _READS_INPUT + _SETS_UP_A_TEST
        or word >> 8 == 0x8F  # Octo compares for order by subtracting into vF.
    )
