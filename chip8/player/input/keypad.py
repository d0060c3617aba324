"""The sixteen keys: from presses at any moment to events between frames."""

from collections import deque
from collections.abc import Hashable

from chip8.machine.machine import Machine
from chip8.machine.script import Event

# About the quickest tap of a finger. Slow games do not look at the keys in every frame.
SHORTEST_PRESS_FRAMES = 3
_LONGEST_BACKLOG = 64


class Keypad:
    def __init__(self) -> None:
        self._holders: dict[Hashable, int] = {}  # W and the up arrow may hold the same key.
        self._changes: deque[tuple[int, bool]] = deque()
        self._frames_down: dict[int, int] = {}  # For each key that the machine knows is down.

    @property
    def held(self) -> frozenset[int]:
        return frozenset(self._holders.values())

    def press(self, holder: Hashable, key: int) -> None:
        self.release(holder)
        if len(self._changes) > _LONGEST_BACKLOG:
            self.settle(frozenset(self._frames_down))
        if key not in self.held:
            self._changes.append((key, True))
        self._holders[holder] = key

    def release(self, holder: Hashable) -> None:
        key = self._holders.pop(holder, None)
        if key is not None and key not in self.held:
            self._changes.append((key, False))

    def settle(self, down: frozenset[int]) -> None:
        """Forget past taps, and go straight from the keys that are `down` to those held now."""
        self._frames_down = dict.fromkeys(down, SHORTEST_PRESS_FRAMES)
        self._changes = deque((key, key in self.held) for key in sorted(down ^ self.held))

    def events(self, machine: Machine) -> list[Event]:
        """The events for the next frame. A change too quick for the game to see is put off."""
        events: list[Event] = []
        released: set[int] = set()
        while self._changes:
            key, down = self._changes[0]
            if down:
                if key in released:
                    break
                self._frames_down[key] = 0
            else:
                too_soon = self._frames_down[key] < SHORTEST_PRESS_FRAMES
                if too_soon or (machine.waiting and released):  # FX0A takes one key at a time.
                    break
                del self._frames_down[key]
                released.add(key)
            self._changes.popleft()
            events.append(Event(machine.frames, "press" if down else "release", key))
        for key in self._frames_down:
            self._frames_down[key] += 1
        return events
