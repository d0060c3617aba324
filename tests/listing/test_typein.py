import contextlib
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from listing.hobbyist import spoil, write_listing

import octo
from octo.errors import InputError
from octo.listing import LAYOUTS, format_listing
from octo.listing.typein import ListingError, type_in

ROM = bytes.fromhex("00E0 6A08 A20A D015 1208 F090 F0")
READABLE = {
    "magazine": """
        EIGHT, by A. Reader (1979)
        200 points to the first who runs it. It loads at 0200.

        ADDR  LABEL  CODE  REMARKS
        200   START  00E0  ADD nothing yet
        202          6A08  10
        204   FACE   A20A  FACE
                           and a second line
        206          D015  1000 points
        208   ADD    1208
                     F090
                     F0

        More games next month!
    """,
    "tabs": "0200\t00e0\t; wipe\n0202\tloop\t6a08\n0204\ta20a\n0206\td015\n0208\t1208 f090 f0\n",
    "label first": "main: 0200 00E0\n0202 6A08\nend: 0204 A20A\n0206 D015\n0208 1208\n020A F090F0",
    "hex labels first": "ADD: 0200 00E0\n0202 6A08\nFACE: 0204 A20A\n0206 D015\n0208 1208 F090 F0",
    "labelled bytes": "0200 00E0\n0202 6A08\n0204 A20A\n0206 D015\n0208 STOP 12\n0209 08F0\n"
    "020B BALL 90 ; top\n020C F0",
    "mnemonics": "0200 00E0  CLS\n0202 6A08  LD VA, 08\n0204 A20A  LD I, 20A\n0206 D015  DRW\n"
    "0208 1208  JP 208\n020A F090  DW F090\n020C F0    DB F0",
    "short addresses and bytes": "0200 00 E0 ; a\n  02 6A 08 ; b\n  04 A2 0A\n  06 D0 15\n"
    "  08 12 08\n  0A F0 90\n  0C F0",
    "table": "| Addr | Code |\n|---|---|\n| 0x200 | 00E0 6A08 A20A |\n"
    "| 0x206 | D015 1208 F090 F0 |",
    "viper": """
        0200 - 020C   -- Main program
        0200  START:  00E0  ;CLEAR (ALL OF IT)
          02          6A08  ;LET VA=08
          04          A20A
           Little Loops                 10 May 81
          06          D015  ;SHOW IT @ V0,V1
          08          1208  ;  "   "
          0A          F090
          0C          F0
        020D - 02FF         ;UNUSED AREA
                   3.02.09
    """,
    "dashes": "0200 - 00E0 6A08\n0204 - A20A D015\n0208 - 1208 F090\n020C - F0",
    "touching": "0200:00E0;a\n0202:6A08--b\n0204:A20A..c\n0206:D015//d\n"
    "0208:1208\n020A:F090\n020C:F0",
    "unindented data": "0200 00E0\n0202 6A08\n0204 A20A\n0206 D015\n0208 1208\nF090 F0",
    "two columns": """
        0200 00E0 ERASE      0208 1208 GO 0208
        0202 6A08 VA=08      020A F090
        0204 A20A I=020A     020C F0
        0206 D015 SHOW
    """,
    "longer second column": """
        0200 00E0        0206 D015
        0202 6A08        0208 1208
        0204 A20A        020A F090
                         020C F0
    """,
    "addresses on their own lines": "0200\n  00E0 6A08 A20A D015\n0208:\n  1208 F090 F0",
    "words in colour": "\x1b[1;32m0200\x1b[0m 00E0 6A08 A20A D015\n0208 1208 F090 F0",
    "two dumps": "0200  00 E0 6A 08    0208  12 08 F0 90\n0204  A2 0A D0 15    020C  F0",
    "offsets": "0000: 00 E0 6A 08 A2 0A D0 15\n0008: 12 08 F0 90 F0",
    "bare words": "Eight\n\n00E0 6A08 A20A D015\n1208 F090 F0\n\nThe end",
    "bare bytes": "00 e0 6a 08 a2 0a d0 15 12 08 f0 90 f0",
    "bare with remarks": "00E0 ; wipe\n6A08 ; 10\nA20A\nD015\n1208\nF090 -- FACE\nF0",
    "xxd -p": "00e06a08a20ad015\n1208f090f0",
    "octo": ": main\n0x00 0xE0 0x6A 0x08 0xA2 0x0A 0xD0 # 0x11\n0x15 0x12 0x08 0xF0 0x90 0xF0",
    "xxd -i": """
        unsigned char game[] = {
          0x00, 0xe0, 0x6a, 0x08, 0xa2, 0x0a, 0xd0, 0x15, 0x12, 0x08, 0xf0, 0x90,
          0xf0
        };
        unsigned int game_len = 13;
    """,
    "hexdump -C": "00000000  00 e0 6a 08 a2 0a d0 15  12 08 f0 90 f0           |..j..........|\n"
    "0000000d",
    "xxd": "$ xxd game.ch8\n00000000: 00e0 6a08 a20a d015 1208 f090 f0         ..j..........",
    "xxd -g4": "00000000: 00e06a08 a20ad015 1208f090 f0        ..j..........",
    "od": "000000 00 e0 6a 08 a2 0a d0 15 12 08 f0 90 f0\n00000d",
    "intel": ":0802000000E06A08A20AD01513\n:050208001208F090F067\n:00000001FF",
}


def problems(text, **options):
    with pytest.raises(ListingError) as caught:
        type_in(text, **options)
    return {problem.line: problem.message for problem in caught.value.problems}


def replaced(name, old, new):
    assert old in READABLE[name]
    return READABLE[name].replace(old, new)


@pytest.mark.parametrize("name", READABLE)
def test_reads(name):
    assert type_in(READABLE[name]).rom == ROM


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("0200 00E0\n0204 A20A\n0206 D015", 2, "skipped line"),
        ("0202 6A08\n0204 A20A\n0206 D015", 1, "2 bytes missing"),
        ("  02 6A08\n  04 A20A\n  06 D015", 1, "2 bytes missing"),
        ("0200 00E0\n0202 6A08\n0202 6A08\n0204 A20A", 3, "doubled line"),
        ("0200 00E0\n0204 A20A\n0202 6A08\n0206 D015", 2, "changed places"),
        ("0200 00E0\n0220 6A08\n0204 A20A\n0206 D015", 2, "0220 where 0202"),
        ("0200 00E0\nO202 6A08\n0204 A20A", 2, "letter O, probably for the digit 0"),
        ("0200 OOEO\n0202 6A08\n0204 A20A", 1, "letter O"),
        ("0200 00E0\n0202 6A08\n0204 l204", 3, "letter l, probably for the digit 1"),
        ("0200 00E0\n0202 6A08\n0204 A20", 3, "3 digits"),
        ("0200 00E0 go\n0202 6A08 FACE\n0206 D015 on\n0208 1208", 2, "where the code ends"),
        ("0200 00E0 go\n0202 ADD1 7001 up\n0204 D015 on\n0206 1206", 2, "where the code ends"),
        ("0200 00E0 go\n0202 6A08 up\n0204 D0CZ BEEF", 3, "'Z'"),
        ("0200 01 02 03 04\n0204 05 06 08\n0208 09 0A 0B 0C\n020C 0D", 2, "4 bytes, not 3"),
        ("0200 01 02 03 04\n0204 05 6 07 08", 2, "1 digit"),
        ("0200 00E0\n0202 6A08\n\n12", 4, "code or a remark"),
        ("0200 00E0\n0202 6A08 6B08\n0204 A20A\n0206 D015", 2, "2 bytes, not 4"),
        ("0200 00E0\n0202 6A08\n0204", 3, "no code"),
        ("0200 00E0\n0202 6A08\n0204 12XZ", 3, "'X'"),
        ("0200 00E0\n0202 6A08\n\n0300:\n     F090", 4, "252 bytes missing"),
        ("2048\n\n00E0 6A08\n1204", 1, "code or a remark"),
        ("0200 00E0\n0202 BEEF DOCB\n0204 1204", 2, "letter O"),
        ("0200 00E0\n0202 6000\n0204 D005\nO206 OAFF", 4, "letter O"),
        ("0200 00E0\n0202 6000\n0204 D005 0206 1206", 3, "line of its own"),
        ("0200 00E0\n0202 6000 ; clear 0204 1204 ; stop", 2, "line of its own"),
        ("0200 00E0\n0202 6000\n02 04 1204", 3, "cannot tell"),
        ("0080 F090 F090\n\n0200 A080 D005\n0204 1204", 1, "no ROM can hold"),
        ("0200: 00 E0 ; a\n0202: 12 02 6 ; 2 players", 2, "1 digit"),
        ("0200 6001 6001 6102 go\n0204 D015 1206 on\n0208 1208", 1, "where the code ends"),
        (
            "0200 00E0 a   0206 7A01\n0202 6A02 b   0208 3A10\n0204 6B03 c   02OA IZ06",
            3,
            "letter O",
        ),
        ("0200 7072 # a\n0202 12B2\n0204 FACE 3116 # b\n0208 2288", 3, "is a label"),
        ("0200 00E0 6001\n0204 69AA 35BC\n0206 3377 ED16", 3, "already reach"),
        ("0600 00E0\n0602 6A08", 1, "--origin 600"),
        ("0200 00E0\n0202 1300\n0300 1300", 3, "--fill-gaps"),
        (replaced("two columns", "1208", "l2O8"), 2, "letter l"),
        (replaced("two columns", "6A08", "6AO8"), 3, "letter O"),
        (replaced("bare words", "A20A", "A2OA"), 3, "letter O"),
        (replaced("bare words", "1208", "128"), 4, "3 digits"),
        (replaced("bare bytes", "d0", "d"), 1, "1 digit"),
        (replaced("octo", "0x15", "Ox15"), 3, "letter O"),
        (replaced("octo", "0x15", "0x1"), 3, "1 digit"),
        (": main\nv0 := 0x10\n0x12 0x02", 2, "assemble a source"),
        (replaced("xxd", "6a08", "6b08"), 2, "characters"),
        (replaced("hexdump -C", "0000000d", "0000001d"), 2, "16 bytes missing"),
        ("00000000: 086ae000 15d00aa2  ..j.....", 1, "xxd -e"),
        (replaced("short addresses and bytes", "  02 6A 08 ; b\n", ""), 2, "2 bytes missing"),
        ("0200 00E0\n0202 6A08\nLOOP: 0204 A2OA\n0206 D015\n0208 1208", 3, "letter O"),
        ("0200 00E0\n0202 6A08\nLOOP: 0206 D015\n0208 1208\n020A F090", 3, "2 bytes missing"),
        ("0200 00E0 ; a\n0202 6A08\n0204 1204\n0206 3C42 A51", 4, "3 digits"),
        ("0200 00 E0 ; a\n0202 6A 08\n0204 12 04\n0206 3C 42 AG 81", 4, "'G'"),
        ("0200 00 E0 ; a\n0202 6A 08\n0204 FACE AG 0A\n0206 D0 15\n0208 12 08", 3, "cannot tell"),
        ("0000000 e000 086a\n0000004", 1, "swap the bytes"),
        ("0200 6001\n0202 A285 0204   7002\n0206 D01B\n0208 1208", 2, "line of its own"),
        ("0200 6001\n0202 6102\n0204 A285 0206 LOOP: 7002\n0208 1208", 3, "where the code ends"),
        ("$200 6A92\n$202 60DB\n$20O DABF", 3, "letter O"),
        ("200 6A92\n202 60DB\n204 - ADD DAF7", 3, "is a label"),
        ("0200\t96 E2\tgo\n0202\t77 E9\n\t10", 3, "cannot tell"),
        ("00E0 ; a\n6A08 rows: 10", 2, "code or a remark"),
        (": main\n0x60 0x01\nclear\n0x12 0x02", 3, "assemble a source"),
        ("u8 a[] = {0x00, 0xE0};\nu8 b[] = {0x12, 0x02};", 2, "only one list"),
        ("u8 a[] = {\n0x00, 0xE0,\n0x60, 0x01,\n18, 2\n};", 4, "not a 0xNN"),
        ("00E0 6001\n1204\nCopyright 1979", 3, "is a label"),
        ("0200  A2A3  ; a\n  02  DA21\n  04  AD\nD:    12A4", 4, "code or a remark"),
        ("0200\tDA 16\tgo\n0202\tA2 FE\tface 0204\t31 C3\tstop", 2, "line of its own"),
        ("0200  6001\n  02  dacf ; 2 players   04  6a04 ; stop", 2, "line of its own"),
        ("0200  dc bc  go\n0202  c3 03  ff\n means none", 2, "cannot tell"),
        ("$200  60 A7\n$202  60 D3\n$20  C1 5F", 3, "code or a remark"),
        ("0200: 706E BEEF\n0204: 6A1B 10\n0206: A25A", 1, "where the code ends"),
        ("200 F6 12 F7 A2 go\n204 82 CF 64 1C\n205 9F 2F 0B E3", 3, "already reach"),
        ("0200 6A74 go on\n0202 70D3 FF\nmeans none", 2, "where the code ends"),
        ("0200: 70CD\n0202: 12B9\n02O4: BEEF C131\n0206: 1270", 3, "is a label"),
        ("0200 6001\n0202 6102\n0204 FACE\n 609C", 4, "code or a remark"),
        ("0200 60 D5 ; a\n0202 70 79 ; b\n0203 22 D7", 3, "already reach"),
        ("  02  70ED  DEAD\n  04  129F  BEEF\n  06  604A  go", 1, "2 bytes missing"),
        (replaced("intel", ":0802000000E06A08A20AD01513\n", ""), 1, "8 bytes missing"),
    ],
)
def test_refuses(text, line, cause):
    found = problems(text)
    assert list(found) == [line]
    assert cause in found[line]


@pytest.mark.parametrize(
    ("text", "rom"),
    [
        ("0200 6102 ADD\n0202 6506 10 lives\n0204 1204", "6102 6506 1204"),
        ("0200 00 E0 -- a\n0202 12 02-- stop", "00E0 1202"),
        ("0200 00E0 CLS\n0202 1202 JP 202\n\nEND", "00E0 1202"),
        ("0200 6001 6102  go\n0204 F20A       fade out", "6001 6102 F20A"),
        ("0200 START: 00E0\n  02        6001\n  04 WIN : 1204", "00E0 6001 1204"),
        ("u8 rom[] = {\n0x00,0xE0,\n/*\n0x60,0x00,\n*/\n0x12,0x02};", "00E0 1202"),
        ("A206 D003 1204\nE0 A0 E0", "A206 D003 1204 E0A0E0"),
        (":0402000060861202100\n:00000001FF", "6086 1202"),
        (":020000020020DC\n:0200000000E01E\n:00000001FF", "00E0"),
        ("0200 0102 0208 0506\n0206 1206", "0102 0208 0506 1206"),
        ("0200  6A00  lives\n0202  DAB2  add a face\n0204  DAB6  1 up", "6A00 DAB2 DAB6"),
        ("0200  A204  aim\n0202  D004  draw\n      FFFC", "A204 D004 FFFC"),
        (
            "0200 00E0   0204 7A01\n0202 6A02   0206 1204\n                 F090",
            "00E06A027A011204F090",
        ),
        (
            "0200 00E0   0206 7A01\n0202 6A02   0208 3A10\n0204 6B03        1206",
            "00E06A026B037A013A101206",
        ),
        ("0200 00E0\n0202 6000\n* 0204 1204", "00E0 6000 1204"),
        ("0200 - 6001 ; a\n0202 - 051C ; call it", "6001 051C"),
        ("0200  MAIN  A202  aim\n0202        FBFC  add 10\n0204        1204  stop", "A202FBFC1204"),
        ("0x00E0, 0x1202", "00E0 1202"),
        ("[0x0, 0xe0, 0x12, 0x2]", "00E0 1202"),
        ("00E0 6001\n1204 0000\n0200 1204", "00E0 6001 1204 0000 0200 1204"),
    ],
)
def test_reads_short_listings(text, rom):
    assert type_in(text).rom == bytes.fromhex(rom)


@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("0204 F20A fade out", ["0204 F20A ; fade out", "0204 F20A fade ; out"]),
        ("0204 F20A 12O8", ["0204 F20A 1208"]),
        ("0204 F20A 128", ["0204 F20A 128?", "0204 F20A ; 128"]),
        ("0204 ADD 1208", ["0204 ADD: 1208"]),
        ("Copyright in 1979", ["; Copyright in 1979"]),
    ],
)
def test_a_line_that_nothing_confirms_is_shown_as_it_should_be_typed(line, mended):
    with pytest.raises(ListingError) as caught:
        type_in(f"0200 650A 2288 two players\n{line}")
    assert list(caught.value.problems[-1].mended) == mended
    if not any("?" in each for each in mended):
        assert all(type_in(f"0200 650A 2288 ; two players\n{each}").rom for each in mended)


@pytest.mark.parametrize(
    ("text", "closing"),
    [
        ("0000: 00E0 1202", "warning: addresses start at 0"),
        ("00E0 1202", "no addresses. Nothing could show one hex digit typed for another, or code"),
        ("0200 00E0\n0202 1202", "for another, or code that is lost or doubled from line 2 on\n"),
        (format_listing(octo.assemble(": main ;")), "its addresses, length and CRC-32\n"),
    ],
)
def test_the_closing_line_says_what_nothing_could_check(cli, text, closing):
    assert closing in cli("typein", "-", "-o", "game.ch8", stdin=text).stderr


@pytest.mark.parametrize("line", ["7001", "7001 ; add", "(0200-FFFF: 00)"])
def test_far_too_much_code_is_refused_before_it_is_read(line):
    with pytest.raises(InputError, match="too long for a listing"):
        type_in(f"{line}\n" * 240_000)


@pytest.mark.parametrize(
    ("old", "new", "said"), [("6A08", "6A09", ":1: .*checksum"), (":00000001FF", "", ":2: no end")]
)
def test_refuses_faulty_intel_hex(old, new, said):
    with pytest.raises(InputError, match=said):
        type_in(replaced("intel", old, new))


def test_a_second_column_with_a_slip_is_not_taken_for_remarks():
    assert problems(
        "0200 00E0 C0FF   0214 6005 D035\n0204 A224 F033   021 8 F229 600A\n"
        "0208 F265 F029   021C D035 F00A\n020C 6000 6300   0220 1200\n0210 D035 F129"
    )


def test_hexdump_repeats_a_starred_row():
    row = "00000000  " + "00 " * 8 + " " + "00 " * 8 + " |................|"
    assert type_in(f"{row}\n*\n00000030  01  |.|\n00000031").rom == bytes(48) + b"\x01"


def test_gaps_and_other_origins_are_taken_on_request():
    typed = type_in("0600 1610\n0610 1610\n0612 FF", origin=0x600, fill_gaps=True)
    assert typed.rom == b"\x16\x10" + bytes(14) + b"\x16\x10\xff"
    assert typed.warnings == [(2, "filled 0602-060F with zeros", ())]


@pytest.mark.parametrize("first", range(0, 600, 200))
def test_no_slip_gives_a_wrong_rom_and_plain_listings_are_read(first):
    for seed in range(first, first + 200):
        listing = write_listing(seed, lengths=range(4, 10))
        texts = [spoil(listing, seed * 10 + attempt) for attempt in range(5)]
        if listing.is_plain:
            assert type_in("\n".join(listing.lines)).rom == listing.rom
        for text in ("\n".join(listing.lines), *texts):
            with contextlib.suppress(InputError):
                assert type_in(text).rom == listing.rom, text


PROGRAM = octo.assemble(
    ": main i := face sprite v0 v0 5 "
    + " ".join(f"v{n % 15:x} += {n * 7}" for n in range(30))
    + " : face 1 2 3 4 5 :org 0x280 : far i := long face jump far"
)


@pytest.mark.parametrize("layout", LAYOUTS)
@given(seed=st.integers(), checksums=st.booleans())
def test_a_wrong_digit_in_our_listing_is_traced_to_its_line(layout, seed, checksums):
    dice = random.Random(seed)
    text = format_listing(PROGRAM, layout, checksums=checksums)
    code = re.sub(r"--.*|\S+:(?!\s00\))|\(.*?\)|Length.*", lambda match: " " * len(match[0]), text)
    # A spoilt first address makes its line a title, and the next line says what is missing.
    at = dice.choice([match.start() for match in re.finditer("[0-9A-F]", code)][4:])
    wrong = dice.choice([digit for digit in "0123456789ABCDEFOl" if digit != text[at]])
    assert text.count("\n", 0, at) + 1 in problems(text[:at] + wrong + text[at + 1 :])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_line_of_our_listing_can_be_skipped_or_doubled(layout):
    lines = format_listing(PROGRAM, layout).splitlines()
    for index, line in enumerate(lines):
        if re.match(r"(  |\w\w)\w\w |\s+\(", line):
            assert problems("\n".join(lines[:index] + lines[index + 1 :]))
            assert problems("\n".join(lines[: index + 1] + lines[index:]))


@given(
    st.lists(
        st.sampled_from(
            [
                *"\n\n\n  \t:;*|[]()",
                "0200",
                "0202",
                "02",
                "6A02",
                "0x",
                "O",
                "FACE",
                "00000000",
                "(0200-01FF: 00)",
                "Length 2 bytes, CRC-32 0",
                "\u0663",
            ]
        )
    )
)
def test_any_text_gives_a_rom_or_a_message(pieces):
    try:
        assert type_in("".join(pieces)).rom
    except InputError as error:
        assert error.render().startswith(("<listing>:", "error: <listing>:"))  # noqa: PT017


def test_command_reports_every_slip_and_keeps_the_old_rom(cli, tmp_path):
    (tmp_path / "game.ch8").write_bytes(b"old")
    (tmp_path / "game.txt").write_text("0200 00E0\n0202 6AO8\n0204 A20A\n0208 1208\n020A F090")
    result = cli("typein", "game.txt", "-o", "game.ch8")
    assert result.exit_code == 1
    assert result.stderr.splitlines() == [
        "game.txt:2: error: '6AO8' has the letter O, probably for the digit 0",
        "     2 | 0202 6AO8",
        "  type | 0202 6A08",
        "game.txt:4: error: 2 bytes missing here, from 0206: a skipped line, or a wrong address?",
        "     4 | 0208 1208",
    ]
    assert (tmp_path / "game.ch8").read_bytes() == b"old"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_command_reads_files_as_people_save_them(cli, encoding):
    saved = READABLE["magazine"].replace("\n", "\r\n").replace("  6A08", "\u00a0 6A08")
    result = cli("typein", "-", "-o", "-", stdin=saved.encode(encoding))
    assert result.stdout_bytes == ROM


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.4", "pdftotext -layout"),
        (ROM, "a ROM already"),
        (b"Dear reader", "no hex listing"),
    ],
)
def test_command_names_what_is_not_a_listing(cli, content, cause):
    result = cli("typein", "-", "-o", "game.ch8", stdin=content)
    assert result.exit_code == 1
    assert cause in result.stderr


@pytest.mark.parametrize("name", ["magazine", "tabs", "viper", "bare words", "xxd", "xxd -p"])
def test_other_commands_read_a_hobbyists_listing(cli, tmp_path, name):
    (tmp_path / "game.txt").write_text(READABLE[name])
    assert cli("asm", "game.txt", "-o", "-").stdout_bytes == ROM
