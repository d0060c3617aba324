"""`chip8 info`: what a program is, how it would run, and why."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import click

from chip8.cli.arguments import file_argument
from chip8.cli.options import load_game, machine_options
from chip8.loading.settings import Overrides, Settings
from chip8.loading.settings.options import FIELDS
from chip8.loading.settings.presentation import color_text
from chip8.machine.platforms import ADJUSTABLE_ON_A_VIP
from chip8.storage.preferences import read_choices
from octo.text import count_of, printable


@click.command("info")
@file_argument
@machine_options
def command(file: str, overrides: Overrides) -> None:
    """Show FILE's size, SHA-1 and settings, with their origins.

    Those marked "your choice" were made in the window, and hold only for `chip8 play`.
    """
    game = load_game(file, replace(overrides, remembered=read_choices))
    rom, settings = game.input.rom, game.settings
    about = settings.about
    facts = {
        "file": game.input.name,
        "title": about.title,
        "author": about.author,
        "year": about.year,
        "size": count_of(len(rom), "byte"),
        "sha1": hashlib.sha1(rom).hexdigest(),
    }
    lines = [f"{name:6}  {fact}" for name, fact in facts.items() if fact] + [""]
    rows = [("SETTING", "VALUE", "FROM"), *_rows(settings)]
    name_width = max(len(name) for name, _, _ in rows)
    lines += [f"{name:{name_width}}  {value:9}  {origin}" for name, value, origin in rows]
    click.echo(printable("\n".join(lines)))
    game.machine()  # Says so if the ROM does not fit.


def _rows(settings: Settings) -> Iterator[tuple[str, str, str]]:
    platform, origins = settings.platform, settings.origins
    default = f"platform {platform.name}"
    yield "platform", platform.name, origins["platform"]
    if platform.counts_cycles:
        yield "speed", "a VIP's", default
    names = ADJUSTABLE_ON_A_VIP if platform.counts_cycles else FIELDS
    for name in sorted(filter(FIELDS.__contains__, names), key=lambda name: name != "ipf"):
        yield name, setting_text(name, getattr(platform, name)), origins.get(name, default)
    for name, color in settings.colors.items():
        yield f"color {name}", color_text(color), origins.get(name, "default")
    yield "rotation", str(settings.rotation), origins.get("rotation", "default")
    for control, key in settings.controls.items():
        yield f"key {control}", f"{key:X}", origins.get(f"key {control}", "")
    for name in ("keypad_rect", "touch_mode", "max_size", "id"):
        if name in origins:
            yield name, setting_text(name, getattr(settings, name)), origins[name]


def setting_text(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return f"0x{value:03X}" if name == "origin" else str(value)
