"""The choices made for one game in the window, and the settings that they lead to."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from chip8.loading.game import Game
from chip8.loading.settings import Overrides
from chip8.loading.settings.resolving import resolve
from chip8.machine.platforms import MAX_IPF, Platform
from chip8.storage.documents import Document
from chip8.storage.preferences import Changes, amended, change_choices, choices_path, read_choices
from octo.errors import InputError

CHOSEN = "your choice"  # The origin of a setting that was chosen in the window.
SPEED = "quirks.ipf"  # Its name among the choices.

_ROUND_SPEEDS = {int(step * 10**power) for power in range(8) for step in (1, 1.5, 2, 3, 5, 7)}


def speeds_with(*others: int) -> list[int]:
    return sorted(speed for speed in {*_ROUND_SPEEDS, *others} if speed <= MAX_IPF)


def differ_beyond_speed(one: Platform, other: Platform) -> bool:
    return vars(one) | {"ipf": 0} != vars(other) | {"ipf": 0}


class GameConfig:
    def __init__(self, plain: Game, overrides: Overrides) -> None:
        """`plain` is the game without the stored choices. It is used if they cannot be read."""
        self.game = plain  # A new one whenever a choice is made.
        self.choices: Document = {}
        self.overrides = overrides
        self.error: InputError | None = None  # Why the stored choices are not in use.
        self._speed_was_chosen = False  # In this play. Then it wins even over the command line.
        choices: Document = {}
        try:
            if choices := read_choices(plain.input.rom):
                self.game, self.choices = self._with(choices), choices
        except InputError as error:
            ignored = InputError(f"{choices_path(plain.input.rom)} is ignored: {error}")
            self.error = ignored if choices else error

    def undoing(self, *names: str) -> Callable[[], None] | None:
        """A function that takes these choices back, or None if none of them was made."""
        changes = dict.fromkeys(names)
        is_chosen = amended(self.choices, changes) != self.choices
        return partial(self.choose, changes) if is_chosen else None

    def trying(self, changes: Changes) -> Game:
        """The game as it would be with these changes. Raises InputError if it could not start."""
        return self._with(amended(self.choices, changes))

    def choose(self, changes: Changes) -> None:
        """Raises InputError if the game could not start, or the choice holds but is not stored."""
        self._speed_was_chosen |= SPEED in changes
        self.game, self.choices = self.trying(changes), amended(self.choices, changes)
        change_choices(self.game.input.rom, changes)

    def step_speed(self, command: str) -> str:
        """Go `slower`, `faster` or back to `normal_speed`. Returns what to tell the user."""
        ipf = self.game.settings.platform.ipf
        normal = self.trying({SPEED: None}).settings.platform.ipf
        speeds = speeds_with(normal)
        slower = speeds[max(bisect_left(speeds, ipf) - 1, 0)]
        faster = speeds[min(bisect_right(speeds, ipf), len(speeds) - 1)]
        chosen = {"slower": slower, "faster": faster}.get(command, normal)
        self.choose({SPEED: None if chosen == normal else chosen})
        ipf = self.game.settings.platform.ipf
        return f"Instructions per frame: {ipf:,}{' (normal)' * (ipf == normal)}"

    def resolve_again(self) -> None:
        """Work out the settings afresh, as is needed once the database has been downloaded."""
        self.game = self.trying({})

    def _with(self, choices: Document) -> Game:
        overrides = replace(self.overrides, remembered=lambda _: choices)
        settings = resolve(self.game.input, overrides)
        if self._speed_was_chosen and (ipf := choices.get("quirks", {}).get("ipf")):
            platform = replace(settings.platform, ipf=ipf)
            origins = {**settings.origins, "ipf": CHOSEN}
            settings = replace(settings, platform=platform, origins=origins)
        game = replace(self.game, settings=settings)
        game.machine()  # Refuses a ROM that does not fit.
        return game
