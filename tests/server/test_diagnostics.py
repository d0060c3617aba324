import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from octo.program import KIT


async def marked(editor):
    return [
        editor.show(types.Location(editor.uri(name), diagnostic.range))
        for name, diagnostics in (await editor.diagnostics()).items()
        for diagnostic in diagnostics
    ]


async def test_an_error_comes_with_its_note_and_goes_when_mended(editor):
    editor.type(": main\n: serve\n: serve\n")
    (error,) = (await editor.diagnostics())["game.8o"]

    assert error.message == "label 'serve' is defined twice"
    assert error.severity == types.DiagnosticSeverity.Error
    assert [(editor.show(note.location), note.message) for note in error.related_information] == [
        ("game.8o:2:serve", "the first definition is here")
    ]
    editor.type(": main\n: serve\n")
    assert await editor.diagnostics() == {}


async def test_a_trap_is_a_warning(editor):
    editor.type(":const SPEED 3\n: main SPEED")
    (warning,) = (await editor.diagnostics())["game.8o"]

    assert warning.severity == types.DiagnosticSeverity.Warning


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("before", [": é😀", "\ufeff\ufeff", "\f\u2028\x85", "\t"])
async def test_positions_are_the_editors(editor, before, line_end):
    editor.type(f"\ufeff: main # 😀{line_end}{before} v0 := 999{line_end}")

    assert await marked(editor) == ["game.8o:2:999"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_an_included_file_is_checked_in_its_program(editor, encoding):
    editor.save("src/game.8o", ':const LIVES 3\n: main\n:include "parts/all.8o"', encoding)
    editor.save("src/parts/all.8o", ':include "../../lib/hud.8o"')
    editor.save("lib/hud.8o", "")
    editor.type("v0 := LIVES", "lib/hud.8o")
    assert await marked(editor) == []

    editor.type("v0 := LIFES", "lib/hud.8o")
    assert await marked(editor) == ["lib/hud.8o:1:LIFES"]


async def test_unsaved_text_counts_until_it_is_closed(editor):
    editor.save("names.8o", ":const LIVES 3")
    editor.type(':include "names.8o"\n: main v0 := LIVES')
    editor.type("", "names.8o")
    assert await marked(editor) == ["game.8o:2:LIVES"]

    editor.close("names.8o")
    assert await marked(editor) == []


async def test_a_file_that_is_not_open_has_errors_until_it_is_mended_on_disk(editor):
    editor.save("hud.8o", "\ufeff\r\n: 😀 \ufeffv0 := 256")
    editor.type(': main\n:include "hud.8o"')
    assert await marked(editor) == ["hud.8o:2:256"]

    editor.save("hud.8o", "")
    change = types.FileEvent(editor.uri("hud.8o"), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    assert await marked(editor) == []


async def test_a_linked_library_includes_its_own_neighbours(editor):
    editor.save("store/fonts/all.8o", ':include "../glyphs.8o"')
    editor.save("store/glyphs.8o", "256")
    try:
        (editor.folder / "fonts").symlink_to(editor.folder / "store/fonts")
    except OSError:
        pytest.skip("this user may not make links")
    editor.type(': main\n:include "fonts/all.8o"')

    assert await marked(editor) == ["store/glyphs.8o:1:256"]


async def test_a_mistake_that_two_programs_share_is_shown_once(editor):
    editor.save("one.8o", ': main\n:include "shared.8o"')
    editor.save("two.8o", ': main\n:include "shared.8o"')
    editor.save("shared.8o", "")
    editor.type("v0 := 256", "shared.8o")

    assert await marked(editor) == ["shared.8o:1:256"]


async def test_a_file_in_a_false_branch_is_not_taken_for_a_program(editor):
    editor.save("game.8o", ': main\n:if VIP\n:include "vip.8o"\n:end')
    editor.save("vip.8o", "")
    editor.type("clear", "vip.8o")

    assert await marked(editor) == []


async def test_a_half_typed_string_does_not_cut_included_files_off(editor):
    editor.save("hud.8o", "")
    editor.type("v0 := LIVES", "hud.8o")
    editor.type(':const LIVES 3 : main\n:assert "\n:include "hud.8o"')

    assert list(await editor.diagnostics()) == ["game.8o"]


async def test_a_text_with_no_file_is_checked(editor):
    editor.type(": main jump nowhere", "untitled:Untitled-1")

    assert await marked(editor) == ["untitled:Untitled-1:1:nowhere"]


async def test_a_file_keeps_the_editors_spelling_of_its_uri(editor):
    editor.uri = lambda name: f"{editor.folder.as_uri()}/%67ame.8o"
    editor.type(": main jump nowhere")
    await editor.diagnostics()

    assert len(editor.client.diagnostics[editor.uri("game.8o")]) == 1


async def test_options_beside_a_program_count_as_they_do_for_asm(editor):
    editor.save("game.json", '{"platform": "xochip16"}')
    editor.type(": main plane 15 plane 16")

    assert await marked(editor) == ["game.8o:1:16"]


async def test_options_set_names_and_the_platform(start_editor):
    async with start_editor("-D", "BIG", "--platform", "vip") as editor:
        editor.type(": main\n:if BIG\nhires\n:end")

        assert await marked(editor) == ["game.8o:3:hires"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":macro again! { again! }\n: main again!", "calls itself without end"),
        (':include "game.8o"', "includes itself"),
        (':include "\0"' + " " * 100, "cannot include"),
        (': main "\ud83d', "no closing quote"),
    ],
    ids=["macro", "include", "null", "surrogate"],
)
async def test_what_never_ends_is_an_error(editor, text, message):
    editor.save("game.8o", "")
    editor.type(text)

    assert message in (await editor.diagnostics())["game.8o"][0].message


async def test_a_request_about_a_text_that_is_gone_is_refused(editor):
    editor.type("‸: main")
    editor.close("game.8o")

    with pytest.raises(JsonRpcException, match="is not open, and cannot be read"):
        await editor.ask("documentSymbol")


async def test_an_edit_overtakes_slow_work(editor):
    """Each of the first texts would take many seconds, and would end in an error."""
    macros = "".join(f":macro m{n + 1} {{ m{n} m{n} }}\n" for n in range(19))
    for number in range(30):
        editor.type(f":macro m0 {{ :calc n {{ {number} }} }}\n{macros}m19")
    editor.type(": main jump nowhere")

    assert await marked(editor) == ["game.8o:1:nowhere"]


async def test_a_part_of_the_kit_is_not_checked_as_a_program(editor):
    for name in "copy.8o", "tune_player.8o":
        editor.type((KIT / name).read_text(encoding="utf-8"), str(KIT / name))

    assert await editor.diagnostics() == {}
