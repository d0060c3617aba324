"""What the player needs of a debugger and a terminal. The command line supplies them."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.player.view.scene import Inspection, Monitors
from octo.errors import InputError

StepKind = Literal["step", "over", "out"]


class Pause(Protocol):
    """Why an inspector has stopped."""

    @property
    def breakpoint(self) -> str | None:
        """Its name in quotes, or None at the end of a step."""


class Inspector(Protocol):
    """Runs one game. The machine may be swapped between any two calls."""

    def run(self, machine: Machine, limit: int) -> Pause | None:
        """Run up to `limit` instructions of this frame. Returns why it stopped, if it did.

        It also returns just before `saveflags` and `loadflags`.
        """

    def aim(self, machine: Machine, move: StepKind | None) -> None:
        """Make `run` stop after one instruction, after a whole call, or once this one returns."""

    def inspect(self, machine: Machine) -> Inspection: ...

    def monitors(self, machine: Machine) -> Monitors: ...

    def explain(self, machine: Machine, error: MachineError) -> InputError: ...

    def explain_halt(self, machine: Machine) -> InputError | None:
        """A report, if the machine seems to have halted by accident."""


class Host(NamedTuple):
    inspector_for: Callable[[Game], Inspector]
    report: Callable[[InputError], None]  # Prints an error that the window shows too.
    say: Callable[[str], None]
