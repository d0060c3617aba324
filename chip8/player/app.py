"""`chip8 play`'s event loop: it opens, reloads and closes games, and the screens about them."""

import os
from contextlib import suppress
from functools import partial
from multiprocessing.pool import AsyncResult, ThreadPool
from pathlib import Path

from chip8.loading.files.archives import is_collection
from chip8.loading.files.finding import bundled_games
from chip8.loading.game import load
from chip8.loading.settings import Overrides, Settings, database
from chip8.loading.settings.about import About
from chip8.machine.platforms import Platform
from chip8.machine.robot import Demo
from chip8.player.game.config import GameConfig, differ_beyond_speed
from chip8.player.game.inspection import Host
from chip8.player.game.pacing import instructions_in
from chip8.player.game.runner import GameRunner
from chip8.player.game.watch import Watcher
from chip8.player.input.keymap import COMMAND_GROUPS
from chip8.player.library.previews import error_in_words, fault_in_words
from chip8.player.library.screen import LibraryScreen
from chip8.player.preferences import WindowOptions
from chip8.player.screens.dialogs import MessageDialog
from chip8.player.screens.looks import LooksScreen
from chip8.player.screens.saves import ContinueMenu, SavesScreen
from chip8.player.screens.settings import SettingsScreen
from chip8.player.view.painter import Link
from chip8.player.window import GameWindow
from chip8.storage.files import replacing
from chip8.storage.preferences import change_list
from chip8.storage.saves import RESUME
from octo.errors import AssemblyError, InputError

_TRIAL_FRAMES, _TRIAL_MILLISECONDS = 60, 30  # For a dropped file.
_GUESS_SECONDS = 6
_KEYLESS = ("looks_wrong", "front", "save_menu", "load_menu", "resume")
_WITH_A_GAME = (*COMMAND_GROUPS["Play"], *COMMAND_GROUPS["Debug"], *_KEYLESS)


class Player:
    def __init__(self, file: str, overrides: Overrides, host: Host) -> None:
        """Raises InputError if FILE cannot be played. An assembly error waits for the window."""
        self._file = file
        self._overrides = overrides
        self._host = host
        self._runner: GameRunner | None = None
        self._error: InputError | None = None  # Why the file's latest version is not playing.
        self._recording_failed = False
        self._download: AsyncResult[int] | None = None  # Of the ROM database, while it runs.
        self._lacks_database = not database.has_database()
        self._first = None if is_collection(file) else self._load(file, overrides)
        # Options are for the game that they came with, or for all the games of a folder.
        self._other_overrides = Overrides(seed=overrides.seed) if self._first else overrides

    @property
    def files(self) -> list[Path]:
        if isinstance(self._first, GameConfig):
            return self._first.game.files
        return self._first.files if self._first else [Path(self._file)]

    def play(
        self, options: WindowOptions, *, resume: bool, record: Path | None, in_place: bool
    ) -> bool:
        """Run until the window is closed. Returns False if it ended with an error or a fault."""
        first, self._resumes, self._record, self._in_place = self._first, resume, record, in_place
        settings = first.game.settings if isinstance(first, GameConfig) else _blank(self._file)
        window = GameWindow(settings, options, report=self._host.report)
        with window as self._window:
            self._watcher = Watcher()
            self._library = LibraryScreen(window.queue, self._open_chosen)
            if first:
                self._begin(self._file, self._overrides, first)
            else:
                self._browse(self._file)
            self._offer_commands()  # Keys may have been pressed while the game was loading.
            try:
                while window.open:
                    self._tick()
            finally:
                self._close_game()
        faulted = self._runner and self._runner.play.fault
        return not (self._error or faulted or self._recording_failed)

    def _tick(self) -> None:
        window = self._window
        for command in window.poll():
            window.attempt(self._run_command, command)
        if not window.open:
            return
        if window.dropped_file:
            window.attempt(self._open_dropped, window.dropped_file)
        if self._watcher.saved():
            self._reload()
        if self._runner and self._runner.play.game is not self._runner.config.game:
            self._apply_config(self._runner)
        frames_due, runner = window.frames_due(), self._playing
        if runner:
            runner.tick(frames_due)
        window.attempt(self._take_database)
        self._offer_commands()
        if runner:
            runner.show()
        else:
            window.show(None, "Fix the file and save it", report=str(self._error or ""))
        window.wait(busy=bool(runner and runner.busy))

    @property
    def _playing(self) -> GameRunner | None:
        """During an error the runner is kept, but only to be taken over."""
        return None if self._error else self._runner

    # Commands and screens

    def _offer_commands(self) -> None:
        window, runner, library = self._window, self._playing, self._library
        library.has_game_behind = bool(runner or self._error)
        offered = [*_WITH_A_GAME] if runner else ["library", "in_place"]
        window.toolbar.remark = ""
        if runner and (settings := runner.config.game.settings).guessed:
            window.toolbar.remark = f"{settings.platform.title} is a guess"
        if self._lacks_database and not self._download:
            is_browsing = window.screens.top is library
            if library.shows_guesses if is_browsing else window.toolbar.remark:
                offered.append("database")
        window.offer(offered)

    def _run_command(self, command: str) -> None:
        window, screens, runner = self._window, self._window.screens, self._playing
        match command:
            case "library" if not self._library.has_game_behind:
                screens.clear(but=self._library)
            case "library" if self._library.is_open:
                screens.toggle(self._library)
            case "library":
                self._browse(None)
            case "settings" if runner:
                screens.toggle(SettingsScreen(window, runner.config))
            case "looks_wrong" if runner:
                screens.toggle(LooksScreen(window, runner.config, runner.play.fault))
            case "save_menu" | "load_menu" if runner:
                screens.push(SavesScreen(window, runner, is_saving=command == "save_menu"))
            case "database" if not self._download:
                pool = ThreadPool(1)  # Unlike an executor's thread, it does not delay quitting.
                self._download = pool.apply_async(database.download, [database.URL])
                pool.close()
                window.notify("Downloading the database…")
            case "in_place":
                self._in_place = not self._in_place
                does = "replays your keys and carries on" if self._in_place else "restarts the game"
                window.notify(f"Saving the file now {does}")
            case _ if runner:
                if command in ("reset", "resume"):
                    screens.clear()
                runner.run_command(command)

    def _browse(self, folder: str | None) -> None:
        """A folder is added to the library too. Raises InputError if it cannot be read."""
        self._library.open(folder)
        self._window.screens.push(self._library)
        if folder:
            self._window.attempt(self._library.add_folder)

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

    # Opening and closing games

    def _load(self, file: str, overrides: Overrides) -> GameConfig | AssemblyError:
        try:
            config = GameConfig(load(file, overrides), overrides)
        except AssemblyError as error:
            if file == "-":
                raise
            self._host.report(error)
            return error
        except OSError as error:
            raise InputError(f"{file}: cannot read it: {error.strerror}") from None
        config.game.machine()  # Refuses a ROM that does not fit.
        if config.game.settings.notice:
            self._host.say(config.game.settings.notice)
        return config

    def _open_chosen(self, file: str) -> None:
        self._begin(file, self._other_overrides, self._load(file, self._other_overrides))
        self._offer_commands()
        runner = self._runner
        is_new = runner and not runner.play.machine.frames  # Or --resume has continued it.
        if runner and is_new and (saved := runner.slots.storage.read_state(RESUME)):
            self._window.screens.push(ContinueMenu(self._window, runner, saved))

    def _open_dropped(self, file: str) -> None:
        """If a game is playing and the dropped file does not run, ask before switching."""
        if is_collection(file):
            self._browse(file)
            return
        if os.path.exists(file) and not os.path.isfile(file):  # noqa: PTH110, PTH113 (never raise)
            raise InputError(f"{file}: this is not a file")  # Reading a pipe might never end.
        overrides = Overrides(seed=self._overrides.seed)
        loaded = self._load(file, overrides)
        begin = partial(self._begin, file, overrides, loaded)
        if self._runner and (problem := _first_problem(loaded, file)):
            answers: list[Link] = []
            dialog = MessageDialog(f"{Path(file).name} does not run", problem, lambda: answers)
            answers += Link("Keep playing", dialog.close), Link("Open it anyway", begin)
            self._window.screens.push(dialog)
        else:
            begin()

    def _begin(self, file: str, overrides: Overrides, loaded: GameConfig | AssemblyError) -> None:
        window, is_first = self._window, not (self._runner or self._error)
        self._close_game()
        self._file, self._overrides, self._runner = file, overrides, None
        self._watcher = Watcher()
        window.screens.clear()
        if isinstance(loaded, AssemblyError):
            window.configure(_blank(file))
            self._wait_for_fix(loaded)
            return
        runner = self._start(loaded)
        hint = "Move the mouse for the library and the settings"
        if help_key := window.controls.keymap.label("help"):
            hint += f", or press {help_key} for help"
        window.notify(hint if is_first else f"Opened {loaded.game.settings.title}")
        if loaded.game.settings.guessed and not loaded.choices:
            window.toolbar.wake(_GUESS_SECONDS)  # It says that the settings are a guess.
        if self._resumes:
            window.attempt(runner.run_command, "resume")
        self._resumes = False
        if loaded.game.input.path not in (None, *bundled_games().values()):
            with suppress(InputError):  # A list of recent games is not worth a complaint.
                change_list("recent", os.path.abspath(file))  # noqa: PTH100 (keeps symbolic links)

    def _start(self, config: GameConfig) -> GameRunner:
        game, self._error = config.game, None
        if game.input.path:  # Standard input cannot be read twice.
            self._watcher.watch(game.files)
        if self._runner:
            # New settings restart the same ROM, whose place is worth keeping. An edit's is not.
            self._runner.close(resumable=config is self._runner.config)
            self._window.screens.close(SavesScreen)  # Its tiles would load into the old machine.
        if config.error and not (self._runner and config is self._runner.config):
            self._window.show_error(config.error)
        self._window.configure(game.settings)
        self._window.controls.bindings.learn(game, is_reload=bool(self._runner))
        self._runner = GameRunner(config, self._window, self._host)
        return self._runner

    def _wait_for_fix(self, error: InputError) -> None:
        self._error = error
        named = error.files if isinstance(error, AssemblyError) else []
        self._watcher.watch([*self._watcher.stamps, *named])

    def _reload(self) -> None:
        loaded: GameConfig | InputError
        try:
            loaded = self._load(self._file, self._overrides)
        except InputError as error:
            self._host.report(loaded := error)
        self._window.screens.clear(but=self._library)  # The others belong to the old game.
        if isinstance(loaded, InputError):
            self._wait_for_fix(loaded)
            return
        earlier = self._runner
        runner = self._start(loaded)
        text = f"Reloaded {Path(self._file).name}"
        if earlier and (failure := runner.take_over(earlier, in_place=self._in_place)):
            text += f" from the start, since {failure}"
            self._host.say(text)
        elif earlier and self._in_place:
            text += f" in place, at frame {runner.play.machine.frames:,}"
        self._window.notify(text)

    def _apply_config(self, runner: GameRunner) -> None:
        """Take on new settings. Any change of the platform but its speed needs a new machine."""
        game, before = runner.config.game, runner.play.game.settings.platform
        if differ_beyond_speed(game.settings.platform, before):
            self._start(runner.config).take_over(runner, in_place=False)
            return
        runner.play.game = game
        self._window.configure(game.settings)

    def _close_game(self) -> None:
        """Store the flags, the resume point and, for the first game only, the recording."""
        if not self._runner:
            return
        self._runner.close(resumable=True)
        path, self._record = self._record, None
        if path:
            play = self._runner.play
            recording = play.recording()
            start = "the loaded state" if recording.start else "the last reset"
            try:
                with replacing(path, follow_link=True) as file:
                    file.write(recording.to_json())
            except InputError as error:
                self._recording_failed = True
                self._window.show_error(error)
            else:
                since = f", from {start}" if play.restarted else ""
                self._host.say(f"recorded {recording.frames:,} frames in {path}{since}")


def _first_problem(loaded: GameConfig | AssemblyError, file: str) -> str:
    if isinstance(loaded, AssemblyError):
        return error_in_words(loaded, file)
    demo = Demo(loaded.game.input.rom, loaded.game.settings.platform)
    demo.play(_TRIAL_FRAMES, instructions_in(_TRIAL_MILLISECONDS))
    if demo.fault:
        return fault_in_words(demo.fault)
    return "It ends at once." if demo.machine.halted else ""


def _blank(file: str) -> Settings:
    about = About(Path(file).stem or "Library")
    return Settings(platform=Platform(), about=about, palette=((0, 0, 0),), origins={})
