"""The debugger's prompt: line editing where Python has readline, and plain lines elsewhere."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any

import click

from chip8.debug.commands.command import MAX_LINE_LENGTH
from chip8.storage.files import data_folder
from octo.text import decode_text, printable

PROMPT = "(chip8) "
_HISTORY_LENGTH = 500


class Prompt:
    """`complete` takes the text before a word, and the word so far."""

    def __init__(self, complete: Callable[[str, str], list[str]]) -> None:
        self.is_terminal = sys.stdin.isatty()
        self._complete = complete
        self._matches: list[str] = []
        self._history_file = data_folder() / "debugger-history.txt"
        self._readline: Any = None
        self._script: list[str] = []
        self._answers: SimpleQueue[str | None] = SimpleQueue()
        self.is_asking = False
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
            return self._read_piped()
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

    def _read_piped(self) -> str | None:
        """A line at a time, so that another program can converse; UTF-16 has to be read whole."""
        # Unbuffered: Python aborts at exit if another thread is still reading through the buffer.
        stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        while not self._script:
            data = stream.readline(MAX_LINE_LENGTH * 8)
            if not data:
                return None
            if b"\0" in data:
                data += b"".join(stream.readlines(2**20))
            self._script = decode_text(data).removesuffix("\n").split("\n")[::-1]
        return self._script.pop()

    def poll(self, timeout: float) -> str | None:
        """Like `read`, but raises queue.Empty until there is an answer.

        The window has to stay on the main thread, so this reads on another.
        """
        if not self.is_asking:
            self.is_asking = True
            threading.Thread(target=self._answer, daemon=True).start()
        line = self._answers.get(timeout=timeout)
        self.is_asking = False
        return line

    def _answer(self) -> None:
        line = None
        try:
            line = self.read()
        finally:
            self._answers.put(line)

    def hide(self) -> None:
        """Make room for output while `poll` is still waiting."""
        if self.is_asking and self.is_terminal:
            click.echo("\r\x1b[K", nl=False)

    def redraw(self) -> None:
        if self.is_asking and self.is_terminal:
            typed = self._readline.get_line_buffer() if self._readline else ""
            click.echo(PROMPT + ("" if typed.endswith("\n") else typed), nl=False)
