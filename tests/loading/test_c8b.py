"""The CHIP-8 binary format."""

import contextlib
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chip8.loading.files.c8b import read_c8b
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from chip8.loading.settings.about import About
from octo.errors import InputError

PLAIN, FANCY = bytes.fromhex("63011202"), bytes.fromhex("63021202")
PROPERTIES = [
    (1, bytes.fromhex("00012C")),
    (2, b"Pong\0"),
    (3, b"Hit it.\0"),
    (4, b"Al\0"),
    (4, b"Bo\0"),
    (6, bytes.fromhex("62C0B2C0")),
    (8, bytes.fromhex("03 0005 0108 0406")),
    (9, bytes.fromhex("04 000000 222222 111111 333333")),
    (11, b"\2"),
    (0x80, b"private"),
]


def c8b(roms, properties=()):
    second_table = 6 + 5 * len(roms) + 1
    start = second_table + 3 * len(properties) + 1
    first, second, data = b"", b"", b""
    for kind, content in properties:
        second += struct.pack(">BH", kind, start + len(data))
        data += content
    for platform, rom in roms.items():
        first += struct.pack(">BHH", platform, start + len(data), len(rom))
        data += rom
    return b"CBF\0" + bytes([6, second_table]) + first + b"\0" + second + b"\0" + data


WHOLE = c8b({0x01: PLAIN, 0x28: b"??", 0x34: FANCY}, PROPERTIES)


def test_the_richest_rom_plays_with_its_settings_and_words(cli):
    Path("game.c8b").write_bytes(WHOLE)

    game = load("game.c8b")

    found = game.settings
    assert (game.input.rom, found.platform.name, found.platform.ipf) == (FANCY, "xochip", 300)
    assert found.about == About("Pong", "Al, Bo", "2022", instructions="Hit it.")
    assert (found.controls, found.rotation) == ({"up": 5, "down": 8, "a": 6}, 270)
    assert [red for red, _, _ in found.palette] == [0x00, 0x11, 0x22, 0x33]


def test_a_font_of_its_own_gets_a_warning(cli):
    Path("game.c8b").write_bytes(c8b({0x01: PLAIN}, [(12, bytes.fromhex("0000 05 F0909090F0"))]))
    Path("plain.c8b").write_bytes(WHOLE)
    assert "game.c8b: warning: it has a font" in cli("run", "game.c8b").stderr
    assert "font" not in cli("run", "plain.c8b").stderr


def test_a_platform_that_is_asked_for_gets_its_own_rom(cli):
    Path("game.c8b").write_bytes(WHOLE)
    assert load("game.c8b", Overrides(platform="vip")).input.rom == PLAIN
    assert load("game.c8b", Overrides(platform="schip")).input.rom == PLAIN


def test_machine_code_in_a_rom_for_chip_8_gets_a_vip(cli):
    Path("game.c8b").write_bytes(c8b({0x01: bytes.fromhex("0204 1202 D4")}))
    assert load("game.c8b").settings.platform.name == "cosmac"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(WHOLE[:-1], "cut short"), (c8b({0x28: PLAIN}), "it has 0x28"), (b"CBF\1\6\0", "version 1")],
)
def test_what_cannot_play_is_explained(cli, data, cause):
    Path("game.c8b").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        load("game.c8b")


@given(st.integers(3, len(WHOLE) - 1), st.integers(0, 255), st.integers(4, len(WHOLE)))
def test_damage_gives_a_rom_or_a_refusal(place, value, size):
    data = bytearray(WHOLE)
    data[place] = value
    with contextlib.suppress(InputError):
        assert read_c8b(bytes(data[:size]), "a.c8b", None)[0] in data
