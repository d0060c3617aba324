import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = ": main\n\tclear\n"


@pytest.fixture(autouse=True)
def game(cli):
    Path("game.8o").write_text(SOURCE)


def test_writes_beside_the_source_and_reports_the_room(cli):
    result = cli("asm", "game.8o")

    assert Path("game.ch8").read_bytes() == b"\x00\xe0"
    assert (result.stdout, result.stderr) == ("", "game.ch8: 2 bytes, 3,582 free of 4K\n")
    assert "3,230 free on vip" in cli("asm", "game.8o", "--platform", "VIP").stderr


def test_pipes(cli):
    assert cli("asm", "-", stdin=SOURCE).stdout_bytes == b"\x00\xe0"
    assert json.loads(cli("asm", "-", "--json", stdin=SOURCE).stdout)["size"] == 2


def test_a_bundled_game_is_written_to_the_current_folder(cli):
    assert cli("asm", "mini_lights_out").exit_code == 0
    assert Path("mini_lights_out.ch8").exists()


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (": main 256", []),
        (": main hires", ["--platform", "vip"]),
        (": main\n:if A\n:end", ["--no-preprocess"]),
        (SOURCE, ["--symbols", "no/such/folder.csv"]),
        (SOURCE, ["--symbols", "game.8o"]),
        (': main\n:include "game.ch8"', []),
    ],
)
def test_a_failure_leaves_every_file_as_it_was(cli, source, options):
    Path("game.8o").write_text(source)
    Path("game.ch8").write_text("old")

    assert cli("asm", "game.8o", *options).exit_code == 1
    assert {file.name: file.read_text() for file in Path().iterdir()} == {
        "game.8o": source,
        "game.ch8": "old",
    }


@pytest.mark.parametrize(
    "options",
    [
        "--platform gameboy",
        "-D A=1",
        "--json -o -",
        "--symbols game.ch8",
        "--options game.json",
    ],
)
def test_bad_usage(cli, options):
    assert cli("asm", "game.8o", *options.split()).exit_code == 2


def test_a_rom_is_not_a_source(cli):
    Path("rom.ch8").write_bytes(b"\x00\xe0")
    Path("rom.8o").write_bytes(b"\x00\xe0\xa2\x2a\x60\x0c\x12\x00")

    assert "chip8 disasm" in cli("asm", "rom.ch8").stderr
    assert "binary data; if it is a ROM" in cli("asm", "rom.8o").stderr


def test_json_for_editors(cli):
    Path("bad.8o").write_text(": main\n: main")
    Path("trap.8o").write_text(":const K 1 : main K")

    results = [cli("asm", name, "--json") for name in ("bad.8o", "trap.8o", "absent.8o")]

    bad, trap, absent = (json.loads(result.stdout) for result in results)
    assert [(each.exit_code, each.stderr) for each in results] == [(1, ""), (0, ""), (1, "")]
    (error,) = bad["diagnostics"]
    assert [error[key] for key in ("file", "line", "column", "length")] == ["bad.8o", 2, 3, 4]
    assert error["notes"][0]["line"] == 1
    assert (trap["ok"], trap["size"], trap["diagnostics"][0]["severity"]) == (True, 2, "warning")
    assert not absent["ok"]
    assert "no such file" in absent["diagnostics"][0]["message"]


def test_symbols_hold_no_formula(cli):
    Path("game.8o").write_text(
        ':calc =SUM(A1) { -7 / 2 } : main :alias @x v2 :breakpoint "a,\\r\\"b\\"" '
        ':monitor 0x300 4 :monitor @x "+%i"'
    )

    cli("asm", "game.8o", "--symbols", "names.csv")

    with Path("names.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [
            ["type", "name", "value"],
            ["breakpoint", 'a,\ufffd"b"', "512"],
            ["constant", "main", "512"],
            ["constant", "'=SUM(A1)", "-3"],
            ["alias", "unpack-hi", "0"],
            ["alias", "unpack-lo", "1"],
            ["alias", "'@x", "2"],
            ["monitor", "768", "4"],
            ["monitor", "'@x", "'+%i"],
        ]


@pytest.mark.parametrize("options", [[], ["--platform=vip"]])
def test_start_up_imports_little(options):
    command = [sys.executable, "-X", "importtime", "-m", "chip8", "asm", "game.8o", *options]

    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr

    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "octo.assembler" in imported
    assert imported.isdisjoint({"numpy", "pygame", "PIL"})


def test_room_for_code_is_told_where_memory_goes_on_past_it(cli):
    Path("game.8o").write_text(": main clear\n:segment data\n:org 0x2000 1\n:segment code\nclear")

    assert "57,343 free of 64K, 3,580 of them for code below 0x1000" in cli("asm", "game.8o").stderr
    assert json.loads(cli("asm", "game.8o", "--json").stdout)["code_free"] == 3580


def test_free_space_counts_from_the_origin(cli):
    Path("game.8o").write_text(":origin 0x600\n: main clear")

    assert "2 bytes, 2,558 free of 4K" in cli("asm", "game.8o").stderr


def test_symbols_cannot_steer_the_terminal(cli):
    Path("game.8o").write_text(': main : "\x1b[2J" :breakpoint "\x9b1m"', encoding="utf-8")

    assert cli("asm", "game.8o", "--symbols", "-").stdout.count("\ufffd") == 2


def test_chiplets_config_sets_the_options(cli):
    Path("game.8o").write_text(':config { "options": {"tickrate": 7} }\n: main loop v0 += 1 again')

    state = json.loads(cli("run", "game.8o", "--frames", "2", "--json").stdout)

    assert state["instructions"] == 14
