"""The steps in which a game's speed can be changed."""

from bisect import bisect_left, bisect_right

from chip8.machine.platforms import MAX_IPF, Platform

_ROUND = {int(step * 10**power) for power in range(8) for step in (1, 1.5, 2, 3, 5, 7)}


def speeds_with(*others: int) -> list[int]:
    return sorted(speed for speed in {*_ROUND, *others} if speed <= MAX_IPF)


def differ_beyond_speed(one: Platform, other: Platform) -> bool:
    return vars(one) | {"ipf": 0} != vars(other) | {"ipf": 0}


def next_speed(command: str, ipf: int, normal: int) -> int:
    """The steps pass through the game's own speed."""
    speeds = speeds_with(normal)
    if command == "slower":
        return speeds[max(bisect_left(speeds, ipf) - 1, 0)]
    if command == "faster":
        return speeds[min(bisect_right(speeds, ipf), len(speeds) - 1)]
    return normal
