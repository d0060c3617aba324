"""Shrinks a long game that ends in a fault or a freeze to one with few keys, by delta debugging."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from chip8.debug.playtest import Crash, Playthrough
from chip8.debug.playtest.freezes import Freeze, cycle_length
from chip8.machine.engine import COMPILED
from chip8.machine.script import Event, Script

# The replays for one fault stop at so many instructions, which is two seconds or so.
_EFFORT = 500_000_000 if COMPILED else 5_000_000
_EVENT_COST = 1500 if COMPILED else 10


class _Press(NamedTuple):
    down: int  # A frame.
    length: int
    key: int


def shrink(crash: Crash) -> Crash:
    """Leave out ever smaller runs of presses, for as long as the same fault still happens."""
    effort, fault = 0, crash.error

    def repeated(trial: Playthrough) -> Crash | None:
        nonlocal effort
        machine, error = trial.replay()
        end = machine.frames + bool(error)
        if isinstance(fault, Freeze):
            is_same = not error and machine.pc in fault.loop and cycle_length(machine, set())
        else:
            is_same = bool(error and (error.address, error.cause) == (fault.address, fault.cause))
        effort += machine.instructions + _EVENT_COST * (len(trial.script.events) + 50)
        effort += _EVENT_COST * (machine.frames - end)  # The frames of a freeze's proof.
        if not is_same:
            return None
        script = Script(each for each in trial.script.events if each.frame < end)
        return Crash(error or fault, trial._replace(frames=end, script=script))

    presses = _presses(crash.playthrough)
    size = len(presses)
    while size:
        count, start = len(presses), 0
        while start < len(presses) and effort < _EFFORT:
            for fewer in _without(presses, start, start + size):
                if shorter := repeated(crash.playthrough._replace(script=_script(fewer))):
                    crash = shorter
                    presses = [each for each in fewer if each.down < crash.playthrough.frames]
                    break
            else:
                start += size
        # Removing one press may make an earlier one unnecessary, so single presses are tried again.
        size = 1 if size == 1 and len(presses) < count else size // 2
    if isinstance(fault, Freeze):  # A fault ends its game, but a freeze began at an earlier frame.
        whole = crash.playthrough
        ends = range(1, whole.frames)
        first = bisect_left(ends, True, key=lambda end: bool(repeated(whole._replace(frames=end))))
        return repeated(whole._replace(frames=first + 1)) or crash
    return crash


def _without(presses: list[_Press], start: int, end: int) -> Iterable[list[_Press]]:
    """First with the later presses moved up to close the gap, and then with them left in place."""
    before, after = presses[:start], presses[end:]
    if after and (gap := after[0].down - presses[start].down):
        yield before + [press._replace(down=press.down - gap) for press in after]
    yield before + after


def _presses(playthrough: Playthrough) -> list[_Press]:
    presses, releases = [], dict[int, int]()
    for frame, action, key in reversed(playthrough.script.events):
        if action == "release":
            releases[key] = frame
        else:
            presses.append(_Press(frame, releases.get(key, playthrough.frames) - frame, key))
    return presses[::-1]


def _script(presses: list[_Press]) -> Script:
    """In each frame, the releases come before the presses."""
    releases = [Event(down + length, "release", key) for down, length, key in presses]
    downs = [Event(down, "press", key) for down, _, key in presses]
    return Script(sorted(releases) + sorted(downs))
