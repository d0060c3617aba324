import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import octo
from octo.disassembler import program_for, reachable
from octo.errors import InputError


def rom_of(source):
    return octo.assemble(source).rom


def lines_of(source):
    return [line.strip() for line in octo.disassemble(rom_of(source)).splitlines()]


def code_of(source):
    """The names of the source's labels at which the disassembly has an instruction."""
    program = octo.assemble(source)
    recovered = program_for(program.rom, "game.ch8")
    return {name for name, address in program.labels.items() if recovered.is_code(address)}


# Random bytes seldom get far, so these words jump, call and point into the ROM itself.
linked_words = st.one_of(
    st.builds(int.__or__, st.sampled_from([0x1200, 0x2200, 0xA200, 0xB200]), st.integers(0, 70)),
    st.sampled_from([0x00EE, 0x3000, 0xE09E, 0xF000, 0xD015, 0xD010, 0xF155, 0xF401, 0, 0x0204]),
    st.integers(0x6000, 0x7FFF),
)
linked_roms = st.builds(
    lambda words, tail: b"".join(word.to_bytes(2) for word in words) + tail,
    st.lists(linked_words, min_size=8, max_size=40),
    st.binary(max_size=3),
)


@given(st.binary(max_size=200))
def test_any_bytes_reassemble_to_themselves(rom):
    assert rom_of(octo.disassemble(rom)) == rom


@given(linked_roms)
def test_tangled_code_reassembles_to_itself(rom):
    assert rom_of(octo.disassemble(rom)) == rom


def test_every_opcode_reassembles():
    words = [first << 12 | rest for first in range(16) for rest in (0, 0x1C2, 0x233, 0xFFE)]
    for word in [*words, *range(0xC0, 0x100), *range(0xF401, 0xF486), *range(0x8120, 0x8130)]:
        rom = word.to_bytes(2) + b"\x12\x00"
        assert rom_of(octo.disassemble(rom)) == rom


def test_a_rom_that_fills_memory_reassembles():
    rom = b"\x70\x01" * 32510 + b"\x1f\xfe\xf0\x00"
    assert rom_of(octo.disassemble(rom)) == rom
    with pytest.raises(InputError, match="65,025 bytes"):
        octo.disassemble(rom + b"\0")


def test_names_loops_conditions_and_sprites():
    source = """
        : main  loop  paint  if v0 == 5 then v1 += 1  again
        : paint  i := ball  sprite v0 v1 2  ;
        : ball  0x60 0xF0
    """
    assert octo.disassemble(rom_of(source)).splitlines() == [
        ": main",
        "  loop",
        "    sub-208",
        "    if v0 == 5 then v1 += 1",
        "  again",
        "",
        ": sub-208",
        "  i := sprite-20E",
        "  sprite v0 v1 2",
        "  return",
        "",
        ": sprite-20E",
        "  0x60  # .##.....",
        "  0xF0  # ####....",
    ]


def test_large_sprites_have_rows_of_two_bytes():
    source = ": main i := big sprite v0 v0 0 exit : big" + " 0x80 0x01" * 16
    assert lines_of(source).count("0x80 0x01  # #..............#") == 16


def test_crossing_loops_stay_jumps():
    lines = lines_of(": main v0 := 1 : b v1 := 1 v1 := 2 if v0 == 0 then jump main jump b")
    assert lines.count("loop") == lines.count("again") == 1
    assert any("jump " in line for line in lines)


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (": main jump odd : pad 0x70 : odd clear loop again", {"odd"}),
        (": main if v0 == 0 then i := long far : on exit : far 0x60 0x60", {"on"}),
        (": main jump0 t : t jump a jump b : a exit : b exit : x 0xFF", {"t", "a", "b"}),
        (": main jump0 a : a v1 := 1 ; : b v1 := 2 ; : x 0xFF 0xFF", {"a", "b"}),
        (": main stay : x 0x60 0x01 0xFF 0xFF : stay loop again", {"stay"}),
        (": main i := slot save v1 : slot 0 0 : on v2 := 1 loop again", {"slot", "on"}),
        (
            ": main hook loop again : hook i := slot save v1 : slot 0 0 : on ;",
            {"hook", "slot", "on"},
        ),
    ],
    ids=["odd", "long", "table", "cases", "no-return", "patched", "patched-call"],
)
def test_code_is_told_from_data(source, code):
    assert code_of(source) == {"main", *code}


def test_a_patched_operand_is_named():
    lines = lines_of(": main i := at save v0 :next at v1 := 0 jump main")
    assert lines[2:6] == ["i := patch-205", "save v0", ":next patch-205", "v1 := 0"]


def test_reachable_maps_addresses_to_words():
    rom = rom_of(": main hires sub loop again : sub i := long 0x1234 ;")
    assert reachable(rom) == {0x200: 0xFF, 0x202: 0x2206, 0x204: 0x1204, 0x206: 0xF000, 0x20A: 0xEE}


@pytest.mark.parametrize(
    "source",
    [
        ": main jump on 0x00 0xFF : on loop again",
        ": main stay 0x00 0xFF 0x12 0x00 : stay loop again",
        ": main if v0 == 0 then jump main 0x00 0xFF 0xFF 0xFF",
        ": main jump0 table : table jump main 0x00 0xFF 0x12 0x00",
    ],
)
def test_reachable_does_not_take_data_for_hires(source):
    assert 0x00FF not in reachable(rom_of(source)).values()


def test_following_the_flow_needs_no_parser():
    check = "import sys, octo.disassembler.flow; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_program_for_points_into_the_disassembly():
    program = program_for(b"\x00\xe0\x12\x02", "game.ch8")
    location = program.statement_at(0x200).location
    assert (str(location), program.source_line(location).strip()) == ("game.ch8:2", "clear")


def test_command_writes_source_that_assembles(cli, tmp_path):
    rom = b"\x00\xe0\x12\x02\xff"
    (tmp_path / "game.ch8").write_bytes(rom)
    assert cli("disasm", "game.ch8", "-o", "game.8o").exit_code == 0
    assert octo.assemble_file("game.8o").rom == rom
    assert cli("disasm", "game.ch8").stdout == (tmp_path / "game.8o").read_text()
    assert cli("disasm", "game.ch8", "-o", "game.ch8").exit_code == 1
    assert (tmp_path / "game.ch8").read_bytes() == rom


def test_megachips_sprites_are_not_shown_as_bits():
    rom = bytes.fromhex("0011 A208 D014 1206 0102 0304")
    assert "0x01 0x02 0x03 0x04\n" in octo.disassemble(rom, extensions={"megachip"})
    assert "0x01  # .......#\n" in octo.disassemble(b"\x00\xe0" + rom[2:])
