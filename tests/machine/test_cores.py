"""Random programs on random platforms, where both cores and every way of running must agree.

`pytest --hypothesis-profile=long` runs these at length; docs/internals.md adds a sanitizer.
"""

import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from programs import UNTIMED_PLATFORMS
from random_programs import random_platform, random_program

import chip8
from chip8.machine.core.cpu import Cpu
from chip8.machine.engine import COMPILED


def interpreted(*arguments, **options):
    with patch("chip8.machine.machine._new_core", Cpu):
        return chip8.Machine(*arguments, **options)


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
    source = tmp_path / "chip8/machine/core/cpu.py"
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


def test_no_module_calls_an_inline_function_of_another():
    """Clang refuses the C that Cython writes for that, so a Mac would run interpreted."""
    core = Path(chip8.__file__).parent / "machine" / "core"
    types = "".join(path.read_text(encoding="utf-8") for path in core.rglob("*.pxd"))
    inline = set(re.findall(r"^cdef inline \w+ (\w+)", types, re.MULTILINE))
    assert "proceed" in inline
    for path in core.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        for names in re.findall(r"^from \.+ import (.*)", source, re.MULTILINE):
            for module in re.findall(r"\w+", names):
                assert not inline & set(re.findall(rf"\b{module}\.(\w+)\(", source)), path
