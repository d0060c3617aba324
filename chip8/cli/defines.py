"""The option -D. It stands apart from `options.py`, whose imports `chip8 asm` must not pay for."""

import click


def _names(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if "=" in name:
            raise click.BadParameter(f"{name!r} has a value, but a name is only set or not set")
    return names


source_options = click.option(
    "-D", "defines", metavar="NAME", multiple=True, callback=_names, help="Set NAME for :if."
)
