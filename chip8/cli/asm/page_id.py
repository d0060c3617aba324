"""The name under which a page keeps its players' saves."""

import os
import re
from uuid import UUID, uuid4

from chip8.cli.output import say
from chip8.loading.game import Game
from chip8.storage.files import read_bytes, replacing
from octo.errors import InputError
from octo.filetypes import decode_text

_SAVEFLAGS = rb"[\xf0-\xff]\x75"


def page_id(game: Game) -> str:
    """The option `id`, or else a random one that is kept in game.id beside game.8o.

    All the games on itch.io share one storage, so a title would not do. Nor would a path, since
    projects move and are built on other computers. A game that saves nothing needs no id.
    """
    raw = game.input.raw
    may_save = game.settings.platform.flag_registers and re.search(_SAVEFLAGS, game.input.rom)
    if game.settings.id or not may_save:
        return game.settings.id
    try:
        if raw.archive or not raw.path:
            raise InputError(f"{raw.name}: no id can be kept beside it")
        file = raw.path.with_name(f"{raw.filename.stem}.id")
        if not os.path.lexists(file):
            with replacing(file) as stream:
                stream.write(f"{uuid4()}\n".encode())
            say(f"{file}: names the players' saves; keep it with the game for its next version")
    except InputError as error:
        say(f"warning: {error}; set the option `id`, or the next version loses the players' saves")
        return ""
    try:
        return str(UUID(decode_text(read_bytes(file), file).strip()))
    except ValueError:  # Then it is some other file, which must not be published.
        raise InputError(
            f"{file}: this holds no UUID; restore it, or set the option `id`"
        ) from None
