"""Random programs on random platforms, where both cores and every way of running must agree.

`pytest --hypothesis-profile=long` runs these at length; docs/internals.md adds a sanitizer.
"""

import os
import random
import shutil
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import UNTIMED_PLATFORMS

import chip8
from chip8.machine.core.processor import Processor
from chip8.machine.engine import COMPILED
from chip8.machine.platforms import CHOICES
from octo.opcodes import OPCODES


def interpreted(*arguments, **options):
    with patch("chip8.machine.machine._new_core", Processor):
        return chip8.Machine(*arguments, **options)


def random_platform(rng, base):
    names = [field.name for field in fields(base)]
    names = rng.sample(
        sorted({*names} - {"name", "max_rom_size", "origin", "counts_cycles"}),
        rng.choice([0, 0, 3, 12]),
    )
    choices = CHOICES | {
        "instruction_set": [each.instruction_set for each in UNTIMED_PLATFORMS.values()]
    }
    return replace(base, **{name: rng.choice(choices.get(name, (True, False))) for name in names})


def random_program(rng, platform):
    """Mostly legal, and mostly jumping and pointing into itself or to the ends of memory."""
    legal = [row.pattern for row in OPCODES if platform.has(row.extension)]
    legal = [pattern for pattern in legal if pattern not in ("0000", "0NNN", "00FD")]
    words = []
    while len(words) < 100:
        pattern = rng.choice(legal)
        word = int("".join(f"{rng.randrange(16):X}" if c in "XYN" else c for c in pattern), 16)
        if pattern.endswith("NNN"):
            inside = platform.origin + 2 * rng.randrange(100)
            word = word & 0xF000 | rng.choice([inside] * 8 + [inside + 1, 0xFFF - rng.randrange(4)])
        words.append(word)
        if pattern == "F000":
            words.append(0xFFFF - rng.randrange(40))
        if pattern in ("3XNN", "4XNN", "ANNN") and rng.random() < 0.5:  # The commonest pairs.
            words.append(
                0xF01E | rng.randrange(16) << 8
                if pattern == "ANNN"
                else 0x1000 + platform.origin + len(words) * 2 - 6
            )
    return b"".join(word.to_bytes(2) for word in words)


def outcome(action, machine):
    try:
        action(machine)
    except chip8.MachineError as error:
        return str(error)
    return None


def step_through_frame(machine):
    frame = machine.frames
    while machine.frames == frame:
        machine.step()


@pytest.mark.parametrize("base", UNTIMED_PLATFORMS.values(), ids=UNTIMED_PLATFORMS)
@given(seed=st.integers(0, 2**32 - 1))
def test_whole_frames_agree_with_interpreted_single_steps(base, seed):
    rng = random.Random(seed)
    platform = random_platform(rng, base)
    rom, ipf = random_program(rng, platform), rng.randint(1, 60)
    subject = chip8.Machine(rom, platform, ipf=ipf, seed=seed)
    reference = interpreted(rom, platform, ipf=ipf, seed=seed)
    for _ in range(25):
        fault = outcome(lambda machine: machine.run_frames(1), subject)
        assert fault == outcome(step_through_frame, reference)
        assert subject.snapshot() == reference.snapshot()
        key, address, byte = rng.randrange(16), base.origin + rng.randrange(200), rng.randrange(256)
        pc = (
            base.origin + 2 * rng.randrange(100)
            if rng.random() < 0.9
            else 0xFFFF - rng.randrange(4)
        )
        i = rng.choice([subject.i, 0xFFFF - rng.randrange(40), 0xFFF - rng.randrange(40)])
        for machine in (subject, reference):
            (machine.release if key in machine.keys else machine.press)(key)
            if machine.waiting and key % 2:
                machine.release(key)
            machine.memory[address], machine.i = byte, i
            if fault or key < 3:
                machine.pc = pc
        if rng.random() < 0.3:
            subject = chip8.Machine.restore(subject.snapshot())
    assert np.array_equal(subject.screen, reference.screen)
    assert np.array_equal(subject.audio(), reference.audio())


@pytest.mark.skipif(not COMPILED, reason="there is no compiled core to go stale")
def test_an_edited_source_wins_over_the_compiled_core(tmp_path):
    shutil.copytree(Path(chip8.__file__).parent, tmp_path / "chip8")
    source = tmp_path / "chip8/machine/core/base.py"
    source.write_text(source.read_text().replace("self.i = 0\n", "self.i = 77\n"))
    result = subprocess.run(
        [sys.executable, "-c", "import chip8; print(chip8.Machine(b'a').i)"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.stdout == "77\n"
    assert "sources have changed" in result.stderr
