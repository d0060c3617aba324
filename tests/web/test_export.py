"""`chip8 asm -o NAME.html`, as far as it can be checked without a browser."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from chip8.loading.files.finding import bundled_games
from chip8.loading.game import load
from chip8.loading.settings import Overrides
from chip8.machine.platforms import PLATFORMS


def export(cli, *arguments, name="index.html"):
    result = cli("asm", *arguments, "-o", name)
    assert result.exit_code == 0, result.stderr
    return Path(name).read_bytes()


def essentials(game):
    return game.input.rom, replace(
        game.settings, options={}, id="", origins={}, files=(), max_size=None
    )


@pytest.mark.parametrize("name", bundled_games())
def test_a_page_is_small_and_repeatable_and_reads_back(cli, name):
    page, game = export(cli, name), load(name)
    assert len(page) - len(game.input.rom) <= 60_000
    assert export(cli, name) == export(cli, "index.html", name="again.html") == page
    assert essentials(load("index.html")) == essentials(game)


def test_a_page_is_small_beside_the_largest_rom(cli):
    rom = b"\x00\xe0" + random.Random(1).randbytes(PLATFORMS["xochip"].max_rom_size - 2)
    Path("game.ch8").write_bytes(rom)
    assert len(export(cli, "game.ch8", "--platform", "xochip")) - len(rom) <= 60_000
    assert load("index.html").input.rom == rom


@pytest.mark.parametrize("platform", PLATFORMS.values(), ids=PLATFORMS)
def test_every_platform_exports_or_is_refused_by_name(cli, platform):
    Path("game.ch8").write_bytes(b"\x00\xe0" + random.Random(1).randbytes(99))
    result = cli("asm", "game.ch8", "--platform", platform.name, "-o", "index.html")
    if platform.counts_cycles or platform.hardware.true_color:
        assert result.exit_code == 1
        assert f"game.ch8: a web page cannot run {platform.name}" in result.stderr
        assert not Path("index.html").exists()
    else:
        asked = load("game.ch8", Overrides(platform=platform.name))
        assert load("index.html").settings.platform == asked.settings.platform
        assert export(cli, "index.html", name="again.html") == Path("index.html").read_bytes()


def test_a_rom_that_does_not_fit_is_refused(cli):
    Path("game.ch8").write_bytes(b"\x00\xe0" * 3000)
    result = cli("asm", "game.ch8", "--platform", "vip", "-o", "index.html")
    assert (result.exit_code, "vip holds at most" in result.stderr) == (1, True)


def test_words_cannot_become_markup(cli):
    words = "</script><!-- </title><script>$data \\ \u2028 \ud800 é"
    Path("game.8o").write_text(": main loop again")
    Path("game.json").write_text(json.dumps({"title": words, "instructions": words}))
    page = export(cli, "game.8o").decode()
    assert (len(re.findall("</?script", page)), page.count("</title")) == (4, 1)
    assert load("index.html").settings.about.instructions == words
