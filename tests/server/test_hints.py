"""Hover, completion and semantic tokens."""

import pytest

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
