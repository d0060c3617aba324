"""What a shell offers for FILE: files, and the names of the bundled games."""

from glob import escape, glob

import click
from click.shell_completion import CompletionItem

from chip8.loading.bundled import bundled_games


def files_and_games(_: click.Context, __: click.Parameter, start: str) -> list[CompletionItem]:
    names = [name for name in bundled_games() if name.startswith(start)]
    if not names:
        return [CompletionItem(start, type="file")]
    # Shells either complete files by themselves or show our list, so this one needs the files.
    files = glob(f"{escape(start)}*")  # noqa: PTH207 (pathlib would list hidden files too)
    return [CompletionItem(name) for name in sorted({*names, *files})]
