"""The games' arithmetic, called directly, at values that play would take too long to reach."""

import bisect
import itertools

import numpy as np
import pytest
from games.all_lights_off_model import PRESETS, Settings, sides, spread, tier
from games.console import Font, common_font, program
from hypothesis import given
from hypothesis import strategies as st

from chip8.machine.engine import COMPILED
from chip8.testing import Harness
from games import all_lights_off_bot, classic_bot, mini_bot


def all_lights_off():
    game = Harness(program(all_lights_off_bot.GAME))
    game.machine.step()  # `hires`
    return game


def test_mini_draws_every_count_and_erases_it_again():
    game = Harness(program(mini_bot.GAME), "vip")
    game["five"] = 5
    digits = Font(mini_bot.GAME, "digits", "0123456789", stride=5)
    for count in range(256):
        game.call("toggle-moves", moves=count)
        assert digits.read(game.machine.screen[9:14]).replace(" ", "") == str(count)
        game.call("toggle-moves")
        assert not game.machine.screen.any()


@pytest.mark.parametrize("row", range(5))
def test_classic_presses_any_set_of_a_row_at_once(row):
    game = Harness(program(classic_bot.GAME), "vip")
    for presses in range(32):
        game.write("board", bytes(5))
        game.call("press-in-row", row=row, presses=presses)
        expected = set()
        for column in range(5):
            if presses & 0b10000 >> column:
                expected ^= classic_bot.cross((row, column))
        rows = [sum(0b10000 >> x for y, x in expected if y == line) for line in range(5)]
        assert list(game.read("board", 5)) == rows


def test_the_tier_is_exact_on_both_sides_of_every_step():
    game = all_lights_off()
    game.call("default-settings")
    grids = {}
    for width, height in itertools.product(range(2, 51), range(1, 51)):
        grids.setdefault(width * height, []).append((width, height))
    sizes = sorted(grids)
    for colours in range(2, 257) if COMPILED else (2, 3, 8):
        steps = {bisect.bisect_left(sizes, n, key=lambda c: tier(c, colours)) for n in range(1, 10)}
        for place in {place - side for place in steps for side in (0, 1)} & {*range(len(sizes))}:
            for width, height in grids[sizes[place]]:
                game.call("find-tier", width=width, height=height, top_colour=colours - 1)
                assert game["y"] + 1 == tier(width * height, colours), (width, height, colours)


CELLS = list(itertools.product(range(-2, 3), repeat=2))


@given(
    st.sampled_from(list(PRESETS.values())) | st.frozensets(st.sampled_from(CELLS)),
    st.integers(2, 12) | st.just(50),
    st.integers(1, 8) | st.just(50),
    st.integers(2, 5) | st.just(256),
)
def test_the_tier_counts_any_pattern(pattern, width, height, colours):
    game = all_lights_off()
    game.write("pattern", [cell in pattern for cell in CELLS])
    game.call("measure-pattern")
    played = pattern or PRESETS["DOT"]
    assert 2 * game["sides"] == sides(played)
    assert (game["right"] + 1) * (game["bottom"] + 1) == spread(played)
    game.call("find-tier", width=width, height=height, top_colour=colours - 1)
    assert game["y"] + 1 == tier(width * height, colours, pattern)


@given(st.integers(2, 256), st.data())
def test_colours_add_up_modulo_their_number(colours, data):
    colour, amount = (data.draw(st.integers(0, colours - 1)) for _ in range(2))
    game = all_lights_off()
    game["seed"] = colour  # Any byte will do.
    game.call("step-byte", i=game.address("seed"), amount=amount, top_colour=colours - 1)
    assert game["seed"] == (colour + amount) % colours


@pytest.mark.parametrize("number", [0, 9, 10, 59, 60, 100, 255, 256, 600, 6000, 10000, 65535])
def test_numbers_and_times_are_printed(number):
    game = all_lights_off()
    for y, routine in [(0, "print-number"), (8, "print-time")]:
        game.call(routine, v2=number >> 8, v3=number & 255, x=0, y=y, ink=all_lights_off_bot.WHITE)
    lines = [common_font(all_lights_off_bot.GAME).read(game.machine.screen[y:][:5]) for y in (0, 8)]
    assert lines == [str(number), f"{number // 60}:{number % 60:02}"]


@pytest.mark.parametrize("count", [0, 200, 65407, 65408, 65535])
def test_counters_stop_at_65535(count):
    game = all_lights_off()
    game.write("moves", count.to_bytes(2))
    game.call("count-up", i=game.address("moves"), v0=128)
    assert int.from_bytes(game.read("moves", 2)) == min(count + 128, 65535)


@pytest.mark.parametrize(
    ("moves", "seconds", "kept"),
    [(300, 4094, (300, 4094)), (4094, 4096, (4094, 0xFFF)), (65535, 5, (0xFFF, 5))],
)
def test_a_record_holds_twelve_bits(moves, seconds, kept):
    game = all_lights_off()
    game.call("default-settings")
    game.write("moves", moves.to_bytes(2) + seconds.to_bytes(2))
    for routine in ("find-record", "keep-record", "find-record"):
        game.call(routine)
    assert tuple(int.from_bytes(game.read(n, 2)) for n in ("best-moves", "best-seconds")) == kept


@given(st.integers(2, 50), st.integers(1, 50), st.sampled_from([2, 4, 5, 10, 11, 100, 101, 256]))
def test_any_grid_is_legible_and_stays_between_the_two_lines_of_text(width, height, colours):
    game = all_lights_off()
    game.machine.memory[0x8000:0xB200] = bytes([colours - 1]) * 0x3200
    game.call("size-cells", width=width, height=height, top_colour=colours - 1)
    game.call("draw-view", cursor_row=height - 1, cursor_column=width - 1)
    game.call("toggle-cursor")
    screen = game.machine.screen
    view = all_lights_off_bot.View(Settings(width, height, colours))
    assert view.cursor(screen) == (height - 1, width - 1)
    assert np.all(view.cells(screen) == colours - 1)
    assert not screen[:6].any()
    assert not screen[58:].any()
