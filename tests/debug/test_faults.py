from pathlib import Path

import pytest

import octo

OVERWRITES = """
    : digits 0 0
    : show
        i := hex v0
    ;
    : main
        show
        v5 := 121
        loop v6 += 1  if v6 != 90 then again
        i := digits
        bcd v5
        show
"""


def notes(result):
    return [line for line in result.stderr.splitlines() if ": note: " in line]


def test_overwritten_code_names_the_line_that_wrote_it(tool):
    result = tool("run", OVERWRITES)
    assert result.exit_code == 1
    assert result.stderr == (
        "game.8o:3:5: error: opcode 0129 at 0x204: this instruction has been overwritten\n"
        "   3 |     i := hex v0\n"
        "     |     ^^^^^^^^^^^\n"
        "game.8o:10:5: note: in frame 13 this overwrote show (0x204), "
        "which was F029 and is now 0129\n"
        "  10 |     bcd v5\n"
        "     |     ^^^^^^\n"
        "backtrace:\n"
        "  #0  show     game.8o:3\n"
        "  #1  main+14  game.8o:11\n"
    )


@pytest.mark.parametrize(
    ("code", "headline"),
    [
        ("i := hole save v1 : hole v3 := 1", "this instruction has been overwritten"),
        (": picture 0 0 1", "this is data, not an instruction"),
        ("", "execution ran into empty memory"),
    ],
)
def test_only_memory_outside_the_program_is_called_empty(tool, code, headline):
    result = tool("run", f": main v2 := 1 {code}", "--platform", "vip")
    assert result.stderr.splitlines()[0].endswith(headline)


def test_the_debugger_gives_the_same_report(tool, debug):
    assert debug(OVERWRITES, "c")[0].startswith(tool("run", OVERWRITES).stderr)


def test_a_write_that_depends_on_keys_and_chance_is_found(tool):
    source = ": main v0 := key v1 := random 255 i := hole\nsave v1\n: hole v3 := 0"
    (note,) = notes(tool("run", source, "--keys", "1@200"))
    assert note.startswith("game.8o:2:1: note: in frame 201 this overwrote hole")


def test_a_plain_rom_is_explained_by_its_disassembly(cli):
    Path("game.ch8").write_bytes(octo.assemble(OVERWRITES).rom)
    assert "this overwrote" in (report := cli("run", "game.ch8").stderr)
    assert "bcd v5" in report


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("v0 := 1", "ran into data from here, on to picture (0x204); is a `return` or `jump`"),
        ("jump picture", "ran into data: this jumped to picture"),
        ("picture", "ran into data: this called picture"),
        ("jump 0x800", "ran into memory outside the program: this jumped to 0x800"),
        ("jump 0x201", "ran into the middle of an instruction"),
    ],
)
def test_running_into_data_says_from_where(tool, code, message):
    source = f": main v1 := 1\n{code}\n: picture 0x60 0x60 0x61 0x61\n0xFF 0xFF"
    (note,) = notes(tool("run", source, "--platform", "chip8"))
    assert note.startswith("game.8o:2:1: ")
    assert message in note


def test_an_overwritten_jump_into_data_names_both(tool):
    source = ": main v0 := 0x18 i := hop\nsave v0\n: hop jump main"
    departure, write = notes(tool("run", source, "--platform", "chip8"))
    assert departure.startswith("game.8o:3:7: note: execution ran into memory outside")
    assert write.startswith("game.8o:2:1: note: in frame 0 this overwrote hop")


def test_a_halt_on_empty_memory_is_a_warning(tool):
    result = tool("run", ": main v0 := 1\nv1 := 2")
    assert result.exit_code == 0
    assert "warning: the program halted on 0000 at 0x204" in result.stderr
    assert notes(result)[0].startswith("game.8o:2:1: ")
    assert tool("run", ": main exit").stderr == ""


@pytest.mark.parametrize(
    ("source", "note"),
    [
        (": main loop check again\n: check v0 += 1\njump main", "3:1: note: check does not return"),
        (": lose v0 := 0\nv1 := 0\n: main lose", "2:1: note: lose does not return"),
        (": deep v0 += 1 deep ;\n: main deep", "2:8: note: deep has been called 16 times"),
    ],
)
def test_a_stack_overflow_names_its_cause(tool, source, note):
    result = tool("run", source)
    assert "stack overflow" in result.stderr
    assert notes(result)[0].startswith(f"game.8o:{note}")
    assert " times)" in result.stderr


def test_source_text_cannot_steer_the_terminal(tool):
    assert "\x1b" not in tool("run", ": main : \x1b[2J return # \x1b[31m").stderr
