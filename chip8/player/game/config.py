"""The choices made for one game in the window, and the settings that they lead to."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from chip8.loading.game import Game
from chip8.loading.settings import Overrides, resolve
from chip8.machine.platforms import MAX_IPF, Platform
from chip8.storage.documents import Document
from chip8.storage.preferences import Changes, amended, change_choices, choices_path, read_choices
from octo.errors import InputError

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


class GameConfig:
    def __init__(
        self, plain: Game, overrides: Overrides, show_error: Callable[[InputError], None]
    ) -> None:
        """`plain` is the game without any choices. So it stays, if those cannot be read."""
        self.game = plain  # A new one whenever a choice is made.
        self.choices: Document = {}
        self.overrides = overrides
        self._show_error = show_error
        try:
            if choices := read_choices(plain.input.rom):
                self.game, self.choices = self._with_stored(choices), choices
        except InputError as error:
            show_error(error)

    def undoing(self, *names: str) -> Callable[[], None] | None:
        """What takes these choices back, if any of them was made."""
        changes = dict.fromkeys(names)
        is_chosen = amended(self.choices, changes) != self.choices
        return partial(self.choose, changes) if is_chosen else None

    def trying(self, changes: Changes) -> Game:
        """Raises InputError if the game could not start that way."""
        return self._with(amended(self.choices, changes))

    def choose(self, changes: Changes) -> None:
        """A choice that cannot be stored still holds for this play."""
        self.game, self.choices = self.trying(changes), amended(self.choices, changes)
        try:
            change_choices(self.game.input.rom, changes)
        except InputError as error:
            self._show_error(error)

    def ask_again(self) -> None:
        """After the database has come."""
        self.game = self.trying({})

    def _with_stored(self, choices: Document) -> Game:
        try:
            return self._with(choices)
        except InputError as error:
            raise InputError(f"{choices_path(self.game.input.rom)} is ignored: {error}") from None

    def _with(self, choices: Document) -> Game:
        overrides = replace(self.overrides, remembered=lambda _: choices)
        game = replace(self.game, settings=resolve(self.game.input, overrides))
        game.machine()
        return game
