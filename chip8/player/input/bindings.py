"""Which keypad key the arrows, Space and the gamepad press in this game."""

from chip8.loading.game import Game
from chip8.loading.guess.keys import DIRECTIONS, LearnedKeys, bind_controls, learn_keys, lit_keys
from chip8.loading.settings import Settings
from chip8.loading.settings.presentation import SECOND_PLAYER
from chip8.machine.machine import Machine
from chip8.player.input.keymap import CONTROLS, SECOND


class Bindings:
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
        names = {control: option_name(control) for control in CONTROLS}
        self.keys = {control: bound[name] for control, name in names.items() if name in bound}
        self.lit = lit_keys(self._learned, bound)

    def observe(self, machine: Machine) -> None:
        """A key that turns up during play lights in its place. No control changes its meaning."""
        self.lit |= machine.tested_keys


def option_name(control: str) -> str:
    """The option `keys` says player2A where the keymap says player2_button_a."""
    word = control.removeprefix(SECOND).removeprefix("button_")
    return SECOND_PLAYER + word.title() if control.startswith(SECOND) else word
