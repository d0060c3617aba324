"""Definitions, references, the outline and renaming."""

import pytest
from lsprotocol import types
from PIL import Image
from pygls.exceptions import JsonRpcException


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (": main jump ‸later\n: later", ["2:later"]),
        (":const a 1\n: main v0 := a‸", ["1:a"]),
        (":alias x v0\n:alias x v1\n: main ‸x := 1\n:alias x v2", ["2:x"]),
        (":macro m { x‸ += 1 }\n:alias x v0 m\n:alias x v1 m : main", ["2:x", "3:x"]),
        (":macro m { }\n: m\n: main ‸m", ["1:m"]),
        (":macro m { }\n: m\n: main jump ‸m", ["2:m"]),
        (':stringmode say "a" { }\n: main ‸say "a"', ["1:say"]),
        (":const A 1\n:macro m A { v0 := ‸A }", ["2:A"]),
        (":macro in L { jump L }\n:macro out L { in L }\n: main out ‸end!\n: end!", ["4:end!"]),
        (":macro label L { : L }\n: main\nlabel here\njump ‸here", ["3:here"]),
        (":const A 1\n:macro unused { v0 := ‸A }", ["1:A"]),
        (":const A 1\n:if ‸A\n:end", ["1:A"]),
        (":const max 1\n:if ‸max\n:end", ["1:max"]),
        (": exit\n: main ‸exit", []),
        (': title\n: main :breakpoint ‸"title"', []),
        # In spite of mistakes.
        (": main v0 := := jump ‸later\n: later", ["2:later"]),
        (': main jump ‸later\n:assert "half\n: later', ["3:later"]),
        (':include "gone.8o"\n: main ‸later\n: later', ["3:later"]),
        (":macro m { m }\n: main ‸later m\n: later", ["3:later"]),
        (":const big 999\n: main v0 := ‸big", ["1:big"]),
    ],
)
async def test_definition(editor, text, expected):
    editor.type(text)

    found = await editor.ask("definition")

    assert [editor.show(each).removeprefix("game.8o:") for each in found] == expected


async def test_a_shared_file_has_the_definitions_of_every_program(editor):
    for name in ("one.8o", "two.8o"):
        editor.save(name, ':const WIDTH 64 : main\n:include "shared.8o"')
    editor.save("shared.8o", "")
    editor.type("v0 := ‸WIDTH", "shared.8o")

    found = await editor.ask("definition")

    assert [editor.show(each) for each in found] == ["one.8o:1:WIDTH", "two.8o:1:WIDTH"]


async def test_an_include_leads_to_its_file(editor):
    editor.save("hud.8o", "clear")
    editor.type(':include "h‸ud.8o"')

    assert [each.uri for each in await editor.ask("definition")] == [editor.uri("hud.8o")]


@pytest.mark.parametrize("with_definition", [True, False])
async def test_references_cross_files_and_macros(editor, with_definition):
    editor.save("hud.8o", ":macro go L { jump L }\n: hud ; # hud\n")
    editor.type(':include "hud.8o"\n: main ‸hud\ngo hud')

    found = await editor.ask("references", context=types.ReferenceContext(with_definition))

    expected = ["game.8o:2:hud", "game.8o:3:hud"] + ["hud.8o:2:hud"] * with_definition
    assert [editor.show(each) for each in found] == expected


async def test_outline(editor):
    editor.type("‸:const A 16\n:alias x v3\n:macro m P { }\n: main\nclear\n: ship 1 2")

    found = await editor.ask("documentSymbol")

    assert [(each.name, each.detail, each.range.end.line + 1) for each in found] == [
        ("A", "16 (0x10)", 1),
        ("x", "v3", 2),
        ("m", "", 3),
        ("main", "0x200", 5),
        ("ship", "0x202", 6),
    ]


@pytest.mark.parametrize(
    "text",
    [
        ": main ‸@@ # old\r\n: é😀 jump @@\r\n: @@ :breakpoint old",
        ":alias ‸@@ v0 : main @@ := 1 :alias @@ v1 :calc n { @@ }",
        ":const ‸@@ 1 :macro m old { v0 := old } : main m @@",
        ":const old 1 :macro m ‸@@ { v0 := @@ } :macro n old { old } : main m old",
        ":macro ‸@@ { clear } :macro call M { M } : old : main call @@ jump old",
        ":const ‸@@ 1 : main\n:unless @@\nv0 := @@\n:segment old\n:end",
        ": main @@\n:if FAST\n:macro @@ { }\n:else\n: ‸@@ ;\n:end",
        ":macro unused { jump @@ } : main : ‸@@",
        ": main v0 := := jump @@\n: ‸@@",
        ":macro m ‸@@ {\n:if X\nv0 := @@\n:end\n} :const old 1 : main m old",
        ":macro m old {\n:if X\nv0 := old\n:end\n} :const ‸@@ 1 : main m 2 m @@",
        ':stringmode say "old" { 1 } : main : ‸@@\n:if X\nsay old say "old" :breakpoint old\n:end',
        ':const ‸@@ 1 : main\n:if X\na 5" disk\nv0 := @@\n:end',
    ],
)
async def test_rename_changes_the_marked_words_alone(editor, text):
    editor.type(text.replace("@@", "old"))

    assert await editor.rename("new") == {"game.8o": text.replace("@@", "new").replace("‸", "")}


async def test_a_keyword_is_left_alone_when_a_name_like_it_is_renamed(editor):
    editor.type(": main jump exit : ‸exit exit")

    assert await editor.rename("quit") == {"game.8o": ": main jump quit : quit exit"}


async def test_rename_follows_a_shared_file_into_other_programs(editor):
    editor.save("shared.8o", "\ufeff: é \ufeffv0 := WIDTH\r\n")
    editor.save("vip.txt", "v1 := WIDTH")
    editor.save("other.8o", ':const WIDTH 64 : main\n:include "shared.8o"')
    editor.save("apart.8o", ":const WIDTH 32 : main")
    game = ':const ‸WIDTH 128 : main\n:include "shared.8o"\n:if VIP\n:include "vip.txt"\n:end'
    editor.type(game)

    assert await editor.rename("W") == {
        "game.8o": game.replace("‸WIDTH", "W"),
        "other.8o": ':const W 64 : main\n:include "shared.8o"',
        "shared.8o": ": é \ufeffv0 := W\r\n",
        "vip.txt": "v1 := W",
    }


@pytest.mark.parametrize(
    ("text", "new_name", "reason"),
    [
        (": main : ‸a", "two words", "must be one word"),
        (": main : ‸a", "a\0", "must be one word"),
        (": main : ‸a", "0x10", "no number"),
        (": main : ‸a", "loop", "already has a meaning"),
        (": main : ‸a", "vA", "already has a meaning"),
        (": main : ‸a", ":include", "already has a meaning"),
        (": main : ‸a\n:const b 1", "b", "already used at game.8o:2"),
        (": main : ‸a\n:if X\n: b\n:end", "b", "already used at game.8o:3"),
        (":const b 1 :macro m ‸a { v0 := b }", "b", "already used"),
        (": ‸main clear", "start", "would break game.8o"),
        ("v0 := 256\n: ‸main\nclear", "start", "would break game.8o: .* no ': main'"),
        (":alias ‸unpack-hi v5 : main :unpack 0 main", "high", "would change the ROM"),
        (":macro m L { : L :byte { strlen L } } : main m ‸a", "bb", "would change the ROM"),
        (": main : ‸floor\n:if X\ni := floor\n:end", "b", "what 'floor' means at game.8o:3"),
        (":const ‸max 1 : main :macro unused { v0 := max }", "b", "cannot tell"),
        (': main : ‸a :macro unused { jump "a" }', "b", "cannot tell"),
        (":macro a { } : main : ‸a :macro unused { jump a }", "b", "cannot tell"),
        (":macro m W { :byte { strlen W } } : main : ‸a\n:if X\nm a\n:end", "bb", "'X'.*ROM"),
        (': main dot-0-0\n:if X\n:include "dot.png"\n:else\n: ‸dot-0-0\n:end', "b", "'X'.*break"),
        (':include "gone.8o"\n: main : ‸a', "b", "fix game.8o first"),
        (": main ‸clear", "wipe", "there is no label"),
        (':include "dot.png"\n: main i := ‸dot-0-0', "dot", "from a picture's file"),
    ],
)
async def test_rename_is_refused(editor, text, new_name, reason):
    Image.new("1", (8, 1), 1).save(editor.folder / "dot.png")
    editor.type(text)

    with pytest.raises(JsonRpcException, match=reason):
        await editor.rename(new_name)


async def test_the_whole_name_is_offered_for_renaming(editor):
    editor.type(": main : 2x+‸y!")

    span = await editor.ask("prepareRename")

    assert editor.split(editor.uri("game.8o"), span)[1] == "2x+y!"
