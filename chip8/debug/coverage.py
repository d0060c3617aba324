"""Which lines of a program a run has reached."""

from collections.abc import Container, Iterator
from itertools import groupby
from pathlib import Path

from chip8.debug.names import ProgramNames
from octo.program import KIT


class Coverage:
    """`str` of it is a summary. A macro's code counts both in its body and at its call.

    The kit's lines are not the author's to cover, so they do not count.
    """

    def __init__(self, names: ProgramNames, reached: Container[int]) -> None:
        self.names = names
        self.reached = reached  # Addresses.
        self._ran: dict[tuple[str, int], bool] = {}  # By file and line: did any of it run?
        self._addresses: dict[tuple[str, int], int] = {}
        for statement in names.code:
            ran = any(address in reached for address in names.instructions_of(statement))
            for place in filter(None, (statement.location, statement.call_site)):
                if Path(place.file).parent == KIT:
                    continue
                self._ran[place[:2]] = ran or self._ran.get(place[:2], False)
                self._addresses.setdefault(place[:2], statement.address)

    @property
    def share(self) -> float:
        return sum(self._ran.values()) / len(self._ran) if self._ran else 1

    def __str__(self) -> str:
        ran, lines = sum(self._ran.values()), len(self._ran)
        return f"{ran:,} of {lines:,} lines of code ({percent(ran, lines)})"

    def gaps(self) -> Iterator[str]:
        """Each run of lines that never ran, with the label that it comes under."""
        if self.share < 1:
            yield "Never executed:"
        yield from (f"  {file}:{lines}  {label}" for file, lines, label in self.runs(False))

    def runs(self, reached: bool) -> Iterator[tuple[str, str, str]]:
        """The file, the lines (as in 12-20) and the label of each run that was reached, or not."""
        for (file, ran), run in groupby(sorted(self._ran), lambda line: (line[0], self._ran[line])):
            if ran == reached:
                first, *rest = run
                lines = f"{first[1]}-{rest[-1][1]}" if rest else str(first[1])
                yield file, lines, self.names.label(self._addresses[first])


def percent(part: int, whole: int) -> str:
    return f"{part * 100 // max(whole, 1)}%"  # Rounded down, so that 100% means all.
