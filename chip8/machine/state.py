"""How a core declares its state, once, for snapshots and for moving to another platform.

A class's `STATE` maps each attribute to the values that it may hold. The attribute is a number, a
flag, a list or bytearray of a fixed length, or a tuple of any length. Or it is a part with a
`STATE` of its own.
"""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple, TypeAlias

Layout: TypeAlias = "dict[str, range | Layout]"

FLAG = range(2)
BYTE = range(2**8)
WORD = range(2**16)
DWORD = range(2**32)
QWORD = range(2**64)
COUNT = range(2**63)

# The numbers by which a core is asked for a register, after those of v0 to vF. DEPTH is the number
# of calls that have not yet returned.
INDEX, PC, DELAY, SOUND, DEPTH = range(16, 21)


def declare(**attributes: "range | Layout") -> Layout:
    return attributes


class Slot(NamedTuple):
    """One attribute of one object."""

    path: str  # Such as "speaker.timer".
    owner: object
    name: str
    allowed: range


def slots(owner: object, layout: Layout, prefix: str = "") -> Iterator[Slot]:
    for name, allowed in layout.items():
        if isinstance(allowed, range):
            yield Slot(prefix + name, owner, name, allowed)
        else:
            yield from slots(getattr(owner, name), allowed, f"{prefix}{name}.")


def copy_state(source: object, target: object, layout: Layout) -> None:
    """Where two buffers differ in size, their common start is copied."""
    for old, new in zip(slots(source, layout), slots(target, layout), strict=True):
        value = getattr(old.owner, old.name)
        if isinstance(value, bytearray):
            buffer = getattr(new.owner, new.name)
            size = min(len(value), len(buffer))
            memoryview(buffer)[:size] = memoryview(value)[:size]
        else:
            setattr(new.owner, new.name, copy(value))
