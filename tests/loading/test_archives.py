"""ZIP and gzip files, and folders of programs."""

import gzip
import io
import json
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chip8.loading.files.archives import Archive, is_collection, is_program
from chip8.loading.game import load
from chip8.loading.settings.about import About
from octo.errors import InputError

ROM = bytes.fromhex("63071202")
OTHER = bytes.fromhex("64011202")
SOURCE = ": main v3 := 7 loop again"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"Game/": "", "Game/readme.txt": "Press nothing.", "Game/GAME.CH8": ROM},
        {"game.ch8": ROM, "game.8o": ": main", "shot.gif": "GIF89a", "__MACOSX/._game.ch8": OTHER},
        {"game.8o": SOURCE, "shot.gif": "GIF89a", "LICENSE": "Do as you please."},
        {"PONG": ROM, "README": "Two bats and a ball.\n"},
        {"game.dat": ROM},
        {"game.8o": SOURCE, "art.bin": OTHER, "font": OTHER},
        {"PONG": ROM, ".git/index": OTHER},
        {"": "", "./game.ch8": ROM},
    ],
)
@pytest.mark.parametrize("name", ["GAME.ZIP", "download"])
def test_a_zip_of_one_program_is_that_program(files, name):
    Path(name).write_bytes(zipped(files))
    game = load(name)
    assert (game.input.rom, game.files, is_collection(name)) == (ROM, [Path(name)], False)


def programs_in(file):
    return [f"{file}/{member}" for member in Archive(Path(file), file).programs()]


def test_what_a_source_includes_is_no_program():
    source = b':include "lib/Font.rom"\n:include "lib/text.8o"\n: main loop again'
    files = {"main.8o": source, "lib/font.rom": ROM, "lib/text.8o": b": text ;"}
    Path("project.zip").write_bytes(zipped(files))
    assert programs_in("project.zip") == ["project.zip/main.8o"]


def test_a_source_includes_its_neighbours_and_the_kit(cli):
    main = ': main loop again\n:include "lib/part.8o"\n:include "kit/copy.8o"'
    files = {"g/main.8o": main, "g/lib/part.8o": '7\n:include "../art.bin"', "g/art.bin": "<B"}
    Path("project.zip").write_bytes(zipped(files))
    zipfile.ZipFile("project.zip").extractall()
    Path("main.ch8").touch()

    result = cli("asm", "project.zip", "-o", "main.ch8")

    assert Path("main.ch8").read_bytes() == load("g/main.8o").input.rom
    assert Path("main.ch8").read_bytes().startswith(b"\x12\x00\x07<B")
    assert "warning" not in result.stderr


@pytest.mark.parametrize("name", ["mine.bin", "../mine.bin", "{folder}/mine.bin"])
def test_a_source_in_a_zip_cannot_include_the_users_files(name):
    Path("mine.bin").write_bytes(OTHER)
    source = f': main\n:include "{name.format(folder=Path.cwd())}"'
    Path("project.zip").write_bytes(zipped({"main.8o": source}))

    with pytest.raises(InputError, match=r"main\.8o:2:10: error: .* there is no such file"):
        load("project.zip")


def test_a_zip_of_several_lists_names_that_load():
    Path("pack.zip").write_bytes(zipped({"games/b.ch8": OTHER, "games/A.ch8": ROM}))
    assert is_collection("pack.zip")
    assert [load(file).input.rom for file in programs_in("pack.zip")] == [ROM, OTHER]
    with pytest.raises(InputError, match=r"2 programs; name one, as in 'pack\.zip/games/A\.ch8'"):
        load("pack.zip")
    with pytest.raises(InputError, match=r"did you mean 'games/b\.ch8'"):
        load("pack.zip/games/b.ch9")


def test_options_instructions_and_extension_count_inside_a_zip():
    files = {"g/a.sc8": ROM, "g/a.json": '{"tickrate": 77}', "g/a.txt": "Press 5.\r\n"}
    Path("a.zip").write_bytes(zipped(files))
    found = load("a.zip").settings
    assert (found.platform.name, found.platform.ipf) == ("schip", 77)
    assert (found.title, found.about.instructions) == ("a", "Press 5.")


def test_a_gzip_is_read_by_the_name_inside_it():
    Path("a.sc8.GZ").write_bytes(gzip.compress(ROM))
    Path("b.8o.gz").write_bytes(gzip.compress(SOURCE.encode()))
    assert (load("a.sc8.GZ").input.rom, load("b.8o.gz").input.rom) == (ROM, ROM)
    assert load("a.sc8.GZ").settings.platform.name == "schip"


def test_a_zip_on_standard_input(cli):
    result = cli("run", "-", "--json", stdin=zipped({"a.ch8": ROM}))
    assert '"v": [0, 0, 0, 7' in result.stdout


def with_password(data):
    flags = data.index(b"PK\1\2") + 8
    return data[:flags] + b"\1" + data[flags + 1 :]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({}), "holds no program"),
        (lambda: zipped({"a.ch8": ROM})[:-30], "damaged"),
        (lambda: with_password(zipped({"a.ch8": ROM})), "password"),
        (lambda: zipped({"a.ch8": bytes(17 * 2**20)}), "larger than the limit"),
        (lambda: gzip.compress(bytes(17 * 2**20), 1), "larger than the limit"),
        (lambda: gzip.compress(ROM)[:-6], "damaged"),
        (lambda: zipped({"a.ch8": zipped({"b.ch8": ROM})}), "ZIP"),
    ],
)
def test_a_bad_archive_is_explained(make, cause):
    Path("a").write_bytes(make())
    with pytest.raises(InputError, match=f"^a.*{cause}"):
        load("a")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2]),
    st.integers(4, 200),
    st.integers(1, 255),
)
def test_a_damaged_byte_never_gives_another_rom(method, place, change):
    data = bytearray(zipped({"a.ch8": ROM * 9}, method))
    data[place % len(data)] ^= change
    Path("a.zip").write_bytes(data)
    try:
        rom = load("a.zip").input.rom
    except InputError:
        return
    assert rom == ROM * 9


def test_a_folder_lists_its_programs():
    files = {"b.CH8": ROM, "PONG": ROM, "README": b"Read me.", "b.txt": b"x", ".c.ch8": ROM}
    Path("pack/more").mkdir(parents=True)
    for name, content in (files | {"more/a.8o": b""}).items():
        Path("pack", name).write_bytes(content)
    assert is_collection("pack")
    found = {path.name for path in Path("pack").rglob("*") if is_program(path)}
    assert found == {"b.CH8", "a.8o", "PONG"}


def test_what_asm_unpacks_is_named_without_the_gz(cli):
    Path("game.8o.gz").write_bytes(gzip.compress(b": main loop v0 += 1 again"))

    cli("asm", "game.8o.gz")

    assert Path("game.ch8").read_bytes() == bytes.fromhex("7001 1200")


def test_each_member_of_a_pack_gets_its_own_name(cli):
    Path("pack.zip").write_bytes(zipped({"a/pong.ch8": ROM, "b/pong.ch8": OTHER, "ant.sc8": ROM}))

    for file in programs_in("pack.zip"):
        cli("asm", file)

    written = {path.name: path.read_bytes() for path in Path().glob("*8")}
    assert written == {"pong.ch8": ROM, "pong-2.ch8": OTHER, "ant.sc8": ROM}


def test_options_are_found_in_any_case_and_behind_backslashes():
    options = '{"tickrate": 77}'
    Path("a.zip").write_bytes(zipped({"g\\PONG.CH8": ROM, "g\\Pong.json": options}))
    Path("PONG.CH8").write_bytes(ROM)
    Path("Pong.json").write_text(options)

    files = ("a.zip", "a.zip/g/PONG.CH8", "PONG.CH8")
    assert [load(file).settings.platform.ipf for file in files] == [77, 77, 77]


def test_a_member_that_lies_about_its_size_is_not_unpacked_whole():
    data = bytearray((Path(__file__).parent / "zeros.zip").read_bytes())  # 400 MiB, in bzip2.
    size = data.index(b"PK\1\2") + 24
    data[size : size + 4] = (100).to_bytes(4, "little")
    Path("a.zip").write_bytes(data)

    tracemalloc.start()
    with pytest.raises(InputError, match="damaged"):
        load("a.zip")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 150 * 2**20


def test_chip8archive_describes_its_roms_in_programs_json():
    entry = {"title": "Pong", "authors": ["Al", "Bo"], "release": "2015-09-21", "desc": "Hit it."}
    index = json.dumps({"pong": entry | {"platform": "chip8", "options": {"tickrate": "7"}}})
    Path("a.zip").write_bytes(zipped({"top/roms/pong.ch8": ROM, "top/programs.json": index}))
    zipfile.ZipFile("a.zip").extractall()

    for found in (load("a.zip").settings, load("top/roms/pong.ch8").settings):
        assert (found.platform.name, found.platform.ipf, found.guessed) == ("xochip", 7, False)
        assert found.about == About("Pong", "Al, Bo", "2015", instructions="Hit it.")
