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


@pytest.mark.parametrize(
    ("config", "error"),
    [
        (
            '{ "options": {\n "tickRate": 5 } }',
            "2:2: error: there is no option called 'tickRate'; did",
        ),
        ('{ "options": {\n\n"fillColor": "#GG" } }', "3:1: error: fillColor must be a colour"),
        (
            '{ "options": {\n"touchInputMode": "pad" } }',
            "2:1: error: touchInputMode must be one of",
        ),
        ('{ "options": {\n"quirks": {"sprits_wrap": 1} } }', "2:1: error: there is no quirk"),
        ('{ "tickrate": 5 }', """1:1: error: ':config' takes JSON, as in { "options":"""),
        ('{ "options": {}, "tickrate": 5 }', "1:1: error: ':config' takes JSON"),
        ('{ "options": {\n"tickrate" 5 } }', "2:12: error: ':config' is not valid JSON"),
    ],
)
def test_config_is_checked_at_its_line(cli, config, error):
    Path("game.8o").write_text(f":config {config}\n: main loop again")

    assert f"game.8o:{error}" in cli("asm", "game.8o").stderr
    assert not Path("game.ch8").exists()


@pytest.mark.parametrize("place", ["config", "beside"])
def test_the_platform_in_the_settings_is_the_target(cli, place):
    def assemble(platform, code):
        config = json.dumps({"options": {"platform": platform}})
        Path("game.json").write_text(config if place == "beside" else "{}")
        Path("game.8o").write_text(f":config {config}" * (place == "config") + f"\n{code}")
        return cli("asm", "game.8o").stderr

    assert "game.8o:2:8: error: 'hires' needs SUPER-CHIP" in assemble("vip", ": main hires")
    assert "2 bytes, 3,230 free on vip" in assemble("vip", ": main clear")
    assert "game.8o:2:1: error: the program is being" in assemble("vip", ":origin 0x300 : main")
    assemble("eti660", ": main loop again")
    assert Path("game.ch8").read_bytes().hex() == "1600"


@pytest.mark.parametrize("code", ["loop again", "if v0 == 1 begin end", "loop while v0 key again"])
def test_a_jump_that_would_wrap_is_an_error(cli, code):
    Path("game.8o").write_text(f": main jump far :org 0xFFE : far clear\n{code}")

    assert cli("asm", "game.8o").stderr.count("game.8o:2:") == 1
    assert not Path("game.ch8").exists()


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_mnemonics_get_one_error(cli, case):
    Path("count.asm").write_text(case('; 5" tall\nstart:\n\tld v3, 7\nspin: add v3,1\n\tjp spin\n'))

    message = cli("asm", "count.asm").stderr

    assert message.startswith("count.asm:3:2: error: this source is in mnemonics")
    assert message.count("error:") == 1


@pytest.mark.parametrize(
    ("code", "encoding", "warns"),
    [
        (':stringmode s "é" { :byte CHAR } s "é"', "cp1252", True),
        (':stringmode s "é" { :byte CHAR } s "é"', "utf-8", False),
        (':byte { strlen "café" }', "cp1252", False),
        (':stringmode s "é" { :byte VALUE } s "é"', "cp1252", False),
        (':stringmode s "é" { 1 } :stringmode s "a" { CHAR } s "éa"', "cp1252", False),
        (':breakpoint "café" # café', "cp1252", False),
    ],
)
def test_windows_1252_is_named_if_it_decides_a_byte(cli, code, encoding, warns):
    Path("game.8o").write_text(f": main\n\tclear\n\t{code}\n", encoding=encoding)

    result = cli("asm", "game.8o")

    assert (result.exit_code, "read as Windows-1252" in result.stderr) == (0, warns)


@pytest.mark.parametrize(
    ("beside", "builds"),
    [
        ('{"tickrate": 30,}', True),
        ('{"version": 3, "keys": [1]}', True),
        ('{"platform": "eti660",}', False),
    ],
)
def test_bad_settings_stop_a_rom_only_if_they_could_change_it(cli, beside, builds):
    Path("game.8o").write_text(": main loop again")
    Path("game.json").write_text(beside)

    assert (cli("asm", "game.8o").exit_code == 0) == builds


def test_a_misspelt_control_in_config_is_an_error(cli):
    Path("game.8o").write_text(': main loop again\n:config {"options": {"keys": {"upp": 5}}}')

    assert "2:22: error: there is no control called 'upp'" in cli("asm", "game.8o").stderr
