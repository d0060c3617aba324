"""A page's id outlasts edits and moves, and belongs to one game."""

import shutil
from pathlib import Path

import pytest

from chip8.loading.game import load

SAVING = ": main saveflags v0 loop again\n"


@pytest.fixture
def export(cli):
    def id_and_messages(file, content=None):
        if content:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_bytes(content if isinstance(content, bytes) else content.encode())
        result = cli("asm", file, "-o", "index.html")
        assert result.exit_code == 0, result.stderr
        return load("index.html").settings.id, result.stderr

    return id_and_messages


def test_it_outlasts_an_edit_a_move_and_another_computer(export, monkeypatch):
    first, told = export("here/game.8o", SAVING)
    assert f"{Path('here/game.id')}: names the players' saves; keep it" in told

    shutil.move("here", "there")
    monkeypatch.setenv("CHIP8_HOME", "elsewhere")
    second, told = export("there/game.8o", SAVING + "1 2 3")

    assert (second, "game.id" in told) == (first, False)
    assert first


def test_two_games_of_one_name_differ(export):
    assert export("ann/game.8o", SAVING)[0] != export("bob/game.8o", SAVING)[0]


def test_a_rom_without_a_source_keeps_its_id_too(export):
    first, second = (export("game.ch8", bytes([0xF0, 0x75, 0x12, 2, n]))[0] for n in (1, 2))

    assert first == second == Path("game.id").read_text().strip()


@pytest.mark.parametrize(
    ("source", "id"),
    [
        (": main loop again", ""),
        (':config {"options": {"platform": "vip"}} : main clear 0xF0 0x75', ""),
        (':config {"options": {"id": "mine"}}\n' + SAVING, "mine"),
    ],
)
def test_no_file_is_made_without_need(export, source, id):
    assert (export("game.8o", source)[0], Path("game.id").exists()) == (id, False)


def test_another_file_of_that_name_is_neither_published_nor_replaced(cli):
    Path("game.8o").write_text(SAVING)
    Path("game.id").write_text("password")

    result = cli("asm", "game.8o", "-o", "index.html")

    assert ("game.id: this holds no UUID" in result.stderr, result.exit_code) == (True, 1)
    assert (Path("game.id").read_text(), Path("index.html").exists()) == ("password", False)


def test_a_pipe_is_told_to_set_the_option(cli):
    result = cli("asm", "-", "-o", "index.html", stdin=SAVING)

    assert (result.exit_code, "set the option `id`" in result.stderr) == (0, True)
