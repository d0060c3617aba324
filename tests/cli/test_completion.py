from pathlib import Path

import click
import pytest
from click.shell_completion import ShellComplete

from chip8.cli import COMMANDS, SECTIONS, main


def offers(command, start):
    items = ShellComplete(main, {}, "chip8", "").get_completions([command], start)
    return [(item.type, item.value) for item in items]


def test_a_games_name_is_offered_beside_files(cli):
    Path("mine.8o").touch()

    assert offers("asm", "min") == [("plain", "mine.8o"), ("plain", "mini_lights_out")]


def test_other_files_are_left_to_the_shell(cli):
    assert offers("asm", "roms/p") == [("file", "roms/p")]


@pytest.mark.parametrize("name", COMMANDS)
def test_whatever_names_a_file_is_completed(name):
    ctx = click.Context(main)
    params = main.get_command(ctx, name).params
    silent = [
        param.name
        for param in params
        if isinstance(param, click.Argument) or param.metavar in ("FILE", "OUT", "RECORDING")
        if [item.type for item in param.shell_complete(ctx, "some/")] != ["file"]
    ]

    assert silent == []


def test_the_help_gives_each_command_one_line_under_its_heading(cli):
    sections = [part.splitlines() for part in cli("--help").output.split("\n\n")[-4:]]
    listed = [(row.split()[0], rows[0]) for rows in sections for row in rows[1:]]

    assert sorted(listed) == sorted(
        (name, f"{heading}:") for heading, names in SECTIONS.items() for name in names
    )
