"""What the window's pause panel is built on."""

import pytest

import chip8
import octo
from chip8.debug import views
from chip8.debug.names import ProgramNames
from chip8.debug.stepper import Stepper, own_breakpoints

PROGRAM = octo.assemble("""
:alias lives v2
: data 1 2 0x48 0xE9
:monitor data "%2i|%2c|%b|%x"
:monitor lives 2
:monitor 0x202 2
: inner  lives += 1 ;
: outer
\tinner  :breakpoint middle  inner
;
: main loop outer again
""")


def start(ipf=3):
    stepper = Stepper(ProgramNames(PROGRAM), *own_breakpoints(PROGRAM))
    return stepper, chip8.Machine(PROGRAM.rom, ipf=ipf, seed=1)


def run_to_stop(stepper, machine):
    return next(filter(None, (stepper.run(machine) for _ in range(100))))


def test_each_visit_to_a_breakpoint_stops_once_and_changes_no_timing():
    stepper, machine = start()
    for visit in range(4):
        assert run_to_stop(stepper, machine).breakpoint == "'middle'"
        assert machine.v[2] == visit * 2 + 1
    plain = chip8.Machine(PROGRAM.rom, ipf=3, seed=1)
    plain.step(machine.instructions)
    assert machine.snapshot() == plain.snapshot()


@pytest.mark.parametrize(
    ("goal", "label"), [("step", "inner"), ("over", "outer+4"), ("out", "main+2")]
)
def test_goals_last_over_frames(goal, label):
    stepper, machine = start(ipf=1)
    run_to_stop(stepper, machine)
    stepper.aim(machine, goal)
    assert run_to_stop(stepper, machine).breakpoint is None
    assert stepper.names.label(machine.pc) == label


def test_the_panel():
    stepper, machine = start()
    run_to_stop(stepper, machine)
    names = stepper.names
    _, line, _ = views.source_around(names, machine.pc, 1)
    assert (line.number, line.text[line.marked.start :], len(line.marked)) == (9, "inner", 5)
    assert views.registers(names, machine)[2] == ("v2", 1, "lives")
    assert [label for label, _ in views.backtrace(names, machine)] == ["outer+2", "main"]
    assert dict(views.monitors(names, machine)) == {
        "data": "258|Hi|01110010|01",
        "lives": "0x0100",
        "0x202": "0x01 0x02",
    }
