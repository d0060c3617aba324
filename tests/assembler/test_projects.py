"""The preprocessor: includes, segments and conditions."""

from pathlib import Path

import pytest
from PIL import Image

import octo


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Write the files, and assemble main.8o."""
    monkeypatch.chdir(tmp_path)

    def assemble(main, others=None, **options):
        for name, content in {"main.8o": main, **(others or {})}.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        program = octo.assemble_file("main.8o", **options)
        assert octo.assemble(program.standalone_source, preprocess=False).rom == program.rom
        return program

    return assemble


def draw(name, rows):
    picture = Image.new("L", (len(rows[0]), len(rows)))
    picture.putdata([255 * (pixel == "#") for row in rows for pixel in row])
    picture.save(name)


def error_of(build, *arguments):
    with pytest.raises(octo.AssemblyError) as caught:
        build(*arguments)
    return caught.value


def test_include_is_relative_to_the_including_file(build):
    files = {"lib/a.8o": '2\n:include "b.8o"', "lib/b.8o": "# Three.\n3"}

    program = build(': main 1\n:include "lib\\a.8o" # Two.\n4', files)

    assert program.rom == bytes([1, 2, 3, 4])
    assert program.statement_at(0x202).location == (str(Path("lib/b.8o")), 2, 1)
    assert program.files == [Path("main.8o"), Path("lib/a.8o"), Path("lib/b.8o")]


def test_each_file_starts_in_code_and_its_includer_resumes(build):
    main = ': main\n:segment data\n4\n:include "a.8o"\n6\n  :SEGMENT Code\n2\n'

    assert build(main, {"a.8o": "1\n:segment data\n5"}).rom == bytes([1, 2, 4, 5, 6])


@pytest.mark.parametrize(
    ("defines", "expected"), [((), [3, 4]), (["A"], [2]), (["A", "B"], [1]), (["B"], [3])]
)
def test_conditions_nest(build, defines, expected):
    source = ": main|:if A|:if B|1|:else|2|:end|:else # c|3|:unless B|4|:end|:end"

    assert build(source.replace("|", "\n"), defines=defines).rom == bytes(expected)


@pytest.mark.parametrize(
    ("definition", "is_set"),
    [
        (":const A 1", True),
        (":const A 0b0", True),
        (":const A 0 # Off.", False),
        (":const A 0x0", False),
        (":calc A { 1 }", False),
        (':include "a.8o"', True),
        (":const B 0 :const A 2 # Shares a line.", True),
    ],
)
def test_constants_set_names_as_in_octopus(build, definition, is_set):
    program = build(f"{definition}\n: main\n:if A\n1\n:end", {"a.8o": ":const A 1"})

    assert len(program.rom) == is_set


def test_guarded_files_may_include_each_other(build):
    guarded = ':unless {0}\n:const {0} 1\n:include "{1}.8o"\n{2}\n:end\n'
    files = {"a.8o": guarded.format("A", "b", 1), "b.8o": guarded.format("B", "a", 2)}

    assert build(': main\n:include "a.8o"', files).rom == bytes([2, 1])


def test_dropped_lines_may_hold_anything(build):
    main = ': main\n:if A\n:include "absent.8o"\n:segment data\n"half a string\n:end\n1\n'

    assert build(main).rom == b"\1"


def test_plain_octo_keeps_its_own_meaning(build):
    assert build(':macro :end { 9 }\n: main\n:end\n:breakpoint "\n:if\n"').rom == b"\x09"
    assert build(": main\n:if\n:next :if 1", preprocess=False).rom.hex() == "220301"


def test_chiplet_settings_are_skipped(build):
    assert build(':config {\n "options": {"fillColor": "#FFF"}\n}\n: main 1').rom == b"\1"


def test_binary_files_are_bytes(build):
    files = {"a.BIN": b"1 2", "b.tiles": b"\1\2\xff"}

    assert build(': main\n:include "a.BIN"\n:include "b.tiles"', files).rom == b"1 2\1\2\xff"


def test_picture_is_cut_row_by_row(build):
    draw("my ship.png", ["#..............#", "##............##", "###..........###"])

    program = build(': main\n:include "my ship.png" 8x2\n')

    assert program.rom.hex(" ") == "80 c0 01 03 e0 00 07 00"
    assert list(program.labels)[1:] == ["my ship-0-0", "my ship-1-0", "my ship-0-1", "my ship-1-1"]
    assert program.statement_at(0x203).location.line == 2


@pytest.mark.parametrize(
    ("size", "modifiers", "labels"),
    [
        ((16, 16), "", ["p-0-0"]),
        ((8, 16), "", ["p-0-0", "p-0-1"]),
        ((32, 16), "16x16", ["p-0-0", "p-2-0"]),
        ((8, 4), "no-labels", []),
    ],
)
def test_sprite_size(build, size, modifiers, labels):
    Image.new("1", size, 1).save("p.bmp")

    program = build(f': main\n:include "p.bmp" {modifiers}')

    assert list(program.labels) == ["main", *labels]
    assert program.rom == b"\xff" * (size[0] * size[1] // 8)


def test_brightness_is_the_average_of_the_colours(build):
    picture = Image.new("RGBA", (8, 1))
    picture.putdata(
        [(128, 128, 128, 255), (129, 128, 128, 255), (0, 255, 0, 255), (255,) * 3 + (0,)]
    )
    picture.save("p.png")
    deep = Image.new("I;16", (8, 1))
    deep.putdata([0x7000, 0x9000])
    deep.save("deep.png")

    assert build(': main\n:include "p.png"\n:include "deep.png"').rom == bytes([0x50, 0x40])


def test_an_error_names_the_included_file_and_the_chain(build):
    files = {"a.8o": '\n\n:include "b.8o"', "b.8o": "clear\nv0 := 300"}

    error = error_of(build, ': main\n:include "a.8o"', files)

    (first,) = error.diagnostics
    places = [(each.file, each.line) for each in (first, *first.notes)]
    assert places == [("b.8o", 2), ("a.8o", 3), ("main.8o", 2)]
    assert error.files == [Path("main.8o"), Path("a.8o"), Path("b.8o")]


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        ('"tile.8o"', "no such file; did you mean 'tiles.8o'?"),
        ('"main.8o"', "includes itself"),
        ('"."', "not a file"),
        ("tiles.8o", "in double quotes"),
        ("\u201ctiles.8o\u201d", "curly quote"),
        ('"page.8o"', "saved web page"),
        ('"broken.png"', "damaged"),
        ('"narrow.png"', "not a multiple of 8"),
        ('"narrow.png" 12x1', "not a sprite size"),
        ('"narrow.png" no-label', "did you mean 'no-labels'?"),
        ('"narrow.png" [000 888 FFF]', "2, 4, 8 or 16 colours, not 3"),
        ('"narrow.png" [#000 #FFF]', "without '#'"),
        ('"narrow.png" 8x99999', "more pixels than the limit"),
        ('"@chipcode/fonts/dist/font.8o"', "'npm install @chipcode/fonts'"),
        ('"huge.png"', "more pixels than the limit"),
        ('"huge.bin"', "larger than all of memory"),
    ],
)
def test_bad_include_is_explained(build, directive, cause):
    Image.new("1", (12, 1)).save("narrow.png")
    Image.new("1", (1024, 1024)).save("huge.png")
    files = {"tiles.8o": "", "page.8o": "<html>", "broken.png": "PNG", "huge.bin": bytes(70_000)}

    (error,) = error_of(build, f": main\n:include {directive}", files).diagnostics

    assert error.line == 2
    assert cause in error.message


def test_a_missing_file_is_watched_too(build):
    assert Path("later.8o") in error_of(build, ':include "later.8o"').files


def test_includes_that_multiply_are_refused(build, monkeypatch):
    monkeypatch.setattr("octo.assembler.includes.MAX_INCLUDES", 100)
    files = {f"{level}.8o": f':include "{level + 1}.8o"\n' * 2 for level in range(30)}

    assert "more includes than" in str(error_of(build, ':include "0.8o"', files | {"30.8o": ""}))
