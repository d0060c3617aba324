import re
import shutil
import subprocess
from pathlib import Path

import pytest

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
  i := face  sprite v0 v0 3  # """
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


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (": main hires loop again", ()),
        (": main loop again :org 0xF00 1", ()),
        (": main v0 >>= v1 loop again", ("--platform", "schip")),
    ],
)
def test_only_what_a_vip_can_run_gets_its_instructions(manual, source, options):
    assert "VIP" not in text_of(manual(*options, source=source))


def test_pixels_take_a_line_a_word_and_zeros_are_folded(manual):
    source = ": main i := face sprite v0 v0 3 loop again : face 0xF0 0 0x81 : room" + " 0" * 501
    text = text_of(manual(source=source + " : last 1"))
    assert "F000 -- ####.... ........" in text
    assert "(020B-03FD: 00)" in text
    assert type_in(text).rom == octo.assemble(source + " 1").rom


def test_the_same_input_gives_the_same_file(manual):
    source = ": main loop v0 := random 63 v1 := random 31 sprite v0 v1 5 again"
    assert manual(source=source) == manual(source=source) != manual("--seed", "7", source=source)


def test_keys_reach_the_screenshot(manual):
    source = ": main v0 := key i := hex v0 sprite v1 v1 5 loop again"
    assert (
        len({manual(*keys, source=source) for keys in ((), ("--keys", "5@3"), ("--keys", "6@3"))})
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
