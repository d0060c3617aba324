"""The server on real sources, whole and mangled."""

import random
import re
import shutil
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

import octo

GAMES = Path(__file__).parents[2] / "games"
SCRAPS = [*'"{}#\\\n\r\0\ufeff😀', " :macro ", " : ", " :calc x { ", "\n:if X\n", "\n:end\n"]


async def test_renaming_in_a_shared_file_keeps_every_games_rom(editor):
    shutil.copytree(GAMES, editor.folder, dirs_exist_ok=True)
    games = sorted(editor.folder.glob("*.8o"))
    roms = [octo.assemble_file(game).rom for game in games]
    text = editor.text("common/keys.8o")
    editor.type(text.replace(":const KEY_UP", ":const ‸KEY_UP"), "common/keys.8o")

    changed = await editor.rename("NORTH")

    assert len(changed) > 2
    for name, text in changed.items():
        editor.save(name, text)
    assert [octo.assemble_file(game).rom for game in games] == roms


@pytest.mark.parametrize("seed", range(10))
async def test_mangled_text_is_still_served(editor, seed):
    dice = random.Random(seed)
    text = octo.assemble_file(GAMES / "mini_lights_out.8o").standalone_source
    text = re.sub("#.*", "", text)
    for _ in range(dice.randrange(1, 6)):
        at = dice.randrange(len(text))
        text = text[:at] + dice.choice(SCRAPS) + text[at + dice.choice([0, 1, 30, 1000]) :]
    at = dice.randrange(len(text))
    editor.type(f"{text[:at]}‸{text[at:]}")

    for method in ("hover", "definition", "completion", "documentSymbol"):
        await editor.ask(method)
    await editor.ask("references", context=types.ReferenceContext(True))
    try:
        await editor.ask("rename", new_name="fresh")
    except JsonRpcException as refusal:
        assert refusal.code == types.LSPErrorCodes.RequestFailed  # noqa: PT017
    assert (await editor.ask("semanticTokens/full")).data
