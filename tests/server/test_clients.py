"""What differs between editors: their paths, their abilities, and how they start and stop."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

MAIN = ':include "a/b/c/d/draw.8o"\n: main draw'


async def test_rename_finds_a_distant_program_under_a_folder_with_a_hash_sign(editor):
    editor.save("game.8o", MAIN)
    editor.save("a/b/c/d/draw.8o", ": draw ;")
    editor.type(": ‸draw ;", "a/b/c/d/draw.8o")

    assert "C%23" in editor.uri("game.8o")
    assert set(await editor.rename("paint")) == {"game.8o", "a/b/c/d/draw.8o"}


async def test_answers_keep_the_editors_symbolic_links(start_editor, tmp_path):
    for name in "real", "library":
        (tmp_path / name).mkdir()
    (tmp_path / "link").symlink_to("real")
    (tmp_path / "real/a").symlink_to(tmp_path / "library")
    async with start_editor(folder="link") as editor:
        editor.save("a/b/c/d/draw.8o", ": draw ;")
        editor.type(MAIN.replace("main ", "main ‸"))

        (found,) = await editor.ask("definition")

    assert found.uri == editor.uri("a/b/c/d/draw.8o")


async def test_a_plain_client_gets_plain_text_and_a_flat_outline(start_editor):
    async with start_editor("--stdio", plain=True) as editor:
        editor.type(": main ‸clear")

        hover, outline = await editor.ask("hover"), await editor.ask("documentSymbol")

    assert hover.contents.kind == types.MarkupKind.PlainText
    assert hover.contents.value == "0200  00E0       clear\n\n00E0 Clears the display."
    assert [(each.name, each.location.uri) for each in outline] == [("main", editor.uri("game.8o"))]


@pytest.mark.parametrize(("methods", "status"), [(["shutdown", "exit"], 0), (["exit"], 1), ([], 1)])
def test_the_exit_status_tells_whether_shutdown_came(methods, status):
    messages = [{"id": 1, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"method": name} | ({"id": 2} if name == "shutdown" else {}) for name in methods]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()

    command = [sys.executable, "-m", "chip8", "lsp"]
    assert subprocess.run(command, input=sent, capture_output=True, timeout=60).returncode == status


async def test_config_is_checked_and_names_the_target(editor):
    editor.type(':config { "options": {\n"tickRate": 5 } }\n: main')
    editor.type(':config { "options": { "platform": "vip" } }\n: main hires', "vip.8o")

    found = await editor.diagnostics()

    assert [(each.range.start.line, each.message[-11:]) for each in found["game.8o"]] == [
        (1, "'tickrate'?")
    ]
    assert [each.message for each in found["vip.8o"]] == ["'hires' needs SUPER-CHIP; vip lacks it"]
