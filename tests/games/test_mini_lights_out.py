import re
from collections import Counter

import numpy as np
import pytest
from games.console import PLATFORMS, options, power_on, program, tap
from games.mini_bot import CROSSES, GAME, HARD, KEYPAD, MiniBot, hard_distances, solution

import chip8
from chip8.machine.engine import COMPILED
from octo.listing.manual.tables import modifications

SEEDS = range(100 if COMPILED else 25)


def new_game(seed=1, key=0x5, platform="chip8"):
    bot = MiniBot(power_on(GAME, platform, seed=seed))
    bot.start(key)
    return bot


def test_the_normal_game_is_won_at_par():
    boards = set()
    for seed in SEEDS:
        bot = new_game(seed, key=KEYPAD[seed % 12])
        boards.add(bot.board)
        assert (bot.moves, bot.par) == (0, len(solution(bot.board)))
        bot.win(hard=False)
        assert bot.moves == bot.par
    assert 0 not in boards
    assert len(boards) >= len(SEEDS) - 1


def test_the_hard_game_is_won_in_sixteen_moves_and_shows_no_par():
    for seed in SEEDS:
        bot = new_game(seed, HARD)
        assert bot.par is None
        bot.win(hard=True)
        assert 1 <= bot.moves <= 16


def test_every_board_can_be_won_under_both_rules():
    # Solutions add up as boards do, so the sixteen single lights stand for them all.
    for light in range(16):
        board = 1 << light
        for press in solution(board):
            board ^= CROSSES[press]
        assert board == 0
    assert (hard_distances().min(), hard_distances().max()) == (0, 16)


@pytest.mark.parametrize("light", range(16))
def test_each_key_toggles_the_cross_in_its_place(light):
    bot = new_game()
    before = bot.board
    bot.press(light)
    assert bot.board == before ^ CROSSES[light]


def test_the_hard_rule_ignores_dark_lights():
    bot = new_game(key=HARD)
    before = bot.screen.tobytes()
    dark = [light for light in range(16) if not bot.board >> light & 1]
    assert dark
    for light in dark:
        bot.press(light)
        assert bot.screen.tobytes() == before
    bot.win(hard=True)


def test_a_scramble_of_no_presses_is_done_again():
    # With this seed the first sixteen coins all come up tails.
    seed = 101208
    coins = chip8.Machine(bytes.fromhex("".join(f"C{x:X}01" for x in range(16))), seed=seed)
    coins.step(16)
    assert not any(coins.v)

    bot = new_game(seed)
    assert bot.par == len(solution(bot.board)) > 0


def test_the_key_that_plays_again_chooses_the_rule():
    bot = new_game()
    bot.win(hard=False)
    bot.start(HARD)
    assert (bot.moves, bot.par) == (0, None)
    bot.win(hard=True)
    bot.start()
    assert (bot.moves, bot.par) == (0, len(solution(bot.board)))


@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_win_at_par_earns_a_star(platform):
    bot = new_game(platform=platform)
    stars = []
    for wasted_moves in (0, 2, 0):
        for _ in range(wasted_moves):
            bot.press(0)
        bot.win(hard=False)
        stars.append(bot.stars)
        bot.start()
    assert stars == [1, None, 2]


def key_under(x, y):
    """The key that a click on a pixel presses."""
    left, top, width, height = options(GAME)["keypadRect"]
    return KEYPAD[(y - top) * 4 // height * 4 + (x - left) * 4 // width]


def test_a_click_on_any_pixel_of_a_light_is_its_key():
    bot = new_game()
    for light in solution(bot.board ^ 0xFFFF):
        bot.press(light)
    assert bot.board == 0xFFFF
    keys = Counter(key_under(x, y) for y, x in np.argwhere(bot.screen[:, :36]).tolist())
    assert keys == dict.fromkeys(KEYPAD, 32)  # A whole lamp each.


@pytest.mark.parametrize("after_a_win", [False, True])
@pytest.mark.parametrize(("top", "is_hard"), [(17, False), (25, True)])
def test_a_click_anywhere_on_a_button_does_what_it_says(after_a_win, top, is_hard):
    def at_the_buttons():
        bot = new_game() if after_a_win else MiniBot(power_on(GAME, "chip8"))
        if after_a_win:
            bot.win(hard=False)
        return bot

    pixels = np.argwhere(at_the_buttons().screen[top : top + 7, :38]).tolist()
    keys = {key_under(x, top + y) for y, x in pixels}
    assert len(keys) == 4
    for key in keys:
        bot = at_the_buttons()
        bot.start(key)
        assert (bot.moves, bot.par is None) == (0, is_hard)


def modified(purpose, seed):
    """A game with the bytes changed that the manual names."""
    machine = power_on(GAME, "chip8", seed=seed)
    (advice,) = [each for each in modifications(program(GAME)) if purpose in each]
    for where, *digits in re.findall(r"(\w{4}) from (\w+) to (\w+)", advice):
        address, (old, new) = int(where, 16), map(bytes.fromhex, digits)
        assert machine.memory[address : address + len(old)] == old
        machine.memory[address : address + len(old)] = new
    bot = MiniBot(machine)
    bot.start()
    return bot


def test_the_modification_for_a_longer_beep():
    plain, longer = new_game(), modified("longer beep", 1)
    for bot in (plain, longer):
        bot.win(hard=False)  # It ends a second after the last move.
    assert (plain.machine.buzzing, longer.machine.buzzing) == (False, True)


def test_the_modification_for_easier_puzzles():
    assert max(new_game(seed).par for seed in range(8)) > 6
    for seed in range(8):
        bot = modified("easier puzzles", seed)
        bot.win(hard=False)
        assert 1 <= bot.moves == bot.par <= 6


def test_the_counter_stops_at_255():
    bot = new_game()
    for count in range(1, 259):
        bot.press(0)
        assert bot.moves == min(count, 255)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_move_clicks_and_is_drawn_within_a_quarter_second(platform):
    bot = new_game(platform=platform)
    machine = bot.machine
    tap(machine, KEYPAD[0], hold=2, wait=0)
    while machine.waiting:  # A real VIP first sounds its own tone.
        machine.run_frames(1)
    heard = False
    for _ in range(15):
        machine.run_frames(1)
        heard |= machine.buzzing
    assert heard
    assert machine.waiting
    assert bot.moves == 1


@pytest.mark.parametrize("key", [0x5, HARD])
def test_all_platforms_show_the_same_game(key):
    games = [new_game(7, key, platform).win(hard=key == HARD) for platform in PLATFORMS]
    assert all(game == games[0] for game in games)


def test_it_is_smaller_than_the_2019_game():
    assert len(program(GAME).rom) < 563
