"""`chip8 play`'s event loop, which also opens, reloads and closes the games."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from chip8.loading.files.archives import is_collection
from chip8.loading.files.finding import bundled_games
from chip8.loading.game import load
from chip8.loading.settings import Overrides, Settings
from chip8.loading.settings.about import About
from chip8.machine.platforms import Platform
from chip8.machine.robot import Demo
from chip8.player.game.config import GameConfig, differ_beyond_speed
from chip8.player.game.inspection import Host
from chip8.player.game.pacing import instructions_in
from chip8.player.game.runner import GameRunner
from chip8.player.game.watch import Watcher
from chip8.player.library.previews import error_in_words, fault_in_words
from chip8.player.menus import Menus
from chip8.player.preferences import WindowOptions
from chip8.player.window import GameWindow
from chip8.storage.files import replacing
from chip8.storage.preferences import change_list
from octo.errors import AssemblyError, InputError

_TRIAL_FRAMES, _TRIAL_MILLISECONDS = 60, 30  # For a dropped file.


class Player:
    def __init__(self, file: str, overrides: Overrides, host: Host) -> None:
        """Raises InputError if FILE cannot be played. An assembly error waits for the window."""
        self._file = file
        self._overrides = overrides
        self._host = host
        self._runner: GameRunner | None = None
        self._error: InputError | None = None  # Why the file's latest version is not playing.
        self._errors_to_show: list[InputError] = []  # They may come before the window opens.
        self._recording_failed = False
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
        settings = (
            first.game.settings if isinstance(first, GameConfig) else _blank_settings(self._file)
        )
        window = GameWindow(settings, options, report=self._host.report)
        with window as self._window:
            self._watcher = Watcher(window.clock)
            self._menus = Menus(window, self._open_chosen)
            if first:
                self._begin(self._file, self._overrides, first)
            else:
                self._menus.browse(self._file)
            self._update_menus()  # Keys may have been pressed while the game was loading.
            try:
                while window.open:
                    self._tick()
            finally:
                self._close_game()
        faulted = self._runner and self._runner.fault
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
        while self._errors_to_show:
            window.show_error(self._errors_to_show.pop())
        frames_due = window.frames_due()
        runner = None if self._error else self._runner
        if runner:
            runner.tick(frames_due)
        self._update_menus()
        if runner:
            runner.show()
        else:
            window.show(None, "Fix the file and save it", report=str(self._error or ""))
        window.wait(busy=bool(runner and runner.busy))

    def _update_menus(self) -> None:
        runner = None if self._error else self._runner
        self._menus.update(runner, has_error=bool(self._error))

    def _run_command(self, command: str) -> None:
        if command == "in_place":
            self._in_place = not self._in_place
            outcome = "replays your keys and carries on" if self._in_place else "restarts the game"
            self._window.notify(f"Saving the file now {outcome}")
        elif not self._menus.run_command(command) and self._runner:
            self._runner.run_command(command)

    def _load(self, file: str, overrides: Overrides) -> GameConfig | AssemblyError:
        try:
            config = GameConfig(load(file, overrides), overrides, self._errors_to_show.append)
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
        if self._runner and not self._runner.play.machine.frames:  # Or --resume has done it.
            self._menus.offer_to_continue(self._runner)

    def _open_dropped(self, file: str) -> None:
        """If a game is playing and the dropped file does not run, ask before switching."""
        if is_collection(file):
            self._menus.browse(file)
            return
        if os.path.exists(file) and not os.path.isfile(file):  # noqa: PTH110, PTH113 (never raise)
            raise InputError(f"{file}: this is not a file")  # Reading a pipe might never end.
        overrides = Overrides(seed=self._overrides.seed)
        loaded = self._load(file, overrides)
        begin = partial(self._begin, file, overrides, loaded)
        if self._runner and (problem := _first_problem(loaded, file)):
            self._menus.ask_before_opening(Path(file).name, problem, begin)
        else:
            begin()

    def _begin(self, file: str, overrides: Overrides, loaded: GameConfig | AssemblyError) -> None:
        window, is_first = self._window, not (self._runner or self._error)
        self._close_game()
        self._file, self._overrides, self._runner = file, overrides, None
        self._watcher = Watcher(window.clock)
        window.screens.clear()
        if isinstance(loaded, AssemblyError):
            window.configure(_blank_settings(file))
            self._wait_for_fix(loaded)
            return
        runner = self._start(loaded)
        hint = "Move the mouse for the library and the settings"
        if help_key := window.keymap.label("help"):
            hint += f", or press {help_key} for help"
        window.notify(hint if is_first else f"Opened {loaded.game.settings.title}")
        self._menus.mention_guess(loaded)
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
        self._menus.close_game_screens()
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


def _blank_settings(file: str) -> Settings:
    about = About(Path(file).stem or "Library")
    return Settings(platform=Platform(), about=about, palette=((0, 0, 0),), origins={})
