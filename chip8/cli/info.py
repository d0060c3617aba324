"""`chip8 info`: what a program is, how it would run, and why."""

import hashlib
from collections.abc import Iterator

import click

from chip8.cli.options import load_game, machine_options
from chip8.loading.colors import color_text
from chip8.loading.quirks import FIELDS
from chip8.loading.settings import Overrides, Settings
from octo.text import printable


@click.command("info")
@click.argument("file")
@machine_options
def command(file: str, overrides: Overrides) -> None:
    """Show FILE's size, SHA-1 and settings, with their origins."""
    game = load_game(file, overrides)
    rom, settings = game.input.rom, game.settings
    lines = [
        f"file   {game.input.name}",
        f"title  {settings.title}",
        f"size   {len(rom):,} bytes",
        f"sha1   {hashlib.sha1(rom).hexdigest()}",
        "",
    ]
    rows = [("SETTING", "VALUE", "FROM"), *_rows(settings)]
    name_width = max(len(name) for name, _, _ in rows)
    lines += [f"{name:{name_width}}  {value:9}  {origin}" for name, value, origin in rows]
    click.echo(printable("\n".join(lines)))
    game.machine()  # Says so if the ROM does not fit.


def _rows(settings: Settings) -> Iterator[tuple[str, str, str]]:
    platform, origins = settings.platform, settings.origins
    yield "platform", platform.name, origins["platform"]
    for name in sorted(FIELDS, key=lambda name: name != "ipf"):
        value = getattr(platform, name)
        text = ("yes" if value else "no") if isinstance(value, bool) else str(value)
        yield name, text, origins.get(name, f"platform {platform.name}")
    for name, color in settings.colors.items():
        yield f"color {name}", color_text(color), origins.get(name, "default")
    yield "rotation", str(settings.rotation), origins.get("rotation", "default")
    for control, key in settings.keys.items():
        yield f"key {control}", f"{key:X}", origins["keys"]
