"""Random programs, on which the compiled core and its source must agree, however they are run.

`pytest --hypothesis-profile=long` runs these at length; docs/internals.md adds a sanitizer.
"""

import random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from vip.programs import assemble, two_pages

import chip8
from chip8.machine.core.vip.computer import Computer
from chip8.machine.state import slots
from octo.opcodes import OPCODES

SEEDS = st.integers(0, 2**32 - 1)
CODE, ROUTINES = 0x300, 0x400


def interpreted(make, *arguments, **options):
    with patch("chip8.machine.machine._new_core", Computer):
        return make(*arguments, **options)


def random_chip8(rng, platform, count):
    patterns = [row.pattern for row in OPCODES if platform.has(row.extension)]
    for _ in range(count):
        pattern = rng.choice([each for each in patterns if each not in ("0000", "00EE")])
        word = "".join(f"{rng.randrange(16):X}" if c in "XYN" else c for c in pattern)
        if pattern == "0NNN":
            word = f"{ROUTINES + rng.randrange(200):04X}"
        elif pattern.endswith("NNN") and rng.random() < 0.9:
            word = f"{word[0]}{CODE + 2 * rng.randrange(count):03X}"
        yield word


def random_rom(rng, platform):
    """Plain random bytes; or mostly legal CHIP-8 that calls random bytes, which often return."""
    kind = rng.choice(["bytes", "hybrid", "hybrid", "two pages"])
    if kind == "bytes":
        return rng.randbytes(rng.randint(1, platform.capacity))
    pieces = {
        CODE: " ".join(random_chip8(rng, platform, 100)),
        ROUTINES: bytes(rng.choice([0xD4, *rng.randbytes(12)]) for _ in range(256)).hex(),
    }
    if platform.origin < CODE:
        pieces |= two_pages("1300") if kind == "two pages" else {0x200: "1300"}
    return assemble(pieces, platform.origin)


def outcome(action, machine):
    try:
        action(machine)
    except chip8.MachineError as error:
        return str(error)
    return None


def assert_alike(subject, reference):
    assert subject.snapshot() == reference.snapshot()
    assert np.array_equal(subject.screen, reference.screen)
    assert (subject.stack, subject.pixel(9, 9)) == (reference.stack, reference.pixel(9, 9))


@pytest.mark.parametrize("name", ["cosmac", "chip8x"])
@given(seed=SEEDS)
def test_steps_with_snapshots_between_agree_with_interpreted_frames(name, seed):
    rng, platform = random.Random(seed), chip8.Platform.named(name)
    rom = random_rom(rng, platform)
    subject = chip8.Machine(rom, platform, seed=seed)
    reference = interpreted(chip8.Machine, rom, platform, seed=seed)
    for _ in range(8):
        frame, fault = subject.frames, None
        while subject.frames == frame and not fault:
            fault = outcome(lambda each: each.advance(rng.choice([1, 2, 7, 400])), subject)
            if rng.random() < 0.3:
                subject = chip8.Machine.restore(subject.snapshot())
        assert fault == outcome(lambda each: each.run_frames(1), reference)
        assert_alike(subject, reference)
        assert np.array_equal(subject.audio(), reference.audio())

        key, pc = rng.randrange(16 * platform.keypads), CODE + 2 * rng.randrange(100)
        i = rng.choice([subject.i, 0xFFFF - rng.randrange(8), 0xFFF - rng.randrange(300), 0xC000])
        for machine in (subject, reference):
            (machine.release if key in machine.keys else machine.press)(key)
            machine.i, machine.v[key % 16] = i, pc % 256
            if fault or (machine.waiting and key % 2):
                machine.pc = pc


@given(seed=SEEDS)
@example(seed=1007100)  # An action is postponed although no interrupt is running.
def test_any_state_that_a_snapshot_can_hold_is_safe(seed):
    """The compiled core checks no bounds, so an altered save state must not lead it astray."""
    rng = random.Random(seed)
    platform = chip8.Platform.named(rng.choice(["cosmac", "chip8x"]))
    machine = interpreted(chip8.Machine, random_rom(rng, platform), platform, seed=seed)
    for slot in slots(machine.core, machine.core.STATE):
        value, allowed = getattr(slot.owner, slot.name), slot.allowed[: 2**32]
        if isinstance(value, int) and slot.name not in ("ipf", "spent") and rng.random() < 0.4:
            number = rng.choice([allowed[0], allowed[-1], rng.choice(allowed)])
            setattr(slot.owner, slot.name, type(value)(number))
    machine.vip.cpu.r[rng.randrange(16)] = rng.choice([0xFFFF, rng.randrange(0x10000)])
    machine.vip.interpreter.opcode = int(next(random_chip8(rng, platform, 1)), 16)

    subject = chip8.Machine.restore(machine.snapshot())
    faults = [outcome(lambda each: each.run_frames(2), each) for each in (subject, machine)]
    assert faults[0] == faults[1]
    assert_alike(subject, machine)
