"""The page's core against the Python one, frame by frame.

CHIP8_ARCHIVE, set to a clone of chip8Archive, adds all its programs.
"""

import json
import os
import random
from dataclasses import fields, replace
from pathlib import Path

import pytest
from cores import WEB, Job, needs_node, on_javascript, on_python
from hypothesis import settings
from programs import UNTIMED_PLATFORMS
from random_programs import random_platform, random_program

import chip8
from chip8.loading.files.finding import bundled_games
from chip8.loading.game import load

ARCHIVE = os.environ.get("CHIP8_ARCHIVE")
DISPLAY_QUIRKS = ("sprites_wrap", "collision_counts_rows", "mode_switch_clears")


def random_keys(rng, frames):
    """Each is soon released."""
    presses = [(frame, rng.randrange(16)) for frame in range(0, frames, 4)]
    return [*presses, *((frame + rng.randint(1, 6), key) for frame, key in presses)]


def assert_same_frames(jobs):
    for (name, job), theirs in zip(jobs.items(), on_javascript(jobs.values()), strict=True):
        for frame, states in enumerate(zip(theirs.frames, on_python(job).frames, strict=True)):
            assert states[0] == states[1], f"{name}, frame {frame}"


@needs_node
def test_random_programs_with_random_quirks():
    jobs = {}
    for seed in range(2 * settings().max_examples):
        rng = random.Random(seed)
        platform = random_platform(rng, rng.choice(list(UNTIMED_PLATFORMS.values())))
        platform = replace(platform, ipf=rng.randint(1, 60))
        rom, keys = random_program(rng, platform), random_keys(rng, 30)
        jobs[f"seed {seed}"] = Job(rom, platform, 30, rng.getrandbits(32), keys, skips_faults=True)
    assert_same_frames(jobs)


def random_drawing(rng, origin):
    """Sprites at any place, among scrolls and changes of plane and resolution."""
    opcodes = []
    for _ in range(20):
        sprite = origin + rng.randrange(200)
        opcodes += [0xC0FF, 0xC1FF, 0xA000 | sprite, 0xD010 | rng.choice((0, 1, 15))]
        n = rng.randrange(16)
        opcodes.append(rng.choice((0xC0 | n, 0xD0 | n, 0xFB, 0xFC, 0xFE, 0xFF, 0xF001 | n << 8)))
    return b"".join(opcode.to_bytes(2) for opcode in [*opcodes, 0x1000 | origin])


@needs_node
def test_random_drawing_with_random_quirks():
    """The two displays hold their pixels differently."""
    jobs = {}
    for seed in range(2 * settings().max_examples):
        rng = random.Random(seed)
        platform = random_platform(rng, rng.choice(list(UNTIMED_PLATFORMS.values())))
        quirks = {name: rng.random() < 0.5 for name in DISPLAY_QUIRKS}
        platform = replace(platform, ipf=20, display_wait="never", **quirks)
        rom = random_drawing(rng, platform.origin)
        jobs[f"seed {seed}"] = Job(rom, platform, 20, seed, skips_faults=True)
    assert_same_frames(jobs)


@needs_node
def test_our_games():
    games = {name: load(name) for name in bundled_games()}
    keys = random_keys(random.Random(1), 120)
    assert_same_frames(
        {
            name: Job(game.input.rom, game.settings.platform, 120, 1, keys)
            for name, game in games.items()
        }
    )


@needs_node
@pytest.mark.skipif(not ARCHIVE, reason="CHIP8_ARCHIVE is not set")
def test_chip8_archive():
    programs = json.loads(Path(ARCHIVE, "programs.json").read_text(encoding="utf-8"))
    for name, program in programs.items():
        rom = Path(ARCHIVE, "roms", f"{name}.ch8").read_bytes()
        platform = chip8.Platform.from_octo_options(program["options"])
        assert_same_frames(
            {name: Job(rom, platform, 600, 1, random_keys(random.Random(name), 600))}
        )


def test_the_core_reads_every_field_of_a_platform():
    source = "".join(path.read_text(encoding="utf-8") for path in WEB.rglob("*.js"))
    unread = {
        field.name for field in fields(chip8.Platform) if f"platform.{field.name}" not in source
    }
    applied_on_export = {"max_rom_size", "counts_cycles", "small_font", "large_font"}
    assert unread == {"name", "instruction_set", *applied_on_export}
