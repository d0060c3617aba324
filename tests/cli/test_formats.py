"""No command writes under an extension that promises another format."""

from pathlib import Path

import pytest

# Each way to name an output, with an extension that suits it.
WRITERS = {
    "asm game.8o -o": ".ch8",
    "asm game.8o -o game.ch8 --symbols": ".csv",
    "disasm game.8o -o": ".8o",
    "listing game.8o -o": ".txt",
    "typein game.txt -o": ".ch8",
    "playtest game.8o --frames 1 --record": ".json",
    "run game.8o --frames 1 --trace": ".txt",
    "run game.8o --frames 1 --screenshot": ".png",
    "run game.8o --frames 1 --gif": ".gif",
    "run game.8o --frames 1 --wav": ".wav",
}
BROKEN_PROMISES = [
    (command, suffix)
    for command, honest in WRITERS.items()
    for suffix in (".ZIP", ".json", ".csv", ".ch8", ".8o", ".mml")
    if suffix != honest and (command, suffix) != ("asm game.8o -o", ".8o")
]


@pytest.fixture(autouse=True)
def game(cli):
    Path("game.8o").write_text(": main v0 := 1 return")
    Path("game.txt").write_text("0200 00EE\n")


@pytest.mark.parametrize(("command", "suffix"), BROKEN_PROMISES)
def test_a_file_of_another_format_is_left_as_it_was(cli, command, suffix):
    precious = Path(f"out{suffix}")
    precious.write_text("mine")

    result = cli(*command.split(), precious)

    assert result.exit_code != 0
    assert f"would not be a real {suffix.lower()} file" in result.stderr
    assert precious.read_text() == "mine"


@pytest.mark.parametrize("command", WRITERS)
def test_its_own_extension_and_one_that_promises_nothing_are_written(cli, command):
    for output in (Path(f"out{WRITERS[command]}"), Path("out.new")):
        cli(*command.split(), output)
        assert output.stat().st_size
