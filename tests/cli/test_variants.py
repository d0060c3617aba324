"""MEGA-CHIP and CHIP-8E through the commands."""

import json
from pathlib import Path

import pytest
from PIL import Image

# Loads one colour from beyond 64K, draws a pixel of it at 0, 0, and writes to 0x10300.
CODE = "0011 0101 0000 0201 0301 0401 D000 00E0 0101 0300 6007 F055 1218"
MEGA = bytes.fromhex(CODE).ljust(0x10000 - 0x200, b"\0") + bytes([1, 200, 100, 50])


@pytest.fixture(autouse=True)
def rom(cli):
    Path("a.ch8").write_bytes(MEGA)


def test_run_shows_the_true_colours(cli):
    result = cli("run", "a.ch8", "--json", "--screenshot", "a.png", "--gif", "a.gif")
    assert json.loads(result.stdout)["screen"][0] == "01" + "00" * 255
    for name in ("a.png", "a.gif"):
        with Image.open(name) as image:
            assert (image.size, image.convert("RGB").getpixel((1, 1))) == (
                (512, 384),
                (200, 100, 50),
            )
    assert cli("run", "a.ch8").stdout.startswith("%...")


@pytest.mark.parametrize(
    ("words", "message"),
    [(("asm", "a.ch8", "-o", "a.html"), "cannot run megachip"), (("listing", "a.ch8"), "FFFF")],
)
def test_what_cannot_hold_it_says_so(cli, words, message):
    result = cli(*words)
    assert (result.exit_code, message in result.stderr) == (1, True)


def test_the_debugger_runs_through_a_write_beyond_64k(cli):
    result = cli("debug", "a.ch8", stdin="step 11\nmemory 0x10300 1\nwho 0x300\nwatch 0x10300\n")
    assert "10300  07" in result.output
    assert "only below 0x10000" in result.output


def test_the_disassembler_knows_their_opcodes(cli):
    assert "0x01 0x01 0x00 0x00  # i := long table-10000" in cli("disasm", "a.ch8").stdout
    rom = bytes.fromhex("BF04 FFFF 0151 BB02")
    Path("a.c8e").write_bytes(rom)
    assert cli("disasm", "a.c8e", "-o", "a.8o").exit_code == 0
    assert "0x01 0x51  # wait until delay is 0" in Path("a.8o").read_text(encoding="utf-8")
    assert cli("asm", "a.8o", "-o", "-").stdout_bytes == rom


def test_the_assembler_knows_what_a_variant_makes_of_a_statement(cli):
    Path("a.8o").write_text(": main save v1 - v2 v1 ^= v2 loop again", encoding="utf-8")
    assert cli("asm", "a.8o", "--platform", "chip8e", "-o", "-").exit_code == 0
    assert "does nothing" in cli("asm", "a.8o", "--platform", "dream6800", "-o", "-").stderr


@pytest.mark.parametrize(("word", "platform"), [("0011", "megachip"), ("0151", "chip8e")])
def test_a_variant_behind_a_computed_jump_is_found_while_running(cli, word, platform):
    Path("b.ch8").write_bytes(bytes.fromhex(f"B202 {word} 6307 1206"))
    result = cli("run", "b.ch8", "--json")
    assert (json.loads(result.stdout)["v"][3], platform in result.stderr) == (7, True)
