import random

import pytest
from games.classic_bot import GAME, PLACES, TOP_PRESSES, ClassicBot, chase, chase_the_lights, cross
from games.console import DOWN, LEFT, PLATFORMS, RIGHT, UP, A, B, arrows, power_on, program, tap

import chip8
from chip8.machine.engine import COMPILED

SEEDS = range(60 if COMPILED else 12)


def new_game(seed=1, platform="chip8"):
    return ClassicBot(power_on(GAME, platform, seed=seed))


def test_the_keys_are_shown_before_the_game():
    assert new_game().keys_page == ["PC HEX", "MOVE ^<v> 5789", "PRESS SPACE 6", "HINT Q 4"]


def test_the_cursor_touches_no_light_and_the_panel_keeps_its_distance():
    bot = new_game()
    for place in chase_the_lights(bot.board ^ PLACES):
        bot.press(place)
    assert bot.board == PLACES
    for key in arrows(bot.cursor, (2, 2)):
        bot.tap(key)
    assert ["".join(".#"[pixel] for pixel in row) for row in bot.screen[10:21, 11:22]] == [
        "#...###...#",
        "...........",
        "...#####...",
        "..#.....#..",
        "#.#.###.#.#",
        "#.#.###.#.#",
        "#.#.###.#.#",
        "..#.....#..",
        "...#####...",
        "...........",
        "#...###...#",
    ]
    assert not bot.screen[:, 32:40].any()


def test_every_puzzle_is_won_with_the_cursor_keys():
    boards = set()
    for seed in SEEDS:
        bot = new_game(seed)
        board = bot.board
        assert board
        assert (bot.moves, bot.lit) == (0, len(board))
        boards.add(frozenset(board))
        for place in chase_the_lights(board):
            board = bot.press(place)
        assert not board
    assert len(boards) == len(SEEDS)


def test_the_hints_chase_the_lights_after_any_moves():
    for seed in SEEDS:
        bot = new_game(seed)
        for place in random.Random(seed).sample(sorted(PLACES), seed % 4):
            bot.press(place)
        expected = chase_the_lights(bot.board)
        assert bot.follow_hints() == expected


def game_with_bottom_row(columns):
    """A game in which only those columns of the bottom row are lit."""
    bot = new_game()
    goal = {(4, column - 1) for column in columns}
    for place in chase_the_lights(bot.board ^ goal):
        bot.press(place)
    assert bot.board == goal
    return bot


@pytest.mark.parametrize("columns", TOP_PRESSES)
def test_the_bottom_row_decides_the_top_presses(columns):
    presses = game_with_bottom_row(columns).follow_hints()
    assert [column + 1 for row, column in presses if row == 0] == TOP_PRESSES[columns]


@pytest.mark.parametrize("stray", [(0, 0), (0, 3), (2, 2)])
def test_a_stray_move_between_two_top_presses_restarts_the_chase(stray):
    bot = game_with_bottom_row((1, 5))
    bot.press((0, 0))
    bot.press(stray)
    expected = chase_the_lights(bot.board)
    assert bot.follow_hints() == expected


def test_asking_twice_gives_the_same_hint():
    bot = game_with_bottom_row((2, 4))
    for place in [(0, 1), (0, 4)]:
        for key in (B, DOWN, B, B):
            bot.tap(key)
        assert bot.cursor == place
        bot.press(place)
    bot.tap(B)
    assert bot.cursor == chase(bot.board)[0][0]


def test_presses_that_cancel_out_are_not_a_puzzle():
    # This seed's first scramble presses 10101 10101 00000 10101 10101, which changes nothing.
    seed = 3944340
    rows = chip8.Machine(bytes.fromhex("C01F C11F C21F C31F C41F"), seed=seed)
    rows.step(5)
    assert list(rows.v[:5]) == [0b10101, 0b10101, 0, 0b10101, 0b10101]
    assert new_game(seed).board


@pytest.mark.parametrize(
    ("key", "place"), [(UP, (4, 2)), (DOWN, (0, 2)), (LEFT, (2, 4)), (RIGHT, (2, 0))]
)
def test_the_cursor_wraps(key, place):
    bot = new_game()
    for _ in range(3):
        bot.tap(key)
    assert bot.cursor == place


def test_a_held_key_acts_once():
    bot = new_game()
    bot.machine.press(A)
    bot.machine.run_frames(200)
    assert bot.moves == 1


def test_the_counter_stops_at_255_and_playing_again_resets_it():
    bot = new_game()
    for _ in range(258):
        bot.press((2, 2))
    bot.follow_hints()
    assert bot.winning_moves == 255
    bot.deal()
    assert (bot.moves, bot.lit) == (0, len(bot.board))
    bot.follow_hints()


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_move_clicks_and_a_quick_tap_after_it_is_not_lost(platform):
    for gap in range(8, 20):
        bot = new_game(platform=platform)
        expected = bot.board ^ cross((2, 2))
        bot.machine.press(A)
        heard = False
        for _ in range(3):
            bot.machine.run_frames(1)
            heard |= bot.machine.buzzing
        assert heard
        bot.machine.release(A)
        bot.machine.run_frames(gap - 3)
        tap(bot.machine, RIGHT, hold=6, wait=30)
        assert (bot.board, bot.cursor) == (expected, (2, 3))
        assert (bot.moves, bot.lit) == (1, len(expected))


def test_all_platforms_show_the_same_game():
    games = []
    for platform in PLATFORMS:
        bot = new_game(3, platform)
        first = bot.screen.tobytes()
        games.append((first, bot.follow_hints(), bot.screen.tobytes()))
    assert all(game == games[0] for game in games)


def test_it_fits_a_4k_vip():
    assert len(program(GAME).rom) <= 3232
