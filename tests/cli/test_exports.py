"""What `asm` writes for each extension, and what it says of it."""

import json
from pathlib import Path

import pytest

from chip8.loading.game import load
from octo.cartridge import Cartridge, read_cartridge, write_cartridge

SOURCE = ": main load v1 load v1 loop again\n"
ROM = bytes.fromhex("F165F1651204")


@pytest.fixture(autouse=True)
def game(cli):
    Path("game.8o").write_text(SOURCE)
    Path("rom.ch8").write_bytes(ROM)


def options_in(name):
    return read_cartridge(Path(name).read_bytes(), name).options


@pytest.mark.parametrize(
    "line",
    [
        "asm game.8o -o out.png",
        "asm game.8o -o out.PDF",
        "asm game.8o -o out.zip",
        "asm game.8o -o out.txt",
        "asm game.8o -o - --symbols out.xlsx",
        "disasm rom.ch8 -o out.pdf",
        "listing rom.ch8 -o out.png",
    ],
)
def test_an_extension_is_a_promise(cli, line):
    result = cli(*line.split())

    assert (result.exit_code, list(Path().glob("out.*"))) == (1, [])
    assert "would not be a real" in result.stderr


@pytest.mark.parametrize("name", ["out", "out.bin", "out.XO8", "out.v2"])
def test_other_names_take_the_rom(cli, name):
    cli("asm", "game.8o", "-o", name)

    assert Path(name).read_bytes() == ROM


@pytest.mark.parametrize("file", ["game.8o", "rom.ch8"])
def test_intel_hex_goes_both_ways(cli, file):
    cli("asm", file, "-o", "out.hex")

    assert Path("out.hex").read_text().split() == [":06020000F165F165120436", ":00000001FF"]
    assert cli("asm", "out.hex", "-o", "-").stdout_bytes == ROM


def test_a_cartridge_says_what_octo_cannot_hold_and_still_plays_right_here(cli):
    Path("game.json").write_text('{"platform": "chip48"}')

    result = cli("asm", "game.8o", "-o", "cart.gif")

    assert "warning: Octo may play this cartridge differently" in result.stderr
    assert "load_store_advance" in result.stderr
    assert load("cart.gif").settings.platform == load("game.8o").settings.platform


def test_a_cartridge_keeps_every_option_that_came_in(cli):
    options = {
        "tickrate": 7,
        "clipQuirks": True,
        "touchInputMode": "seg16",
        "maxSize": 3232,
        "keypadRect": [0, 0, 32, 32],
        "unheardOf": {"a": [1]},
    }
    Path("old.gif").write_bytes(write_cartridge(Cartridge(SOURCE, options), "old"))

    result = cli("asm", "old.gif", "-o", "new.gif")

    assert "warning" not in result.stderr
    assert {name: options_in("new.gif")[name] for name in options} == options


def test_options_that_stop_c_octo_come_last(cli):
    Path("game.json").write_text('{"keypadRect": [0, 0, 32, 32], "enableXO": true}')

    cli("asm", "game.8o", "-o", "cart.gif")

    names = list(options_in("cart.gif"))
    last_needed = max(map(names.index, ["tickrate", "jumpQuirks", "fillColor", "maxSize"]))
    assert last_needed < min(map(names.index, ["keypadRect", "enableXO", "quirks"]))


def test_a_rom_beyond_max_size_is_a_warning_in_json_too(cli):
    Path("game.8o").write_text(": main :org 0xF00 1")
    Path("game.json").write_text('{"maxSize": 3232}')

    report = json.loads(cli("asm", "game.8o", "-o", "cart.gif", "--json").stdout)

    assert [each["message"] for each in report["diagnostics"]] == [
        "the ROM has 3,329 bytes, so Octo will refuse it: maxSize is 3,232"
    ]


def test_a_cartridge_is_labelled_with_the_title(cli):
    Path("game.json").write_text('{"title": "Star Fall"}')

    cli("asm", "game.8o", "-o", "cart.gif")

    written = Path("cart.gif").read_bytes()
    assert written == write_cartridge(read_cartridge(written, "cart.gif"), "Star Fall")


@pytest.mark.parametrize("output", ["cart.gif", "whole.8o", "out.hex"])
def test_an_export_names_the_files_from_outside_the_project(cli, output):
    Path("project").mkdir()
    includes = ("own.8o", "../private.8o", "../secret.8o")
    Path("project/main.8o").write_text(": main" + "".join(f'\n:include "{i}"' for i in includes))
    for name in includes:
        Path("project", name).write_text("1")

    message = cli("asm", "project/main.8o", "-o", output).stderr

    assert f"holds private.8o, secret.8o from {Path.cwd().resolve()}, outside" in message
    assert "own.8o" not in message


@pytest.mark.parametrize(
    ("output", "summary"),
    [
        ("out.ch8", "6 bytes, 3,578 free of 4K"),
        ("out.html", "holds a program of 6 bytes, 3,578 free of 4K"),
        ("out.8o", "holds a program of 6 bytes, 3,578 free of 4K"),
        ("out.wav", "holds a program of 6 bytes, 3,226 free on a VIP"),
    ],
)
def test_the_programs_size_is_not_passed_off_as_the_files(cli, output, summary):
    assert f"{output}: {summary}" in cli("asm", "game.8o", "-o", output).stderr.splitlines()
