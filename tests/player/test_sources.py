"""Working on a source: live reload, errors, faults, breakpoints and monitors."""

from pathlib import Path

import pygame
import pytest

CALLS = """\
:alias score v3
:monitor score "score: %i"
: inner
    score += 1
    score += 1
;
: main
    loop
        :breakpoint top
        inner
        v4 += 1
    again
"""


def setting(value):
    return f": main\n v0 := {value}\n loop again"


def save(user, name, text):
    Path(name).write_text(text)
    user.tick(20)


def line(user):
    return next(number for number, _, marked in user.scene.inspection.source if marked)


def test_saving_the_source_an_include_or_the_options_reloads(user):
    Path("part.8o").write_text(":const N 1")
    Path("game.json").write_text('{"tickrate": 7}')
    user.play(':include "part.8o"\n' + setting("N"))
    save(user, "part.8o", ":const N 22")
    assert (user.machine.v[0], user.notice) == (22, "Reloaded game.8o")
    save(user, "game.json", '{"tickrate": 500}')
    assert user.machine.ipf == 500
    save(user, "game.8o", setting(3))
    assert user.machine.v[0] == 3


def test_a_file_that_is_half_saved_for_a_moment_is_no_error(user):
    user.play(setting(1))
    Path("game.8o").unlink()
    user.tick(5)
    save(user, "game.8o", setting(22))
    assert user.machine.v[0] == 22
    assert user.quit().stderr == ""


@pytest.mark.parametrize("from_the_start", [True, False])
def test_an_assembly_error_shows_until_it_is_mended(user, from_the_start):
    user.play(setting(999 if from_the_start else 1))
    save(user, "game.8o", setting(999))
    assert "game.8o:2:8: error" in user.scene.report
    user.tap("f5", "f2", "i", "f12")
    save(user, "game.8o", setting(2))
    assert (user.scene.report, user.machine.v[0]) == ("", 2)
    assert user.quit().exit_code == 0
    assert "game.8o:2:8: error" in user.result.stderr


def test_an_include_that_was_missing_is_watched_for(user):
    user.play(':include "part.8o"')
    save(user, "part.8o", setting(4))
    assert user.machine.v[0] == 4


def test_closing_the_window_on_an_error_exits_with_1(user):
    assert user.play(setting(999)).quit().exit_code == 1
    assert user.play(": main return").quit().exit_code == 1


def test_standard_input_plays_and_its_errors_do_not_wait(user):
    assert user.start("-", stdin=setting(6)).machine.v[0] == 6
    user.quit()
    assert user.start("-", stdin=setting(999)).result.exit_code == 1


def test_a_dropped_file_plays_with_its_own_settings_and_is_watched(user):
    user.play(setting(1), "--platform", "vip")
    Path("other.8o").write_text(setting(2))
    user.post(pygame.DROPFILE, file="other.8o")
    user.tick()
    assert (user.machine.v[0], user.machine.platform.name) == (2, "xochip")
    assert user.window.title.startswith("other")
    save(user, "other.8o", setting(33))
    assert user.machine.v[0] == 33


def test_a_dropped_file_that_is_no_game_leaves_the_game_running(user):
    user.play(setting(1))
    Path("empty.ch8").touch()
    user.post(pygame.DROPFILE, file="empty.ch8")
    user.tick(5)
    assert (user.notice, user.machine.frames) == ("empty.ch8: the file is empty", 6)


def test_a_fault_names_its_line_and_who_overwrote_it_and_can_be_rewound(user):
    user.play(": main\n v1 := key\n i := victim v0 := 0xFF save v1\n: victim\n v2 := 1 loop again")
    user.tick(20)
    user.tap("v")
    user.tick(10)
    assert "game.8o:5:2: error" in user.scene.report
    assert "game.8o:3:25: note" in user.scene.report
    assert line(user) == 5
    user.tap("i", "i", "o", "n", "p", "p")
    assert user.scene.status == "Fault"
    user.hold("backspace", 8)
    user.tick(3)
    assert (user.scene.report, user.scene.status, user.machine.waiting) == ("", "", True)
    assert user.quit().stderr.count("error:") == 1


def test_a_rom_without_source_has_a_panel_too(user):
    Path("game.ch8").write_bytes(bytes.fromhex("6001 00EE"))
    user.start("game.ch8")
    assert "stack underflow" in user.scene.report
    assert user.scene.inspection.source


def test_a_program_that_ends_says_so(user):
    assert user.play(": main exit").scene.status == "The program has ended"
    assert user.quit().exit_code == 0
    assert "warning" in user.play(": main v0 := 1").scene.report


def test_a_breakpoint_opens_the_panel_and_octos_keys_step(user):
    user.play(CALLS)
    assert (user.scene.status, line(user)) == ("Breakpoint 'top'", 10)
    lines = []
    for key in "ooulll":
        user.tap(key)
        lines.append(line(user))
    assert lines == [4, 5, 11, 12, 10, 11]
    user.tap("i", "o")
    assert ("v3", 4, "score") in user.scene.inspection.registers
    assert user.sees("game.8o:4 #0 inner game.8o:10 #1 main")
    assert user.scene.monitors == (("score", "score: 4"),)


def test_quick_steps_are_all_taken(user):
    user.play(CALLS)
    for _ in range(3):
        user.press("o")  # As when the key repeats.
    user.tick()
    assert line(user) == 6


def test_stepping_into_a_key_wait_says_so_and_takes_the_key(user):
    user.play(": main\n :breakpoint first v0 := key\n v1 := 1\n loop again")
    user.tap("o")
    assert user.scene.status == "Waiting for a key"
    user.tap("w")
    user.tick(5)
    assert (line(user), user.machine.v[0], user.machine.v[1]) == (3, 5, 0)


def test_monitors_follow_the_running_program_and_outlast_a_reload(user):
    source = CALLS.replace(":breakpoint top", "")
    user.play(source)
    assert user.scene.monitors == ()
    user.tap("m")
    save(user, "game.8o", source + " ")
    assert user.scene.monitors == (("score", f"score: {user.machine.v[3]}"),)
    assert user.scene.inspection is None
