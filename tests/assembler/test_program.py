"""What listings and the debugger learn from a Program."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import octo
from octo.program import Location, Monitor

SOURCE = """\
:const SPEED 2        # Pixels a frame.
:calc HALF { 1 / 2 }
:macro move R { R += SPEED }
: dot 0x80 0b01
      -1
: main
  :alias x v1
  move x              # Go "right".
  :alias x v2
  :breakpoint "a # b"
  if x > 3 then :byte 7
  :monitor dot 3
  :monitor x "%2i %x"
"""
PROGRAM = octo.assemble(SOURCE, filename="a.8o")


def test_names():
    assert PROGRAM.labels == {"dot": 0x202, "main": 0x205}
    assert PROGRAM.constants == {"SPEED": 2, "HALF": 0.5}
    assert PROGRAM.aliases == {"x": 2}
    assert PROGRAM.breakpoints == {0x207: "a # b"}
    assert PROGRAM.monitors == [
        Monitor("dot", False, 0x202, 3, None),
        Monitor("x", True, 2, 3, "%2i %x"),
    ]


def test_statements_cover_the_rom_with_their_lines():
    rows = [(*each[:4], each.location.line) for each in PROGRAM.statements]

    assert rows == [
        (0x200, 2, True, "jump main", 6),
        (0x202, 2, False, "0x80 0b01", 4),
        (0x204, 1, False, "-1", 5),
        (0x205, 2, True, "x += SPEED", 3),
        (0x207, 6, True, "if x > 3 then", 11),
        (0x20D, 1, False, ":byte 7", 11),
    ]


def test_a_statement_knows_its_macro_call_and_its_aliases():
    in_macro, after = PROGRAM.statement_at(0x206), PROGRAM.statement_at(0x20C)

    assert (in_macro.call_site, after.call_site) == (Location("a.8o", 8, 3), None)
    assert (in_macro.aliases, after.aliases) == ({"x": 1}, {"x": 2})
    assert PROGRAM.source_line(after.location) == "  if x > 3 then :byte 7"


def test_a_macros_statements_are_in_its_body_even_if_made_of_arguments():
    source = ":macro m A B N {\nA := B\nN N\nN 1 }\n: main\nm v1 v2 7"

    statements = octo.assemble(source).statements

    places = [(each.text, each.location.line, each.call_site.line) for each in statements]
    assert places == [("v1 := v2", 2, 6), ("7 7", 3, 6), ("7 1", 4, 6)]


def test_comments():
    assert PROGRAM.comments == {("a.8o", 1): "Pixels a frame.", ("a.8o", 8): 'Go "right".'}


def test_gaps_and_bytes_below_the_rom_have_no_statement():
    program = octo.assemble(": main :org 0x204 clear :org 0x1FF 1 2")

    assert [each[:2] for each in program.statements] == [(0x200, 1), (0x204, 2)]
    assert program.statement_at(0x202) is None
    assert (program.is_code(0x205), program.is_code(0x200)) == (True, False)


def test_threads_do_not_disturb_each_other():
    sources = [": main " + f"v0 := {number} " * 500 for number in range(8)]

    with ThreadPoolExecutor(4) as pool:
        roms = [program.rom for program in pool.map(octo.assemble, sources)]

    assert roms == [bytes([0x60, number]) * 500 for number in range(8)]


@pytest.mark.parametrize("origin", [0x200, 0x300, 0x600])
def test_a_program_is_assembled_at_its_origin(origin):
    first = octo.assemble(": main i := dot : dot 1", origin=origin)
    later = octo.assemble(": dot 1 : main jump main", origin=origin)

    assert (first.origin, first.rom.hex()) == (origin, f"a{origin + 2:x}01")
    assert later.rom.hex() == f"1{origin + 3:x}011{origin + 3:x}"
    assert [each.address - origin for each in later.statements] == [0, 2, 3]
