"""Parts of the commands' arguments: the option -D, and what a shell offers for a file's name.

They are not in `options.py`, because `chip8 asm` must not wait for that module's imports.
"""

from glob import escape, glob

import click
from click.shell_completion import CompletionItem

from chip8.loading.files.finding import bundled_games


def _names(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if "=" in name:
            raise click.BadParameter(f"{name!r} has a value, but a name is only set or not set")
    return names


source_options = click.option(
    "-D", "defines", metavar="NAME", multiple=True, callback=_names, help="Set NAME for :if."
)


def files(_: click.Context, __: click.Parameter, start: str) -> list[CompletionItem]:
    return [CompletionItem(start, type="file")]


def files_and_games(ctx: click.Context, param: click.Parameter, start: str) -> list[CompletionItem]:
    names = [name for name in bundled_games() if name.startswith(start)]
    if not names:
        return files(ctx, param, start)
    # Shells either complete files by themselves or show our list, so this one needs the files.
    paths = glob(f"{escape(start)}*")  # noqa: PTH207 (pathlib would list hidden files too)
    return [CompletionItem(name) for name in sorted({*names, *paths})]
