"""MEGA-CHIP: mega mode's picture, samples, 16 MB, and the compiled core against its source."""

import pickle
import random
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import boot, run
from random_programs import random_program

import chip8
from chip8.machine.core.mega.cpu import MegaCpu
from chip8.machine.state import slots

MEGA = chip8.Platform.named("megachip")
# Mega mode, with two colours and sprites of 2 by 1.
START = "0x00 0x11 i := colors 0x02 2 0x03 2 0x04 1"
DATA = ": colors 255 200 100 40  255 100 200 0  : ones 1 1  : two 2 0"


def drawn(code):
    return run(f"{START} {code}", "megachip", data=DATA)


def colored(machine):
    picture = machine.picture
    return {(x, y): tuple(picture[y, x]) for y, x in np.argwhere(picture.any(axis=2)).tolist()}


def test_there_is_a_picture_only_in_mega_mode():
    assert run("", "xochip").picture is run("0x00 0x11 0x00 0x10", "megachip").picture is None
    machine = run("0x00 0x11 lores", "megachip")
    assert (machine.picture.shape, machine.screen.shape) == ((192, 256, 3), (192, 256))


def test_clear_shows_the_work_buffer_and_a_key_wait_keeps_it():
    sprite = "i := two sprite v0 v0 0"
    assert colored(drawn(sprite)) == colored(drawn(f"{sprite} clear clear")) == {}
    assert colored(drawn(f"{sprite} clear")) == {(0, 0): (100, 200, 0)}
    waiting = drawn(f"{sprite} v0 := key")
    assert (waiting.screen[0, 0], waiting.pixel(0, 0)) == (2, 2)


@pytest.mark.parametrize(
    ("mode", "color"),
    [
        (0, (100, 200, 0)),
        (1, (174, 124, 30)),
        (2, (149, 149, 20)),
        (3, (124, 174, 10)),
        (4, (255, 255, 40)),
        (5, (78, 78, 0)),
        (6, (100, 200, 0)),
    ],
)
def test_blending_leaves_index_0_transparent(mode, color):
    machine = drawn(f"i := ones sprite v0 v0 0 0x08 {mode} i := two sprite v0 v0 0 clear")
    assert colored(machine) == {(0, 0): color, (1, 0): (200, 100, 40)}


@pytest.mark.parametrize(("index", "collides"), [(1, 1), (2, 0)])
def test_only_the_chosen_index_collides(index, collides):
    assert drawn(f"0x09 {index} i := ones sprite v0 v0 0 sprite v0 v0 0").v[0xF] == collides


def test_sprites_wrap_at_256_and_scrolls_move_the_work_buffer():
    machine = drawn("0x04 2 v0 := 255 i := ones sprite v0 v0 0 scroll-down 3 0x00 0xB1 clear")
    assert set(colored(machine)) == {(255, 2)}
    machine = drawn(
        "v0 := 255 i := ones sprite v0 v1 0 scroll-right scroll-right scroll-left clear"
    )
    assert set(colored(machine)) == {(4, 0)}


def test_the_font_is_white_and_drawn_by_xor():
    machine = drawn("i := hex v0 sprite v0 v0 2 sprite v0 v0 1 clear")
    assert colored(machine) == dict.fromkeys([(0, 1), (3, 1)], (255, 255, 255))
    assert machine.v[0xF] == 1


def test_i_has_24_bits_and_a_skip_passes_its_load():
    machine = boot(
        "0x01 0xAB 0xCD 0xEF v0 := 7 save v0 if v0 == 0 then 1 0 0x60 9 exit", "megachip"
    )
    machine.run_frames(1)
    copy = pickle.loads(pickle.dumps(machine))
    assert (copy.i, copy.memory[0xABCDEF], copy.v[0]) == (0xABCDEF, 7, 7)


def test_a_snapshot_leaves_out_the_blank_memory():
    assert len(drawn("").snapshot()) < 500_000


@pytest.mark.parametrize(
    ("code", "is_heard"),
    [("0x06 0", [True, True]), ("0x06 1", [True, False]), ("0x06 0 0x07 0", [False, False])],
)
def test_a_sample_loops_plays_once_or_stops(code, is_heard):
    square_wave = "0x1F 0x40 0 0 80 0" + " 192 192 192 192 64 64 64 64" * 10  # 1 kHz for 10 ms.
    machine = boot(f"i := sound {code} loop again : sound {square_wave}", "megachip")
    for expected in is_heard:
        machine.run_frames(1)
        spectrum = np.abs(np.fft.rfft(machine.audio(48_000), 48_000))
        assert abs(spectrum.argmax() - 1000) < 10 if expected else not spectrum.any()


def test_a_running_program_can_move_to_megachip():
    machine = boot("v0 := 5 0x00 0x11 loop again", "schip")
    with pytest.raises(chip8.MachineError, match="MEGA-CHIP; the megachip platform would run it"):
        machine.run_frames(1)
    machine = machine.moved_to(MEGA)
    machine.run_frames(1)
    assert (machine.v[0], machine.picture.shape) == (5, (192, 256, 3))


def test_a_copy_made_in_mega_mode_leaves_it_with_a_blank_screen():
    machine = drawn("i := two sprite v0 v0 0 v0 := key 0x00 0x10").moved_to(MEGA)
    machine.press(0)
    machine.release(0)
    machine.run_frames(1)
    assert (machine.picture, machine.screen.any()) == (None, False)


def outcome(action):
    try:
        action()
    except chip8.MachineError as error:
        return str(error)
    return None


@settings(max_examples=settings().max_examples // 3)
@given(seed=st.integers(0, 2**32 - 1))
def test_whole_frames_agree_with_interpreted_steps_from_any_state(seed):
    rng = random.Random(seed)
    platform = replace(MEGA, memory_size=rng.choice([0x1000, 0x10000, 0x10000, MEGA.memory_size]))
    rom = b"\x00\x11" + random_program(rng, platform)
    with patch("chip8.machine.machine._new_core", MegaCpu):
        reference = chip8.Machine(rom, platform, ipf=20, seed=seed)
    for slot in slots(reference.core.display, MegaCpu.STATE["display"]):
        if isinstance(getattr(slot.owner, slot.name), int):
            setattr(slot.owner, slot.name, rng.choice([slot.allowed[-1], *slot.allowed[:9]]))
    subject = chip8.Machine.restore(reference.snapshot())
    for frame in range(6):
        fault = outcome(lambda: subject.run_frames(1))
        own_fault = None
        while reference.frames == subject.frames - (not fault) and not own_fault:
            own_fault = outcome(reference.step)
        assert (fault, subject.snapshot()) == (own_fault, reference.snapshot())
        assert np.array_equal(subject.audio(), reference.audio())
        pc = rng.choice([0x202 + 2 * rng.randrange(100)] * 5 + [0xFFFF - rng.randrange(4)])
        i = rng.choice([0x200, 0xF8, platform.memory_size - 1 - rng.randrange(40)])
        for machine in (subject, reference):
            machine.press(frame)
            machine.release(frame)
            machine.pc, machine.i = pc, i
