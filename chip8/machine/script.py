"""What happens to a machine from outside, frame by frame."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

from chip8.machine.machine import Machine


class Event(NamedTuple):
    """Applies just before the frame with this number, counting from 0."""

    frame: int
    action: Literal["press", "release", "ipf", "flag"]
    value: int  # For a flag register, its number times 256 plus what it becomes.

    def apply(self, machine: Machine) -> None:
        if self.action == "press":
            machine.press(self.value)
        elif self.action == "release":
            machine.release(self.value)
        elif self.action == "ipf":
            machine.ipf = self.value
        else:
            machine.flags[self.value >> 8] = self.value & 0xFF


class Script:
    """Events by frame. Those of one frame keep their order."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events = sorted(events, key=lambda event: event.frame)
        self._frames = [event.frame for event in self.events]

    def apply(self, machine: Machine) -> None:
        """Apply the events of the frame that the machine is about to start. Call it only once."""
        frames, now = self._frames, machine.frames
        for event in self.events[bisect_left(frames, now) : bisect_right(frames, now)]:
            event.apply(machine)

    def run(self, machine: Machine, frames: int) -> None:
        end = machine.frames + frames
        while machine.frames < end:
            self.apply(machine)
            upcoming = bisect_right(self._frames, machine.frames)
            machine.run_frames(min([end, *self._frames[upcoming : upcoming + 1]]) - machine.frames)


def parse_keys(text: str) -> list[Event]:
    """`5@60` holds key 5 during frame 60; `a@90-120` presses A at 90 and releases it at 120."""
    holds = []
    for item in filter(None, re.split(r"[,\s]+", text)):
        match = re.fullmatch(r"([0-9a-fA-F])@([0-9]{1,15})(?:-([0-9]{1,15}))?", item)
        if not match:
            raise ValueError(f"{item!r:.40} should be KEY@FRAME or KEY@FIRST-LAST, as in a@90-120")
        key, down = int(match[1], 16), int(match[2])
        up = int(match[3] or down)
        if up < down:
            raise ValueError(f"{item!r} ends before it starts")
        holds.append((key, down, max(up, down + 1)))
    events: list[Event] = []
    for key, down, up in sorted(holds):
        if events and events[-1].value == key and down < events[-1].frame:
            raise ValueError(f"key {key:X} is pressed at frame {down}, while it is still held")
        events += [Event(down, "press", key), Event(up, "release", key)]
    # Releases go first, so that one key's end and another's start do not overlap.
    return sorted(events, key=lambda event: (event.frame, event.action == "press"))
