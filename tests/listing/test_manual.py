import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

import octo
from octo.article import Article, read_article
from octo.listing import LAYOUTS
from octo.listing.typein import type_in

SOURCE = (
    """\
# Crème <b>brûlée</b> & Co (2048)
# by Zoë Łukasiewicz
#
# Keys \\ move, and \u6e38 stays text.
#
# 0200 1234
# 0202 5678

: main
  v0 := 0  i := face  sprite v0 v0 3  # """
    + "A remark that runs on and on. " * 5
    + "\n  v0 += 1" * 300
    + "\n  loop again\n: face 0xFA 0xCE 0x81\n:org 0x500 1"
)


@pytest.fixture
def manual(cli):
    def make(*options, source=SOURCE):
        Path("game.8o").write_text(source, encoding="utf-8")
        result = cli("listing", "game.8o", "-o", "game.PDF", *options)
        assert result.exit_code == 0, result.stderr
        return Path("game.PDF").read_bytes()

    return make


def text_of(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler's pdftotext")
    command = ["pdftotext", "-layout", "-enc", "UTF-8", "-", "-"]
    return (
        subprocess.run(command, input=pdf, capture_output=True, check=True)
        .stdout.decode()
        .replace("\r", "")
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("options", [("--paper", "a4"), ("--paper", "letter", "--checksums")])
def test_the_manual_can_be_typed_in(manual, layout, options):
    typed = type_in(text_of(manual("--layout", layout, *options)))
    assert typed.rom == octo.assemble(SOURCE).rom
    assert "length and CRC-32" in typed.checks


def test_a_manual_with_rows_of_pictures_and_texts_can_be_typed_in(cli):
    assert cli("listing", "all_lights_off", "-o", "game.pdf").exit_code == 0
    rom = cli("asm", "all_lights_off", "-o", "-").stdout_bytes
    assert type_in(text_of(Path("game.pdf").read_bytes())).rom == rom


def test_text_stays_text_and_pages_are_headed(manual):
    text = text_of(manual())
    for expected in (
        "by Zoë Łukasiewicz",
        "Keys \\ move, and \u6e38 stays",
        "KEYING IT IN ON A VIP",
    ):
        assert expected in " ".join(text.split())
    for number, page in enumerate(text.split("\f")[:-1], 1):
        assert "CRÈME <B>BRÛLÉE</B> & CO (2048)" in page
        assert f"Page {number}" in page
        if first := re.search(r"REMARKS\s+(\w+)", page):
            assert len(first[1]) == 4


def test_greek_is_printed_and_what_the_font_lacks_is_named(cli):
    Path("game.8o").write_text("# Παιχνίδι Игра 游\n: main loop again", encoding="utf-8")
    result = cli("listing", "game.8o", "-o", "game.pdf")
    assert "the font lacks 游, so" in result.stderr
    assert "ΠΑΙΧΝΊΔΙ ИГРА 游" in " ".join(text_of(Path("game.pdf").read_bytes()).split())


NESTED = "".join(f": call-{depth} call-{depth + 1} ; " for depth in range(12)) + ": call-12 ; "


@pytest.mark.parametrize(
    ("source", "options", "said"),
    [
        (": main v0 := 1 i := hex v0 sprite v0 v0 1 loop again", (), "VIP with 2K"),
        (": main i := 0x700 save v0 loop again", (), "VIP with 4K"),
        (": main i := 0x690 v0 := 255 i += v0 save v0 loop again", (), "VIP with 4K"),
        (":origin 0x300 : main 0x02 0xA0 loop again", (), "VP-590 colour board"),
        (": main hires loop again", (), "00FF at 0200, which a VIP lacks"),
        (": main loop again :org 0xF00 1", (), "room for 3,232"),
        (": main v0 >>= v1 loop again", ("--platform", "schip"), "8016 at 0200 as schip does"),
        (f"{NESTED} : main call-0 loop again", (), "overflow a VIP's stack"),
        (": main v0 := 62 i := hex v0 sprite v0 v0 5 loop again", (), "that sprites wrap"),
        (": main i := hex v1 sprite v0 v0 5 loop again", (), "registers to start at 0"),
        (": main i := 0x100 v0 := 9 save v0 loop again", (), "over a VIP's interpreter"),
        (": main i := 0xF00 save v0 loop again", (), "stack and display"),
        (": main v0 := 0 i := past sprite v0 v0 5 loop again : past", (), "zeros after its last"),
        (
            ": main v0 := 0 i := past save v0 i := past sprite v0 v0 1 loop again : past",
            (),
            "with 2K",
        ),
        (": main v0 := 0 i := 0x50 sprite v0 v0 5 loop again", (), "reads below 0200"),
        (": main v0 := 0 i := 6 sprite v0 v0 1 loop again", (), "VIP with 2K"),
        (": main i := 0xE80 v0 := 255 i += v0 save v0 loop again", (), "data at 0F7F"),
        (": main 0x12 0x60 1 0x7A :org 0x260 loop again", (), "already patched for 64 rows"),
        (": main native 0x100 loop again", (), "it stops on a VIP"),
    ],
)
def test_the_claim_to_run_on_a_vip_is_earned(manual, source, options, said):
    text = " ".join(text_of(manual(*options, source=source)).split())
    assert said in text
    assert ("KEYING IT IN" in text) == ("COSMAC VIP" in text) == ("NOT FOR A VIP" not in text)


def test_a_sprite_is_drawn_once_and_zeros_are_folded(manual):
    source = ": main i := face sprite v0 v0 3 loop again : face 0xF0 0 0x81 : room" + " 0" * 501
    text = text_of(manual(source=source + " : last 1"))
    assert re.search(r"FACE: +F000 81\n", text)
    assert re.search(r"ROOM:\s+\(0209-03FD: 00\)", text)
    assert type_in(text).rom == octo.assemble(source + " 1").rom


ARTICLE = """\
# Beeper
#
# Listen.

# @section How it began
#
# With a <b>beep</b>.

:alias tone v3  # How high
:alias other v3
# @change 30 to 60: a longer beep
:const BEEP 30

: main
  v0 := BEEP  buzzer := v0  tone := BEEP
  buzzer := v0  # @change v0 to v1: silence
  i := room  save v0
  loop again
: table 1 2
: room :org { HERE + 16 }
: last 3
: past
"""


def test_the_article_is_made_from_the_source(manual):
    text = " ".join(text_of(manual(source=ARTICLE)).split())
    for expected in (
        "HOW IT BEGAN With a <b>beep</b>.",
        "1. For a longer beep, change 0201 from 1E to 3C and 0205 from 1E to 3C.",
        "2. For silence, change 0206 from F0 to F1.",
        "V0 Scratch V1 - V2 - V3 TONE - How high OTHER V4 -",
        "0200-020D Code: MAIN 020E-020F Data: TABLE 0210-021F Work area: ROOM",
        "0221 on Work area: PAST 06A0-06CF The VIP's stack",
    ):
        assert text.count(expected) == 1
    assert "@" not in text
    assert text.count("With a") == 1


def test_the_instructions_leave_out_the_rest_of_the_article():
    assert read_article(ARTICLE, "") == Article("Beeper", "", [["Listen."]])
    assert read_article("# Beeper\n#\n# Listen.\n# @section A\n# B", "").paragraphs == [["Listen."]]


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        ("@change 30", "write it as in"),
        ("@change 31 to 60: more", "`31` must stand just once"),
        ("@change 30 to 600: more", "does not assemble"),
        ("@change 30 to 30 clear: more", "the program's length"),
        ("@change 30 to 0x1E: more", "changes 0 bytes"),
        ("@stack main nowhere", "two labels"),
        ("@keys 5", "KEY@FRAME"),
    ],
)
def test_a_mark_that_no_longer_fits_is_an_error(cli, mark, cause):
    Path("game.8o").write_text(f": main\n# {mark}\nv0 := 30 loop again")
    result = cli("listing", "game.8o", "-o", "game.pdf")
    assert result.exit_code == 1
    assert "game.8o:2: " in result.stderr
    assert cause in result.stderr


def test_the_article_can_be_printed_alone_in_its_own_font(manual, cli):
    pdf = manual("--no-listing", source=ARTICLE)
    assert "MEMORY MAP" in text_of(pdf)
    assert "LISTING" not in text_of(pdf)
    assert pdf.count(b"/FontFile2") == pdf.count(b"/BaseFont") == 2
    assert cli("listing", "game.8o", "--no-listing").exit_code == 2


def test_the_game_is_shown_at_its_start_and_in_play(manual):
    source = (
        ": main i := hex v0 sprite v0 v0 5 v0 := key clear i := hex v0 sprite v0 v0 5 v0 := key"
    )
    assert re.search("At the start +In play", text_of(manual(source=f"{source} loop again")))


def test_the_same_input_gives_the_same_file(manual):
    source = ": main loop v0 := random 63 v1 := random 31 sprite v0 v1 5 again"
    assert manual(source=source) == manual(source=source) != manual("--seed", "7", source=source)


def test_keys_reach_the_screenshot(manual):
    source = ": main v0 := key i := hex v0 sprite v1 v1 5 loop again"
    assert (
        len({manual(*keys, source=source) for keys in ((), ("--keys", "7@3"), ("--keys", "6@3"))})
        == 3
    )


def test_paper_sizes(manual):
    assert b"/MediaBox [ 0 0 595.2756 841.8898 ]" in manual()
    assert b"/MediaBox [ 0 0 612 792 ]" in manual("--paper", "Letter")


def test_a_program_that_faults_still_gets_a_manual(cli):
    result = cli("listing", "-", "-o", "game.pdf", stdin=b"\xff\xff\x00")
    assert "ended early" in result.stderr
    assert Path("game.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("source", "article"),
    [
        (": main # Not a title", Article("my game", "", [])),
        ("# sprites\n\n: ball 1", Article("my game", "", [])),
        ("# Pong by Ann\n: main", Article("Pong", "Ann", [])),
        (
            "##########\n#        #\n#  Pong  #\n#        #\n##########\n\n"
            "# Hit the ball so that it\n# passes the other bat.\n#\n# Author: Ann\n\n: main",
            Article("Pong", "Ann", [["Hit the ball so that it passes the other bat."]]),
        ),
        (
            "#-----#\n# Pong\n# by Ann\n#\n# Keys:\n#   W - up\n#   S - down\n\n# Notes\n\n: main",
            Article("Pong", "Ann", [["Keys:", "  W - up", "  S - down"]]),
        ),
    ],
)
def test_the_opening_comment_becomes_the_article(source, article):
    assert read_article(source, "my_game") == article


def test_the_empty_plane_of_a_picture_is_no_work_area(manual):
    Image.new("L", (8, 1), 170).save("art.png")
    source = ': main ;\n:include "art.png" 8x1 [000000, 555555, AAAAAA, FFFFFF]'
    assert "Work area" not in text_of(manual(source=source))
