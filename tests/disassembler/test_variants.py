"""Machine code, and the machines that Octo has no words for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import octo
from octo import cdp1802
from octo.disassembler import program_for, reachable
from octo.listing import LAYOUTS, format_listing
from octo.listing.typein import ListingError, type_in

HYBRID = bytes.fromhex("0204 1202 F803 FF01 3A06 C0020D D4 FF")


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("00", "IDL"),
        ("0A", "LDN RA"),
        ("3AA4", "BNZ 0x3A4"),  # The operand is the first byte of the next page.
        ("38", "SKP"),
        ("62", "OUT 2"),
        ("69", "INP 1"),
        ("7C01", "ADCI 0x01"),
        ("86", "GLO R6"),
        ("C00123", "LBR 0x123"),
        ("C6", "LSNZ"),
        ("CBFFFF", "LBNF 0xFFFF"),
        ("F83F", "LDI 0x3F"),
        ("FE", "SHL"),
    ],
)
def test_mnemonics(code, text):
    code = bytes.fromhex(code)
    assert (cdp1802.spell(code, 0x2FF), cdp1802.size(code[0])) == (text, len(code))


def test_machine_code_is_followed_to_its_end():
    source = " ".join(octo.disassemble(HYBRID).split())
    assert source.endswith(
        ": native-204 0xF8 0x03 # LDI 0x03 : native-206 0xFF 0x01 # SMI 0x01 "
        "0x3A 0x06 # BNZ native-206 0xC0 0x02 0x0D # LBR native-20D : native-20D 0xD4 # SEP R4 0xFF"
    )


def test_machine_code_does_not_come_back_from_a_restart():
    source = octo.disassemble(bytes.fromhex("0202 F800 B0 A0 D0") + b"NAME")
    assert ("SEP R0" in source, "LDA" in source) == (True, False)


def test_bytes_that_machine_code_reads_after_its_call_are_not_instructions():
    rom = bytes.fromhex("0206 FC01 1204 45 300A 00 15 D4")
    assert list(reachable(rom)) == [0x200, 0x204]
    assert "0xFC 0x01  # read by the machine code" in octo.disassemble(rom)


def test_a_sources_machine_code_is_listed_with_mnemonics():
    program = octo.assemble(": main native beep loop again : beep\n0x7B # On\n0xF8 1 0xD4 0x81")
    assert format_listing(program).splitlines()[2:6] == [
        "  04 BEEP:  7B   -- SEQ  On",
        "  05        F801 -- LDI 0x01",
        "  07        D4   -- SEP R4",
        "  08        81   -- #......#",
    ]


@pytest.mark.parametrize(
    ("origin", "words", "comment"),
    [
        (0x200, "FF01 1202", "plane 15"),
        (0x300, "B123 1302", "colour v2 for 3 rows at v1"),
        (0x300, "E1F2 1300 1304", "skip if key v1 is down on keypad 2"),
        (0x600, "F000 1602", "tone := v0"),
        (0x600, "00FC 1602", "display off"),
    ],
)
def test_variants_opcodes_are_read_as_code(origin, words, comment):
    rom = bytes.fromhex(words)
    assert list(reachable(rom, origin)) == list(range(origin, origin + len(rom), 2))
    assert f"# {comment}\n" in octo.disassemble(rom, origin=origin)
    assert f"{words[:4]} -- {comment}\n" in format_listing(program_for(rom, "", origin=origin))


@given(
    origin=st.sampled_from([0x200, 0x300, 0x600]),
    words=st.lists(
        st.tuples(st.sampled_from([0, 1, 2, 0xA, None]), st.binary(min_size=2, max_size=2)),
        max_size=30,
    ),
    layout=st.sampled_from(LAYOUTS),
)
def test_any_hybrid_round_trips_at_any_origin(origin, words, layout):
    rom = (origin + 4).to_bytes(2) + b"".join(
        word if kind is None else (kind << 12 | origin + word[0] % 60).to_bytes(2)
        for kind, word in words
    )
    program = octo.assemble(octo.disassemble(rom, origin=origin))
    assert (program.rom, program.origin) == (rom, origin)
    assert type_in(format_listing(program_for(rom, "", origin=origin), layout))[:2] == (rom, origin)


def test_a_listing_that_starts_at_0300_may_have_lost_its_first_page():
    assert type_in("0300 A304\n0302 1302\n0304 80").origin == 0x300
    with pytest.raises(ListingError, match="beginning missing"):
        type_in("0300 A304\n0302 1202\n0304 80")


@pytest.mark.parametrize("kind", [list, bytearray, np.array, lambda rom: np.array(rom, ">u2")])
def test_a_rom_may_be_any_row_of_integers(kind):
    assert octo.disassemble(kind([0x12, 0x00])) == octo.disassemble(b"\x12\x00")


@pytest.mark.parametrize("rom", [4, "1200", [0x1200], np.array([1.5]), np.zeros((2, 2), int)])
def test_anything_else_is_refused(rom):
    with pytest.raises((TypeError, ValueError), match="ROM"):
        octo.disassemble(rom)
