"""What players saved with the games of release 0.1.0, as that release wrote it.

Slot 1 and the state to resume are each one press from a win: key F in Mini Lights Out, and key 6
in the others. All Lights Off's is on a 2x1 grid, and its flags hold a record for the default game.
"""

import json
import zipfile

import pytest
from games.all_lights_off_bot import Bot
from games.console import ROOT, common_font, options, program

import chip8

SAVES = ROOT / "tests/samples/game-saves-0.1.0.zip"
WINNING_KEYS = {"mini_lights_out": "v", "lights_out_classic": "e", "all_lights_off": "e"}
OLD_RECORD = "MOVES 21 TIME 0:04"


@pytest.fixture(autouse=True)
def old_saves(data_folder):
    with zipfile.ZipFile(SAVES) as archive:
        archive.extractall(data_folder)


def start(user, name, *flags):
    return user.start(ROOT / f"roms/{name}.ch8", "--scale", 2, *flags)


def runs_this_version(user, name):
    return program(name).rom[-64:] in bytes(user.machine.memory)


def win(user, name):
    user.hold(WINNING_KEYS[name], 3)
    user.tick(80)


def records(user):
    """The scores on the page of records, when All Lights Off next starts."""
    flags = bytes(start(user, "all_lights_off").machine.flags)
    user.quit()
    machine = chip8.Machine(program("all_lights_off").rom, ipf=10_000)
    machine.flags = flags
    return [scores for _, scores in Bot(machine).read_records()]


def set_a_new_record(user):
    """On a 2x1 grid with a pattern of one cell, which any press wins."""
    start(user, "all_lights_off").tick(5)
    for key in "sse" + "saaaaa" + "saaaa" + "ssa" + "wwwwe" + "e":
        user.hold(key, 2)
        user.tick(3)
    user.tick(65)
    user.quit()


@pytest.mark.parametrize("name", WINNING_KEYS)
def test_an_old_state_plays_on_as_its_own_version_until_a_reset(user, name):
    start(user, name).tap("f7")
    assert "earlier version" in user.notice
    assert not runs_this_version(user, name)
    user.tap("f2")
    assert runs_this_version(user, name)


def test_a_state_of_the_second_release_opens_too(user, data_folder):
    with zipfile.ZipFile(ROOT / "tests/samples/mini-lights-out-saves-0.2.0.zip") as archive:
        archive.extractall(data_folder)
    start(user, "mini_lights_out").tap("f7")
    assert "earlier version" in user.notice
    assert list(user.machine.v[9:11]) == [0, 8]  # No move yet, and a par of 8.


def test_an_old_game_is_resumed_and_won(user):
    start(user, "lights_out_classic", "--resume")
    win(user, "lights_out_classic")
    assert common_font("lights_out_classic").read(user.machine.screen[25:30]) == "ANY KEY: AGAIN"


def test_an_old_state_is_still_known_for_one_after_it_is_saved_again(user):
    start(user, "mini_lights_out").tap("f7", "f6", "f5")
    user.quit()
    start(user, "mini_lights_out").tap("f6", "f7")
    assert "earlier version" in user.notice


def test_a_new_state_hides_the_old_one_without_replacing_it(user, data_folder):
    old = data_folder / "saves" / options("mini_lights_out")["earlierVersions"][-1] / "1.state"
    before = old.read_bytes()
    start(user, "mini_lights_out").tap("f5", "f7")
    assert runs_this_version(user, "mini_lights_out")
    assert old.read_bytes() == before


def test_old_records_open_and_outlast_a_new_one(user):
    assert records(user) == [OLD_RECORD]
    set_a_new_record(user)
    assert records(user) == ["MOVES 1 TIME 0:00", OLD_RECORD]


def test_a_record_won_in_an_old_state_is_inherited_too(user):
    start(user, "all_lights_off").tap("f7")
    win(user, "all_lights_off")
    user.quit()
    assert records(user) == ["MOVES 1 TIME 0:00", OLD_RECORD]


def test_an_old_state_cannot_spoil_the_flags_of_this_version(user):
    set_a_new_record(user)
    flags = bytes(user.machine.flags)
    start(user, "all_lights_off").tap("f7")
    win(user, "all_lights_off")
    assert user.machine.flags[0] != flags[0]  # The old program has written its own format.
    user.quit()
    assert bytes(start(user, "all_lights_off").machine.flags) == flags


def test_a_recording_that_starts_from_an_old_state_replays(cli, data_folder):
    result = cli(
        "run", "mini_lights_out", "--replay", data_folder / "mini-from-state.json", "--json"
    )
    assert result.exit_code == 0, result.stderr
    assert json.loads(result.stdout)["v"][8:11] == [0, 10, 10]  # Lit, moves and par.
