"""The debugger beside a window, which stays alive while the prompt waits and while commands run."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty

import click

from chip8.cli.debug.terminal import PROMPT, Loader, TerminalSession
from chip8.cli.inspector import inspection
from chip8.cli.output import report, say
from chip8.debug import wording
from chip8.debug.stepper import Reason, Stop
from chip8.debug.views import current_address, monitors
from chip8.loading.game import Game
from chip8.machine.machine import Machine
from chip8.machine.script import Event, Script
from chip8.player.window import GameWindow
from chip8.storage.recording import Recording
from octo.errors import InputError
from octo.program import Program

_COMMANDS = {
    "interrupt": "continue",
    "pause": "continue",
    "step": "step",
    "step_over": "next",
    "step_out": "finish",
    "next_frame": "frame",
}
_REFRESH_SECONDS = 1 / 30


class WindowSession(TerminalSession):
    """Closing the window leaves the prompt, and the history with it."""

    def __init__(self, game: Game, recording: Recording, frame_limit: int, load: Loader) -> None:
        super().__init__(game, recording, frame_limit, load)
        self._closers = ExitStack()
        try:
            self._window = self._closers.enter_context(GameWindow(game.settings, report=report))
        except InputError as error:
            raise InputError(f"{error}, as does `chip8 debug --headless`") from None
        self._keys_down: set[int] = set()  # Those that the window has pressed.
        self._frames_due = 0
        self._refreshed = 0.0

    def run(self) -> None:
        with self._closers:
            super().run()

    @property
    def has_player(self) -> bool:
        return self._window.open

    def load_again(self) -> tuple[Program, Machine, Script]:
        loaded = super().load_again()
        if self._window.open:
            self._window.configure(self.game.settings)
        return loaded

    def execute(self, line: str) -> None:
        if self._window.open:  # Drop the keys that were tapped while the program was stopped.
            self._window.controls.keypad.settle(frozenset(self._keys_down))
        self._refreshed = time.monotonic()
        super().execute(line)

    def poll_user(self) -> None:
        if self._window.open and time.monotonic() > self._refreshed + _REFRESH_SECONDS:
            self._refresh_while_running()
        super().poll_user()

    def frame_ended(self, machine: Machine) -> Iterable[Event]:
        self._window.frame_ended(machine)
        self._frames_due -= 1
        while self._frames_due <= 0 and not self.interrupted:
            self._refresh_while_running()
            self._window.wait()
            self._frames_due = self._window.frames_due()
        super().poll_user()
        return self._key_events()

    def next_line(self) -> str | None:
        self.interrupted = False
        with self.noting_ctrl_c():
            while self._window.open or self.prompt.is_asking:
                with suppress(Empty):
                    return self.prompt.poll(0 if self._window.open else _REFRESH_SECONDS)
                if self.interrupted and not self.prompt.is_terminal:
                    raise KeyboardInterrupt
                if self.interrupted:  # Only the thread that reads could drop a half-typed line.
                    self.interrupted = False
                    with self._above_prompt():
                        say("Ctrl-U clears the line, and `quit` leaves.")
                if self._window.open:
                    self._refresh_while_stopped()
        return super().next_line()

    def _refresh_while_running(self) -> None:
        self._refreshed = time.monotonic()
        self._window.show(self.debugger.machine)
        if {"interrupt", "pause"}.intersection(self._poll()) or not self._window.open:
            self.interrupted = True

    def _refresh_while_stopped(self) -> None:
        debugger, window = self.debugger, self._window
        machine = debugger.machine
        place = debugger.names.place(current_address(machine))
        window.show(
            machine,
            f"{'Waiting for a key' if machine.waiting else 'Stopped'} at {place}",
            inspection=inspection(debugger.names, machine),
            monitors=monitors(debugger.names, machine),
        )
        if machine.waiting:
            debugger.apply_keys(self._key_events())
            if not machine.waiting:
                hits = debugger.stepper.changes(machine)
                with self._above_prompt():
                    self.show(wording.stop_lines(debugger, Stop(Reason.DONE, hits)))
        window.wait()
        window.frames_due()  # They pass unused, so that there is no burst on resuming.
        for key in self._poll():
            with self._above_prompt():
                click.echo(PROMPT + _COMMANDS[key])
                self.execute(_COMMANDS[key])

    def _poll(self) -> list[str]:
        keys = self._window.poll()
        if not self._window.open:
            self._closers.close()
            with self._above_prompt():
                say("The window is closed. The prompt carries on, and `quit` leaves.")
        return [key for key in keys if key in _COMMANDS]

    def _key_events(self) -> list[Event]:
        events = self._window.key_events(self.debugger.machine)
        for event in events:
            if event.action == "press":
                self._keys_down.add(event.value)
            else:
                self._keys_down.discard(event.value)
        return events

    @contextmanager
    def _above_prompt(self) -> Iterator[None]:
        self.prompt.hide()
        yield
        self.prompt.redraw()
