import itertools
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import octo
from octo.disassembler import program_for
from octo.listing import LAYOUTS, format_listing
from octo.listing.checks import line_check
from octo.listing.entries import entries
from octo.listing.typein import type_in


def listing(source, layout="viper", **options):
    return format_listing(octo.assemble(source), layout, **options).splitlines()[:-2]


def test_viper_layout(cli, tmp_path):
    (tmp_path / "game.8o").write_text(
        ": main\n clear # Wipe the screen\n va := 8\n draw-board\n"
        + " v0 += 1\n" * 5
        + "# Draws it.\n: draw-board ;"
    )
    rom = octo.assemble_file("game.8o").rom
    lines = cli("listing", "game.8o").stdout.splitlines()
    assert lines[:3] + lines[8:] == [
        "0200 MAIN:  00E0 -- Wipe the screen",
        "  02        6A08 -- va := 8",
        "  04        2210 -- draw-board",
        "",
        "     -- Draws it.",
        "     DRAW-BOARD:",
        "0210        00EE -- ;",
        "",
        f"Length 18 bytes, CRC-32 {zlib.crc32(rom):08X}",
    ]


def test_sprites_long_loads_odd_addresses_and_gaps():
    source = """
        : main  i := long ball  sprite v0 v0 3  jump odd
        : ball  0x60 0xF0
                0x60  # The bottom
        : odd   :next at v0 := 0
        :org 0x238
        : last  0
    """
    assert listing(source) == [
        "0200 MAIN:  F000 -- i := long ball",
        "  02        0208 -- (its address)",
        "  04        D003 -- sprite v0 v0 3",
        "  06        120B -- jump odd",
        "  08 BALL:  60F0 -- .##.....",
        "                 -- ####....",
        "  0A        60   -- .##.....  The bottom",
        "  0B ODD:   6000 -- v0 := 0 (AT is at 020C)",
        "     (020D-0237: 00) -- Nothing here but zeros",
        "0238 LAST:  00",
    ]


def test_a_plain_rom_takes_its_remarks_from_the_disassembler(cli, tmp_path):
    (tmp_path / "game.ch8").write_bytes(bytes.fromhex("A206 D001 1204 81"))
    assert cli("listing", "game.ch8").stdout.splitlines()[:5] == [
        "0200 MAIN:  A206 -- i := sprite-206",
        "  02        D001 -- sprite v0 v0 1",
        "  04        1204 -- again",
        "     SPRITE-206:",
        "  06        81   -- #......#",
    ]


def test_columns_are_read_downwards():
    assert listing(": main " + " ".join(f"v0 := {n}" for n in range(11)), "columns") == [
        "0200 6000          0206 6003          020C 6006          0212 6009",
        "  02 6001            08 6004            0E 6007            14 600A",
        "  04 6002            0A 6005          0210 6008",
    ]


def test_dump_has_eight_bytes_a_row():
    assert listing(": main 1 2 3 4 5 6 7 8 9", "dump") == [
        "0200  01 02 03 04 05 06 07 08",
        "0208  09",
    ]


def test_comments_cannot_steer_a_terminal():
    assert listing(": main clear # a\x1b[2Jb\x0cc") == ["0200 MAIN:  00E0 -- a\ufffd[2Jb c"]


@given(st.integers(0x200, 0xFFF8), st.binary(min_size=1, max_size=8))
def test_line_check_catches_any_wrong_digit_or_swap(address, data):
    digits = f"{address:04x}{data.hex()}"
    slips = {
        digits[:at] + new + digits[at + 1 :]
        for at in range(len(digits))
        for new in "0123456789abcdef"
    }
    for width in (1, 2):
        for a, b in itertools.combinations(range(0, len(digits), width), 2):
            parts = digits[:a], digits[b : b + width], digits[a + width : b], digits[a : a + width]
            slips.add("".join(parts) + digits[b + width :])
    for slip in slips - {digits}:
        assert line_check(int(slip[:4], 16), bytes.fromhex(slip[4:])) != line_check(address, data)


@pytest.mark.parametrize("layout", LAYOUTS)
@given(rom=st.binary(max_size=12) | st.binary(min_size=20, max_size=120), checksums=st.booleans())
def test_any_rom_round_trips(layout, rom, checksums):
    text = format_listing(program_for(rom, "game.ch8"), layout, checksums=checksums)
    assert type_in(text).rom == rom


awkward_pieces = st.sampled_from(
    [
        *("clear", "v0 := 1 # FACE 10", "i := long 0x0204", "if v0 < 3 then", "0x02", "0xFA 0xCE"),
        *("0 0 0", ":org { HERE + 1 }", ":org { HERE + 0x105 }", "\n# 0200 00E0\n", "2 4 2 6"),
        *(": face", ": 020a", ": be", ": --", ': "a b"', ": a-very-long-name", ": (0200-0201:"),
        *("\n# Length 2 bytes, CRC-32 00000000\n", "clear # [00]", ": ;x", ": a,b|c"),
    ]
)


@pytest.mark.parametrize("layout", ["viper", "columns"])
@given(pieces=st.lists(awkward_pieces, max_size=25), checksums=st.booleans())
def test_awkward_sources_round_trip(layout, pieces, checksums):
    once = [piece for n, piece in enumerate(pieces) if piece[:2] != ": " or piece not in pieces[:n]]
    program = octo.assemble(": main\n" + "\n".join(once))
    assert type_in(format_listing(program, layout, checksums=checksums)).rom == program.rom


def test_pages_of_columns_round_trip():
    program = octo.assemble(": main " + "v0 += 1 v1 += 2 " * 230 + ":org 0xFAC0 " + "1 2 3 " * 9)
    text = format_listing(program, "columns")
    assert text.count("\n\n") == 3
    assert type_in(text).rom == program.rom


def test_comments_stay_above_their_code_except_the_opening_ones():
    source = "# Title\n\n# About it.\n\n: main\n# Begin.\nclear"
    assert listing(source) == ["     -- Begin.", "0200 MAIN:  00E0 -- clear"]


def test_tables_show_values_and_long_pictures_are_dense():
    lines = listing(": main i := table load v1 : table 7 20 : picture" + " 0xF0 0x0F" * 41)
    assert lines[2].endswith("0714 -- 7, 20")
    assert lines[-1].endswith("F00F -- ####.... ....####")


def test_strips_that_make_one_picture_stand_side_by_side():
    lines = listing(": main i := wide sprite v0 v0 2 : wide 0xF0 0x80 0x0F 0x01")
    assert [line[-16:] for line in lines[2:]] == ["####........####", "#..............#"]


def test_a_mark_stacks_upper_halves_on_lower_ones():
    source = "# @stack top foot\n: main i := top sprite v0 v0 1\n: top 1 2\n: foot 4 8"
    assert [line[-16:] for line in listing(source)[2:4]] == [".......#......#.", ".....#......#..."]


def test_a_text_is_shown_in_the_sources_own_words():
    source = ':stringmode say "ACEGMV " { :byte { VALUE + 9 } }\n: main ;\n: name say "GEM CAVE"'
    assert listing(source)[1] == '  02 NAME:  0C0B -- say "GEM CAVE"'


def test_reserved_room_keeps_its_label_and_comment():
    lines = listing(": main ;\n: room # For scores\n:org 0x210\n: last 0\n: past")
    assert [line.strip() for line in lines[2:5]] == [
        "-- For scores",
        "ROOM:",
        "(0202-020F: 00) -- Nothing here but zeros",
    ]
    assert lines[-2:] == ["     PAST:", "     -- At 0211, after the last byte"]


@pytest.mark.parametrize("then", ["", "\n", ":const SPEED 2\n"])
def test_an_included_files_opening_comment_is_kept(tmp_path, then):
    (tmp_path / "part.8o").write_text(f"# About the part.\n{then}: part ;")
    (tmp_path / "game.8o").write_text(': main part\n:include "part.8o"')
    assert "-- About the part." in format_listing(octo.assemble_file(tmp_path / "game.8o"))


def test_a_text_inside_code_and_an_included_table_are_not_pictures(tmp_path):
    (tmp_path / "level.csv").write_text("1,2\n3,4\n")
    (tmp_path / "game.8o").write_text(
        ':stringmode text "AB" { :byte { VALUE + 1 } }\n:macro say WORDS { return text WORDS }\n'
        ': main\n# Such as:\n#     say  "A"\nsay "AB"\n:include "level.csv"'
    )
    lines = format_listing(octo.assemble_file(tmp_path / "game.8o")).splitlines()
    remarks = [line.partition("-- ")[2] for line in lines[1:5]]
    assert remarks == ['    say  "A"', 'say "AB"', '"AB"', ':include "level.csv"']


def test_the_planes_of_an_included_picture_make_one_figure(tmp_path):
    picture = Image.new("L", (8, 1))
    picture.putdata([0, 85, 170, 255, 0, 0, 0, 0])
    picture.save(tmp_path / "art.png")
    source = ': main ;\n:include "art.png" 8x1 [000000, 555555, AAAAAA, FFFFFF]'
    (tmp_path / "game.8o").write_text(source)
    items = entries(octo.assemble_file(tmp_path / "game.8o"), dense=True)
    assert [item.figure for item in items if item.figure] == [[".#+o...."]]
