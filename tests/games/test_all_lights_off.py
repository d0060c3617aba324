import random
import re
from dataclasses import astuple

import numpy as np
import pytest
from games.all_lights_off_bot import GAME, HINT, MENU, SOLVE, Bot
from games.all_lights_off_model import PRESETS, Settings, offsets, tier
from games.console import DOWN, LEFT, RIGHT, ROOT, UP, A, B, common_font, program, tap

import chip8
from chip8.machine.engine import COMPILED

CROSS, DOT = PRESETS["CROSS"], PRESETS["DOT"]
LOPSIDED = offsets("#.... ..... ...## .#... ....#")  # It leaves out the cursor's own cell.
TINY = Settings(3, 1)


def switch_on(seed=1, *, ipf=1000, flags=bytes(16)):
    machine = chip8.Machine(program(GAME).rom, "xochip", ipf=ipf, seed=seed)
    machine.flags = flags
    return Bot(machine)


def new_game(settings=None, seed=1, **options):
    bot = switch_on(seed, **options)
    if settings:
        bot.configure(settings)
    bot.start()
    return bot


def wander(bot, seed):
    chance = random.Random(seed)
    for _ in range(3):
        if not bot.puzzle.solved:
            bot.move_to(tuple(chance.randrange(min(size, 9)) for size in bot.puzzle.cells.shape))
            bot.step(chance.choice([-2, -1, 1, 2]))


def name(settings):
    return f"{settings.width}x{settings.height}x{settings.colours}-{len(settings.pattern)}"


# Winning


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings(2, 1),
        Settings(2, 1, 3, DOT),
        Settings(4, 3, 3),
        Settings(4, 4, 4, PRESETS["SALTIRE"]),
        Settings(4, 3, 6),
        Settings(5, 3, 12, LOPSIDED),
    ],
    ids=name,
)
def test_puzzles_are_won_alone_by_hints_and_by_the_solver(settings):
    bot = new_game(settings)
    seeds = set()
    for turn in range(12 if COMPILED else 3):
        seeds.add(bot.seed)
        wander(bot, turn)
        if not bot.puzzle.solved:
            [bot.win_alone, bot.win_by_hints, bot.win_by_solver][turn % 3]()
        assert bot.puzzle.solved
        bot.start("NEW PUZZLE")
    assert len(seeds) == turn + 1


@pytest.mark.parametrize("way", ["win_alone", "win_by_hints", "win_by_solver"])
def test_256_colours(way):
    bot = new_game(Settings(7, 5, 256) if COMPILED else Settings(3, 1, 256))
    wander(bot, 1)
    getattr(bot, way)()
    assert bot.puzzle.solved


@pytest.mark.parametrize("settings", [Settings(50, 2), Settings(2, 50, 3)], ids=name)
def test_the_widest_and_the_tallest_grids(settings):
    bot = new_game(settings)
    wander(bot, 1)
    bot.win_by_solver()
    assert bot.puzzle.solved


@pytest.mark.skipif(not COMPILED, reason="too slow on the interpreted core")
@pytest.mark.parametrize(
    ("colours", "way"),
    [(2, "win_alone"), (3, "win_by_hints"), *((n, "win_by_solver") for n in (2, 4, 6, 256))],
)
def test_50_by_50(colours, way):
    bot = new_game(Settings(50, 50, colours), ipf=10_000)
    wander(bot, 1)
    getattr(bot, way)()
    assert bot.puzzle.solved


def test_cells_may_match_in_any_colour():
    bot = new_game(Settings(2, 1, 5, DOT))
    while 0 in bot.puzzle.cells:
        bot.tap(MENU, bot.in_menu)
        bot.start("NEW PUZZLE")
    left, right = bot.puzzle.cells[0]
    bot.move_to((0, 0))
    bot.step((right - left) % 5)
    assert bot.puzzle.cells.tolist() == [[right, right]]
    assert bot.text(30).startswith(">NEW PUZZLE")


@pytest.mark.parametrize(
    "settings",
    [
        Settings(2, 2, 2, PRESETS["SQUARE"]),
        Settings(4, 1, 2, offsets("..#.. ..#.. ..... ..#.. ..#..")),
        Settings(3, 3, 2, frozenset()),
    ],
    ids=name,
)
def test_a_pattern_that_cannot_mix_the_cells_gives_way_to_one_cell(settings):
    bot = new_game(settings)
    assert bot.puzzle.settings.pattern == DOT
    bot.win_alone()
    bot.open_settings()
    assert bot.previewed_pattern == settings.pattern


# Playing


def test_the_clock_runs_from_the_first_press_and_stops_in_the_menu():
    bot = new_game()

    def clock_after(seconds):
        bot.machine.run_frames(60 * seconds)
        bot.wait(bot.in_game)
        return bot.clock

    bot.tap(RIGHT, bot.in_game)
    assert clock_after(2) == "0:00"
    bot.step(1)
    assert clock_after(3) == "0:03"
    bot.tap(MENU, bot.in_menu)
    bot.machine.run_frames(300)
    bot.tap(MENU, bot.in_game)
    bot.check()
    assert clock_after(1) == "0:04"


def test_the_footer_names_the_keys_of_a_pc():
    assert new_game().text(59) == "~STEP QBACK 1HINT 2SOLVE 3MENU"  # ~ is the space bar.


def test_retry_brings_back_the_same_puzzle():
    bot = new_game()
    first = bot.screen
    wander(bot, 1)
    bot.tap(MENU, bot.in_menu)
    bot.start("RETRY")
    assert np.array_equal(bot.screen, first)


def test_the_solver_can_be_watched_and_stopped():
    bot = new_game()
    bot.tap(SOLVE, bot.in_game)
    bot.wait(lambda: bot.text(0, 23, 45) == "2" and bot.in_game())
    bot.tap(UP, bot.in_game)
    bot.machine.run_frames(120)
    bot.wait(bot.in_game)
    assert bot.text(0, 23, 45) == "2"


def test_the_cursor_wraps_and_the_view_follows_it():
    bot = new_game(Settings(23, 9))
    bot.move_to((0, 0))
    for key, place, first in [
        (UP, (8, 0), (1, 0)),
        (LEFT, (8, 22), (1, 3)),
        (DOWN, (0, 22), (0, 3)),
    ]:
        bot.tap(key, bot.in_game)
        assert (bot.cursor, bot.view.first(bot.screen)) == (place, first)
        bot.check()


@pytest.mark.parametrize(("colours", "repeats"), [(4, False), (5, True)])
def test_a_held_step_repeats_only_with_numbered_cells(colours, repeats):
    bot = new_game(Settings(colours=colours))
    bot.machine.press(A)
    bot.machine.run_frames(120)
    bot.machine.release(A)
    bot.wait(bot.in_game)
    assert (int(bot.text(0, 23, 45)) > 1) == repeats


@pytest.mark.parametrize("settings", [Settings(18, 8, 3), Settings(10, 6, 12)], ids=name)
def test_mashing_the_keys_leaves_no_stray_pixels(settings):
    """The game erases by drawing again, so one slip would show until the next full redraw."""
    bot = new_game(settings)
    chance = random.Random(1)
    for _ in range(300 if COMPILED else 60):
        key = chance.choice([UP, DOWN, LEFT, RIGHT, A, B, HINT, SOLVE])
        tap(bot.machine, key, hold=chance.randint(1, 5), wait=chance.randint(0, 5))
        assert len(bot.machine.stack) <= 12  # Octo's limit.
    bot.machine.run_frames(30)
    for _ in range(2):  # The first may only stop the solver.
        bot.tap(HINT, bot.in_game)

    before = bot.screen
    bot.tap(MENU, bot.in_menu)
    bot.tap(MENU, bot.in_game)
    assert re.fullmatch(r"\d+:\d\d", common_font(GAME).read(before[:5, 53:79]))
    before[:5, 53:79] = bot.screen[:5, 53:79]  # The clock runs on.
    assert np.array_equal(before, bot.screen)


def test_a_press_is_heard():
    machine = new_game().machine
    machine.press(A)
    machine.run_frames(1)
    loudest = 0
    for _ in range(3):
        loudest = max(loudest, np.ptp(machine.audio()))
        machine.run_frames(1)
    assert loudest > 0


# Settings


def test_a_date_gives_the_same_puzzle_everywhere_and_for_ever():
    screens = []
    for seed, ipf in [(1, 1000), (2, 3000)]:
        bot = switch_on(seed, ipf=ipf)
        bot.key_in_seed("20240229")
        bot.start()
        screens.append(bot.screen)
    assert np.array_equal(*screens)
    rows = ["".join(map(str, row)) for row in bot.view.cells(bot.screen)]
    assert bot.seed == "20240229"
    assert rows == ["1000101", "0000110", "1010010", "1011001", "1100000"]


def test_digits_of_a_seed_can_be_erased_or_the_whole_cancelled():
    bot = switch_on()
    bot.key_in_seed("A129A3456B79")
    assert bot.value("SEED") == "12345679"
    bot.key_in_seed("000F")
    assert bot.value("SEED") == "12345679"


def test_every_preset_has_its_pattern():
    bot = switch_on()
    bot.open_settings()
    bot.go_to("PATTERN")
    for preset, pattern in [*PRESETS.items(), ("CROSS", CROSS)]:
        assert (bot.value("PATTERN"), bot.previewed_pattern) == (preset, pattern)
        bot.tap(RIGHT, bot.in_menu)


def test_editing_keeps_the_other_settings_and_reset_restores_them_all():
    bot = switch_on()

    def values():
        return [bot.value(line) for line in ("WIDTH", "HEIGHT", "COLOURS", "PATTERN")]

    bot.configure(Settings(9, 2, 256, LOPSIDED))
    assert values() == ["9", "2", "256", "CUSTOM"]
    bot.pick("RESET", bot.in_menu)
    assert values() == ["7", "5", "2", "CROSS"]
    assert bot.previewed_pattern == CROSS


def test_the_tier_is_live():
    bot = switch_on()
    shown = []
    for colours in range(2, 20):
        bot.configure(Settings(colours=colours))
        shown.append(bot.tier)
    assert shown == [tier(35, colours) for colours in range(2, 20)]
    assert (shown[0], shown[-1]) == (2, 8)


def test_rectangles_and_lines_are_easier_and_spread_patterns_harder():
    bot = switch_on()
    line = offsets("..... ..... ##### ..... .....")
    shown = []
    for pattern in (line, PRESETS["SQUARE"], CROSS, PRESETS["DIAMOND"], PRESETS["KNIGHT"]):
        bot.configure(Settings(10, 6, 3, pattern))
        shown.append(bot.tier)
    assert shown == [2, 2, 3, 5, 6]


def test_a_random_puzzle_is_of_the_chosen_tier():
    bot = switch_on(ipf=10_000)
    bot.pick("RANDOM", bot.in_menu)
    dealt = set()
    deals = [(A, 2), (LEFT, 1), (LEFT, 8), (RIGHT, 1), *((RIGHT, n) for n in range(2, 9)), (A, 8)]
    deals = deals if COMPILED else deals[:2]
    for key, expected in deals:
        bot.tap(key, bot.in_menu)
        bot.adopt_settings()
        width, height, colours, pattern = astuple(bot.settings)
        assert bot.tier == tier(width * height, colours, pattern) == expected
        dealt |= {bot.settings, bot.value("SEED")}
    assert len(dealt) == 2 * len(deals)
    bot.start()
    bot.win_by_solver()


# Records


def best(bot, settings):
    bot.configure(settings)
    return bot.text(43, 107), bot.text(50, 107)


def test_the_best_moves_and_the_best_time_are_kept_apart():
    bot = new_game()
    bot.step(2)
    bot.win_alone()
    verdict, moves, best_moves, time, best_time = bot.results
    assert (verdict, best_moves, best_time) == ("A NEW RECORD!", moves, time)

    bot.start("RETRY")
    bot.step(2)
    bot.machine.run_frames(180)
    bot.win_alone()
    assert bot.results[0::2] == ("ALL THE CELLS MATCH", moves, time)

    bot.start("RETRY")
    bot.move_to(tuple(np.argwhere(bot.puzzle.tallies)[0].tolist()))
    bot.step(1)
    bot.machine.run_frames(180)
    bot.win_alone()
    assert bot.results[0::2] == ("A NEW RECORD!", str(int(moves) - 2), time)


@pytest.mark.parametrize("way", ["win_by_hints", "win_by_solver"])
def test_an_assisted_win_sets_no_record(way):
    bot = new_game(TINY)
    getattr(bot, way)()
    assert bot.results[0::2] == ("WITH HELP: NO RECORD", "-", "-")
    assert not any(bot.machine.flags)


def test_help_counts_until_the_next_puzzle():
    bot = new_game(TINY)
    bot.tap(HINT, bot.in_game)
    bot.tap(MENU, bot.in_menu)
    bot.start("RETRY")
    bot.win_alone()
    assert bot.results[0] == "WITH HELP: NO RECORD"
    bot.start("NEW PUZZLE")
    bot.win_alone()
    assert bot.results[0] == "A NEW RECORD!"


def test_the_last_three_configurations_outlast_a_restart():
    first, second, third, fourth = TINY, Settings(4, 1), Settings(3, 1, 3), Settings(3, 1, 2, DOT)
    bot = switch_on()
    records = {}
    for settings in (first, second, third, first, fourth):
        bot.configure(settings)
        bot.start()
        bot.win_alone()
        records[settings] = bot.results[2::2]
        assert "-" not in records[settings]
    records[second] = ("-", "-")

    bot = switch_on(flags=bot.machine.flags)
    assert {settings: best(bot, settings) for settings in records} == records


def sample_flags(version):
    return bytes.fromhex((ROOT / f"tests/samples/all_lights_off_flags_{version}.txt").read_text())


def win(bot, settings):
    """Win alone. Returns the scores as the page of records words them."""
    bot.configure(settings)
    bot.start()
    bot.win_alone()
    return "MOVES {} TIME {}".format(*bot.results[2::2])


def test_the_page_of_records_names_their_settings_after_a_restart():
    bot = switch_on()
    assert bot.read_records() == []
    scores = [win(bot, each) for each in (Settings(15, 1), Settings(2, 2, 16, DOT), TINY)]
    names = ["15X1 2 COLOURS CROSS", "2X2 16 COLOURS DOT", "3X1 2 COLOURS CROSS"]
    expected = list(zip(names, scores, strict=True))[::-1]
    assert switch_on(flags=bot.machine.flags).read_records() == expected


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (Settings(16, 1), "16X1 2 COLOURS CROSS"),
        (Settings(2, 1, 17, DOT), "2X1 17 COLOURS DOT"),
        (Settings(3, 2, 2, LOPSIDED), "3X2 2 COLOURS CUSTOM"),
    ],
)
def test_settings_too_long_for_a_record_are_named_while_they_are_chosen(settings, words):
    bot = switch_on()
    scores = win(bot, settings)
    assert bot.read_records() == [(words, scores)]
    assert switch_on(flags=bot.machine.flags).read_records() == [("OTHER SETTINGS", scores)]


def test_the_page_of_records_disturbs_neither_a_game_nor_its_result():
    bot = new_game(Settings(4, 3, 3), flags=sample_flags(2))
    bot.step(1)
    bot.tap(MENU, bot.in_menu)
    assert len(bot.read_records()) == 3
    bot.pick("RESUME", bot.in_game)
    bot.win_alone()
    results = bot.results
    bot.read_records()
    assert bot.results == results
    bot.start("RETRY")


@pytest.mark.parametrize("version", [1, 2])
def test_stored_records_are_read(version):
    bot = switch_on(flags=sample_flags(version))
    assert ("7X5 2 COLOURS CROSS", "MOVES 17 TIME 1:15") in bot.read_records()
    assert best(bot, Settings()) == ("17", "1:15")
    assert best(bot, Settings(8, 5, 3, PRESETS["KNIGHT"])) == ("4094", "68:14")


def test_records_of_version_1_outlast_a_win_and_get_their_names_when_won_again():
    bot = switch_on(flags=sample_flags(1))
    knight = win(bot, Settings(8, 5, 3, PRESETS["KNIGHT"]))
    tiny = win(bot, TINY)
    assert switch_on(flags=bot.machine.flags).read_records() == [
        ("3X1 2 COLOURS CROSS", tiny),
        ("8X5 3 COLOURS KNIGHT", knight),
        ("7X5 2 COLOURS CROSS", "MOVES 17 TIME 1:15"),
    ]


def test_a_win_keeps_records_that_reached_the_flags_during_the_game():
    bot = new_game(TINY)
    bot.machine.flags = sample_flags(1)
    bot.win_alone()
    assert best(switch_on(flags=bot.machine.flags), Settings()) == ("17", "1:15")


def test_the_flags_of_another_game_are_not_records():
    flags = bytearray(sample_flags(1))
    flags[0] = 0x07
    assert best(switch_on(flags=flags), Settings()) == ("-", "-")
