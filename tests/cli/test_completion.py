from pathlib import Path

from click.shell_completion import ShellComplete

from chip8.cli import main


def offers(command, start):
    items = ShellComplete(main, {}, "chip8", "").get_completions([command], start)
    return [(item.type, item.value) for item in items]


def test_a_games_name_is_offered_beside_files(cli):
    Path("mine.8o").touch()

    assert offers("asm", "min") == [("plain", "mine.8o"), ("plain", "mini_lights_out")]


def test_other_files_are_left_to_the_shell(cli):
    assert offers("asm", "roms/p") == [("file", "roms/p")]
