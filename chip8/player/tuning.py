"""The choices made for one game in the window, and the settings that they lead to."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from chip8.loading.game import Game
from chip8.loading.settings import Overrides, resolve
from chip8.storage.documents import Document
from chip8.storage.preferences import Changes, amended, change_choices, choices_path, read_choices
from octo.errors import InputError


class Tuning:
    def __init__(
        self, plain: Game, overrides: Overrides, complain: Callable[[InputError], None]
    ) -> None:
        """`plain` is the game without any choices. So it stays, if those cannot be read."""
        self.game = plain  # A new one whenever a choice is made.
        self.choices: Document = {}
        self.overrides = overrides
        self._complain = complain
        try:
            if choices := read_choices(plain.input.rom):
                self.game, self.choices = self._with_stored(choices), choices
        except InputError as error:
            complain(error)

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
            self._complain(error)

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
