"""What the player needs of a debugger and a terminal. The command line supplies them."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.machine.script import Script
from chip8.player.view.scene import Inspection, Monitors
from octo.errors import InputError

StepKind = Literal["step", "over", "out"]


class Past(NamedTuple):
    """What a replay needs."""

    snapshots: list[bytes]  # The earliest first. Each is from before its frame's events.
    script: Script


class Inspector(Protocol):
    """Runs one game. The machine may be swapped between any two calls."""

    def run(self, machine: Machine, limit: int) -> str:
        """Run up to `limit` instructions of this frame. Returns why it stopped, if it did."""

    def aim(self, machine: Machine, move: StepKind | None) -> None:
        """Make `run` stop after one instruction, after a whole call, or once this one returns."""

    def inspect(self, machine: Machine) -> Inspection: ...

    def monitors(self, machine: Machine) -> Monitors: ...

    def explain(
        self, machine: Machine, error: MachineError | None, past: Past, poll: Callable[[], None]
    ) -> InputError | None:
        """Replay the past to find the cause of a fault, or of a halt that looks like an accident.

        `poll` is called often, and may raise to end the search.
        """


class Host(NamedTuple):
    inspector_for: Callable[[Game], Inspector]
    report: Callable[[InputError], None]  # Prints an error that the window shows too.
    say: Callable[[str], None]
