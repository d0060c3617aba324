"""Try every platform, and every quirk of each, on one run."""

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from typing import NamedTuple

from chip8.debug.portability.experiments import Culprit, Difference, Experiments
from chip8.debug.portability.quirks import QUIRKS, SIZE, Quirk
from chip8.machine.machine import Machine
from chip8.machine.platforms import UNTIMED_PLATFORMS, Platform
from chip8.machine.script import Script


class Dependence(NamedTuple):
    platform: Platform
    quirk: Quirk
    culprit: Culprit
    difference: Difference | None  # None if the program does not even load.

    @property
    def matters(self) -> bool:
        return not self.quirk.is_minor and (self.difference is None or self.difference.matters)


def check(start: Machine, rom_size: int, script: Script, frames: int) -> list[Dependence]:
    """A platform runs the program alike unless it has a finding that matters.

    The run from `start` must itself be free of faults.
    """
    lab = _Lab(start.platform, partial(Experiments, start, script, frames))
    return [
        each for platform in UNTIMED_PLATFORMS.values() for each in lab.examine(platform, rom_size)
    ]


class _Lab:
    def __init__(self, home: Platform, experiments_from: Callable[[Platform], Experiments]) -> None:
        self._home = home
        self._from = cache(experiments_from)
        self._blame = cache(Experiments.blame)

    def examine(self, platform: Platform, rom_size: int) -> list[Dependence]:
        fits = rom_size <= platform.capacity
        quirks = [quirk for quirk in QUIRKS if fits or "memory_size" not in quirk.companions]
        found = [each for quirk in quirks if (each := self._try(self._home, quirk, platform))]
        if not fits:
            return [
                Dependence(platform, SIZE, Culprit(platform.origin + platform.capacity, 0), None),
                *found,
            ]

        # The verdict is that of all quirks together: two may cancel out, or only matter as a pair.
        major = [quirk for quirk in quirks if not quirk.is_minor]
        whole = reduce(lambda so_far, quirk: quirk.applied(so_far, platform), major, self._home)
        difference = self._from(self._home).difference(whole)
        if not (difference and difference.matters):
            return [each for each in found if not each.matters]
        if not any(each.matters for each in found):
            found.append(next(self._tipping_points(major, platform, whole, difference)))
        return found

    def _try(self, reference: Platform, quirk: Quirk, platform: Platform) -> Dependence | None:
        experiments, variant = self._from(reference), quirk.applied(reference, platform)
        difference = experiments.difference(variant)
        if difference is None or (quirk.is_minor and not difference.matters):
            return None
        return Dependence(
            platform, quirk, self._blame(experiments, variant, difference), difference
        )

    def _tipping_points(
        self, quirks: list[Quirk], platform: Platform, whole: Platform, difference: Difference
    ) -> Iterator[Dependence]:
        """Add the quirks one by one, for those that change the outcome only in company."""
        so_far, last = self._home, quirks[0]
        for quirk in quirks:
            if (finding := self._try(so_far, quirk, platform)) and finding.matters:
                yield finding
            if (changed := quirk.applied(so_far, platform)) != so_far:
                so_far, last = changed, quirk
        # Each was only a little late, and the sum was too late.
        yield Dependence(
            platform, last, self._from(self._home).blame(whole, difference), difference
        )
