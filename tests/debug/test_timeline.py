"""Going backwards, held against a plain machine that was only ever stepped forwards."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import chip8
import octo
from chip8.debug import timeline
from chip8.debug.commands import completions
from chip8.debug.debugger import Debugger, Interruption
from chip8.debug.stepper import Point, Reason
from chip8.debug.targets import MemoryRange, Pixel, Register
from chip8.machine.script import Event, Script, parse_keys

PROGRAM = octo.assemble("""
    : cells 0 0 0 0
    : scribble
        v1 := random 3
        i := cells
        i += v1
        v0 := random 1
        save v0
        i := cells
        sprite v1 v1 2
    ;
    : main
        loop
            scribble
            if v2 key then v3 += 1
            v4 += 1
            if v4 == 9 then v2 := key
        again
""")
CELLS = PROGRAM.labels["cells"]
KEYS = Script(parse_keys("0@1-3,2@150,2@153-160"))
LENGTH = 300


class Quiet:
    has_player = False

    def poll_user(self):
        pass


def start(platform="xochip", ipf=7, frontend=None):
    machine = chip8.Machine(PROGRAM.rom, platform, ipf=ipf, seed=1)
    return Debugger(PROGRAM, machine, KEYS, frontend or Quiet(), 1000)


def states_before_each_instruction(platform):
    machine, states = chip8.Machine(PROGRAM.rom, platform, ipf=7, seed=1), []
    while len(states) <= LENGTH:
        KEYS.apply(machine)
        frame = machine.frames
        while machine.frames == frame:
            if not machine.waiting:
                states.append(machine.snapshot())
            machine.step()
    return states


STATES = {platform: states_before_each_instruction(platform) for platform in ("xochip", "vip")}


@pytest.fixture(autouse=True)
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr(timeline, "SPACING", 40)
    monkeypatch.setattr(timeline, "_RECENT_INSTRUCTIONS", 10)
    monkeypatch.setattr(timeline, "_FRAME_COST", 1)


def go_to(debugger, instruction):
    while (machine := debugger.machine).instructions != instruction or machine.waiting:
        if machine.instructions > instruction:
            debugger.back(machine.instructions - instruction)
        else:
            debugger.go("step", max(instruction - machine.instructions, 1))


@given(st.sampled_from(list(STATES)), st.lists(st.integers(0, LENGTH), min_size=1, max_size=6))
def test_any_journey_meets_the_same_states(platform, journey):
    debugger = start(platform)
    for instruction in journey:
        go_to(debugger, instruction)
        assert debugger.machine.snapshot() == STATES[platform][instruction]


@given(
    st.sampled_from(
        [MemoryRange("", CELLS + 1), MemoryRange("", CELLS, 4), Register("", 3), Pixel("", 8, 1)]
    ),
    st.integers(0, LENGTH),
    st.integers(0, LENGTH),
)
def test_who_agrees_with_comparing_every_state(target, first_visit, instruction):
    debugger = start("vip")
    go_to(debugger, first_visit)
    go_to(debugger, instruction)
    machines = [chip8.Machine.restore(state) for state in STATES["vip"][: instruction + 1]]
    values = [target.read(machine) for machine in machines]
    changers = [machines[n] for n in range(instruction) if values[n] != values[n + 1]]

    change = debugger.last_change(target)

    expected = (changers[-1].pc, changers[-1].frames) if changers else None
    assert (change and (change.address, change.frame)) == expected
    assert debugger.machine.instructions == instruction


@pytest.mark.parametrize("target", [Register("", 9), Pixel("", 40, 20), MemoryRange("", 0x900)])
def test_who_does_not_replay_the_run_for_what_never_changed(target):
    frontend, slices = Quiet(), []
    frontend.poll_user = lambda: slices.append(None)
    debugger = start(frontend=frontend)
    debugger.go("frame", 400)
    slices.clear()
    assert debugger.last_change(target) is None
    assert len(slices) < 40


def test_reverse_continue_meets_the_same_stops_in_reverse():
    debugger = start()
    debugger.add(Point("", {PROGRAM.labels["scribble"]: lambda machine: machine.v[4] % 2}))
    debugger.add(Point("", {}, MemoryRange("", CELLS, 4)))
    stops = []
    for _ in range(20):
        (hit,) = debugger.go(None).hits
        stops.append(debugger.machine.instructions - bool(hit.change))
    debugger.go("step", 1)
    for expected in reversed(stops):
        assert debugger.reverse().reason is Reason.HIT
        assert debugger.machine.instructions == expected
    assert debugger.reverse().reason is Reason.BEGINNING


def test_keys_are_repeated_until_an_edit_starts_another_future():
    debugger = start()
    debugger.go("step", 10)
    debugger.apply_keys([Event(0, "press", 9)])
    debugger.go("step", 50)
    first_future = debugger.machine.snapshot()
    debugger.back(55)
    assert 9 not in debugger.machine.keys
    debugger.go("step", 55)
    assert debugger.machine.snapshot() == first_future

    debugger.back(55)
    debugger.edit(lambda machine: Register("", 9).write(machine, 1))
    debugger.go("step", 55)
    debugger.back(1)
    assert (9 in debugger.machine.keys, debugger.machine.v[9]) == (False, 1)


def test_snapshots_stay_within_their_bound_and_the_start_stays_in_reach(monkeypatch):
    rom = octo.assemble(": main loop v0 := random 255 again").rom
    machine, bound = chip8.Machine(rom, "chip8", ipf=50, seed=1), 200_000
    monkeypatch.setattr(timeline, "MEMORY_BOUND", bound)
    past = timeline.Timeline(machine, Script())
    for _ in range(600):
        past.advance(machine, 50)
        assert sum(len(each.snapshot) for each in past.checkpoints) <= bound
    expected = chip8.Machine(rom, "chip8", ipf=50, seed=1)
    expected.step(1001)
    assert past.before(1001, lambda: None).snapshot() == expected.snapshot()


def test_an_interrupted_search_leaves_the_present_alone():
    frontend = Quiet()
    debugger = start(frontend=frontend)
    go_to(debugger, 200)

    def interrupt():
        raise Interruption

    frontend.poll_user = interrupt
    with pytest.raises(Interruption):
        debugger.back(150)
    assert debugger.machine.snapshot() == STATES["xochip"][200]
    assert debugger.go(None).reason is Reason.INTERRUPTED


def test_completion():
    debugger = start()
    assert completions(debugger, "", "ba") == ["back", "backtrace"]
    assert completions(debugger, "break ", "scr") == ["scribble"]
    assert completions(debugger, "help ", "scr") == ["screen"]
