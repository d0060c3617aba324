"""Looking ahead hides flicker, and changes nothing else."""

import random

import numpy as np
import pytest

import chip8
from chip8.player.output.flicker import FlickerFilter
from octo.assembler import assemble


def blinking(dark_frames, step=0):
    """A dot that is lit for two frames, and then dark for some, while it moves by `step`."""
    return f"""
        : dot 0x80
        : pause delay := v2 loop v2 := delay if v2 != 0 then again ;
        : main i := dot loop
            sprite v0 v1 1  v2 := 2  pause
            sprite v0 v1 1  v2 := {dark_frames}  pause
            v0 += {step}
        again"""


def lit_columns(source, frames):
    """For each frame, the pixels that are shown lit in the top row."""
    machine = chip8.Machine(assemble(source).rom, "xochip", ipf=100)
    flicker, columns = FlickerFilter(), []
    for _ in range(frames):
        machine.run_frames(1)
        before = machine.snapshot()
        columns.append(np.flatnonzero(flicker.steady_screen(machine)[0]).tolist())
        assert machine.snapshot() == before
    return columns


@pytest.mark.parametrize("dark_frames", [1, 2, 3])
def test_a_pixel_that_is_about_to_return_stays_lit(dark_frames):
    assert lit_columns(blinking(dark_frames), 20) == [[0]] * 20


def test_a_slower_blink_is_meant_and_is_left_as_it_is():
    assert lit_columns(blinking(4), 8) == [[0], [0], [], [], [], [], [0], [0]]


def test_a_sprite_that_vanishes_to_move_is_shown_once_at_its_new_place():
    assert lit_columns(blinking(2, step=3), 8) == [[0]] * 2 + [[3]] * 4 + [[6]] * 2


def test_a_sprite_that_never_vanishes_is_not_smeared():
    assert lit_columns(blinking(0, step=1), 6) == [[0], [0], [1], [1], [2], [2]]


@pytest.mark.parametrize("ending", ["return", "hires"])
def test_a_fault_or_another_resolution_ahead_does_no_harm(ending):
    source = blinking(2).replace("v0 += 0", ending)
    assert lit_columns(source, 3) == [[0], [0], []]


@pytest.mark.parametrize("seed", range(5))
def test_only_what_is_lit_now_or_within_three_frames_is_shown(seed):
    chance = random.Random(seed)
    moves = (f"v0 := random 15 plane {chance.randint(1, 3)} sprite v0 v1 5" for _ in range(9))
    machine = chip8.Machine(assemble(f": main loop {' '.join(moves)} again").rom, ipf=4, seed=seed)
    flicker, true, shown = FlickerFilter(), [], []
    for _ in range(60):
        machine.run_frames(1)
        true.append(machine.screen)
        shown.append(flicker.steady_screen(machine))
    assert not np.array_equal(shown, true)
    for frame, screen in enumerate(shown[:-3]):
        assert (screen >= true[frame]).all()
        assert (screen == true[frame : frame + 4]).any(axis=0).all()


def colors_of_the_dot(user):
    return {(user.tick(), user.scene.picture.pixels[:3])[1] for _ in range(8)}


@pytest.mark.parametrize(
    ("flags", "colors"), [([], 1), (["--no-steady"], 2), (["--ipf", "1000000"], 2)]
)
def test_the_window_hides_flicker_unless_told_not_to_or_it_is_too_dear(user, flags, colors):
    user.play(blinking(2), *flags).tick(4)
    assert len(colors_of_the_dot(user)) == colors


def test_stepping_by_frames_shows_the_true_screen(user):
    user.play(blinking(2)).tap("p")
    for _ in range(4):
        user.tap("n")
        is_lit = user.scene.picture.pixels[:3] != user.scene.picture.pixels[3:6]
        assert is_lit == user.machine.screen[0, 0]


def test_the_settings_turn_it_off_for_good(user):
    user.play(blinking(2)).tap("f1")
    for label in ("Settings", "All games", "Hide flicker"):
        user.click(label)
    user.quit()
    user.play(blinking(2)).tick(4)
    assert len(colors_of_the_dot(user)) == 2
