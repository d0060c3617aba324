"""The pause menu, the screens of saves, continuing a game, its speed, and binding keys."""

import json
import os
import time
from pathlib import Path

import pygame
import pytest

from chip8.player.input.keymap import Keymap, read_keymap
from chip8.player.library import previews
from chip8.storage.saves import Saved, Storage
from octo import assemble

# It adds up the keys in v0, and shows the sum.
COUNTER = assemble(
    ": main loadflags v0 loop clear i := hex v0 sprite v3 v3 5 v1 := key v0 += v1 again"
).rom


@pytest.fixture
def player(user, monkeypatch):
    monkeypatch.setattr(previews.Previewer, "work_on", lambda *_: False)
    Path("pack").mkdir()
    Path("pack/Counter.ch8").write_bytes(COUNTER)
    return start(user)


def start(user, *options, file="pack/Counter.ch8"):
    user.start(file, "--scale", 14, "--platform", "schip", *options).tick(2)
    return user


def add(user, key):
    user.tap(key)
    user.tick(5)


def click(user, *targets):
    for target in targets:
        user.click(target)


def type_keys(user, names):
    for name in names.split():
        user.tap(name)
        user.tick()


def bind(user, row):
    user.tap("comma", mod=pygame.KMOD_LCTRL)
    user.click("Bindings")
    user.scroll(6)
    user.click(row)


def test_escape_pauses_in_a_menu_and_escape_or_enter_continues(player):
    for key in ("escape", "return"):
        player.tap("escape")
        frames = player.machine.frames
        player.tick(5)
        assert player.sees("Continue Restart Save Load Settings Library Quit")
        assert player.machine.frames == frames
        player.tap(key)
        player.tick(5)
        assert (player.machine.frames, player.machine.v[0]) == (frames + 6, 0)


def test_the_gamepad_opens_and_closes_the_menu_and_restarts_from_it(player):
    add(player, "3")
    player.push("start", "start")
    assert (player.sees("Restart"), player.machine.v[0]) == (False, 3)
    player.push("start", "dpad_down", "a")
    assert (player.sees("Restart"), player.machine.v[0]) == (False, 0)


def test_the_mouse_alone_saves_loads_quits_and_continues(player):
    add(player, "3")
    player.point((100, 100))
    click(player, "Menu", "Save", "Slot 4")
    assert player.notice == "Saved to slot 4"
    add(player, "2")
    player.point((90, 100))
    click(player, "Menu", "Load")
    assert player.sees("Slot 4 Today at")
    assert not player.sees("Slot 1")
    click(player, "Slot 4")
    assert player.machine.v[0] == 3
    player.point((80, 100))
    player.click("Menu")
    with pytest.raises(AssertionError, match="the window has closed"):
        player.click("Quit")

    click(start(player, file="pack"), "Counter")
    assert (player.sees("Today at"), player.machine.frames) == (True, 0)
    player.click("Continue")
    assert player.machine.v[0] == 3


def test_the_keyboard_alone_does_too(player):
    add(player, "3")
    type_keys(player, "escape down down return right return")
    assert player.notice == "Saved to slot 2"
    add(player, "2")
    type_keys(player, "escape down down down return return")
    assert player.machine.v[0] == 3
    type_keys(player, "escape down down down down down down")
    player.tap("return")
    assert player.result.exit_code == 0

    type_keys(start(player, file="pack"), "return escape return return")
    assert (player.notice, player.machine.v[0]) == ("Resumed", 3)


def test_starting_afresh_keeps_the_old_place_as_an_earlier_state(player):
    add(player, "3")
    player.quit()
    click(start(player, file="pack"), "Counter", "Start afresh")
    add(player, "1")
    assert player.machine.v[0] == 1
    player.quit()
    click(start(player, file="pack"), "Counter", "Load", "Earlier state")
    assert (player.machine.v[0], player.sees("Start afresh")) == (3, False)


def test_earlier_scores_show_their_time_and_come_back_without_loss(player):
    storage = Storage(COUNTER)
    storage.write_flags(Saved(bytes([7]) * 16, storage.sha1))
    os.utime(storage.folder / "flags", (0, time.mktime((2021, 3, 4, 15, 6, 0, 0, 0, -1))))
    storage.write_flags(Saved(bytes([1]) * 16, storage.sha1))
    player.tap("escape")
    player.click("Load")
    assert player.sees("Earlier scores 4 Mar 2021 at 15:06")
    player.click("Earlier scores")
    assert (player.machine.v[0], storage.read_flags()[0]) == (7, 7)
    assert 1 in [each.content[0] for each in storage.earlier_saves()]


def test_the_slots_come_before_a_hundred_earlier_saves_and_the_oldest_can_be_reached(player):
    player.tap("f5")
    storage = Storage(COUNTER)
    for score in range(1, 102):
        storage.write_flags(Saved(bytes([score]) * 16, storage.sha1))
        os.utime(storage.folder / "flags", (0, 10**9 + score))
    player.tap("escape")
    player.click("Load")
    assert player.sees("Slot 1 Today")
    player.tap("end")
    player.tick(20)
    type_keys(player, "down down down right right right right right right return")
    assert player.machine.v[0] == 1


def test_the_screen_for_saving_opens_with_the_present_slot_in_view(player):
    player.resize(640, 360)
    player.tap(*["f6"] * 8)
    type_keys(player, "escape down down return")
    assert player.sees("Slot 9")


def test_the_library_opens_on_the_latest_game(player):
    add(player, "3")
    player.quit()
    player.start().tap("o", mod=pygame.KMOD_LCTRL)
    type_keys(player, "return return")
    assert (player.notice.startswith("Resumed"), player.machine.v[0]) == (True, 3)


def test_going_up_from_a_list_leads_to_its_own_tab(player):
    player.tap("escape")
    click(player, "Settings", "Keys")
    type_keys(player, "down up right return")
    assert player.sees("Up, Pad Up")


def test_a_damaged_state_is_listed_and_says_why_it_cannot_be_loaded(player):
    folder = Storage(COUNTER).folder
    folder.mkdir(parents=True)
    (folder / "3.state").write_text("damaged")
    player.tap("escape")
    click(player, "Load", "Cannot be read")
    assert "3.state: the file is damaged" in player.notice


def test_the_menu_of_a_source_with_an_error_offers_what_can_be_done(user):
    user.play(": main v0 := 999").tap("escape")
    assert user.sees("Continue Library Quit")


def test_keys_and_settings_share_one_speed_that_is_remembered(player):
    player.tap("equals")
    player.tap("comma", mod=pygame.KMOD_LCTRL)
    assert player.sees("50 Speed Your choice")
    player.quit()
    assert start(player).machine.ipf == 50
    player.tap("0")
    player.quit()
    assert start(player).machine.ipf == 30


def test_looks_wrong_also_changes_the_speed(player):
    player.tap("escape")
    click(player, "Settings", "Looks wrong?", "Too slow", "Too slow", "Too fast")
    assert player.sees("50 instructions a frame")
    click(player, "Back", "Back", "Continue")
    assert player.machine.ipf == 50


def test_a_key_is_bound_by_pressing_it_and_reset_undoes_that(player):
    bind(player, "Key 3")
    type_keys(player, "p")
    assert (player.sees("P, 3 Key 3"), player.notice) == (True, "It is no longer bound to Pause")
    player.quit()
    add(start(player), "p")
    assert player.machine.v[0] == 3
    bind(player, "Reset")
    assert read_keymap(None).keyboard == Keymap({}).keyboard


@pytest.mark.parametrize(
    ("press", "release"),
    [
        ((pygame.CONTROLLERBUTTONDOWN, {"button": 1}), (pygame.CONTROLLERBUTTONUP, {})),
        ((pygame.CONTROLLERBUTTONDOWN, {"button": 17}), (pygame.CONTROLLERBUTTONUP, {})),
        ((pygame.JOYBUTTONDOWN, {"button": 9}), (pygame.JOYBUTTONUP, {})),
        (
            (pygame.CONTROLLERAXISMOTION, {"axis": 5, "value": 30000}),
            (pygame.CONTROLLERAXISMOTION, {"value": 0}),
        ),
        ((pygame.KEYDOWN, {"scancode": 258, "key": 0, "mod": 0}), (pygame.KEYUP, {})),
    ],
    ids=["B", "paddle", "joystick", "trigger", "media key"],
)
def test_any_button_can_be_bound(player, press, release):
    def tap():
        player.post(press[0], instance_id=1, **press[1])
        player.post(release[0], instance_id=1, **press[1] | release[1])
        player.tick(6)

    bind(player, "Key 2")
    tap()
    player.quit()
    start(player)
    tap()
    assert player.machine.v[0] == 2


def test_binding_is_cancelled_by_escape_or_by_waiting(player, data_folder):
    bind(player, "Key 2")
    type_keys(player, "escape return")
    assert player.sees("Escape cancels")
    player.tick(400)
    assert not player.sees("Escape cancels")
    assert not (data_folder / "keymap.json").exists()


def test_binding_keeps_what_the_users_keymap_says(player, data_folder):
    written = {"keyboard": {"/": "pause", "return": None, "kp_0": "second_A"}}
    (data_folder / "keymap.json").write_text(json.dumps(written))
    before = read_keymap(None)
    bind(player, "Key 2")
    type_keys(player, "f3")
    assert read_keymap(None).keyboard == before.keyboard | {"f3": 2}


def test_a_controls_keypad_key_is_chosen_by_pressing_it(player):
    player.tap("escape")
    click(player, "Settings", "Keys", "Left")
    type_keys(player, "3 escape escape")
    add(player, "left")
    assert player.machine.v[0] == 3
