"""`chip8 new`: a small game to start from, copied from chip8/templates."""

import json
import re
import uuid
from pathlib import Path
from string import Template

import click

from chip8.cli.output import say
from chip8.machine.platforms import PLATFORMS
from octo.errors import InputError

_TEMPLATES = Path(__file__).parent.parent / "templates"
_BANNER_LETTERS = {"xochip": 20, "chip8": 10}  # As many of the widest as each title screen holds.


@click.command("new")
@click.argument("name", type=click.Path(path_type=Path))
@click.option(
    "--platform",
    type=click.Choice(list(PLATFORMS)),
    default="xochip",
    metavar="NAME",
    help="xochip, the default, has colour and music. vip and the others get a plain game.",
)
def command(name: Path, platform: str) -> None:
    """Start a game: make the folder NAME, with a small one to change.

    It has a title, art, a level, sound, a high score and a test. Its main file is NAME/NAME.8o.
    """
    if name.exists() and (not name.is_dir() or any(name.iterdir())):
        raise InputError(f"{name}: this exists and is not an empty folder; choose another name")
    stem = name.resolve().name
    kind = "xochip" if PLATFORMS[platform].has("xochip") else "chip8"
    title = " ".join(re.findall(r"[^\W_]+", stem)).title() or "Game"
    banner = re.sub("[^A-Z0-9 ]", "", title.upper())[: _BANNER_LETTERS[kind]].strip() or "GAME"
    blanks = {
        "title": title,
        "banner": banner,
        "id": str(uuid.uuid4()),
        "platform": platform,
        "source": json.dumps(f"{stem}.8o", ensure_ascii=False),
    }
    files = {path.name: path.read_bytes() for path in (_TEMPLATES / kind).iterdir()}
    files[f"{stem}.8o"] = _fill_in(files.pop("game.8o"), blanks)
    files["test_game.py"] = _fill_in((_TEMPLATES / "test_game.py.in").read_bytes(), blanks)

    name.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        (name / file).write_bytes(content)
    say(f"{name}: made {', '.join(sorted(files))}")
    say(f"Play it, and see each change as you save: chip8 play {name / stem}.8o")


def _fill_in(template: bytes, blanks: dict[str, str]) -> bytes:
    return Template(template.decode()).substitute(blanks).encode(errors="replace")
