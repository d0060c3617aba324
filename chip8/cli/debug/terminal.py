"""The debugger in a terminal: the prompt, and the loop that reads and runs commands."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from chip8.cli.debug.session import REFRESH_SECONDS, Session
from chip8.cli.output import messages_in_color, report, say
from chip8.debug import commands
from chip8.debug.commands.command import OutputItem, Quit
from chip8.debug.stepper import Reason, Stop
from chip8.loading.game import Game
from chip8.storage.files import data_folder
from octo.errors import InputError
from octo.text import decode_or_none, normalize, printable

PROMPT = "(chip8) "
_HISTORY_LENGTH = 500


class Prompt:
    """Reads lines, with editing and completion where Python has readline.

    `complete` takes the text before a word, and the word so far.
    """

    def __init__(self, complete: Callable[[str, str], list[str]]) -> None:
        self.is_terminal = sys.stdin.isatty()
        self._complete = complete
        self._matches: list[str] = []
        self._history_file = data_folder() / "debugger-history.txt"
        self._readline: Any = None
        self._piped = _piped_lines()
        if self.is_terminal:
            with suppress(ImportError):  # Windows has none, but its console keeps a history itself.
                self._readline = import_module("readline")
                self._set_up(self._readline)

    def _set_up(self, readline: Any) -> None:
        readline.set_completer(self._match)
        readline.set_completer_delims(" \t[]()+=")
        is_libedit = "libedit" in (readline.__doc__ or "")  # As on macOS.
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
        readline.set_history_length(_HISTORY_LENGTH)
        with suppress(OSError):
            readline.read_history_file(self._history_file)

    def _match(self, word: str, index: int) -> str | None:
        if index == 0:
            before = self._readline.get_line_buffer()[: self._readline.get_begidx()]
            self._matches = self._complete(before, word)
        if index >= len(self._matches):
            return None
        match = printable(self._matches[index])
        return match if match.endswith(":") else f"{match} "

    def read(self) -> str | None:
        """The next line, or None at the end of the input."""
        if not self.is_terminal:
            return next(self._piped, None)
        try:
            line = input(PROMPT)
        except UnicodeDecodeError:
            return "\N{REPLACEMENT CHARACTER}"
        except EOFError:
            click.echo()
            return None
        if self._readline:
            with suppress(OSError):  # A history that cannot be kept is no reason to stop.
                self._history_file.parent.mkdir(parents=True, exist_ok=True)
                self._readline.write_history_file(self._history_file)
        return line

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Make room for output while another thread is waiting in `read`."""
        if self.is_terminal:
            click.echo("\r\x1b[K", nl=False)
        yield
        if self.is_terminal:
            typed = self._readline.get_line_buffer() if self._readline else ""
            click.echo(PROMPT + ("" if typed.endswith("\n") else typed), nl=False)


def _piped_lines() -> Iterator[str]:
    """A line at a time, so that another program can write them. UTF-16 has to be read whole."""
    # Unbuffered: Python aborts at exit if another thread is still reading through the buffer.
    stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    while data := stream.readline(commands.MAX_LINE_LENGTH * 8):
        if b"\0" in data:
            data += b"".join(stream.readlines(2**20))
        text = normalize(decode_or_none(data) or data.decode(errors="replace"))
        yield from text.removesuffix("\n").split("\n")


class TerminalSession(Session):
    """Closing the window leaves the prompt, and the history with it."""

    def run(self) -> None:
        self.prompt = Prompt(lambda before, word: commands.completions(self.debugger, before, word))
        self._stamps = _stamps(self.game)
        self._repeatable = ""
        say(f"{self.heading} `continue` starts it, and `help` lists the commands.")
        self.show(Stop(Reason.DONE))
        with suppress(Quit):
            while (line := self.next_line()) is not None:
                if self.prompt.is_terminal:
                    line = self._or_repeat(line)
                elif line.strip():
                    self.show(PROMPT + line.strip()[:200])
                self.execute(line)

    def next_line(self) -> str | None:
        if self.has_player:
            return self._read_beside_window()
        while True:
            try:
                return self.prompt.read()
            except KeyboardInterrupt:
                if not self.prompt.is_terminal:
                    raise
                click.echo()

    def _read_beside_window(self) -> str | None:
        """The window has to stay on the main thread, so this reads on another."""
        lines = []
        reader = threading.Thread(target=lambda: lines.append(self.prompt.read()), daemon=True)
        with self.noting_ctrl_c():
            reader.start()
            while reader.is_alive():
                if self.interrupted and not self.prompt.is_terminal:
                    raise KeyboardInterrupt
                if self.interrupted:  # Only the thread that reads could drop a half-typed line.
                    self.interrupted = False
                    with self.prompt.set_aside():
                        say("Ctrl-U clears the line, and `quit` leaves.")
                if self.has_player:
                    self._serve_window()
                reader.join(0 if self.has_player else REFRESH_SECONDS)
        return lines[0] if lines else None

    def _serve_window(self) -> None:
        if (items := self.idle()) or self.window_was_closed:
            with self.prompt.set_aside():
                for item in items:
                    self.show(item if isinstance(item, Stop) else PROMPT + item)
                    if isinstance(item, str):
                        self.execute(item)
                self._mention_closing()

    def execute(self, line: str) -> None:
        game, stamps = self.game, self._stamps
        self.start_command()
        try:
            with self.noting_ctrl_c():
                for item in commands.execute(self.debugger, line):
                    self.show(item)
        except InputError as error:
            report(error)
        except ValueError as error:
            report(InputError(str(error)))
        self.interrupted = False
        self._mention_closing()
        self._stamps = _stamps(self.game)
        saved = [path.name for path, stamp in self._stamps.items() if stamp != stamps.get(path)]
        if saved and self.game is game:
            say(f"{', '.join(saved)} has changed, but this is the old program until you `reload`.")

    def _mention_closing(self) -> None:
        if self.window_was_closed:
            self.window_was_closed = False
            say("The window is closed. The prompt carries on, and `quit` leaves.")

    @contextmanager
    def noting_ctrl_c(self) -> Iterator[None]:
        """Make Ctrl-C only set a flag. An exception could leave the history half updated."""
        previous = signal.signal(signal.SIGINT, self._interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)

    def show(self, item: OutputItem) -> None:
        click.echo(self.text_of(item, color=messages_in_color()))

    def _interrupt(self, *_: object) -> None:
        if self.prompt.is_terminal and not self.interrupted:
            os.write(sys.stdout.fileno(), b"\r\x1b[K")  # This erases the terminal's ^C.
        self.interrupted = True

    def _or_repeat(self, line: str) -> str:
        if not line.strip():
            return self._repeatable
        self._repeatable = ""
        with suppress(ValueError):
            if commands.find(line.split()[0]).moves:
                self._repeatable = line
        return line


def _stamps(game: Game) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for path in game.files:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps
