"""The arguments and options that several commands share, with what a shell offers for each.

They are not in `options.py`, because `chip8 asm` must not wait for that module's imports.
"""

from functools import partial
from glob import escape, glob

import click
from click.shell_completion import CompletionItem

from chip8.loading.files.finding import bundled_games
from chip8.machine.platforms import PLATFORMS


def _name(text: str) -> str:
    if "=" in text:
        raise ValueError(f"{text!r} has a value, but a name is only set or not set")
    return text


def files(_: click.Context, __: click.Parameter, start: str) -> list[CompletionItem]:
    return [CompletionItem(start, type="file")]


def files_and_games(ctx: click.Context, param: click.Parameter, start: str) -> list[CompletionItem]:
    names = [name for name in bundled_games() if name.startswith(start)]
    if not names:
        return files(ctx, param, start)
    # Shells either complete files by themselves or show our list, so this one needs the files.
    paths = glob(f"{escape(start)}*")  # noqa: PTH207 (pathlib would list hidden files too)
    return [CompletionItem(name) for name in sorted({*names, *paths})]


file_argument = click.argument("file", shell_complete=files_and_games)
file_option = partial(click.option, metavar="FILE", shell_complete=files)
output_option = partial(file_option, "-o", "--output", metavar="OUT")
platform_option = partial(
    click.option, "--platform", type=click.Choice(list(PLATFORMS), case_sensitive=False)
)
source_options = click.option(
    "-D", "defines", metavar="NAME", multiple=True, type=_name, help="Set NAME for :if."
)
top_option = click.option(
    "--top", type=click.IntRange(1), default=15, metavar="N", help="Rows in a table.  [default: 15]"
)
