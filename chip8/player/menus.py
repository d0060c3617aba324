"""Which screens `chip8 play` offers at each moment, and opening them."""

from collections.abc import Callable
from multiprocessing.pool import AsyncResult, ThreadPool

from chip8.loading.settings import database
from chip8.machine.faults import MachineError
from chip8.player.game.config import GameConfig
from chip8.player.game.runner import GameRunner
from chip8.player.input.keymap import COMMAND_GROUPS
from chip8.player.library.screen import LibraryScreen
from chip8.player.screens.dialogs import FaultDialog, MessageDialog
from chip8.player.screens.looks import LooksScreen
from chip8.player.screens.pause import ContinueMenu
from chip8.player.screens.saves import SavesScreen, picture_of_save, time_of
from chip8.player.screens.settings import SettingsScreen
from chip8.player.view.painter import Link
from chip8.player.window import GameWindow
from chip8.storage.saves import RESUME

_KEYLESS = ("looks_wrong", "front", "save_menu", "load_menu", "resume")
_WITH_A_GAME = (*COMMAND_GROUPS["Play"], *COMMAND_GROUPS["Debug"], *_KEYLESS)
_GUESS_SECONDS = 6


class Menus:
    def __init__(self, window: GameWindow, play: Callable[[str], None]) -> None:
        self._window = window
        self._library = LibraryScreen(window.queue, play)
        self._download: AsyncResult[int] | None = None  # Of the ROM database, while it runs.
        self._lacks_database = not database.has_database()
        self._runner: GameRunner | None = None
        self._fault: MachineError | None = None
        self._fault_dialog: FaultDialog | None = None

    def browse(self, folder: str | None) -> None:
        """A folder is added to the library too. Raises InputError if it cannot be read."""
        self._library.open(folder)
        self._window.screens.push(self._library)
        if folder:
            self._window.attempt(self._library.add_folder)

    def mention_guess(self, config: GameConfig) -> None:
        """Say that the settings are a guess, unless the user has been through them already."""
        if config.game.settings.guessed and not config.choices:
            self._window.toolbar.wake(_GUESS_SECONDS)

    def offer_to_continue(self, runner: GameRunner) -> None:
        """Raises InputError if the resume point cannot be read."""
        self.update(runner, has_error=False)
        if saved := runner.slots.storage.read_state(RESUME):
            title, picture = (
                runner.config.game.settings.title,
                picture_of_save(self._window, runner, saved),
            )
            self._window.screens.push(
                ContinueMenu(title, picture, time_of(saved), self._window.queue)
            )

    def close_game_screens(self) -> None:
        """Close all but the library, since they belong to a game that has been replaced."""
        self._window.screens.clear(but=self._library)

    def ask_before_opening(self, name: str, problem: str, begin: Callable[[], None]) -> None:
        def answers() -> list[Link]:
            return [Link("Keep playing", dialog.close), Link("Open it anyway", begin)]

        dialog = MessageDialog(f"{name} does not run", problem, answers)
        self._window.screens.push(dialog)

    def run_command(self, command: str) -> bool:
        """Returns False if the command is not about a screen."""
        window, screens, runner = self._window, self._window.screens, self._runner
        match command:
            case "library" if not self._library.has_game_behind:
                screens.clear(but=self._library)
            case "library":
                if not screens.return_to(LibraryScreen):
                    self.browse(None)
            case "settings" if runner:
                if not screens.return_to(SettingsScreen):
                    screens.push(SettingsScreen(window, runner.config))
            case "looks_wrong" if runner:
                if not screens.return_to(LooksScreen):
                    screens.push(LooksScreen(window, runner.config, has_faulted=bool(self._fault)))
            case "save_menu" | "load_menu" if runner:
                screens.push(SavesScreen(window, runner, is_saving=command == "save_menu"))
            case "reset" | "resume":
                screens.clear()
                return False  # The game's runner does the rest.
            case "database" if not self._download:
                pool = ThreadPool(1)  # Unlike an executor's thread, it does not delay quitting.
                self._download = pool.apply_async(database.download, [database.URL])
                pool.close()
                window.notify("Downloading the database…")
            case _:
                return False
        return True

    def update(self, runner: GameRunner | None, *, has_error: bool) -> None:
        """Offer the commands and dialogs that suit the game's state. Call it in every frame."""
        window, self._runner = self._window, runner
        self._library.has_game_behind = bool(runner) or has_error
        window.attempt(self._take_database)
        settings = runner.config.game.settings if runner else None
        is_guessed = bool(settings and settings.guessed)
        offered = [*_WITH_A_GAME] if runner else ["library", "in_place"]
        if self._lacks_database and not self._download:
            is_browsing = window.screens.top is self._library
            if self._library.shows_guesses if is_browsing else is_guessed:
                offered.append("database")
        window.offer(offered)
        window.toolbar.remark = (
            f"{settings.platform.title} is a guess" if settings and is_guessed else ""
        )
        window.toolbar.is_paused = bool(runner and runner.paused)
        self._show_fault(runner)

    def _take_database(self) -> None:
        if not (self._download and self._download.ready()):
            return
        download, self._download = self._download, None
        count = download.get()  # This raises the download's error, if it failed.
        self._lacks_database, text = False, f"The database has {count:,} ROMs"
        self._library.previewer.stop()  # So that it starts afresh, with the database.
        if self._runner and self._runner.config.game.settings.guessed:
            self._runner.config.resolve_again()
            settings = self._runner.config.game.settings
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
