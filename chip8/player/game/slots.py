"""A game's save states, and what the user is told of them."""

from collections.abc import Callable

from chip8.player.game.config import differ_beyond_speed
from chip8.player.game.playthrough import Playthrough
from chip8.storage.saves import RESUME, Saved, Storage

SLOTS = range(1, 10)


class SaveSlots:
    """Each method raises InputError if a state cannot be read or written."""

    def __init__(self, storage: Storage, play: Playthrough, say: Callable[[str], None]) -> None:
        self.slot = 1
        self.storage = storage
        self._play = play
        self._say = say

    def choose_next(self) -> str:
        self.slot = self.slot % len(SLOTS) + 1
        return f"Slot {self.slot}{'' if self.storage.read_state(self.slot) else ': empty'}"

    def save(self, slot: int) -> str:
        self.slot = slot
        self._write(slot)
        return f"Saved to slot {slot}"

    def save_for_resuming(self) -> None:
        play, session = self._play, self._play.session
        # A game that has faulted or ended cannot be continued, so the last good state stays.
        if not play.machine.frames or play.fault or play.machine.halted:
            return
        # It also stays if the game was only opened, and not played.
        was_played = session.start.start or any(each.action == "press" for each in session.events)
        if was_played or not (self.storage.folder / f"{RESUME}.state").exists():
            self._write(RESUME)

    def load(self, slot: int | str) -> str:
        done, empty = "Resumed", "There is no earlier play of this ROM to resume"
        if isinstance(slot, int):
            self.slot, done, empty = slot, f"Loaded slot {slot}", f"Slot {slot} is empty"
        state = self.storage.read_state(slot)
        return self.restore(state, slot, done) if state else empty

    def restore(self, state: Saved, slot: int | str, text: str) -> str:
        """Returns the text, with anything more that the user should know."""
        play = self._play
        play.restore(state)
        play.session.states_seen[slot] = state.content
        # A state cannot change its platform, so say if that is not the one that was asked for.
        saved, wanted = play.machine.platform, play.game.settings.platform
        if state.sha1 != self.storage.sha1:
            text += ", from an earlier version of the game; a reset starts the new one"
        elif differ_beyond_speed(saved, wanted):
            text += f", with the {saved.name} settings that it was saved with"
            self._say(f"{text}; the {wanted.name} settings apply after a reset")
        return text

    def _write(self, slot: int | str) -> None:
        state, seen = self._play.state(), self._play.session.states_seen
        self.storage.write_state(slot, state, seen.values())
        seen[slot] = state.content
