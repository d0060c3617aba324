"""Which platforms run a program alike: tries every quirk of every platform on one run."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial, reduce
from typing import NamedTuple

from chip8.machine.comparison import Culprit, Difference, Experiments
from chip8.machine.machine import Machine
from chip8.machine.platforms import Platform
from chip8.machine.quirks import QUIRKS, Quirk
from chip8.machine.script import Script

# These differences show without a run.
SIZE = Quirk(
    "max_rom_size",
    "",
    "the program does not fit in {:,} bytes",
    "make it smaller: this is the first byte that is left out",
)
LAYOUT = (
    Quirk("origin", "", "programs are loaded at 0x{:X}", "assemble it for that address"),
    Quirk("screen_height", "", "the screen has {} rows", "lay the picture out for that"),
)
COMPARED = (
    Quirk(
        "instruction_set",
        "",
        "this instruction does not exist",
        "do without it; `chip8 asm --platform NAME` lists every instruction that NAME lacks",
        companions=("plane_count",),
    ),
    *(quirk for quirk in QUIRKS.values() if quirk.changes != "timing"),
)
# Nearly every program would differ in these, so they count only if they lead to a fault.
EXCUSED = (
    QUIRKS["large_font"]._replace(
        effects="the large digits have other shapes", remedy="include your own digits"
    ),
    *(quirk for kind in ("look", "timing") for quirk in QUIRKS.values() if quirk.changes == kind),
)


class Dependence(NamedTuple):
    platform: Platform
    quirk: Quirk
    culprit: Culprit
    difference: Difference | None = None  # None if the program does not even load.

    @property
    def matters(self) -> bool:
        if self.difference is None or self.difference.kind == "fault":
            return True
        return self.difference.matters and self.quirk.changes != "look"


def check(
    platforms: list[Platform], rom_size: int, runs: Iterable[tuple[Machine, Script, int]]
) -> list[Dependence]:
    """A platform runs the program alike unless it has a dependence that matters.

    A run is a start, a script and a number of frames, and must itself be free of faults.
    """
    found: dict[tuple[str, str], Dependence] = {}
    for start, script, frames in runs:
        examiner = _Examiner(start.platform, partial(Experiments, start, script, frames))
        for each in (each for other in platforms for each in examiner.examine(other, rom_size)):
            key = each.platform.name, each.quirk.name
            if key not in found or each.matters > found[key].matters:
                found[key] = each
    return list(found.values())


def _applied(quirk: Quirk, platform: Platform, source: Platform) -> Platform:
    """`platform`, but behaving like `source` in this one respect."""
    if not source.has(quirk.needs):
        return platform
    fields = (quirk.name, *quirk.companions)
    return replace(platform, **{field: getattr(source, field) for field in fields})


class _Examiner:
    """Compares other platforms with `home`, the one that the program was run on."""

    def __init__(self, home: Platform, experiments_from: Callable[[Platform], Experiments]) -> None:
        self._home = home
        self._from = cache(experiments_from)
        self._blame = cache(Experiments.blame)
        self._fault = cache(self._from(home).fault)

    def examine(self, platform: Platform, rom_size: int) -> list[Dependence]:
        home, fits = self._home, rom_size <= platform.capacity
        quirks = [quirk for quirk in COMPARED if fits or "memory_size" not in quirk.companions]
        found = [each for quirk in quirks if (each := self._try(home, quirk, platform))]
        obstacles = [each for each in LAYOUT if _applied(each, home, platform) != home]
        unloadable = [Dependence(platform, each, Culprit(home.origin, 0)) for each in obstacles]
        if not fits:
            unloadable += [Dependence(platform, SIZE, Culprit(home.origin + platform.capacity, 0))]
        if unloadable:
            return unloadable + found

        # The verdict is that of all quirks together: two may cancel out, or only matter as a pair.
        major = [quirk for quirk in quirks if quirk.changes != "look"]
        whole = reduce(lambda so_far, quirk: _applied(quirk, so_far, platform), major, home)
        difference = self._from(home).difference(whole)
        if not (difference and difference.matters):
            return [*(each for each in found if not each.matters), *self._faults(whole, platform)]
        if not any(each.matters for each in found):
            found.append(next(self._tipping_points(major, platform, whole, difference)))
        return found

    def _faults(self, alike: Platform, platform: Platform) -> list[Dependence]:
        """Add the excused differences one by one, and report the first that leads to a fault."""
        home = self._home
        # Running into 0000 counts as a fault, unless the program may end that way on purpose.
        strict = replace(alike, zero_halts=False)
        so_far = alike if home.zero_halts or self._fault(strict) else strict
        for quirk in EXCUSED:
            if quirk.name != "ipf" or platform.name != home.name:  # At home, keep the run's speed.
                so_far = _applied(quirk, so_far, platform)
            if fault := self._fault(so_far):
                return [Dependence(platform, quirk, *fault)]
        return []

    def _try(self, reference: Platform, quirk: Quirk, platform: Platform) -> Dependence | None:
        experiments, variant = self._from(reference), _applied(quirk, reference, platform)
        difference = experiments.difference(variant)
        if difference is None or (quirk.changes == "look" and not difference.matters):
            return None
        culprit = self._blame(experiments, variant, difference)
        return Dependence(platform, quirk, culprit, difference)

    def _tipping_points(
        self, quirks: list[Quirk], platform: Platform, whole: Platform, difference: Difference
    ) -> Iterator[Dependence]:
        """Add the quirks one by one, for those that change the outcome only in company."""
        so_far, last = self._home, quirks[0]
        for quirk in quirks:
            if (finding := self._try(so_far, quirk, platform)) and finding.matters:
                yield finding
            if (changed := _applied(quirk, so_far, platform)) != so_far:
                so_far, last = changed, quirk
        # No single quirk is to blame: each made the run a little late, and all together too late.
        culprit = self._from(self._home).blame(whole, difference)
        yield Dependence(platform, last, culprit, difference)
