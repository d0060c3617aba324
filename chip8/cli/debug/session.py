"""What the prompt and the editor's adapter share: the loaded game, its debugger and its window."""

import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any

from chip8.cli.inspector import inspection
from chip8.cli.options import rehearse, scripted_run
from chip8.cli.output import report
from chip8.cli.runs import screen_text
from chip8.debug import wording
from chip8.debug.commands.command import OutputItem
from chip8.debug.debugger import Debugger, Interruption
from chip8.debug.stepper import Reason, Stop
from chip8.debug.views import monitors
from chip8.loading.game import Game
from chip8.machine.machine import Machine
from chip8.machine.script import Event, Script
from chip8.storage.recording import Recording
from octo.program import Program
from octo.text import printable

_COMMANDS = {
    "interrupt": "continue",
    "pause": "continue",
    "step": "step",
    "step_over": "next",
    "step_out": "finish",
    "next_frame": "frame",
}
REFRESH_SECONDS = 1 / 30


class Session(ExitStack):
    """The debugger's frontend. `options` are the parameters of `chip8 debug`.

    The window stays alive while the program is stopped, and while a long command runs.
    """

    def __init__(
        self, game: Game, recording: Recording, options: dict[str, Any], frame_limit: int
    ) -> None:
        super().__init__()
        self.game = game
        # With the same seed, the same keys do the same after a reload.
        self._options = options | {"seed": recording.seed}
        machine = recording.machine()
        self.debugger = Debugger(game.program, machine, recording.script, self, frame_limit)
        speed = "cycle by cycle" if machine.vip else f"{machine.ipf:,} instructions per frame"
        self.heading = (
            f"{game.input.name} on {machine.platform.name}, {speed}, seed {recording.seed}."
        )
        self.interrupted = self.has_player = self.window_was_closed = False
        self.is_wanted: Callable[[], bool] = lambda: False  # Has an editor sent a request?
        self._frames_due = 0
        self._refreshed = 0.0

    def open_window(self) -> None:
        from chip8.player.window import GameWindow  # Only a window needs pygame.

        self._window = self.enter_context(GameWindow(self.game.settings, report=report))
        self.has_player = True

    def load_again(self) -> tuple[Program, Machine, Script]:
        self.game, recording = load_run(self._options)
        if self.has_player:
            self._window.configure(self.game.settings)
        return self.game.program, recording.machine(), recording.script

    def text_of(self, item: OutputItem, *, color: bool = False) -> str:
        if isinstance(item, Stop):
            fault = item.explanation.render(color=color) if item.explanation else ""
            return fault + printable("\n".join(wording.stop_lines(self.debugger, item)))
        return printable(item) if isinstance(item, str) else screen_text(item, self.game.settings)

    def start_command(self) -> None:
        self.interrupted, self._refreshed = False, time.monotonic()
        if self.has_player:  # Drop the keys that were tapped while the program was stopped.
            self._window.controls.keypad.drop_taps()

    def poll_user(self) -> None:
        if self.has_player and time.monotonic() > self._refreshed + REFRESH_SECONDS:
            self._refresh_while_running()
        if self.interrupted or self.is_wanted():
            raise Interruption

    def frame_ended(self, machine: Machine) -> Iterable[Event]:
        self._window.frame_ended(machine)
        self._frames_due -= 1
        while self._frames_due <= 0 or self._window.screens.stops_game:
            self._refresh_while_running()
            self.poll_user()
            self._window.wait()
            self._frames_due = self._window.frames_due()
        return self._window.key_events(machine)

    def idle(self) -> list[str | Stop]:
        """Keep the window alive for a frame.

        Returns a Stop if its keys have ended a wait, and the commands whose keys were pressed.
        """
        names, machine, window = self.debugger.names, self.debugger.machine, self._window
        place = names.place(self.debugger.address)
        window.show(
            machine,
            f"{'Waiting for a key' if machine.waiting else 'Stopped'} at {place}",
            inspection=inspection(names, machine),
            monitors=monitors(names, machine),
        )
        stops: list[Stop] = []
        if machine.waiting:
            self.debugger.apply_keys(window.key_events(machine))
            if not machine.waiting:
                stops.append(Stop(Reason.DONE, self.debugger.stepper.changes(machine)))
        window.wait()
        window.frames_due()  # They pass unused, so that there is no burst on resuming.
        return [*stops, *self._poll()]

    def _refresh_while_running(self) -> None:
        self._refreshed = time.monotonic()
        self._window.show(self.debugger.machine)
        # The keys that continue a stopped program also interrupt a running one.
        if "continue" in self._poll() or not self.has_player:
            self.interrupted = True

    def _poll(self) -> list[str]:
        keys = self._window.poll()
        if not self._window.open:
            self.has_player, self.window_was_closed = False, True
            self.close()
        return [_COMMANDS[key] for key in keys if key in _COMMANDS]


def load_run(options: dict[str, Any]) -> tuple[Game, Recording]:
    @scripted_run
    def load(game: Game, recording: Recording, **_: object) -> tuple[Game, Recording]:
        rehearse(game, recording)
        return game, recording

    return load(**options)
