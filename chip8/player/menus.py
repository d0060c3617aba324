"""Which screens `chip8 play` offers at each moment, and opening them."""

from collections.abc import Callable

from chip8.loading.settings import Settings
from chip8.loading.settings.database import has_database
from chip8.machine.faults import MachineError
from chip8.player.download import DatabaseDownload
from chip8.player.keymap import COMMAND_GROUPS
from chip8.player.runner import GameRunner
from chip8.player.screens.dialogs import FaultDialog, MessageDialog
from chip8.player.screens.library import LibraryScreen
from chip8.player.screens.looks import LooksScreen
from chip8.player.screens.settings import SettingsScreen
from chip8.player.tuning import Tuning
from chip8.player.view.painter import Link
from chip8.player.window import GameWindow
from chip8.player.wording import platform_name

_WITH_A_GAME = (*COMMAND_GROUPS["Play"], *COMMAND_GROUPS["Debug"], "looks_wrong")
_GUESS_SECONDS = 6


class Menus:
    def __init__(self, window: GameWindow, play: Callable[[str], None]) -> None:
        self._window = window
        self._library = LibraryScreen(window.queue, play)
        self._download = DatabaseDownload()
        self._lacks_database = not has_database()
        self._tuning: Tuning | None = None
        self._fault: MachineError | None = None
        self._fault_dialog: FaultDialog | None = None

    def browse(self, folder: str | None) -> None:
        """Raises InputError if the folder cannot be read."""
        self._library.open(folder)
        self._window.screens.push(self._library)

    def greet(self, tuning: Tuning) -> None:
        """Say that the settings are a guess, unless the user has been through them already."""
        if tuning.game.settings.guessed and not tuning.choices:
            self._window.toolbar.wake(_GUESS_SECONDS)

    def close_game_screens(self) -> None:
        """They show the settings of a game that is no more."""
        self._window.screens.clear(but=self._library)

    def ask_before_opening(self, name: str, problem: str, begin: Callable[[], None]) -> None:
        def answers() -> list[Link]:
            return [Link("Keep playing", dialog.close), Link("Open it anyway", begin)]

        dialog = MessageDialog(f"{name} does not run", problem, answers)
        self._window.screens.push(dialog)

    def obey(self, command: str) -> bool:
        """False if it is not one of ours."""
        window, screens, tuning = self._window, self._window.screens, self._tuning
        match command:
            case "library" if not self._library.has_game_behind:
                screens.clear(but=self._library)
            case "library":
                if not screens.return_to(LibraryScreen):
                    self.browse(None)
            case "settings" if tuning:
                if not screens.return_to(SettingsScreen):
                    screens.push(SettingsScreen(window, tuning))
            case "looks_wrong" if tuning:
                if not screens.return_to(LooksScreen):
                    screens.push(LooksScreen(window, tuning, has_faulted=bool(self._fault)))
            case "database" if not self._download.is_running:
                self._download.start()
                window.notify("Downloading the database…")
            case _:
                return False
        return True

    def follow(self, runner: GameRunner | None, tuning: Tuning | None, *, has_error: bool) -> None:
        """Call it in every frame."""
        window, self._tuning = self._window, tuning
        self._library.has_game_behind = bool(runner) or has_error
        window.attempt(self._take_database)
        settings = tuning.game.settings if tuning else None
        is_guessed = bool(settings and settings.guessed)
        offered = [*_WITH_A_GAME] if runner else ["library", "in_place"]
        if self._lacks_database and not self._download.is_running:
            is_browsing = window.screens.top is self._library
            if self._library.shows_guesses if is_browsing else is_guessed:
                offered.append("database")
        window.offer(offered)
        window.toolbar.remark = self._remark(settings) if settings and is_guessed else ""
        window.toolbar.is_paused = bool(runner and runner.paused)
        self._show_fault(runner)

    def _remark(self, settings: Settings) -> str:
        remark = f"{platform_name(settings.platform.name)} is a guess for this game."
        if self._lacks_database:
            return f"{remark} An online database knows most."
        return remark

    def _take_database(self) -> None:
        count = self._download.finished()
        if count is None:
            return
        self._lacks_database, text = False, f"The database has {count:,} ROMs"
        self._library.try_all_again()
        if self._tuning and self._tuning.game.settings.guessed:
            self._tuning.ask_again()
            settings = self._tuning.game.settings
            text += f", {'but not' if settings.guessed else 'and knows'} {settings.title}"
        self._window.notify(text)

    def _show_fault(self, runner: GameRunner | None) -> None:
        fault = runner.fault if runner else None
        is_debugging = bool(runner and runner.inspecting)
        if self._fault_dialog and (fault is not self._fault or is_debugging):
            self._fault_dialog.close()
        if fault and fault is not self._fault and not is_debugging:
            self._fault_dialog = FaultDialog(fault, self._window.queue)
            self._window.screens.push(self._fault_dialog)
        self._fault = fault
