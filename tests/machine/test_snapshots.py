import copy
import pickle
import zlib
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import boot

import chip8
from chip8.machine.engine import COMPILED

SAMPLES = Path(__file__).parent.parent / "samples"
SNAPSHOTS = [(SAMPLES / f"snapshot-v{version}.bin").read_bytes() for version in (1, 2, 3)]
BUSY = """
    hires plane 3 i := main audio v0 := 90 pitch := v0 buzzer := v0 delay := v0 saveflags v0 work
    : work loop v1 := random 0xFF sprite v1 v1 7 v2 += 1 if v2 == 9 then v3 := key again
"""


def busy_machine(steps=27):
    machine = boot(BUSY, ipf=10, memory_size=0x1000)
    machine.press(4)
    machine.step(steps)
    return machine


def future(machine):
    seen = []
    for frame in range(12):
        if frame == 6:
            machine.release(4)
        machine.run_frames(1)
        state = bytes(machine.v + machine.flags), machine.stack, machine.instructions, machine.delay
        seen.append((state, machine.screen.tobytes(), np.round(machine.audio(), 3).tolist()))
    return seen


@pytest.mark.parametrize("steps", [0, 27, 60], ids=["at start", "within a frame", "in a key wait"])
@pytest.mark.parametrize(
    "clone",
    [
        copy.copy,
        copy.deepcopy,
        lambda machine: pickle.loads(pickle.dumps(machine)),
        lambda machine: chip8.Machine.restore(machine.snapshot()),
    ],
)
def test_a_clone_has_the_same_future(clone, steps):
    machine = busy_machine(steps)
    assert future(clone(machine)) == future(machine)


def test_machines_travel_between_processes():
    machine = busy_machine()
    with ProcessPoolExecutor(1) as pool:
        assert pool.submit(copy.copy, machine).result().snapshot() == machine.snapshot()


@pytest.mark.parametrize("sample", SNAPSHOTS, ids=["1", "2", "3"])
def test_every_version_still_opens(sample):
    assert future(chip8.Machine.restore(sample)) == future(busy_machine())


def test_a_pickle_of_version_1_still_opens_in_its_key_wait():
    machine = pickle.loads((SAMPLES / "machine-v1.pickle").read_bytes())
    assert machine.snapshot() == busy_machine(60).snapshot()
    assert machine.waiting


@pytest.mark.skipif(COMPILED, reason="only an interpreted core lists its attributes")
def test_whatever_a_run_changes_is_declared_as_state():
    def attributes(core):
        parts = (core, core.display, core.speaker)
        plain = (int, list, bytearray)
        notices = ("flag_saves", "dropped_a_call")  # For the player; no instruction reads them.
        return [
            {
                name: copy.copy(value)
                for name, value in vars(part).items()
                if isinstance(value, plain) and name not in notices
            }
            for part in parts
        ]

    machine = busy_machine()
    assert attributes(chip8.Machine.restore(machine.snapshot()).core) == attributes(machine.core)


@given(st.sampled_from(SNAPSHOTS), st.data())
def test_any_cut_or_changed_byte_is_refused(sample, data):
    snapshot = bytearray(sample)
    place = data.draw(st.integers(0, len(snapshot) - 1))
    with pytest.raises(ValueError, match="snapshot"):
        chip8.Machine.restore(snapshot[:place])
    snapshot[place] ^= data.draw(st.integers(1, 255))
    with pytest.raises(ValueError, match="snapshot"):
        chip8.Machine.restore(snapshot)


def test_a_newer_version_is_refused():
    with pytest.raises(ValueError, match=r"version 9.*newer"):
        chip8.Machine.restore(SNAPSHOTS[-1].replace(b"SNAP\0\3", b"SNAP\0\x09"))


@given(st.sampled_from([(0, b"}"), (1, b"v_buffer"), (1, b"display.hires")]), st.data())
def test_a_forged_snapshot_is_refused_or_runs_safely(target, data):
    version, landmark = target
    body = bytearray(SNAPSHOTS[version][:-4])
    places = st.integers(body.index(landmark) - 3, min(body.index(landmark) + 560, len(body) - 1))
    for place, value in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=4)):
        body[place] = value
    try:
        machine = chip8.Machine.restore(body + zlib.crc32(body).to_bytes(4))
    except ValueError:
        return
    with suppress(chip8.MachineError):
        machine.step(200)
    assert np.abs(machine.audio()).max(initial=0) <= 1
    assert chip8.Machine.restore(machine.snapshot()).pc == machine.pc
