"""The keyboard, the mouse, gamepads and the keymap."""

from pathlib import Path

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chip8
from chip8.player.input.keypad import Keypad

IDLE = ": main loop again"
TYPING = ": main i := 0x400 loop v0 := key save v0 again"
SAMPLES = Path(__file__).parent.parent / "samples"


def typed(user, count):
    user.tick(4 * count + 2)
    return list(user.machine.memory[0x400 : user.machine.i])


def test_the_keypad_is_on_the_left_of_the_keyboard(user):
    user.play(TYPING)
    user.tap(*"1234qwerasdfzxcv")
    assert typed(user, 16) == [int(key, 16) for key in "123C456D789EA0BF"]


def test_keys_go_by_place_and_commands_also_by_letter(user):
    user.play(TYPING)
    user.tap("q", letter="a")  # AZERTY.
    user.tap("s", letter="o")  # Dvorak, where the keypad wins over the command.
    assert typed(user, 2) == [4, 8]
    user.tap("semicolon", letter="m")
    assert "monitor" in user.notice
    user.tap("p", letter="\u0437")  # Russian.
    assert user.scene.status == "Paused"


def test_only_the_named_directions_are_bound(user):
    Path("game.json").write_text('{"keys": {"up": 2, "a": 0}}')
    user.play(TYPING)
    user.tap("up", "left", "space")
    assert typed(user, 3) == [2, 0]


def test_an_arrow_that_has_no_key_says_what_to_press(user):
    user.play(polling(4, 5, 7, 8))
    assert key_of(user, "left") is None
    assert user.notice == "This game has no arrows. Its keys are Q W A S"


def test_a_tap_within_a_frame_is_seen_by_a_game_that_polls(user):
    user.play(": main v0 := 5 loop if v0 key then v1 := 1 again")
    user.tap("w")
    user.tick(5)
    assert (user.machine.v[1], user.machine.keys) == (1, set())


def test_several_taps_within_a_frame_all_count(user):
    user.play(TYPING)
    for name in "wwq":
        user.press(name)
        user.release(name)
    assert typed(user, 3) == [5, 5, 4]


def test_a_key_stays_down_while_anything_holds_it(user):
    user.play(IDLE)
    user.press("w")
    user.hold("up", 5)
    user.tick(5)
    assert user.machine.keys == {5}


def test_losing_focus_releases_everything(user):
    user.play(IDLE)
    user.press("w")
    user.press("tab")
    user.tick(2)
    user.post(pygame.WINDOWFOCUSLOST)
    user.tick()
    assert (user.machine.keys, user.scene.status) == (set(), "")


def test_alt_tab_is_no_command_and_only_some_commands_repeat(user):
    user.play(IDLE)
    user.press("tab", mod=pygame.KMOD_LALT)
    user.tick()
    assert user.scene.status == ""
    user.hold("p", 24)
    assert user.scene.status == "Paused"
    frames = user.machine.frames
    user.hold("n", 40)
    user.tick(20)
    assert user.machine.frames - frames == 5


def test_taps_during_a_pause_are_not_played_afterwards(user):
    user.play(TYPING)
    user.tap("p", "w", "e", "p")
    assert typed(user, 2) == []


def test_the_keypad_can_be_clicked_only_while_it_shows(user):
    user.play(TYPING, "--keypad")
    user.resize(800, 300)

    def click(position):
        user.post(pygame.MOUSEBUTTONDOWN, button=1, pos=position)
        user.post(pygame.MOUSEBUTTONUP, button=1, pos=(0, 0))
        user.tick()

    for position in [(620, 80), (770, 225), (100, 100)]:
        click(position)
    user.tap("k")
    click((620, 80))
    assert typed(user, 3) == [0x1, 0xF]


def test_gamepads_press_keys_and_let_go_when_unplugged(user):
    user.play(polling(5, 6, 7, 8, 9))
    user.post(pygame.CONTROLLERBUTTONDOWN, instance_id=1, button=pygame.CONTROLLER_BUTTON_A)
    user.post(pygame.CONTROLLERAXISMOTION, instance_id=1, axis=0, value=-30000)
    user.post(pygame.CONTROLLERAXISMOTION, instance_id=1, axis=1, value=9000)  # Only drift.
    user.post(pygame.JOYHATMOTION, instance_id=2, hat=0, value=(0, 1))
    user.tick(4)
    assert user.machine.keys == {6, 7, 5}
    user.post(pygame.JOYDEVICEREMOVED, instance_id=1)
    user.tick()
    assert user.machine.keys == {5}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_keymaps_work(user, data_folder, encoding):
    text = (SAMPLES / "keymap-v1.json").read_text(encoding="utf-8")
    (data_folder / "keymap.json").write_text(text, encoding=encoding, newline="\r\n")
    Path("game.json").write_text('{"keys": {"up": 5}}')
    user.play(TYPING)
    user.tap("j", "kp_0", "kp_8", "1", "2")
    user.post(pygame.CONTROLLERBUTTONDOWN, instance_id=1, button=pygame.CONTROLLER_BUTTON_X)
    user.post(pygame.CONTROLLERBUTTONUP, instance_id=1, button=pygame.CONTROLLER_BUTTON_X)
    assert typed(user, 5) == [0xA, 0, 5, 2, 0xF]
    user.tap("slash")
    assert user.scene.status == "Paused"
    user.tap("f1")
    user.click("All keys")
    assert user.sees("/ Pause")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"keyboard": {"spcae": "4"}}', "no key called 'spcae'; did you mean 'space'?"),
        ('{"keyboard": {"j": "puase"}}', "did you mean 'pause'?"),
        ('{"keyboard": {"j": 16}}', "(0 to F)"),
        ('{"keyboard": {"j": [1]}}', "(0 to F)"),
        ('{"gamepad": ["a"]}', "each button needs an action"),
        ('{"j": "4"}', "no section called 'j'"),
        ('{"version": 2}', "upgrade"),
        ("[]", "a keymap looks like"),
        ("{", "not valid JSON"),
    ],
)
def test_a_bad_keymap_is_explained(user, text, message):
    Path("keys.json").write_text(text)
    result = user.start("--keymap", "keys.json").result
    assert result.exit_code == 1
    assert "keys.json" in result.stderr
    assert message in result.stderr


@given(
    st.lists(
        st.tuples(st.sampled_from(["press", "release", "frame", "settle"]), st.integers(0, 5)),
        max_size=200,
    )
)
def test_the_machine_always_ends_up_with_the_keys_that_are_held(actions):
    keypad, machine = Keypad(), chip8.Machine(b"\xf0\x0a\x12\x00")
    for action, holder in [*actions, *[("frame", 0)] * 300]:
        if action == "press":
            keypad.press(holder, holder % 3)
        elif action == "release":
            keypad.release(holder)
        elif action == "settle":
            keypad.settle(machine.keys)
        else:
            for event in keypad.events(machine):
                event.apply(machine)
            machine.run_frames(1)
    assert machine.keys == keypad.held


def polling(*keys):
    return (
        ": main loop " + "".join(f"v0 := {key} if v0 key then v1 := 1 " for key in keys) + "again"
    )


def key_of(user, name):
    user.hold(name, 1)
    keys = user.machine.keys
    user.tick(4)
    return next(iter(keys), None)


@pytest.mark.parametrize(
    ("source", "bound"),
    [
        (polling(4, 5, 6), {"left": 4, "right": 6, "space": 5, "up": None}),
        (polling(1, 4, 12, 13), {"up": 1, "down": 4, "y": 12, "h": 13}),
        (polling(4, 5, 6, 7, 8, 9), {"up": 5, "left": 7, "space": 6, "return": 4, "y": None}),
    ],
)
def test_the_arrows_follow_the_keys_that_the_game_reads(user, source, bound):
    user.play(source).tick(3)
    assert {name: key_of(user, name) for name in bound} == bound


def test_the_help_gives_the_instructions_the_real_keys_and_the_present_speed(user):
    Path("game.txt").write_text("Break all the bricks.")
    user.play(polling(4, 6)).tap("p", "equals", "f1")
    assert all(map(user.sees, ["Break all the bricks.", "Left Key 4", "30 instructions a frame"]))
    assert not user.sees("Up Key")


def test_a_command_can_be_given_from_the_help(user):
    user.play(IDLE).tap("f1")
    user.click("All keys")
    user.click("Save state")
    assert user.notice == "Saved to slot 1"


def test_the_second_gamepad_is_the_second_players(user):
    Path("game.json").write_text('{"keys": {"up": 1, "player2Up": 12}}')
    user.play(TYPING)
    user.push("dpad_up", pad=7)
    user.push("dpad_up", pad=3)
    assert typed(user, 2) == [1, 12]


@pytest.mark.parametrize(("rotation", "keys"), [(0, [0x1, 0xD]), (90, [0xA, 0x2])])
def test_a_click_on_the_games_own_keypad_presses_its_key(user, rotation, keys):
    Path("game.json").write_text(f'{{"keypadRect": [0, 0, 32, 32], "screenRotation": {rotation}}}')
    user.play(TYPING, "--scale", 10)
    for x, y in [(1, 1), (31, 9), (50, 20), (5, 60)]:
        user.click((16 + 10 * x, 30 + 10 * y))
    assert typed(user, 3) == keys


def test_the_number_pad_is_the_second_keypad_of_chip8x_only(user):
    Path("game.c8x").write_bytes(bytes.fromhex("6005 E0F5 6101 1302"))
    user.start("game.c8x").hold("kp_5", 10)
    assert (user.machine.keys, user.machine.v[1]) == ({0x15}, 1)
    user.quit()
    assert key_of(user.play(IDLE), "kp_5") is None
