"""The debugger as the window uses it: breakpoints, steps, the pause panel and fault reports."""

from collections.abc import Callable

from chip8.debug import views
from chip8.debug.faults import ExplainedError
from chip8.debug.names import ProgramNames, SourcePlace
from chip8.debug.stepper import Goal, Stepper, own_breakpoints
from chip8.debug.timeline import explain_run
from chip8.loading.game import Game
from chip8.machine.faults import MachineError
from chip8.machine.machine import Machine
from chip8.player.game.inspection import Past, StepKind
from chip8.player.view.scene import Inspection, Monitors, Place

_SOURCE_RADIUS = 30  # More lines than a panel has room for.


class PanelInspector:
    def __init__(self, game: Game) -> None:
        self.names = ProgramNames(game.program)
        # A stepper needs every statement's place, which would be a fifth of the time of a reload.
        points = own_breakpoints(game.program)
        self._stepper = Stepper(self.names, *points) if points else None

    def run(self, machine: Machine, limit: int) -> str:
        if not self._stepper or (not self._stepper.points and self._stepper.goal == Goal()):
            machine.advance(limit)  # With nowhere to stop, the plain loop is several times as fast.
        elif stop := self._stepper.run(machine, limit):
            return f"Breakpoint {stop.breakpoint}" if stop.breakpoint else "Step"
        return ""

    def aim(self, machine: Machine, move: StepKind | None) -> None:
        self._stepper = self._stepper or Stepper(self.names)
        self._stepper.aim(machine, move)

    def explain(
        self, machine: Machine, error: MachineError | None, past: Past, poll: Callable[[], None]
    ) -> ExplainedError | None:
        starts = [Machine.restore(each) for each in past.snapshots]
        return explain_run(self.names, starts, past.script, machine, error, poll)

    def inspect(self, machine: Machine) -> Inspection:
        return inspection(self.names, machine)

    def monitors(self, machine: Machine) -> Monitors:
        return views.monitors(self.names, machine)


def inspection(names: ProgramNames, machine: Machine) -> Inspection:
    address = views.current_address(machine)
    return Inspection(
        place=_plain(names.place(address)),
        instruction=next(views.instructions(names, machine, address))[-1],
        source=tuple(views.source_around(names, address, _SOURCE_RADIUS)),
        registers=tuple(views.registers_in_use(names, machine)),
        calls=tuple((label, _plain(place)) for label, place in views.backtrace(names, machine)),
    )


def _plain(place: SourcePlace) -> Place:
    return place.location or place.address
