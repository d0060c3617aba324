"""The stepping engine with what the window's pause panel shows."""

from chip8.debug import views
from chip8.debug.names import ProgramNames, SourcePlace
from chip8.debug.stepper import Stepper, own_breakpoints
from chip8.loading.game import Game
from chip8.machine.machine import Machine
from chip8.player.view.scene import Inspection, Monitors, Place

_SOURCE_RADIUS = 30  # More lines than a panel has room for.


class PanelInspector(Stepper):
    def __init__(self, game: Game) -> None:
        program = game.program
        super().__init__(ProgramNames(program), *own_breakpoints(program), in_real_time=True)

    def inspect(self, machine: Machine) -> Inspection:
        return inspection(self.names, machine)

    def monitors(self, machine: Machine) -> Monitors:
        return views.monitors(self.names, machine)


def inspection(names: ProgramNames, machine: Machine) -> Inspection:
    address = views.current_address(machine)
    return Inspection(
        place=_plain(names.place(address)),
        instruction=views.instruction_at(names, machine, address),
        source=tuple(views.source_around(names, address, _SOURCE_RADIUS)),
        registers=tuple(views.registers_in_use(names, machine)),
        calls=tuple((label, _plain(place)) for label, place in views.backtrace(names, machine)),
    )


def _plain(place: SourcePlace) -> Place:
    return place.location or place.address
