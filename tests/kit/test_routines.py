"""The routines of the Octo library, each called through `chip8.testing`."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import octo
from chip8.testing import Harness

KIT = Path(octo.__file__).parent / "kit"
PARTS = ["font", "text", "numbers", "maps", "cells", "copy", "music"]
# The kit must not depend on a quirk, and these differ in all that it could.
PLATFORMS = ["vip", "dream6800", "chip48", "schip", "xochip"]
SPARE = {f"v{number:x}": 0xA0 + number for number in range(4, 15)}


def harness(parts, code, platform="xochip", heading=""):
    heading += "\n:const KIT_CHIP8 1\n" * (platform != "xochip")
    includes = "".join(f'\n:include "kit/{part}.8o"\n' for part in parts.split())
    program = octo.assemble(f"{heading}{includes}: main loop again\n{code}")
    assert program.warnings == []
    return Harness(program, platform)


def call(game, label, **registers):
    """Also holds the kit to its promise that v4 to vE are the program's own."""
    before = SPARE | registers
    game.call(label, **before)
    assert {name: game[name] for name in SPARE} == {name: before[name] for name in SPARE}


def drawing(game):
    rows = ["".join(".#"[pixel] for pixel in row).rstrip(".") for row in game.machine.screen]
    return "\n".join(rows).rstrip("\n").split("\n")


def screen_after(statements, platform="xochip", **registers):
    game = harness("numbers", f": try {statements} ;", platform)
    call(game, "try", **registers)
    return drawing(game)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_words_are_drawn_at_their_place(platform):
    assert screen_after('say v4 1 "Hi?"', platform, v4=2) == [
        "",
        "..#.#.###.##",
        "..#.#..#....#",
        "..###..#...#",
        "..#.#..#",
        "..#.#.###..#",
    ]


def test_saying_again_erases():
    assert screen_after('say 3 3 "GEM"  say 3 3 "gem"') == [""]


def test_a_new_line_starts_under_the_first():
    assert screen_after(r'say 9 2 "AB\nC"') == screen_after('say 9 2 "AB"  say 9 8 "C"')


@pytest.mark.parametrize("words", ["I", "MW", "GAME OVER!"])
def test_centred_words_have_equal_margins(words):
    rows = screen_after(f'say-centred 32 0 "{words}"')
    left, right = min(row.index("#") for row in rows), 64 - max(map(len, rows))

    assert abs(left - right) <= 1


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_text_may_be_longer_than_256_letters(platform):
    code = f': try print 0 0 story ;  : story text "{" " * 300}\\nOK" end-text'
    game = harness("text", code, platform)

    call(game, "try")

    assert drawing(game) == screen_after('say 0 6 "OK"')


def test_a_text_may_be_anywhere_in_memory():
    game = harness("text", ': try print 0 0 far ;  :org 0xF0F0 : far text "OK" end-text')
    call(game, "try")
    assert drawing(game) == screen_after('say 0 0 "OK"')


@pytest.mark.parametrize("platform", ["vip", "xochip"])
def test_numbers_are_drawn_as_their_digits_would_be(platform):
    digits = "".join(f": digit-{digit} add-number {digit} ;\n" for digit in range(10))
    game = harness("numbers", f": try clear say-wide-number 1 2 v8 v9 ;\n{digits}", platform)
    glyphs = np.unpackbits(np.frombuffer(game.read("font", 60), np.uint8)).reshape(10, 6, 8)

    @settings(max_examples=25)
    @given(st.integers(0, 65535))
    @example(0)
    @example(256)
    @example(10000)
    @example(65535)
    def check(number):
        call(game, "try", v8=number >> 8, v9=number & 255)
        expected = np.hstack([glyphs[int(digit), :5, :4] for digit in str(number)])
        assert (game.machine.screen[2:7, 1 : 1 + expected.shape[1]] == expected).all()
        assert game.machine.screen.sum() == expected.sum()

    check()


def test_a_number_follows_its_words_and_may_be_in_v0():
    expected = screen_after('say 0 0 "X 207!"')
    assert screen_after('say 0 0 "X " v0 := 207 add-number v0  say v2 v3 "!"') == expected


MAP = """
: sheet  0x80 0x00  0xC0 0xC0
: start  use-tiles sheet  use-map level 40 9 ;
: read   tile-at v4 v5 ;
: write  set-tile v4 v5 v6 ;
: draw   draw-map v4 v5 ;
: move   place-map 10 3 ;
: under  tile-under v4 v5 ;
: cell   draw-cell v4 v5 v6 ;
: level
"""
CELLS = np.random.default_rng(1).choice([0, 1, 255], (9, 40))


def mapped(platform):
    heading = ":const TILE_WIDTH 3 :const TILE_HEIGHT 2 "
    heading += ":const SCREEN_WIDTH 60 :const SCREEN_HEIGHT 8"
    game = harness("cells", MAP + " ".join(map(str, CELLS.flat)) + " : after 7", platform, heading)
    call(game, "start")
    return game


@pytest.mark.parametrize("platform", PLATFORMS)
def test_cells_are_read_and_written(platform):
    game = mapped(platform)
    for x, y in (0, 0), (39, 0), (17, 7), (39, 8):
        call(game, "read", v4=x, v5=y)
        assert game["v0"] == CELLS[y, x]
        call(game, "write", v4=x, v5=y, v6=42)
        assert game.read("level", 360)[40 * y + x] == 42


@pytest.mark.parametrize(("x", "y"), [(40, 0), (0, 9), (255, 255)])
def test_outside_the_map_is_no_tile(x, y):
    game = mapped("xochip")

    call(game, "write", v4=x, v5=y, v6=42)
    call(game, "read", v4=x, v5=y)

    assert game["v0"] == game["NO_TILE"]
    assert game.read("level", 361) == bytes([*CELLS.flat, 7])


@pytest.mark.parametrize("platform", ["vip", "xochip"])
@pytest.mark.parametrize(("x", "y"), [(0, 0), (33, 7), (41, 0), (0, 10)])
def test_the_map_is_drawn_as_far_as_it_and_the_screen_go(platform, x, y):
    game, expected = mapped(platform), np.zeros((32, 64))
    for (row, column), tile in np.ndenumerate(CELLS[y : y + 4, x : x + 20]):
        size = {0: 1, 1: 2, 255: 0}[tile]
        expected[2 * row : 2 * row + size, 3 * column : 3 * column + size] = 1

    call(game, "draw", v4=x, v5=y)

    assert (game.machine.screen == expected).all()


@pytest.mark.parametrize("platform", ["vip", "xochip"])
def test_cells_and_pixels_agree_on_a_map_that_is_moved_and_scrolled(platform):
    game = mapped(platform)
    call(game, "move")
    call(game, "draw", v4=20, v5=5)
    assert game.machine.screen.any()

    for (row, column), tile in np.ndenumerate(CELLS[5:8, 20:37]):
        call(game, "under", v4=12 + 3 * column, v5=3 + 2 * row)
        assert (game["v0"], game["v2"], game["v3"]) == (tile, 20 + column, 5 + row)
        call(game, "cell", v4=20 + column, v5=5 + row, v6=int(tile))

    assert not game.machine.screen.any()
    for x, y in (9, 3), (10, 2):
        call(game, "under", v4=x, v5=y)
        assert game["v0"] == game["NO_TILE"]


def test_large_tiles_are_drawn_in_all_planes():
    heading = ":const TILE_WIDTH 16 :const TILE_HEIGHT 16 :const TILE_PLANES 2"
    sheet = "0 " * 64 + "0xFF " * 16 + "0 " * 16 + "0xF0 " * 32
    code = f": try plane 3 use-tiles sheet draw-tile 8 4 1 ; : sheet {sheet}"
    game = harness("maps", code, heading=heading)

    call(game, "try")

    assert game.machine.screen[[4, 4, 19, 19], [8, 12, 8, 12]].tolist() == [3, 1, 2, 0]


@pytest.mark.parametrize("platform", ["chip48", "xochip"])
@pytest.mark.parametrize("count", [0, 1, 256, 600])
def test_bytes_are_copied(platform, count):
    code = f": try copy from to {count} ; : from reserve 601 : to reserve 601"
    game, data = harness("copy", code, platform), np.random.default_rng(2).bytes(601)
    game.write("from", data)

    call(game, "try")

    assert game.read("to", 601) == data[:count].ljust(601, b"\0")


def test_waiting_takes_that_many_frames_and_keeps_the_registers():
    game = harness("music", ": try wait-frames 30 ;")
    game.machine.ipf = 1000

    call(game, "try")
    assert game.machine.frames == 30

    call(game, "next-frame", v0=1, v1=2, v2=3, v3=4)
    assert (game.machine.frames, list(game.machine.v[:4])) == (31, [1, 2, 3, 4])


def test_a_program_pays_once_and_only_for_what_it_includes():
    def labels(parts):
        return harness(parts, "").program.labels

    assert labels("numbers text font numbers") == labels("numbers")
    assert "font" not in labels("maps music copy")
    assert "next-frame" not in labels("numbers maps")


@pytest.mark.parametrize("part", PARTS[1:])
def test_the_manual_names_all_that_a_part_offers(part):
    manual = (Path(__file__).parents[2] / "docs/kit.md").read_text(encoding="utf-8")
    source = (KIT / f"{part}.8o").read_text(encoding="utf-8")
    names = re.findall(r"^:(?:macro)? (?!kit-)(\S+)", source, re.MULTILINE)

    assert names
    assert [name for name in names if f"`{name}" not in manual] == []


def test_a_text_can_include_the_kit_and_nothing_else():
    with pytest.raises(octo.AssemblyError, match="only a file on disk can include"):
        octo.assemble(':include "kit/../opcodes.py"\n: main loop again')
