"""A game's save states, and what the user is told of them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from chip8.loading.settings.layers import PLAYING_ON
from chip8.machine.machine import Machine
from chip8.player.game.config import differ_beyond_speed
from chip8.player.game.playthrough import Playthrough
from chip8.storage.saves import RESUME, Saved, Storage

SLOTS = 9


class SaveSlots:
    """Each method raises InputError if a state cannot be read or written."""

    def __init__(self, storage: Storage, play: Playthrough, say: Callable[[str], None]) -> None:
        self.slot = 1
        self._storage = storage
        self._play = play
        self._say = say

    def choose_next(self) -> str:
        self.slot = self.slot % SLOTS + 1
        return f"Slot {self.slot}{'' if self._storage.read_state(self.slot) else ': empty'}"

    def save(self) -> str:
        self._storage.write_state(self.slot, self._play.state())
        return f"Saved to slot {self.slot}"

    def save_for_resuming(self) -> None:
        machine = self._play.machine
        # A game that has faulted or ended cannot be continued, so the last good state stays.
        if machine.frames and not (self._play.faulted or machine.halted):
            self._storage.write_state(RESUME, self._play.state())

    def load(self) -> str:
        return self._load(self.slot, f"Loaded slot {self.slot}") or f"Slot {self.slot} is empty"

    def resume(self) -> str:
        return self._load(RESUME, "Resumed") or "There is no earlier play of this ROM to resume"

    def _load(self, slot: int | str, text: str) -> str | None:
        play, state = self._play, self._storage.read_state(slot)
        if not state:
            return None
        play.restore(self._as_lenient_as_the_game(state))
        # A state cannot change its platform, so say if that is not the one that was asked for.
        saved, wanted = play.machine.platform, play.game.settings.platform
        if state.sha1 != self._storage.sha1:
            text += ", from an earlier version of the game; a reset starts the new one"
        elif differ_beyond_speed(saved, wanted):
            text += f", with the {saved.name} settings that it was saved with"
            self._say(f"{text}; the {wanted.name} settings apply after a reset")
        return text

    def _as_lenient_as_the_game(self, state: Saved) -> Saved:
        """Old states do not tolerate a full stack or 0000. They take that from the settings."""
        machine, wanted = Machine.restore(state.content), self._play.game.settings.platform
        if machine.platform.counts_cycles:
            return state
        lenient: dict[str, Any] = {name: True for name in PLAYING_ON if getattr(wanted, name)}
        moved = machine.moved_to(replace(machine.platform, **lenient))
        return Saved(moved.snapshot(), state.sha1)
