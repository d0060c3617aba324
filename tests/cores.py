"""Runs the same jobs on the Python core and on the web page's, and reports on every frame."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

import chip8
import chip8.web
from chip8.web.platform import platform_data

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
WEB = Path(chip8.web.__file__).parent


class Job(NamedTuple):
    rom: bytes
    platform: chip8.Platform
    frames: int
    seed: int = 1
    keys: tuple = ()  # Each is (frame, key), and flips that key before that frame.
    skips_faults: bool = False  # After a fault, go on from elsewhere in the ROM.


class Outcome(NamedTuple):
    frames: list  # The state after each, with the memory and the screen as digests.
    memory: bytes  # These two are as the last frame left them.
    screen: bytes


def on_python(job):
    machine = chip8.Machine(job.rom, job.platform, seed=job.seed)
    frames = []
    for frame in range(job.frames):
        for key in (key for when, key in job.keys if when == frame):
            (machine.release if key in machine.keys else machine.press)(key)
        try:
            machine.run_frames(1)
            frames.append(state_of(machine, fault=False))
        except chip8.MachineError:
            frames.append(state_of(machine, fault=True))
            if not job.skips_faults:
                break
            machine.pc, machine.core.spent = job.platform.origin + frame * 2 % len(job.rom), 0
    return Outcome(frames, bytes(machine.memory), machine.screen.tobytes())


def state_of(machine, fault):
    plain = [
        "pc",
        "i",
        "delay",
        "sound",
        "buzzing",
        "waiting",
        "halted",
        "hires",
        "planes",
        "pitch",
        "instructions",
    ]
    return {
        **{name: getattr(machine, name) for name in plain},
        **{name: list(getattr(machine, name)) for name in ("v", "flags", "stack", "pattern")},
        "tested_keys": sorted(machine.tested_keys),
        "size": list(machine.screen.shape[::-1]),
        "screen": hashlib.sha1(machine.screen).hexdigest(),
        "memory": hashlib.sha1(machine.memory).hexdigest(),
        "fault": fault,
    }


def on_javascript(jobs):
    """Many at once, since Node is slow to start."""
    asked = [
        job._asdict() | {"rom": job.rom.hex(), "platform": platform_data(job.platform)}
        for job in jobs
    ]
    return [
        Outcome(each["frames"], bytes.fromhex(each["memory"]), bytes.fromhex(each["screen"]))
        for each in node(Path(__file__).with_suffix(".mjs"), asked)
    ]


def node(script, question=None):
    """The script gets chip8/web's address as its argument, and reads and prints JSON."""
    command = [shutil.which("node"), script, WEB.as_uri()]
    return json.loads(subprocess.check_output(command, input=json.dumps(question).encode()))
