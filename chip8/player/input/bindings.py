"""Which keypad key the arrows, Space and the gamepad press in this game.

The game's settings may name them. Otherwise we watch which keys the program tests, and take the
first of the usual layouts in which it tests the most pairs of opposite directions.
"""

from collections.abc import Collection, Mapping

from chip8.loading.game import Game
from chip8.loading.settings import Settings
from chip8.machine.machine import Machine
from chip8.machine.robot import Demo
from chip8.player.game.pacing import instructions_in
from chip8.player.input.keymap import SECOND
from octo.opcodes import matches, operands

_OCTO = {"up": 0x5, "down": 0x8, "left": 0x7, "right": 0x9, "button_a": 0x6, "button_b": 0x4}
_VIP = {"up": 0x2, "down": 0x8, "left": 0x4, "right": 0x6, "button_a": 0x5, "button_b": 0x0}
_PADDLES = _OCTO | {"up": 0x1, "down": 0x4, "button_b": 0x5}
_HP_48 = {"up": 0x3, "down": 0x6, "left": 0x7, "right": 0x8, "button_a": 0xF, "button_b": 0xE}
_SECOND_PADDLE = {"up": 0xC, "down": 0xD}
_AXES = (("up", "down"), ("left", "right"))
_LOOK_AHEAD = 16  # Instructions after a key wait.
_FRAMES_PER_LOOK, _LOOKS, _MILLISECONDS = 4, 300, 30  # Twenty seconds of play.


class Bindings:
    def __init__(self) -> None:
        self.tested: frozenset[int] = frozenset()  # The keys that the program has shown it reads.
        self.keys = dict(_OCTO)  # For each control. The second player's may have none.
        self._named: dict[str, int] = {}
        self._waiting_at: int | None = None

    def adopt(self, settings: Settings) -> None:
        self._named = _as_controls(settings.keys, "") | _as_controls(settings.second_player, SECOND)
        self._bind()

    def scout(self, game: Game) -> None:
        """Let a robot play the game unseen, so that the user's very first press is bound right."""
        self.tested, self._waiting_at = frozenset(), None
        demo = Demo(game.input.rom, game.settings.platform)
        for _ in range(_LOOKS):
            demo.play(_FRAMES_PER_LOOK, instructions_in(_MILLISECONDS / _LOOKS))
            self.observe(demo.machine)
        self._bind()

    def observe(self, machine: Machine) -> None:
        tested = self.tested | machine.tested_keys
        if machine.waiting and machine.pc != self._waiting_at:
            self._waiting_at = machine.pc
            tested |= _compared_after_wait(machine)
        if tested != self.tested:
            self.tested = tested
            self._bind()

    def is_read(self, control: str) -> bool:
        return control in self._named or self.keys.get(control) in self.tested

    def _bind(self) -> None:
        first, second = _by_convention(self.tested), {}
        if second_keypad := {key - 16 for key in self.tested if key >= 16}:
            second = {name: key + 16 for name, key in _by_convention(second_keypad).items()}
        elif first["up"] == _PADDLES["up"] and self.tested >= {*_SECOND_PADDLE.values()}:
            second = _SECOND_PADDLE
        self.keys = first | _as_controls(second, SECOND) | self._named


def _by_convention(tested: Collection[int]) -> dict[str, int]:
    def steering(layout: Mapping[str, int]) -> list[int]:
        pairs = [(layout[one], layout[other]) for one, other in _AXES]
        return [key for pair in pairs if all(key in tested for key in pair) for key in pair]

    layout = max((_OCTO, _VIP, _PADDLES, _HP_48), key=lambda layout: len(steering(layout)))
    # If the game reads other keys than the directions, Space must press one of them.
    taken = {*steering(layout), *(_SECOND_PADDLE.values() if layout is _PADDLES else ())}
    spare = sorted(key for key in tested if key < 16 and key not in taken)
    if spare and layout["button_a"] not in spare:
        return layout | {"button_a": spare[0]}
    return dict(layout)


def _compared_after_wait(machine: Machine) -> set[int]:
    """A key wait takes any key, but `if vx == 4` or `if vx != 6` after it shows which count."""
    code = machine.memory[machine.pc - 2 : machine.pc + 2 * _LOOK_AHEAD]
    words = [int.from_bytes(code[at : at + 2]) for at in range(0, len(code), 2)]
    tests = [operands(word) for word in words if matches("3XNN", word) or matches("4XNN", word)]
    return {test.nn for test in tests if test.x == operands(words[0]).x and test.nn < 16}


def _as_controls(keys: Mapping[str, int], player: str) -> dict[str, int]:
    """Settings say `a` for `button_a`."""
    named = {f"button_{name}" if name in ("a", "b") else name: key for name, key in keys.items()}
    return {player + name: key for name, key in named.items() if name in _OCTO}
