"""The sixteen keys: which control presses which, and when the machine hears of it."""

from collections import deque
from collections.abc import Hashable

from chip8.loading.game import Game
from chip8.loading.guess.keys import DIRECTIONS, LearnedKeys, bind_controls, learn_keys, lit_keys
from chip8.loading.settings import Settings
from chip8.machine.machine import Machine
from chip8.machine.script import Event
from chip8.player.input.keymap import CONTROLS

# About the quickest tap of a finger. Slow games do not look at the keys in every frame.
SHORTEST_PRESS_FRAMES = 3
_LONGEST_BACKLOG = 64


class Bindings:
    """Which keypad key the arrows, Space and the gamepad press in this game."""

    def __init__(self) -> None:
        self.keys: dict[str, int] = {}  # For each control that has one, by the keymap's names.
        self.lit: frozenset[int] = frozenset()  # The keys that the game is known to want.
        self._learned = LearnedKeys()

    def learn(self, game: Game, *, is_reload: bool) -> None:
        """Learning takes a while, so a reload skips it if the settings name the main controls."""
        if not (is_reload and game.settings.controls.keys() >= {*DIRECTIONS, "a"}):
            self._learned = learn_keys(game.input.rom, game.settings.platform)
        self.adopt(game.settings)

    def adopt(self, settings: Settings) -> None:
        bound = bind_controls(self._learned, settings)
        self.keys = {control: bound[name] for control, name in CONTROLS.items() if name in bound}
        self.lit = lit_keys(self._learned, bound)


class Keypad:
    """Turns presses at any moment into events between frames."""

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
            self.drop_taps()
        if key not in self.held:
            self._changes.append((key, True))
        self._holders[holder] = key

    def release(self, holder: Hashable) -> None:
        key = self._holders.pop(holder, None)
        if key is not None and key not in self.held:
            self._changes.append((key, False))

    def drop_taps(self) -> None:
        self.settle(frozenset(self._frames_down))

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
