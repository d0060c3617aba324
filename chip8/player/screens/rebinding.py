"""The settings that bind a key or a gamepad button by pressing it, for all games."""

from collections.abc import Callable, Mapping
from functools import partial

from chip8.player.game.config import CHOSEN
from chip8.player.input.keymap import (
    COMMAND_GROUPS,
    CONTROLS,
    Action,
    Keymap,
    change_stored_keymap,
    key_name,
)
from chip8.player.screens.dialogs import MessageDialog, Option
from chip8.player.screens.rows import SettingRow, control_name
from chip8.player.window import GameWindow

_PATIENCE_FRAMES = 6 * 60  # Any button would be bound, so a gamepad cancels by waiting.
_EXPLANATION = "Choose it, and press a key or a gamepad button to add. It holds for all games."
_ACTIONS: Mapping[Action, str] = {
    **{control: control_name(control) for control in CONTROLS},
    **{key: f"Key {key_name(key)}" for key in range(32)},
    **{name: words for group in COMMAND_GROUPS.values() for name, (_, words) in group.items()},
}


def binding_rows(window: GameWindow, keypads: int) -> list[SettingRow]:
    rows, usual = [], Keymap()
    for action, label in _ACTIONS.items():
        if action not in range(16 * keypads, 32):
            bound = window.keymap.labels(action)
            is_usual = set(bound) == set(usual.labels(action))
            ask = Option(label, partial(window.screens.push, _PressDialog(window, action)))
            reset = partial(_change, window, partial(Keymap.with_usual, action=action))
            origin, value = "default" if is_usual else CHOSEN, ", ".join(bound) or "None"
            rows.append(
                SettingRow(label, value, origin, _EXPLANATION, [ask], None if is_usual else reset)
            )
    return rows


class _PressDialog(MessageDialog):
    def __init__(self, window: GameWindow, action: Action) -> None:
        text = "Press a key or a gamepad button. Escape cancels."
        super().__init__(_ACTIONS[action], text, answers=list)
        self._window = window
        self._action = action
        self._frames = 0

    def update(self) -> bool:
        self._frames += 1
        self.is_open &= self._frames < _PATIENCE_FRAMES
        return False

    def take_press(self, device: str, name: str) -> bool:
        if name in ("escape", ""):
            return False
        self.close()
        if (before := getattr(self._window.keymap, device).get(name)) not in (None, self._action):
            self._window.notify(f"It is no longer bound to {_ACTIONS[before]}")
        _change(self._window, lambda keymap: keymap.with_binding(device, name, self._action))
        return True


def _change(window: GameWindow, change: Callable[[Keymap], Keymap]) -> None:
    """A change that cannot be stored still holds for this window."""
    window.use_keymap(change(window.keymap))
    window.attempt(change_stored_keymap, change)
