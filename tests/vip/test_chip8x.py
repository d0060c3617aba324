"""Colours, the tone and the second keypad."""

import numpy as np
import pytest
from programs import box
from vip.programs import boot

BLACK, RED, BLUE, WHITE = 4, 5, 6, 11  # Of lit pixels.


def lit_screen(code, frames=6, machine_code=""):
    """The screen after `code`, with every pixel lit."""
    end = 0x300 + len(bytes.fromhex(code))
    machine = boot({0x300: f"{code} 1{end:03X}", 0x400: machine_code}, "chip8x")
    machine.memory[0xF00:] = b"\xff" * 256
    machine.run_frames(frames)
    screen = machine.screen
    assert screen.tolist() == [[machine.pixel(x, y) for x in range(64)] for y in range(32)]
    return screen


def where(screen, color):
    return {(x, y) for y, x in np.argwhere(screen == color).tolist()}


def test_one_zone_is_blue_at_the_start():
    screen = lit_screen("")
    assert (where(screen, BLUE), len(where(screen, BLACK))) == (box(0, 0, 8, 4), 2048 - 32)


@pytest.mark.parametrize("steps", range(6))
def test_the_background_goes_round_four_colours(steps):
    machine = boot("02A0" * steps + f"1{0x300 + 2 * steps:03X}", "chip8x")
    machine.run_frames(1)
    assert set(machine.screen.flat) == {steps % 4}


def test_coarse_zones_wrap():
    assert where(lit_screen("6017 6102 620F B020"), WHITE) == box(56, 8, 8, 4) | box(0, 8, 8, 4)


def test_fine_rows_wrap_and_change_the_mode_of_the_whole_screen():
    screen = lit_screen("6013 611F 6201 B022")
    assert where(screen, RED) == box(16, 31, 8, 1) | box(16, 0, 8, 1)
    assert where(screen, BLUE) == box(0, 0, 8, 1)


def test_a_picture_catches_many_zones_half_coloured():
    machine = boot("6070 6170 6207 B020 1308", "chip8x")
    machine.memory[0xF00:] = b"\xff" * 256
    machine.run_frames(2)
    assert where(machine.screen, WHITE) == box(0, 0, 16, 32) | box(16, 0, 8, 24)


@pytest.mark.parametrize(("page", "zone"), [("C0", box(8, 0, 8, 4)), ("D0", box(8, 1, 8, 1))])
def test_machine_code_writes_colours(page, zone):
    screen = lit_screen("0400", machine_code=f"F8 {page} BC F8 09 AC F8 07 5C D4")
    assert where(screen, WHITE) == zone


def test_digits_add_apart():
    machine = boot("60F5 6136 6F09 5011", "chip8x")
    machine.step(4)
    assert (machine.v[0], machine.v[0xF]) == (0x23, 9)


@pytest.mark.parametrize(("setting", "hertz"), [("6000", 213), ("F1F8", 213), ("F0F8", 1101)])
def test_the_tone_divides_a_clock(setting, hertz):
    machine = boot(f"6018 {setting} 62FF F218 1308", "chip8x")
    second = np.concatenate([(machine.run_frames(1), machine.audio())[1] for _ in range(60)])
    assert np.argmax(abs(np.fft.rfft(second))) == hertz


@pytest.mark.parametrize(("key", "counted"), [(5, [1, 0]), (21, [0, 1]), (22, [0, 0])])
def test_the_keypads_are_apart(key, counted):
    machine = boot("6005 E0A1 6101 E0F5 6201 130A", "chip8x")
    machine.press(key)
    machine.run_frames(1)
    assert (list(machine.v[1:3]), machine.keys, machine.tested_keys) == (counted, {key}, {5, 21})


def test_only_chip8x_has_a_second_keypad():
    with pytest.raises(ValueError, match="from 0 to 15"):
        boot("1200").press(16)


def test_input_waits_for_its_strobe():
    machine = boot("6107 F1FB 1304", "chip8x")
    machine.run_frames(3)
    assert (machine.waiting, machine.v[1]) == (True, 7)
    machine.press(16)
    machine.run_frames(1)
    assert (machine.waiting, machine.v[1]) == (False, 0)
