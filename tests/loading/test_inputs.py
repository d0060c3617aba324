import json
import subprocess
import sys
from pathlib import Path

import pytest

from chip8.loading.files import read_input
from octo.cartridge import Cartridge, write_cartridge
from octo.errors import InputError

SOURCE = '# Café\n:stringmode s "aé" { VALUE }\n: main\n\tv0\u00a0:= 1\n\ts "é"\n'
ROM = b"\x60\x01\x01"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["GAME.8O", "game.txt"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_sources_as_people_save_them(name, line_end, encoding):
    Path(name).write_bytes(SOURCE.replace("\n", line_end).encode(encoding))

    assert read_input(name).rom == ROM


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("A.CH8", b"ab cd"),
        ("PONG", ROM),
        ("short", b"\x6a\x42\xa2\xea"),
        ("marked", b"\xff\xfe\0\1"),
    ],
)
def test_roms_are_taken_as_they_are(name, content):
    Path(name).write_bytes(content)

    input = read_input(name)

    assert (input.rom, input.program, input.files) == (content, None, [Path(name)])


def test_a_cartridge_is_known_by_its_content():
    Path("download").write_bytes(write_cartridge(Cartridge(SOURCE, {"tickrate": 7}), "a"))

    input = read_input("download")

    assert (input.rom, input.options) == (ROM, {"tickrate": 7})


def test_a_file_wins_over_a_bundled_game_but_a_folder_does_not():
    Path("mini_lights_out").mkdir()
    assert read_input("mini_lights_out").path.name == "mini_lights_out.8o"

    Path("mini_lights_out").rmdir()
    Path("mini_lights_out").write_bytes(ROM)
    assert read_input("mini_lights_out").rom == ROM


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(2**24 + 1), "limit"),
        (b"\n\n<!DOCTYPE html>" + b" " * 100_000, "saved web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"404: Not Found", "error message"),
        (b"PK\3\4\0\0", "ZIP"),
        (b"7z\xbc\xaf\x27\x1c\0\4", "7-Zip"),
        (b"Rar!\x1a\x07\0", "RAR"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "JPEG"),
        (b"HPHP48-E\x2c\x2a\x90\0\0\x12\0", "HP-48"),
        (SOURCE.encode(), "Octo source"),
        (b"; A counter.\r\nstart:\r\n  LD V0, 1\r\n  JP start\r\n", "but text"),
        ("start:\n  LD V0, 1\n  JP start\n".encode("utf-16"), "but text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_rom_is_named(content, cause):
    Path("a.ch8").write_bytes(content)

    with pytest.raises(InputError, match=f"a.ch8: .*{cause}"):
        read_input("a.ch8")


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("pong", "did you mean 'pong.8o'"),
        ("pnog.8o", "did you mean 'pong.8o'"),
        ("mini_light_out", "did you mean 'mini_lights_out'"),
        ("tetris", "chip8 games"),
        ("no/such/folder.8o", "cannot read it"),
        (".", "folder"),
        ("", "no such file"),
    ],
)
def test_a_missing_file_gets_a_hint(name, hint):
    Path("pong.8o").touch()

    with pytest.raises(InputError, match=hint):
        read_input(name)


def test_a_plain_rom_needs_no_parser():
    Path("a.ch8").write_bytes(ROM)
    code = "import sys, chip8.loading.files as i; i.read_input('a.ch8'); print(*sys.modules)"

    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert {"lark", "octo.assembler"}.isdisjoint(modules)


def page(**data):
    return f"<!-- A game -->\n<script>data={json.dumps(data)}</script>\n<body></body>\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_octos_page_gives_its_source_options_and_rom(encoding):
    text = page(program=": main v0 := 1 1 # </script>", options={"tickrate": 7}, rom=list(ROM))
    Path("index.html").write_text(text, encoding=encoding, newline="\r\n")

    input = read_input("index.html")

    assert (input.rom, input.options, input.program.labels) == (ROM, {"tickrate": 7}, {"main": 512})


@pytest.mark.parametrize("source", [": main v0 := 2", "broken", None])
def test_a_pages_rom_counts_where_its_source_disagrees(source):
    Path("index.html").write_text(page(program=source, rom=[0x60, None, 1]))
    input = read_input("index.html")
    assert (input.rom, input.program) == (b"\x60\0\1", None)


@pytest.mark.parametrize("text", [page(rom=[256]), page(rom=[1])[:40], page(), page(rom="*")])
def test_a_damaged_page_is_refused(text):
    Path("index.html").write_text(text)
    with pytest.raises(InputError, match=r"index\.html.*(damaged|empty)"):
        read_input("index.html")


@pytest.mark.parametrize("origin", [0x200, 0x300, 0x600])
@pytest.mark.parametrize(
    "writing", [("asm", "b.HEX"), ("asm", "b.gif"), ("listing", "b.txt"), ("disasm", "b.8o")]
)
def test_what_a_command_writes_is_read_back_at_its_address(cli, writing, origin):
    command, name = writing
    Path("a.8o").write_text(f":origin {origin} : main v0 := 1 loop again")
    assert cli(command, "a.8o", "-o", name).exit_code == 0
    Path(name).rename("download")

    input = read_input("download")

    assert (input.rom, input.origin) == (read_input("a.8o").rom, origin)


@pytest.mark.parametrize(
    ("name", "content", "origin"),
    [
        ("a.ch8", b":020000020020DC\r\n:030000006001019B\r\n", 0x200),
        ("a.hex", b":030000006001019B\n", None),
        ("a.bin", b"\x91\xbb\xff\x01".ljust(512, b"\0") + ROM, 0x200),
    ],
    ids=["segment", "counted from 0", "dump of a VIP"],
)
def test_load_addresses(name, content, origin):
    Path(name).write_bytes(content + b":00000001FF\n" * content.startswith(b":"))
    input = read_input(name)
    assert (input.rom, input.origin) == (ROM, origin)


FIRST_RECORD, END_RECORD = ":040200006001610236", ":00000001FF"


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (":040208006307120076", "no record holds 0204 to 0207"),
        (":0104000007F4", "no record holds 0204 to 03FF"),
        (":01FF000007F9", "no record holds 0204 to FEFF"),
        (";040204006307120674", "a.hex:2"),
    ],
)
def test_a_lost_record_is_refused(cli, second, cause):
    Path("a.hex").write_text(f"{FIRST_RECORD}\n{second}\n{END_RECORD}\n")
    result = cli("asm", "a.hex", "-o", "-")
    assert (result.exit_code, cause in result.stderr) == (1, True)


def test_emma_02s_key_map_is_no_part_of_the_program():
    Path("a.hex").write_text(f"{FIRST_RECORD}\n:05FF00004348495038A0\n; The end.\n:0000000000\n")
    assert read_input("a.hex").rom == bytes.fromhex("60016102")


def test_an_old_page_of_octos_has_only_a_source(cli):
    data = '{"program": ": main v3 := 7 loop again", "options": {"tickrate": 20}}'
    Path("old.html").write_text(f"<!-- Octo -->\n<script>data={data}</script>\n")
    assert read_input("old.html").rom == bytes.fromhex("63071202")


def test_playing_on_past_a_full_stack_is_told_once(cli):
    Path("leak.ch8").write_bytes(bytes.fromhex("70012200"))
    told = [cli("run", "leak.ch8", "--frames", n).stderr.count("overflowed") for n in (1, 30)]
    assert told == [0, 1]
