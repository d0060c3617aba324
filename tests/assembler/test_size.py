"""`chip8 size`, and what `asm` says of a program that is a little too large."""

from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture
def size(cli):
    def report(source, *options):
        Path("game.8o").write_text(source)
        result = cli("size", "game.8o", *options)
        assert result.exit_code == 0, result.stderr
        return [" ".join(line.split()) for line in result.stdout.splitlines() if line]

    return report


def test_bytes_by_file_and_by_label(size):
    Path("draw.8o").write_text(":macro twice { clear clear }\n: draw i := art-0-0 ;\n: spare 1 2 3")
    Image.new("1", (16, 5), 1).save("art.png")

    report = size(':include "draw.8o"\n: main draw twice loop again\n:org 0x220 :include "art.png"')

    assert report == [
        "game.8o: 42 bytes, 3,542 free of 4K",
        "3,551 free below 0x1000: 'art-0-0' is at 0x220, and is used without `long`",
        "By file",
        "15 (gaps that :org leaves)",
        "10 game.8o",
        "10 art.png",
        "7 draw.8o",
        "By label",
        "10 0x0220 art-0-0 game.8o:3",
        "8 0x0209 main game.8o:2",
        "4 0x0202 draw draw.8o:2",
        "3 0x0206 spare draw.8o:3",
        "2 0x0200 (before the first label) game.8o:2",
        "Nothing refers to these by name",
        "3 0x0206 spare draw.8o:3",
    ]


def test_an_asset_counts_for_the_file_that_was_found(size):
    Path("node_modules").mkdir()
    Path("node_modules/table.bin").write_bytes(bytes(5))

    assert f"5 {Path('node_modules/table.bin')}" in size(': main :include "table.bin"')


@pytest.mark.parametrize(
    ("source", "is_used"),
    [
        ("clear : it ;", True),
        ("; : it loop while v0 != 1 again clear ;", False),
        ("if v0 == 1 then ; : it ;", True),
        ("loop while v0 != 1 again : it ;", True),
        ("if v0 == 1 begin ; end : it ;", True),
        ("i := long 0x1208 ; 1 2 : it 3", False),
        ("i := buffer ; : it 1 : buffer", False),
        ("; : it 1 : other :calc a { it } :pointer a", True),
        ("i := inside ; : it :next inside v0 := 0 ;", True),
        (":macro never { :byte { 1 } it } ; : it ;", False),
        (":macro never { } it ; : it ;", True),
        (":macro inner { it } :macro never { inner } ; : it ;", False),
        (':macro named TEXT { 1 } ; named "it" : it ;', False),
        ("; : it :byte { HERE - it }", False),
        ("; : it :const start it 1", True),
        ("; : it i := own :next own v0 := 0 jump it", False),
        (":macro point L { i := L } point it ; : it 1", True),
    ],
)
def test_what_counts_as_a_reference(size, source, is_used):
    _, _, unused = "\n".join(size(f": main {source}")).partition("Nothing refers")

    assert (" it " not in unused) == is_used


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        (": main f :org 0x1002 : f ;", [], "4 more than fit below 0x1000: the code ends at 0x1003"),
        (":org 0x1000 : main loop f again : f ;", [], "6 more than fit below 0x1000"),
        (": main i := a :org 0x1003 : a 1", [], "4 more than fit below 0x1000: 'a' is at 0x1003"),
        (": main i := long a :org 0x1003 : a 1", [], "3,580 free below 0x1000"),
        (": main :org 0xEA3 1", ["--platform", "vip"], "3,236 bytes, 4 more than fit on vip"),
        (
            ": main i := long a :org 0xFFFF 1 2 3 4 : a 5",
            [],
            "65,028 bytes, 4 more than fit in 64K",
        ),
    ],
)
def test_a_program_that_does_not_fit(size, source, options, expected):
    assert expected in "\n".join(size(source, *options))


def test_other_mistakes_are_still_errors(cli):
    Path("game.8o").write_text(": main jump nowhere")

    result = cli("size", "game.8o")

    assert (result.exit_code, result.stdout) == (1, "")
    assert "'nowhere' is not defined" in result.stderr


def test_asm_tells_four_bytes_over_from_an_exact_fit(cli):
    Path("fits.8o").write_text(": main :org 0xFFE clear 1")
    Path("over.8o").write_text(": main :org 0xFFE clear clear clear")

    assert "0 of them for code below 0x1000" in cli("asm", "fits.8o").stderr
    assert "its code ends 4 bytes past 0xFFF" in cli("asm", "over.8o").stderr
