"""Which keys a game is found to read, and which controls press them."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chip8.loading.game import load
from chip8.loading.guess.keys import LearnedKeys, bind_controls, learn_keys, lit_keys
from chip8.loading.settings import Overrides, Settings
from chip8.machine.platforms import PLATFORMS


def polling(keys):
    return "loop " + "".join(f"v0 := 0x{key} if v0 key then v1 := 1 " for key in keys) + "again"


def learn(code, chosen=None, **options):
    Path("game.8o").write_text(f": main {code}")
    Path("game.json").write_text(json.dumps(options))
    game = load("game.8o", Overrides(remembered=lambda rom: chosen))
    learned = learn_keys(game.input.rom, game.settings.platform)
    controls = bind_controls(learned, game.settings)
    return controls, lit_keys(learned, controls)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("keys", "controls"),
    [
        ("46", {"left": 4, "right": 6}),
        ("258", {"up": 2, "down": 8, "a": 5}),
        ("2468F", {"up": 2, "down": 8, "left": 4, "right": 6, "a": 0xF}),
        ("579", {"up": 5, "left": 7, "right": 9}),
        ("5679", {"left": 7, "right": 9, "a": 6, "b": 5}),
        ("456789", {"up": 5, "down": 8, "left": 7, "right": 9, "a": 6, "b": 4}),
        ("14CD", {"up": 1, "down": 4, "player2Up": 0xC, "player2Down": 0xD}),
        ("3678EF", {"up": 3, "down": 6, "left": 7, "right": 8}),
        ("8", {"a": 8}),
        ("5689", {"up": 5, "down": 8, "right": 9, "a": 6}),
        pytest.param("4567", {"left": 5, "right": 6, "down": 7, "a": 4}, id="Tetris"),
        pytest.param("567", {}, id="part of Tetris, or of Octo"),
        pytest.param("789", {}, id="a row of choices"),
        pytest.param("4578", {}, id="a square of choices"),
        pytest.param("4679", {}, id="two paddles"),
        pytest.param("2456789", {}, id="two conventions"),
        pytest.param("024568ABC", {}, id="a scheme of its own"),
    ],
)
def test_arrows_are_bound_only_where_one_convention_fits(keys, controls):
    assert learn(polling(keys)) == (controls, {int(key, 16) for key in keys})


def test_keys_are_found_that_play_does_not_reach_or_that_code_does_not_show():
    unreached = "if v5 == 1 begin v0 := 4 if v0 key then clear end"
    computed = "v0 := 3 v0 += 3 if v0 key then clear"
    assert learn(f"loop {unreached} {computed} again")[0] == {"left": 4, "right": 6}


def test_a_wait_shows_which_keys_count():
    code = "loop v3 := key v2 := v3 if v2 == 4 then v1 -= 1 if v2 == 6 then v1 += 1 again"
    assert learn(code) == ({"left": 4, "right": 6, "a": 5}, {4, 5, 6})


def test_a_game_that_waits_and_does_not_steer_has_all_sixteen_keys():
    assert learn("loop v0 := key if v0 == 0 then clear again")[1] == set(range(16))


def test_named_directions_leave_no_gaps_to_fill_but_a_player_may_change_just_one():
    keys = {"keys": {"left": 2, "right": 3}}
    assert learn(polling("5789"), **keys)[0] == keys["keys"]
    assert learn(polling("5789"), keys)[0] == {"up": 5, "down": 8, "left": 2, "right": 3}


def test_the_second_keypad_is_the_second_players():
    settings = Settings(platform=PLATFORMS["chip8x"], origins={})
    controls = bind_controls(LearnedKeys(frozenset({2, 8, 18, 24})), settings)
    assert controls == {"up": 2, "down": 8, "player2Up": 18, "player2Down": 24}


@given(
    st.frozensets(st.integers(0, 15)),
    st.booleans(),
    st.dictionaries(st.sampled_from(["up", "left", "a", "b"]), st.integers(0, 15)),
)
def test_names_are_kept_and_a_guess_never_shares_a_key(read, waits, named):
    settings = Settings(platform=PLATFORMS["chip8"], controls=named, origins={})
    controls = bind_controls(LearnedKeys(read, waits), settings)
    assert named.items() <= controls.items()
    guessed = [key for name, key in controls.items() if name not in named]
    assert all(list(controls.values()).count(key) == 1 for key in guessed)
