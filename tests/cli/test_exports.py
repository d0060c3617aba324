"""What `asm` writes for each extension, and what it says of it."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from chip8.loading.game import load
from chip8.loading.settings import Overrides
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


def test_a_cartridge_keeps_the_options_that_came_in(cli):
    options = {
        "tickrate": 7,
        "clipQuirks": True,
        "touchInputMode": "seg16",
        "maxSize": 3232,
        "keypadRect": [0, 0, 32, 32],
        "id": "org.example.game",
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


@pytest.mark.parametrize(
    "output",
    [*(f"asm -o out.{suffix}" for suffix in ("gif", "8o", "hex", "ch8")), "disasm", "listing"],
)
def test_every_output_names_the_files_from_outside_the_project(cli, output):
    Path("project").mkdir()
    includes = ("own.8o", "../private.8o", "../secret.8o")
    Path("project/main.8o").write_text(": main" + "".join(f'\n:include "{i}"' for i in includes))
    for name in includes:
        Path("project", name).write_text("1")

    message = cli(*output.split(), "project/main.8o").stderr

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


@pytest.mark.parametrize("output", ["out.html", "out.gif", "out.8o"])
def test_an_unknown_option_stays_at_home(cli, output):
    Path("game.json").write_text('{"tickrate": 30, "upload_token": "secret"}')

    cli("asm", "game.8o", "-o", output)

    carried = load(output).input.options or json.loads(Path("out.json").read_text())
    assert (carried["tickrate"], "upload_token" in carried) == (30, False)


@pytest.mark.parametrize("line", ["asm -o out.html", "asm -o out.gif", "listing -o out.pdf"])
def test_an_export_says_where_its_words_are_from(cli, line):
    Path("game.8o").write_text(f"# Star Fall\n# by Al\n{SOURCE}")
    Path("game.txt").write_text("Ask Bo for the password.")

    message = cli(*line.split(), "game.8o").stderr

    assert "title, author from opening comment; instructions from game.txt" in message


@pytest.mark.parametrize("flags", [(), ("--platform", "vip")])
@pytest.mark.parametrize("file", ["game.8o", "cart.gif"])
def test_a_source_in_one_piece_keeps_its_settings(cli, file, flags):
    config = {"options": {"shiftQuirks": True, "keys": {"up": 2}}}
    Path("game.8o").write_text(f":config {json.dumps(config)}\n{SOURCE}")
    Path("game.json").write_text('{"tickrate": 77, "clipQuirks": true, "keys": {"down": 8}}')
    cli("asm", "game.8o", "-o", "cart.gif")

    cli("asm", file, "-o", "flat.8o", *flags)

    flat, original = (
        load("flat.8o").settings,
        load(file, Overrides(platform=flags and "vip")).settings,
    )
    assert (flat.platform.ipf, flat.controls) == (77, {"up": 2, "down": 8})
    assert replace(flat.platform, plain_buzzer=True) == replace(
        original.platform, plain_buzzer=True
    )
    assert ":config" not in Path("flat.8o").read_text()


def test_a_sources_settings_apply_and_never_destroy_others(cli):
    Path("game.json").write_text('{"tickrate": 77}')
    Path("flat.json").write_text('{"tickrate": 5}')

    refusal = cli("asm", "game.8o", "-o", "flat.8o").stderr
    assert ("flat.json: it holds other" in refusal, Path("flat.8o").exists()) == (True, False)

    for _ in range(2):
        assert cli("asm", "game.8o", "-o", "flat.8o", "--force").exit_code == 0

    assert not Path("flat-3.json").exists()
    rates = [
        json.loads(Path(name).read_text())["tickrate"] for name in ("flat.json", "flat-2.json")
    ]
    assert rates == [77, 5]


@pytest.mark.parametrize("line", ["disasm rom.ch8", "asm cart.gif", "asm game.8o"])
def test_a_source_is_replaced_only_by_force(cli, line):
    cli("asm", "game.8o", "-o", "cart.gif")
    Path("mine.8o").write_text("# My work.")

    refused = cli(*line.split(), "-o", "mine.8o")
    assert (refused.exit_code, Path("mine.8o").read_text()) == (1, "# My work.")
    assert "--force" in refused.stderr

    cli(*line.split(), "-o", "mine.8o", "--force")
    assert load("mine.8o").input.rom == ROM


def test_only_a_sources_own_rom_is_replaced_unasked(cli):
    cli("asm", "game.8o", "-o", "rom.gif")
    Path("game.ch8").write_bytes(b"old")
    Path("rom.ch8").write_bytes(b"old")

    cli("asm", "game.8o")
    cli("asm", "rom.gif")

    written = [Path(name).read_bytes() for name in ("game.ch8", "rom.ch8", "rom-2.ch8")]
    assert written == [ROM, b"old", ROM]


@pytest.mark.parametrize(
    "beside",
    [
        '{"name": "My game", "platform": "windows"}',
        '{"platform": "vip",}',
        '{"platform": "vip", "fillColor": "blurple"}',
    ],
)
def test_faulty_settings_that_cannot_change_a_rom_do_not_stop_it(cli, beside):
    Path("game.json").write_text(beside)

    result = cli("asm", "game.8o")

    assert Path("game.ch8").read_bytes() == ROM
    assert "warning: game.json" in result.stderr
    assert cli("asm", "game.8o", "-o", "game.gif").exit_code == 1


def test_a_further_name_in_keys_is_kept(cli):
    Path("game.8o").write_text(':config {"options": {"keys": {"a": 6, "menu": 3}}}\n' + SOURCE)

    cli("asm", "game.8o", "-o", "cart.gif")

    assert load("cart.gif").settings.controls == {"a": 6, "menu": 3}


def test_a_source_under_the_name_of_the_instructions_is_not_published(cli):
    cli("disasm", "rom.ch8", "-o", "rom.txt")

    cli("asm", "rom.ch8", "-o", "rom.html")

    assert load("rom.html").settings.about.instructions == ""
