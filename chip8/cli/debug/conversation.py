"""The debugger's conversation in a terminal."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from chip8.cli.debug.prompt import PROMPT, Prompt
from chip8.cli.output import messages_in_color, report, say
from chip8.cli.screen import screen_text
from chip8.debug import commands, wording
from chip8.debug.commands.command import Output, Quit
from chip8.debug.debugger import Debugger, Interruption
from chip8.debug.faults import ExplainedError
from chip8.debug.stepper import Reason, Stop
from chip8.loading.game import Game
from chip8.machine.machine import Machine
from chip8.machine.script import Event, Script
from chip8.storage.recording import Recording
from octo.errors import InputError
from octo.program import Program
from octo.text import printable

Loader = Callable[[], tuple[Game, Recording]]


class Conversation:
    """The debugger's host when there is only a terminal."""

    def __init__(self, game: Game, recording: Recording, frame_limit: int, load: Loader) -> None:
        self.game = game
        self._load = load
        self._stamps = _stamps(game)
        self.seed = recording.seed
        self.debugger = Debugger(
            game.program, recording.machine(), recording.script, self, frame_limit
        )
        self.prompt = Prompt(lambda before, word: commands.completions(self.debugger, before, word))
        self.interrupted = False
        self._repeatable = ""

    @property
    def has_player(self) -> bool:
        return False

    def load_again(self) -> tuple[Program, Machine, Script]:
        self._stamps = _stamps(self.game)
        self.game, recording = self._load()
        self._stamps = _stamps(self.game)
        return self.game.program, recording.machine(), recording.script

    def poll_user(self) -> None:
        if self.interrupted:
            self.interrupted = False
            if self.prompt.is_terminal:
                click.echo("\r\x1b[K", nl=False)  # The terminal's ^C.
            raise Interruption

    def frame_ended(self, machine: Machine) -> Iterable[Event]:
        return ()

    def converse(self) -> None:
        machine = self.debugger.machine
        speed = "cycle by cycle" if machine.vip else f"{machine.ipf:,} instructions per frame"
        say(
            f"{self.game.input.name} on {machine.platform.name}, {speed}, "
            f"seed {self.seed}. `continue` starts it, and `help` lists the commands."
        )
        self.show(wording.stop_lines(self.debugger, Stop(Reason.DONE)))
        with suppress(Quit):
            while (line := self.next_line()) is not None:
                if not self.prompt.is_terminal and line.strip():
                    click.echo(printable(PROMPT + line.strip()[:200]))
                elif self.prompt.is_terminal:
                    line = self._or_repeat(line)
                self.execute(line)

    def next_line(self) -> str | None:
        while True:
            try:
                return self.prompt.read()
            except KeyboardInterrupt:
                if not self.prompt.is_terminal:
                    raise
                click.echo()

    def execute(self, line: str) -> None:
        self.interrupted = False
        try:
            with self.noting_ctrl_c():
                self.show(commands.execute(self.debugger, line))
        except InputError as error:
            report(error)
        except ValueError as error:
            report(InputError(str(error)))
        self._mention_changes()

    def _mention_changes(self) -> None:
        """Once for each save."""
        before, self._stamps = self._stamps, _stamps(self.game)
        if changed := [path.name for path, stamp in self._stamps.items() if stamp != before[path]]:
            say(
                f"{', '.join(changed)} has changed, but this is the old program until you `reload`."
            )

    @contextmanager
    def noting_ctrl_c(self) -> Iterator[None]:
        """Ctrl-C only raises a flag, so that the machine and its history stop in step."""
        previous = signal.signal(signal.SIGINT, self._interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)

    def show(self, output: Output) -> None:
        for item in output:
            if isinstance(item, str):
                click.echo(printable(item))
            elif isinstance(item, ExplainedError):
                click.echo(item.render(color=messages_in_color()), nl=False)
            else:
                click.echo(screen_text(item, self.game.settings))

    def _interrupt(self, *_: object) -> None:
        self.interrupted = True

    def _or_repeat(self, line: str) -> str:
        if not line.strip():
            return self._repeatable
        self._repeatable = ""
        with suppress(ValueError):
            if commands.find(line.split()[0]).repeats:
                self._repeatable = line
        return line


def _stamps(game: Game) -> dict[Path, tuple[int, int] | None]:
    stamps: dict[Path, tuple[int, int] | None] = dict.fromkeys(game.files)
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps
