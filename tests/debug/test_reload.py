"""Editing the source while the debugger has it open."""

from pathlib import Path

import pytest

from chip8.cli.debug.terminal import Prompt

SOURCE = """\
: total 0
: add
  v1 += v0
  v0 := v1
  i := total
  save v0
;
: main
  loop
    v0 := key
    add
  again
"""
LONGER = "# A comment,\n: padding 1 2 3\n" + SOURCE.replace(
    "  v1 += v0\n", "  v1 += v0\n  v1 += v0\n"
)


@pytest.fixture
def edit_and_debug(tool, monkeypatch):
    """The answer to each command. A text of several lines is instead saved as the source."""

    def converse(*steps, source=SOURCE):
        pending = list(steps)

        def read(_):
            while pending and "\n" in pending[0]:
                Path("game.8o").write_text(pending.pop(0))
            return pending.pop(0) if pending else None

        monkeypatch.setattr(Prompt, "read", read)
        output = tool("debug", source, "--headless").output
        return [part.partition("\n")[2] for part in output.split("(chip8) ")[1:]]

    return converse


def test_reload_replays_the_keys_into_the_new_program(edit_and_debug):
    *_, old, later, reloaded, new = edit_and_debug(
        "c", "tap 3", "c", "tap 4", "c", LONGER, "p [total]", "p 1", "reload", "p [total]"
    )
    assert old.startswith("[total] = 7 ")
    assert "game.8o has changed" in old
    assert "has changed" not in later + new
    assert reloaded.startswith("The ROM has changed. Replayed to frame 3.")
    assert new.startswith("[total] = 14 ")


def test_points_follow_their_labels_and_lines(edit_and_debug):
    *_, restarted, points, _, _, first, second, third = edit_and_debug(
        "b add", "b 5 if v0 == 6", "watch total", "c", "tap 9",
        LONGER, "restart", "points", "c", "tap 3", "c", "c", "c",
    )  # fmt: skip
    assert "Back at frame 0" in restarted
    assert points.splitlines() == [
        "Breakpoint 1, add at game.8o:5",
        "Breakpoint 2, at game.8o:8 if v0 == 6",
        "Watch 3, on total",
    ]
    assert first.startswith("Breakpoint 1")
    assert "i := total" in second
    assert third.startswith("Watch 3: total went from 0 to 6")


def test_a_point_with_nothing_left_to_follow_is_named(edit_and_debug):
    edited = SOURCE.replace("  v1 += v0\n", "").replace("total", "sum")
    _, _, answer, points = edit_and_debug("b 3", "w total", edited, "reload", "points")
    assert "Breakpoint 1, at game.8o:3, is gone: its line has been removed" in answer
    assert "Watch 2, on total, is gone: there is nothing called 'total'" in answer
    assert points.startswith("There are no")


def test_the_sources_own_breakpoints_come_and_go(edit_and_debug):
    def source(*names):
        return ": main\n" + "".join(f":breakpoint {name} v0 += 1\n" for name in names)

    *_, points = edit_and_debug(
        "delete 1", source("a", "new", "c"), "restart", "points", source=source("a", "b", "c")
    )
    assert points == "Breakpoint 3, 'c'\nBreakpoint 4, 'new'\n"


def test_a_source_that_does_not_assemble_leaves_everything_as_it_was(edit_and_debug):
    *_, error, value = edit_and_debug("c", "tap 3", "c", ": main\nv0 := \n", "reload", "p [total]")
    assert "game.8o:2" in error
    assert value.startswith("[total] = 3 ")


def test_a_replay_stops_at_a_new_fault(edit_and_debug):
    edited = SOURCE.replace("    add\n", "    jump add\n")
    *_, answer = edit_and_debug("c", "tap 3", "frame 9", edited, "reload")
    assert "Replayed to frame 1." in answer
    assert "stack underflow" in answer


def test_disassemble_shows_memory_as_it_is_now(debug):
    source = ": main i := long data\n: here plane 3 pitch := v0 : data 0xFF 0xFF"
    _, _, listing, _, registers, planes = debug(
        source, "step", "set here 0xF2", "disassemble main 4", "step 2", "registers", "p planes"
    )
    assert [" ".join(line.split()) for line in listing.splitlines()] == [
        ": main",
        "0x200 F000 0208 i := long data game.8o:1",
        ": here",
        "=> 0x204 F201 plane 2 game.8o:2 (changed while running)",
        "0x206 F03A pitch := v0 game.8o:2",
        ": data",
        "0x208 FFFF 0xFF 0xFF game.8o:2",
    ]
    assert "planes = 2, pitch = 0" in registers
    assert planes.startswith("planes = 2 ")
