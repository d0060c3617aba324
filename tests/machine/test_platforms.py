"""Platforms as values. cases/quirks.toml has what each field does."""

import pytest
from programs import run

import chip8
from chip8.machine.fonts import FONT_STYLES


@pytest.mark.parametrize(
    ("code", "quirk"),
    [
        ("0x50 0x11", {"compare_ignores_n": False}),
        ("scroll-down 0", {"scroll_zero_faults": True}),
        ("0 0", {"zero_halts": False}),
        ("audio", {"instruction_set": "schip11"}),
        ("a : a b : b", {"stack_depth": 1}),
        ("i := 0xFFF v0 := 1 i += v0", {"index_overflow": "fault"}),
        ("i := 0xFFE bcd v0", {"index_overflow": "fault"}),
        ("i := 0xFFF save v1", {"index_overflow": "fault"}),
        ("i := 0xFFF load v1", {"index_overflow": "fault"}),
    ],
)
def test_a_fault_that_a_quirk_causes_does_not_advise_the_same_platform(code, quirk):
    run(code, compare_ignores_n=True)
    with pytest.raises(chip8.MachineError) as caught:
        run(code, **quirk)
    assert caught.value.suggestion != "xochip"


def test_the_six_font_styles_differ():
    platforms = [chip8.Platform.from_octo_options({"fontStyle": style}) for style in FONT_STYLES]
    fonts = {bytes(chip8.Machine(b"\0", platform).memory[:0x200]) for platform in platforms}
    assert len(fonts) == 6


def test_octo_options_are_coerced_and_round_trip():
    options = {"tickrate": "7", "shiftQuirks": 1, "clipQuirks": "true", "jumpQuirks": "0"}
    platform = chip8.Platform.from_octo_options(options)
    assert platform == chip8.Platform(ipf=7, shifts_in_place=True, sprites_wrap=False)
    assert chip8.Platform.from_octo_options(platform.to_octo_options()) == platform


@pytest.mark.parametrize(
    "field", [{"memory_size": 10}, {"stack_depth": 256}, {"ipf": 1.0}, {"sprites_wrap": "no"}]
)
def test_impossible_platforms_are_refused(field):
    with pytest.raises(ValueError, match=f"{next(iter(field))} must be"):
        chip8.Platform(**field)
