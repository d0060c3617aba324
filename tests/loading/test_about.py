"""A game's title, author, year and instructions."""

import hashlib
import json
from pathlib import Path

import pytest

from chip8.loading.game import load
from chip8.loading.settings.about import About

SPIN = bytes.fromhex("1200")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pack/Bats [Ann Lee, 1990].ch8", ("Bats", "Ann Lee", "1990")),
        ("Bats [A. Lee, Feb 1983] (alt).ch8", ("Bats (alt)", "A. Lee", "1983")),
        ("Bats (by Ann Lee)(2014).hex", ("Bats", "Ann Lee", "2014")),
        ("Bats [199x].ch8", ("Bats", "", "199x")),
        ("2048.ch8", ("2048", "", "")),
        ("[Ann].ch8", ("[Ann]", "Ann", "")),
    ],
)
def test_names_in_packs(name, expected):
    assert About.from_name(name) == About(*expected)


def test_options_beat_a_text_beside_which_beats_the_opening_comment(cli):
    Path("a.8o").write_text("# Bats\n# by Ann Lee\n#\n# Hit the ball.\n: main loop again")
    assert load("a.8o").settings.about == About("Bats", "Ann Lee", instructions="Hit the ball.")

    Path("a.txt").write_text("Café rules:\r\n  press 5.\r\n", encoding="utf-16", newline="")
    assert load("a.8o").settings.about.instructions == "Café rules:\n  press 5."

    Path("a.json").write_text('{"author": "Bo", "year": 1999, "instructions": "Wait."}')
    assert load("a.8o").settings.about == About("Bats", "Bo", "1999", instructions="Wait.")


def test_a_program_in_a_text_file_is_not_its_own_instructions(cli):
    Path("a.txt").write_text(": main loop again")
    assert load("a.txt").settings.about.instructions == ""


def test_the_database_knows_words_and_both_players(cli):
    entry = {"platforms": ["modernChip8"], "description": "Fixed", "keys": {"player2Up": 12}}
    program = {"title": "Bats", "authors": ["Ann", "Bo"], "release": "1990-05-01"}
    program |= {"description": "Hit\nit.", "roms": {hashlib.sha1(SPIN).hexdigest(): entry}}
    Path("programs.json").write_text(json.dumps([program]))
    Path("a [Cy].ch8").write_bytes(SPIN)
    assert load("a [Cy].ch8").settings.about.author == "Cy"

    cli("database", "import", ".")

    settings = load("a [Cy].ch8").settings
    assert settings.about == About("Bats", "Ann, Bo", "1990", instructions="Hit\nit.")
    assert settings.controls == {"player2Up": 12}
