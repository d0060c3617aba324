"""Hover, completion and semantic tokens."""

import re

import pytest
from lsprotocol import types
from PIL import Image

from octo.server.colors import LEGEND

NAMES = ":const LIVES 3 :alias x v3 :macro move A B { } : main : ship\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (":calc ‸half { 33 / 2 }", ["Constant with the value 16.5"]),
        (":calc n { 1 } :calc n { 32 } :byte ‸n :calc n { 3 }", ["value 32 (0x20)"]),
        (":alias x vA # The pen.\n: main ‸x := 1", ["Alias for vA", "# The pen.", "6A01"]),
        ("# Far.\n\n# Draws.\n: draw ;\n: main ‸draw", ["octo\n# Draws.\n: draw ;", "at 0x202"]),
        (": main v1 ‸>>= v2", ["0200  8126", "v1 to v2 shifted right", "`shifts_in_place`"]),
        (": main i := ‸long 0x1234", ["F000 1234", "Points i at 0x1234. Needs XO-CHIP."]),
        (": main ‸if v1 > 4 then", ["6F04", "8F15", "4F00"]),
        (":macro m R { R ‸+= 1 } : main m v7", ["7701"]),
        (":macro m R { R += 1 clear } : main ‸m v7", ["4 bytes", "7701", "00E0"]),
        (
            ": main i := ‸dot : dot 0x81 0x40 : next 255",
            ["\n██· · · · · · ██\n· ██· · · · · · \n`"],
        ),
        (": main : dot 0x81 ‸0x40", ["64 = 0x40 = 0b01000000, at 0x201", "██· · · · · · ██"]),
        (": main i := ‸big sprite v0 v0 0 : big" + " 255" * 64, ["██" * 16, "first 32 of 64"]),
        (": main v0 := := \n: ‸later", ["Label at 0x200"]),
        ("# ```\n: ‸main", ["``````octo\n# ```\n: main\n``````"]),
    ],
)
async def test_hover(editor, text, expected):
    editor.type(text)

    shown = (await editor.ask("hover")).contents.value

    assert [part for part in expected if part not in shown] == []


async def test_a_program_that_assembles_a_file_is_heard_before_one_that_skips_it(editor):
    editor.save("a.8o", ': main\n:if VIP\n:include "shared.8o"\n:end')
    editor.save("b.8o", ': main\n:include "shared.8o"')
    editor.save("shared.8o", "")
    editor.type("‸clear", "shared.8o")

    assert "00E0" in (await editor.ask("hover")).contents.value


@pytest.mark.parametrize(
    ("text", "offered", "left_out"),
    [
        ("‸", "clear : :include x move ship", "then random :="),
        ("x ‸", ":= += <<=", "clear x LIVES =="),
        ("x := ‸", "random key delay x vf LIVES OCTO_KEY_W", "ship clear long"),
        ("i :=\n‸", "long hex ship LIVES", "x random"),
        ("jump sh‸", "ship main", "x move clear"),
        ("if x ‸", "== key -key", ":= then"),
        ("if x key ‸", "then begin", "clear"),
        ("save x ‸", "- clear", ":="),
        (":calc n { ( LIVES ‸", "+ max )", "} LIVES"),
        (":calc n { 1 + ‸ }", "LIVES ship HERE sin", "clear"),
        (":macro m R N { R ‸ }", ":= +=", "then"),
        (":macro m R N { R += ‸ }", "N LIVES", "ship A"),
        ("move x ‸", "x ship LIVES", "clear"),
        ("move x x ‸", "clear", ":="),
        (":if ‸", "LIVES", "x clear"),
        ("x := := oops )\nsprite ‸", "x v0", "LIVES"),
        (':assert "half\nx ‸', ":=", "clear"),
        (": ‸", "", "ship clear"),
        (":macro m R { :const ‸ }", "R", "ship"),
        ("# a ‸", "", "clear"),
        ('"a ‸', "", "clear"),
    ],
)
async def test_completion_follows_the_grammar(editor, text, offered, left_out):
    editor.type(NAMES + text)

    labels = {item.label for item in await editor.ask("completion")}

    assert set(offered.split()) - labels == set()
    assert set(left_out.split()) & labels == set()


async def test_completion_does_not_wait_for_the_next_analysis(editor):
    editor.type(":macro set R VALUE {\n}")
    await editor.diagnostics()
    slow = "".join(f":macro m{n + 1} {{ m{n} m{n} }}\n" for n in range(19))
    rest = f":const NEW 1 :macro m0 {{ :calc n {{ 1 }} }} {slow} m19"
    editor.type(":macro set R VALUE {\nR := 1 R += ‸}\n" + rest)

    labels = {item.label for item in await editor.ask("completion")}

    assert labels & {"VALUE", "NEW", "clear"} == {"VALUE"}


async def test_completion_replaces_the_whole_word(editor):
    editor.type(": main : é😀 scroll-d‸")

    (item,) = [item for item in await editor.ask("completion") if item.label == "scroll-down"]

    assert editor.split(editor.uri("game.8o"), item.text_edit.range)[1] == "scroll-d"


async def test_semantic_tokens(editor):
    editor.type(
        '‸:alias 😀 v0 # pen\r\n:macro m P { P := 1 }\r\n: exit m 😀 exit 1 2\n:assert "a\nb"\n'
        ":if NO\nclear\n:end"
    )
    lines = [line.encode("utf-16-le") for line in editor.texts["game.8o"].splitlines()]

    data = (await editor.ask("semanticTokens/full")).data

    found, line, column = [], 0, 0
    for start in range(0, len(data), 5):
        down, right, length, kind, _ = data[start : start + 5]
        line, column = line + down, right + column * (not down)
        text = lines[line][2 * column : 2 * (column + length)].decode("utf-16-le")
        found.append(f"{text}={LEGEND.token_types[kind]}")
    assert ", ".join(found) == (
        ":alias=keyword, 😀=variable, v0=variable, # pen=comment, "
        ":macro=keyword, m=macro, P=parameter, {=operator, P=parameter, :==operator, 1=number, "
        "}=operator, :=keyword, exit=function, m=macro, 😀=variable, exit=keyword, 1 2=number, "
        ':assert=keyword, "a=string, b"=string, :if=keyword, clear=comment, :end=keyword'
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (": main plane 3 i := ‸a sprite v0 v0 1 : a 0xA0 0x60", ["██░░▓▓· · · · · "]),
        (": f i := ‸a sprite v0 v0 1 ; : main plane 3 f : a 0xA0 0x60", ["██░░▓▓· · · · · "]),
        (
            ": main plane 3 plane 2 i := ‸a sprite v0 v0 1 : a 128 1",
            ["██" + "· " * 7, "· " * 7 + "██"],
        ),
        (': main 1 i := ‸p-1-1-0 :include "p.png" [000 F00 00F FFF]', ["· ██░░▓▓· · · · "]),
        (
            ': main ‸a : a :include "p.png" 16x1 [000 F00 00F FFF] no-labels',
            ["· " * 9 + "██░░▓▓" + "· " * 4],
        ),
        (': main i := ‸a :stringmode s "hi" { :byte CHAR } : a s "hi"', []),
        (": main i := ‸a audio : a" + " 255" * 16, []),
        (': main i := ‸tune :include "tune.mml"', []),
        (": main i := ‸a : a :pointer main", []),
    ],
)
async def test_hover_draws_sprites_in_all_their_planes_and_nothing_else(editor, text, rows):
    picture = Image.new("RGB", (16, 1))
    picture.putdata([(0, 0, 0)] * 9 + [(255, 0, 0), (0, 0, 255), (255, 255, 255)])
    picture.save(editor.folder / "p.png")
    editor.save("tune.mml", "c d e")
    editor.type(text)

    shown = (await editor.ask("hover")).contents.value

    assert "Label at" in shown
    assert re.findall("(?m)^[·█░▓ ]{16,}$", shown) == rows


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("", ["art/", "kit/", "tune.mml"]), ("art/sh", ["ship.PNG"]), ("gone/", [])],
)
async def test_completion_of_include_paths(editor, typed, expected):
    for name in "game.8o", "tune.mml", "notes.txt", ".git/a.8o", "art/ship.PNG":
        editor.save(name, "")
    editor.type(f':include "{typed}‸"')

    items = await editor.ask("completion")

    assert [item.label for item in items] == expected
    replaced = {editor.split(editor.uri("game.8o"), item.text_edit.range)[1] for item in items}
    assert replaced <= {typed.removeprefix("art/")}


async def test_completion_of_the_kits_files(editor):
    editor.type(':include "kit/‸')

    assert "text.8o" in [item.label for item in await editor.ask("completion")]


@pytest.mark.parametrize(
    ("typed", "active"),
    [("add ‸", "a"), ("add v‸", "a"), ("add 1 ‸", "d"), ("add add ‸", "d"), ("add 1 2 ‸", None)],
)
async def test_a_macros_parameters_while_typing(editor, typed, active):
    editor.type(f"# Adds.\n:macro add a d {{ a += d }}\n: main {typed}")

    found = await editor.ask("signatureHelp")

    if not active:
        assert found is None
        return
    (shown,) = found.signatures
    start, end = shown.parameters[found.active_parameter].label
    assert (shown.label, shown.documentation) == ("add a d", "Adds.")
    assert (start, shown.label[start:end]) == ({"a": 4, "d": 6}[active], active)


async def test_folding(editor):
    lines = ["‸# One.", "# Two.", ":macro m {", "clear", "}", ": main", "loop", ": inner"]
    lines += ["if v0 key begin", "m", "else", "m", "end", "again", "", "# Art.", ": art", "1", "2"]
    editor.type("\n".join(lines))

    found = sorted((each.start_line, each.end_line) for each in await editor.ask("foldingRange"))

    assert found == [(0, 1), (2, 3), (5, 13), (6, 12), (7, 12), (8, 9), (10, 11), (16, 18)]


async def test_workspace_symbols(editor):
    editor.save("far/lib.8o", ": quiz-Jump ;\n# : quiz-jump-2\n:const quiz-other 1")
    editor.type(":macro quizjmp { }")

    found = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("qzjmp"))

    assert [editor.show(each.location) for each in found] == [
        "game.8o:1:quizjmp",
        "far/lib.8o:1:quiz-Jump",
    ]


async def test_config_folds_as_a_whole(editor):
    editor.type('‸:config { "options": {\n"title": "A",\n"tickrate": 5\n} }\n: main')

    assert [(each.start_line, each.end_line) for each in await editor.ask("foldingRange")] == [
        (0, 2)
    ]
