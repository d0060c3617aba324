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

SAMPLE = Path(__file__).parent.parent / "samples" / "snapshot-v1.bin"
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


def test_version_1_still_opens():
    assert future(chip8.Machine.restore(SAMPLE.read_bytes())) == future(busy_machine())


@given(st.data())
def test_any_cut_or_changed_byte_is_refused(data):
    snapshot = bytearray(SAMPLE.read_bytes())
    place = data.draw(st.integers(0, len(snapshot) - 1))
    with pytest.raises(ValueError, match="snapshot"):
        chip8.Machine.restore(snapshot[:place])
    snapshot[place] ^= data.draw(st.integers(1, 255))
    with pytest.raises(ValueError, match="snapshot"):
        chip8.Machine.restore(snapshot)


def test_a_newer_version_is_refused():
    with pytest.raises(ValueError, match=r"version 3.*newer"):
        chip8.Machine.restore(SAMPLE.read_bytes().replace(b"SNAP\0\1", b"SNAP\0\3"))


@given(st.lists(st.tuples(st.integers(-4, 110), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_forged_snapshot_is_refused_or_runs_safely(changes):
    body = bytearray(SAMPLE.read_bytes()[:-4])
    registers = body.index(b"}") + 1
    for offset, value in changes:
        body[registers + offset] = value
    try:
        machine = chip8.Machine.restore(body + zlib.crc32(body).to_bytes(4))
    except ValueError:
        return
    with suppress(chip8.MachineError):
        machine.step(200)
    assert np.abs(machine.audio()).max(initial=0) <= 1
    assert chip8.Machine.restore(machine.snapshot()).pc == machine.pc
