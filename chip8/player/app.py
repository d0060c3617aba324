"""`chip8 play`'s event loop, and the games that pass through it: opened, reloaded or dropped."""

from pathlib import Path

from chip8.loading.about import About
from chip8.loading.game import Game, load
from chip8.loading.settings import Overrides, Settings
from chip8.machine.platforms import Platform
from chip8.player.inspection import Host
from chip8.player.keymap import COMMAND_GROUPS
from chip8.player.runner import GameRunner
from chip8.player.watch import Watcher
from chip8.player.window import GameWindow, Preferences
from chip8.storage.files import replacing
from octo.diagnostics import AssemblyError
from octo.errors import InputError

_COMMANDS = (*COMMAND_GROUPS["Play"], *COMMAND_GROUPS["Debug"])


class Player:
    def __init__(self, file: str, overrides: Overrides, host: Host) -> None:
        """Raises InputError, unless the fault is in a source that can be mended while we watch."""
        self._file = file
        self._overrides = overrides
        self._host = host
        self._runner: GameRunner | None = None
        self._error: InputError | None = None  # Why the file's latest version is not playing.
        self._record: Path | None = None
        self._recording_failed = False
        self._first = self._load(file, overrides)
        if isinstance(self._first, AssemblyError):
            host.report(self._first)

    @property
    def files(self) -> list[Path]:
        return self._first.files

    def play(self, preferences: Preferences, *, resume: bool, record: Path | None) -> bool:
        """Run until the window is closed. Was all well at the end?"""
        first, self._record = self._first, record
        settings = first.settings if isinstance(first, Game) else _blank_settings(self._file)
        window = GameWindow(settings, preferences, commands=_COMMANDS, report=self._host.report)
        with window as self._window:
            self._watcher = Watcher(window.clock)
            help_key = window.keymap.label("help")
            self._take_up(first, f"{help_key} shows the keys" if help_key else "")
            if resume and self._runner:
                window.attempt(self._runner.obey, "resume")
            try:
                while window.open:
                    self._tick()
            finally:
                self._put_away()
        faulted = self._runner and self._runner.play.faulted
        return not (self._error or faulted or self._recording_failed)

    def _tick(self) -> None:
        window = self._window
        for command in window.poll():
            if self._runner and not self._error:
                window.attempt(self._runner.obey, command)
        if not window.open:
            return
        if window.dropped_file:
            window.attempt(self._open, window.dropped_file)
        if self._watcher.saved():
            self._reload()
        frames_due = window.frames_due()
        if self._runner and not self._error:
            self._runner.tick(frames_due)
            self._runner.show()
            window.wait(busy=self._runner.busy)
        else:
            window.show(None, "Mend the file and save it", report=str(self._error))
            window.wait()

    def _load(self, file: str, overrides: Overrides) -> Game | AssemblyError:
        try:
            game = load(file, overrides)
        except AssemblyError as error:
            if file == "-":
                raise
            return error
        game.machine()  # Refuses a ROM that does not fit.
        if game.settings.notice:
            self._host.say(game.settings.notice)
        return game

    def _open(self, file: str) -> None:
        overrides = Overrides(seed=self._overrides.seed)  # The others were for the first game.
        loaded = self._load(file, overrides)
        self._put_away()
        self._file, self._overrides, self._runner = file, overrides, None
        self._watcher = Watcher(self._window.clock)
        if isinstance(loaded, AssemblyError):
            self._window.configure(_blank_settings(file))
            self._host.report(loaded)
        self._take_up(loaded, f"Opened {Path(file).name}")

    def _reload(self) -> None:
        loaded: Game | InputError
        try:
            loaded = self._load(self._file, self._overrides)
        except InputError as error:
            loaded = error
        if isinstance(loaded, InputError):
            self._host.report(loaded)
        self._take_up(loaded, f"Reloaded {Path(self._file).name}")

    def _take_up(self, loaded: Game | InputError, greeting: str) -> None:
        if isinstance(loaded, InputError):
            self._error = loaded
            named = loaded.files if isinstance(loaded, AssemblyError) else []
            self._watcher.watch([*self._watcher.files, *named])
            return
        self._error = None
        if loaded.input.path:  # Standard input cannot be read twice.
            self._watcher.watch(loaded.files)
        self._window.configure(loaded.settings)
        if loaded.settings.notice:
            greeting = f"Guessed the platform {loaded.settings.platform.name}. {greeting}"
        if greeting:
            self._window.notify(greeting)
        if earlier := self._runner:
            earlier.close(resumable=False)
        self._runner = GameRunner(loaded, self._overrides, self._window, self._host)
        if earlier:
            self._runner.shows_monitors = earlier.shows_monitors
            self._runner.slots.slot = earlier.slots.slot

    def _put_away(self) -> None:
        """Store what outlasts a game. Only the first game is recorded."""
        if not self._runner:
            return
        self._runner.close(resumable=True)
        path, self._record = self._record, None
        if path:
            play = self._runner.play
            recording = play.recording()
            start = "the loaded state" if recording.start else "the last reset"
            try:
                with replacing(path) as file:
                    file.write(recording.to_json())
            except InputError as error:
                self._recording_failed = True
                self._window.complain(error)
            else:
                since = f", from {start}" if play.restarted else ""
                self._host.say(f"recorded {recording.frames:,} frames in {path}{since}")


def _blank_settings(file: str) -> Settings:
    return Settings(
        platform=Platform(), about=About.from_name(file), palette=((0, 0, 0),), origins={}
    )
