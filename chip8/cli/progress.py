"""Long runs: progress on a terminal, and a Ctrl-C that stops between two frames."""

import signal
import sys
import time
from typing import Self

import click

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.1


class Progress:
    def __init__(self, frames: int = 1) -> None:
        self.interrupted = False
        self._frames = frames
        self._shown = False
        self._next_time = time.monotonic() + _QUIET_SECONDS

    def __enter__(self) -> Self:
        self._old_handlers = {
            number: signal.signal(number, self._interrupt)
            for number in signal.Signals
            if number.name in ("SIGINT", "SIGTERM", "SIGHUP")  # Windows lacks the last.
        }
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._old_handlers.items():
            signal.signal(number, handler)
        if self._shown and sys.stderr.isatty():  # A terminal that has been closed is none.
            click.echo("\r\x1b[K", err=True, nl=False)

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._next_time and not self.interrupted

    def update(self, done: int) -> None:
        if self.is_due:
            self.show(f"frame {done:,} of {self._frames:,} ({done / self._frames:.0%})")

    def show(self, line: str) -> None:
        self._next_time = time.monotonic() + _REFRESH_SECONDS
        if sys.stderr.isatty():
            self._shown = True
            click.echo(f"\r{line}; Ctrl-C stops\x1b[K", err=True, nl=False)

    def _interrupt(self, *_: object) -> None:
        if self.interrupted:  # The second time, do not wait for the frame to end.
            raise KeyboardInterrupt
        self.interrupted = True
