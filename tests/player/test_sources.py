"""Working on a source: live reload, errors, faults, breakpoints and monitors."""

import json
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


def test_dropped_data_that_happens_not_to_fault_leaves_the_game_running(user):
    Path("options.json").write_text("{}")
    user.play(": main v0 := 9 loop again").post(pygame.DROPFILE, file="options.json")
    user.tick(3)
    assert (user.sees("It ends at once"), user.machine.v[0]) == (True, 9)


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


LATE_FAULT = ": main\n i := victim v0 := 0xFF save v1\n v1 := key\n: victim\n v2 := 1 loop again"


@pytest.mark.parametrize("from_a_state", [False, True])
def test_a_replay_finds_an_overwrite_from_before_the_minute_of_rewinding(user, from_a_state):
    user.play(": main v3 := key\n" + LATE_FAULT.removeprefix(": main\n"))
    user.tap(*["f5", "f7"] * from_a_state, "w")
    user.hold("tab", 800)
    user.tap("v")
    user.tick(10)
    assert "game.8o:2:25: note: in frame" in user.scene.report


def test_a_replay_that_would_freeze_the_window_is_given_up(user):
    user.play(LATE_FAULT).tick(20)
    user.cost_of_a_glance = 3
    user.tap("v")
    user.tick(10)
    assert "something overwrote victim" in user.scene.report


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
    assert "#0 inner game.8o:4 #1 main game.8o:10" in " ".join(" ".join(user.words).split())
    assert user.scene.monitors == (("score", "score: 4"),)


def test_quick_steps_are_all_taken(user):
    user.play(CALLS)
    for _ in range(3):
        user.press("o")
        user.release("o")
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


COUNTING = ": main v5 := random 255 loop v0 := key v1 += {} again"


def count_three_keys(user, *options):
    user.play(COUNTING.format(1), *options)
    for _ in range(3):
        user.hold("w", 4)
        user.tick(2)


@pytest.mark.parametrize("by_key", [True, False])
def test_reloading_in_place_replays_the_keys_into_the_new_program(user, cli, by_key):
    count_three_keys(user, "--record", "play.json", *["--in-place"] * (not by_key))
    if by_key:
        user.tap("r", mod=pygame.KMOD_LCTRL)
    frames, chance = user.machine.frames, user.machine.v[5]
    save(user, "game.8o", COUNTING.format(999))
    save(user, "game.8o", COUNTING.format(10))
    assert (user.machine.v[1], user.machine.v[5]) == (30, chance)
    assert user.machine.frames > frames
    assert "in place" in user.notice
    user.quit()
    assert json.loads(cli("run", "game.8o", "--replay", "play.json", "--json").stdout)["v"][1] == 30


def test_a_replay_that_faults_gives_way_to_a_restart(user):
    count_three_keys(user, "--in-place")
    save(user, "game.8o", ": main v0 := key return")
    assert "from the start, since the replay faulted" in user.notice
    assert (user.scene.status, user.machine.waiting) == ("", True)


def test_a_replay_that_takes_too_long_gives_way_to_a_restart(user):
    count_three_keys(user, "--in-place")
    user.cost_of_a_glance = 0.2
    Path("game.8o").write_text(COUNTING.format(10))
    user.tick(2)
    assert user.machine.v[1] == 0
    assert "took too long" in user.quit().stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [("x" * 250 + ".ch8", None), ("x" * 300, None), ("a\0b", None), ("bad.zip", b"PK\3\4")],
    ids=["long", "too long", "null", "zip"],
)
def test_no_dropped_name_ends_the_game(user, name, content):
    user.play(setting(1))
    if content:
        Path(name).write_bytes(content)
    user.post(pygame.DROPFILE, file=name)
    user.tick(5)
    assert (user.scene.notice.is_error, user.machine.frames) == (True, 6)


@pytest.mark.parametrize(("name", "content"), [("a.8o", b": main v0 := 999"), ("a.ch8", b"\0\xee")])
def test_a_dropped_program_that_does_not_run_opens_only_on_request(user, name, content):
    user.play(setting(1))
    Path(name).write_bytes(content)
    for answer, title in [("Keep playing", "game"), ("Open it anyway", "a")]:
        user.post(pygame.DROPFILE, file=name)
        user.tick(2)
        user.click(answer)
        assert user.window.title == f"{title} - CHIP-8"


@pytest.mark.parametrize(("platform", "is_shown"), [("xochip", True), ("schip", False)])
def test_the_panel_shows_the_planes_and_the_pitch_where_there_are_any(user, platform, is_shown):
    user.play(": main :breakpoint here loop again", "--platform", platform).tick(3)

    assert user.sees("delay")
    assert user.sees("planes  01    1") == user.sees("pitch  40   64") == is_shown
