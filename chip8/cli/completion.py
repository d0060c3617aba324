"""What a shell offers for a file's name, and for FILE also the names of the bundled games."""

from glob import escape, glob

import click
from click.shell_completion import CompletionItem

from chip8.loading.files.finding import bundled_games


def files(_: click.Context, __: click.Parameter, start: str) -> list[CompletionItem]:
    return [CompletionItem(start, type="file")]


def files_and_games(ctx: click.Context, param: click.Parameter, start: str) -> list[CompletionItem]:
    names = [name for name in bundled_games() if name.startswith(start)]
    if not names:
        return files(ctx, param, start)
    # Shells either complete files by themselves or show our list, so this one needs the files.
    paths = glob(f"{escape(start)}*")  # noqa: PTH207 (pathlib would list hidden files too)
    return [CompletionItem(name) for name in sorted({*names, *paths})]
