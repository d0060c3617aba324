"""A loaded game in the window, with the commands that act on it and the data that it stores."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from chip8.loading.game import Game
from chip8.loading.settings import Overrides
from chip8.machine.machine import seed_or_random
from chip8.machine.platforms import MAX_IPF
from chip8.player.flags import FlagKeeper
from chip8.player.inspection import Inspector
from chip8.player.live import LiveWindow
from chip8.player.session import Session
from chip8.player.transport import Transport
from chip8.storage.saves import RESUME, Storage
from octo.errors import InputError

SLOTS = 9
_SPEEDS = {int(step * 10**power) for power in range(8) for step in (1, 1.5, 2, 3, 5, 7)}


class Host(NamedTuple):
    """What the command line lends to the player."""

    inspector_for: Callable[[Game], Inspector]
    report: Callable[[InputError], None]  # Prints an error that the window shows too.
    say: Callable[[str], None]


class Playback:
    def __init__(self, game: Game, overrides: Overrides, window: LiveWindow, host: Host) -> None:
        self.slot = 1
        self.shows_monitors = False
        self._window = window
        self._host = host
        self._overrides = overrides
        self._storage = Storage(game.input.rom)
        self._flags = FlagKeeper(self._storage, window.clock, window.complain)
        self.session = Session(game, host.inspector_for(game), self._flags.stored)
        self.transport = Transport(self.session, window, host.report)
        self.transport.machine_replaced()

    def tick(self, frames_due: int) -> None:
        self.transport.tick(frames_due)
        self._flags.keep(self.session.flags)

    def show(self) -> None:
        machine, inspector, transport = self.session.machine, self.session.inspector, self.transport
        monitored = self.shows_monitors or transport.inspecting
        self._window.show(
            machine,
            transport.status,
            running=transport.running,
            inspection=inspector.inspect(machine) if transport.inspecting else None,
            monitors=inspector.monitors(machine) if monitored else (),
            report=str(transport.problem or ""),
        )

    def resume_last_play(self) -> None:
        if self._load(RESUME):
            self._notify_loaded("Resumed")
        else:
            self._window.notify("There is no earlier play of this ROM to resume")

    def close(self, *, resumable: bool) -> None:
        self._flags.close(self.session.flags)
        machine = self.session.machine
        # Nobody wants to carry on from a dead end, or to lose a good state to one.
        if resumable and machine.frames and not (self.session.faulted or machine.halted):
            try:
                self._storage.write_state(RESUME, machine.snapshot())
            except InputError as error:
                self._window.complain(error)

    def obey(self, command: str) -> None:
        """Raises InputError if a state cannot be read or written."""
        transport, notify = self.transport, self._window.notify
        match command:
            case "pause" if transport.paused:
                transport.resume()
            case "pause":
                transport.pause(inspect=transport.inspecting)
            case "interrupt" if transport.inspecting:
                transport.resume()
            case "interrupt":
                transport.pause("Interrupted", inspect=True)
            case "next_frame":
                transport.next_frame()
            case "step":
                transport.step("step")
            case "step_over":
                transport.step("over")
            case "step_out":
                transport.step("out")
            case "monitors" if not self.session.inspector.monitors(self.session.machine):
                notify("This program has no :monitor")
            case "monitors":
                self.shows_monitors = not self.shows_monitors
                notify(f"Monitors {'on' if self.shows_monitors else 'off'}")
            case "slower" | "faster" | "normal_speed":
                self._change_speed(command)
            case "reset":
                self.session.reset(seed_or_random(self._overrides.seed))
                transport.machine_replaced()
                notify("Reset")
            case "next_slot":
                self.slot = self.slot % SLOTS + 1
                notify(
                    f"Slot {self.slot}{'' if self._storage.read_state(self.slot) else ': empty'}"
                )
            case "save_state":
                self._storage.write_state(self.slot, self.session.machine.snapshot())
                notify(f"Saved to slot {self.slot}")
            case "load_state" if self._load(self.slot):
                self._notify_loaded(f"Loaded slot {self.slot}")
            case "load_state":
                notify(f"Slot {self.slot} is empty")

    def _load(self, slot: int | str) -> bool:
        snapshot = self._storage.read_state(slot)
        if snapshot:
            self.session.restore(snapshot)
            self.session.ipf = self._overrides.fields.get("ipf", self.session.ipf)
            self.transport.machine_replaced()
        return snapshot is not None

    def _notify_loaded(self, text: str) -> None:
        """A state cannot change its platform, so say if that is not the one that was asked for."""
        saved, wanted = self.session.machine.platform, self.session.game.settings.platform
        if replace(saved, ipf=wanted.ipf) != wanted:
            text += f", with the {saved.name} settings that it was saved with"
            self._host.say(f"{text}; the {wanted.name} settings apply after a reset")
        elif self.session.ipf != wanted.ipf:
            text += f", at the {self.session.ipf:,} instructions per frame that it was saved with"
        self._window.notify(text)

    def _change_speed(self, command: str) -> None:
        normal = self.session.game.settings.platform.ipf
        speeds = sorted(speed for speed in _SPEEDS | {normal} if speed <= MAX_IPF)
        if command == "slower":
            ipf = speeds[max(bisect_left(speeds, self.session.ipf) - 1, 0)]
        elif command == "faster":
            ipf = speeds[min(bisect_right(speeds, self.session.ipf), len(speeds) - 1)]
        else:
            ipf = normal
        self.session.ipf = ipf
        self._window.notify(
            f"Instructions per frame: {ipf:,}{' (normal)' if ipf == normal else ''}"
        )
