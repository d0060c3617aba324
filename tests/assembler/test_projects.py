"""The preprocessor: includes, segments and conditions."""

from pathlib import Path

import pytest
from PIL import Image

import octo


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
    monkeypatch.setattr("octo.assembler.preprocess.project.MAX_INCLUDES", 100)
    files = {f"{level}.8o": f':include "{level + 1}.8o"\n' * 2 for level in range(30)}

    assert "more includes than" in str(error_of(build, ':include "0.8o"', files | {"30.8o": ""}))


def test_a_constant_reaches_later_files_and_guards_hold(build):
    files = {
        "config.8o": ":const FAST 1",
        "once.8o": ":unless ONCE :const ONCE 1 2 :end",
        "game.8o": ':if FAST 1 :else 9 :end :include "once.8o"',
    }
    main = ': main :include "config.8o" :include "game.8o" :include "once.8o" 3'

    assert build(main, files).rom == bytes([1, 2, 3])


def test_directives_share_a_line_but_not_with_comments_or_strings(build):
    main = ': main 1 :if A 9 ":end" # :end\n:end :segment data 3 :segment code 2 # :if B'

    assert build(main).rom == bytes([1, 2, 3])


def test_a_condition_is_no_expression(build):
    assert "takes one name" in str(error_of(build, ": main\n:if A == 1\n1\n:end"))


@pytest.mark.parametrize(
    "source",
    [
        ":macro twice :if { :if :if } : main twice 7",
        ":macro skip A { 7 7 } : main skip :end",
        ":const :else 7 : main :byte :else 7",
        ":macro :pointer16 A { A A } : main :pointer16 7",
    ],
)
def test_what_octo_accepts_keeps_its_bytes(build, source):
    assert build(source).rom == b"\7\7"


def test_chiplets_pointer16_is_a_pointer(build):
    assert build(": main :pointer16 end-of-it :pointer16 { 1 } : end-of-it").rom.hex() == "02040001"


def test_libraries_come_from_the_nearest_node_modules(build):
    files = {
        "src/deep/game.8o": ':include "@kit/font/a.8o" :include "@kit/sound.8o"',
        "src/node_modules/@kit/font/a.8o": '1 :include "b.8o"',
        "src/node_modules/@kit/font/b.8o": "2",
        "node_modules/@kit/font/a.8o": "9",
        "node_modules/@kit/sound.8o": "3",
    }

    program = build(': main :include "src/deep/game.8o"', files)

    assert program.rom == bytes([1, 2, 3])
    assert program.statement_at(0x202).location.file == str(Path("node_modules/@kit/sound.8o"))


def test_a_source_may_state_its_origin():
    program = octo.assemble(":origin 0x600\n: main jump main")

    assert (program.origin, program.rom.hex()) == (0x600, "1600")
    assert octo.assemble(program.standalone_source).rom == program.rom
    with pytest.raises(octo.AssemblyError, match="load at 0x300, not 0x600"):
        octo.assemble(program.standalone_source, origin=0x300)
    with pytest.raises(octo.AssemblyError, match="takes the address"):
        octo.assemble(":origin 0x1000 : main")


def test_a_label_that_looks_like_a_number_survives_in_one_piece(build):
    program = build(': main i := "1" :include "1.csv"', {"1.csv": "7,8"})

    assert program.rom.hex() == "a2020708"
