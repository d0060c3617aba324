"""`chip8 new`, and the tutorial that starts from it."""

import json
import re
import runpy
from pathlib import Path

import pytest

import octo
from chip8.machine.platforms import PLATFORMS
from chip8.testing import Harness

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")
STEPS = {5: (0, -1), 7: (-1, 0), 8: (0, 1), 9: (1, 0)}


def start(file):
    game = Harness.from_file(file)
    game.machine.run_frames(120)
    game.machine.press(6)
    game.machine.run_frames(5)
    game.machine.release(6)
    return game


def collect(game, cell, gems):
    """Walk the shortest way to each gem."""
    width, tiles = game["level-width"], game.read("level", game["level-cells"])
    for _ in range(3000):
        miner, gem = (
            (game[f"{who}-x"] // cell, game[f"{who}-y"] // cell) for who in ("miner", "gem")
        )
        ways, queue = {gem: None}, [gem]
        for x, y in queue:
            for key, (dx, dy) in STEPS.items():
                before = x - dx, y - dy
                if before not in ways and tiles[before[1] * width + before[0] :][:1] == b"\xff":
                    ways[before] = key
                    queue.append(before)
        for key in STEPS:
            (game.machine.press if key == ways.get(miner) else game.machine.release)(key)
        game["ghost-drift"] = 0  # The ghost stands still, off the map.
        game["ghost-x"] = game["ghost-y"] = 200
        game.machine.run_frames(1)
        if game["score"] == gems:
            break
    game["ghost-x"], game["ghost-y"] = 3 * cell, 3 * cell
    for key in STEPS:
        game.machine.release(key)


@pytest.mark.parametrize(("platform", "cell"), [("xochip", 8), ("dream6800", 1), ("cosmac", 1)])
def test_the_game_can_be_played_and_keeps_its_best_score(cli, platform, cell):
    assert cli("new", "gem", "--platform", platform).exit_code == 0
    game = start("gem/gem.8o")
    game.machine.run_frames(2 if platform == "xochip" else 200)

    collect(game, cell, 3)
    game.machine.run_frames(2000)

    assert (game.machine.flags[0] if platform == "xochip" else game["best"]) >= 3
    assert game.program.warnings == []
    assert game.machine.platform.name == platform


@pytest.mark.parametrize("platform", PLATFORMS)
def test_its_own_test_passes_on_every_platform(cli, platform):
    cli("new", "gem", "--platform", platform)

    (test,) = (each for name, each in runpy.run_path("gem/test_game.py").items() if "test_" in name)

    test()

    assert cli("asm", "gem/gem.8o").exit_code == 0


def test_the_play_tester_finds_nothing_and_counts_only_the_authors_lines(cli):
    cli("new", "gem")

    result = cli("playtest", "gem/gem.8o", "--seed", 1, "--frames", 20_000)

    assert (result.exit_code, "no fault" in result.stdout) == (0, True)
    assert "kit" not in result.stdout


def test_the_plain_game_suits_a_real_vip(cli):
    cli("new", "gem", "--platform", "vip")

    result = cli("asm", "gem/gem.8o", "-o", "gem.wav")

    assert (result.exit_code, "warning" in result.stderr) == (0, False)
    assert 0x200 + len(octo.assemble_file("gem/gem.8o").rom) <= 0x6A0  # The stack of a 2K VIP.


@pytest.mark.parametrize(("platform", "cell"), [("xochip", 8), ("vip", 1)])
def test_two_keys_take_the_miner_round_a_corner(cli, platform, cell):
    cli("new", "gem", "--platform", platform)
    game = start("gem/gem.8o")
    game.machine.run_frames(2 if platform == "xochip" else 130)
    game["miner-x"], game["miner-y"] = cell, 2 * cell

    game.machine.press(8)
    game.machine.press(9)
    game.machine.run_frames(20)

    assert (game["miner-x"] > cell, game["miner-y"]) == (True, 3 * cell)


def test_it_exports_without_a_warning_as_plain_octo(cli):
    cli("new", "gem")
    rom = cli("asm", "gem/gem.8o", "-o", "-").stdout_bytes

    for name in "index.html", "cart.gif", "flat.8o":
        result = cli("asm", "gem/gem.8o", "-o", name)

        assert (result.exit_code, "warning" in result.stderr) == (0, False)
        assert cli("asm", name, "-o", "-").stdout_bytes == rom
    assert octo.assemble_file("flat.8o", preprocess=False).rom == rom


@pytest.mark.parametrize(
    "name", ['games/Space "Jam" #$1', "MWMWMWMWMWMWMWMWMWMWMWMWMW", "宝石", "art"]
)
@pytest.mark.parametrize("platform", ["xochip", "vip"])
def test_any_name_will_do(cli, name, platform):
    name = name.replace('"', "'") if Path().resolve().drive else name  # Windows forbids quotes.
    cli("new", name, "--platform", platform)

    assert runpy.run_path(f"{name}/test_game.py")["SOURCE"] == Path(name, f"{Path(name).name}.8o")
    assert cli("asm", Path(name, f"{Path(name).name}.8o")).exit_code == 0


def test_two_games_of_one_name_have_different_ids(cli):
    cli("new", "a/gem")
    cli("new", "b/gem")

    first, second = (octo.assemble_file(f"{folder}/gem/gem.8o").options["id"] for folder in "ab")

    assert first != second


def test_a_folder_with_files_is_left_alone(cli):
    Path("gem").mkdir()
    Path("gem/.notes").write_text("mine")

    result = cli("new", "gem")

    assert (result.exit_code, "not an empty folder" in result.stderr) == (1, True)
    assert [file.name for file in Path("gem").iterdir()] == [".notes"]


def test_a_tune_is_a_program_for_any_command(cli):
    Path("my tune.mml").write_text("c1")

    state = json.loads(cli("run", "my tune.mml", "--frames", 10, "--json").stdout)

    assert state["sound"] == 105 - 9


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", TUTORIAL, re.DOTALL)


def apply(diff, file):
    done, rest = [], file.read_text(encoding="utf-8").splitlines()
    for change in diff.splitlines():
        mark, line = change[0], change[1:]
        if mark != "+":
            found = rest.index(line)
            done, rest = done + rest[:found], rest[found + 1 :]
        if mark != "-":
            done.append(line)
    file.write_text("\n".join(done + rest), encoding="utf-8")


def test_the_tutorial_can_be_followed(cli, monkeypatch):
    cli("new", "gem")
    monkeypatch.chdir("gem")
    file, (excerpt, error) = Path("gem.8o"), blocks("text")
    source = file.read_text(encoding="utf-8")
    assert excerpt in source

    file.write_text(source.replace("\t\tmove-ghost", "\t\tmove-gost"), encoding="utf-8")
    assert cli("asm", file).stderr == error

    file.write_text(source, encoding="utf-8")
    for diff in blocks("diff"):
        apply(diff, file)
    Path("theme.mml").write_text(*blocks("mml"), encoding="utf-8")
    game, lives = start(file), []
    for _ in range(200):
        game.machine.run_frames(10)
        lives.append(game["lives"])

    assert list(dict.fromkeys(lives)) == [3, 2, 1]
    assert game.program.warnings == []
