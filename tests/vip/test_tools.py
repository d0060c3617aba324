"""The debugger, the profiler, traces and the portability check, on a machine that counts cycles."""

from pathlib import Path

import pytest
from vip.programs import assemble, two_pages

HYBRID = """\
: main
  v0 := key
  loop
    i := hex v0
    sprite v1 v2 5
    v3 := 0
    native bump
  again
: bump
  0x06       # LDN R6
  0xFC 0x05  # ADI 5
  0x56       # STR R6
  0xD4       # SEP R4
"""


@pytest.fixture
def tool(cli):
    Path("game.8o").write_text(HYBRID, encoding="utf-8")
    Path("tall.ch8").write_bytes(assemble(two_pages("7101 D001 1260")))
    return cli


@pytest.fixture
def debug(tool):
    """The answer to each command."""

    def converse(*commands, file="game.8o"):
        result = tool("debug", file, "--headless", stdin="\n".join(commands))
        return [part.partition("\n")[2] for part in result.output.split("(chip8) ")[1:]]

    return converse


def test_a_tap_answers_a_wait_although_the_vip_takes_frames_over_it(debug):
    waiting, tapped, value = debug("continue", "tap 7", "print v0")
    assert "Waiting for a key" in waiting
    assert (tapped.startswith("game.8o:4,"), value.startswith("v0 = 7 ")) == (True, True)


def test_stepping_goes_into_machine_code_and_back_again(debug):
    commands = ("step 5", "registers", "backtrace", "step", "print D", "back 2", "finish")
    *_, inside, registers, calls, _, d, undone, out = debug("c", "tap 7", *commands)
    assert "= ADI 0x05  (machine code)" in inside
    assert "R6 = 0x0EF3  points at vX" in registers
    assert "D = 0x00, DF = 0, P = 3, X = 2" in registers
    assert calls.split() == ["#0", "bump+1", "game.8o:11", "#1", "main+8", "game.8o:7"]
    assert (d.startswith("D = 5 "), "= LDN R6" in undone) == (True, True)
    assert out.startswith("game.8o:8,")


@pytest.mark.parametrize(
    ("change", "name", "value"),
    [
        ("D 0x40", "v3", 0x45),
        ("R6 0xEF4", "v4", 5),
        ("R3 0x210", "v3", 0),
        ("R5 0x206", "pc", 0x206),
        ("RA 0x300", "i", 0x300),
        ("R8 0x4000", "delay", 0x40),
        ("Q 1", "Q", 1),
    ],
)
def test_the_1802s_registers_can_be_set(debug, change, name, value):
    again = ("back", "step", f"print {name}")  # From a snapshot, and the edit replayed.
    answers = debug("c", "tap 7", "step 5", f"set {change}", "finish", f"print {name}", *again)
    assert answers[5].startswith(f"{name} = {value} ")
    assert answers[8] == answers[5]


def test_a_register_or_a_counter_is_not_taken_for_an_address(debug):
    commands = ("set R6 4", "set pitch 4", "watch R6", "c", "tap 7", "step 5", "set P 16")
    outside, counter, watch, *_, large = debug(*commands)
    assert "set it in machine code" in outside
    assert "pitch can only be read" in counter
    assert "R6 cannot be followed" in watch
    assert "from 0 to 0xF, not 16" in large


def test_next_runs_a_whole_routine_of_machine_code(debug):
    *_, after, value = debug("c", "tap 7", "next 4", "print v3")
    assert (after.startswith("game.8o:8,"), value.startswith("v3 = 5 ")) == (True, True)


def test_breakpoints_and_watches_see_machine_code(debug):
    commands = ("break 11", "c", "watch 0xEF3", "c", "who v3", "who pixel 0 0", "disassemble bump")
    *_, hit, _, watched, who, pixel, code = debug("c", "tap 7", *commands)
    assert hit.startswith("Breakpoint 1")
    assert all("from 0 to 5" in each and "by game.8o:12" in each for each in (watched, who))
    assert "by game.8o:5: sprite" in pixel
    assert "0x20D  FC 05      ADI 0x05" in code


def test_an_interrupt_routine_is_passed_over_until_it_is_asked_for(debug):
    commands = ("step 4", "break 0x206", "interrupts on", "continue", "backtrace", "finish")
    stepped, warning, _, hit, calls, out = debug(*commands, file="tall.ch8")
    assert ("(0x262)" in stepped, "`interrupts on`" in warning) == (True, True)
    assert ("= DEC R2" in hit, len(calls.splitlines()), "(0x262)" in out) == (True, 2, True)


def test_other_platforms_have_no_1802(tool):
    arguments = ("debug", "game.8o", "--headless", "--platform", "vip")
    assert "vip has no 1802" in tool(*arguments, stdin="print R6").output


def test_a_fault_in_machine_code_shows_its_call(tool):
    Path("game.8o").write_text(HYBRID.replace("0xD4 ", "0xC0 0x80 0 "), encoding="utf-8")
    result = tool("run", "game.8o", "--frames", 30, "--keys", "5@2")
    assert result.exit_code == 1
    assert (
        "game.8o:7:5: error: opcode 020C at 0x208: its machine code came to 0x8000" in result.stderr
    )


def test_a_trace_has_each_instruction_once_with_its_cycle(tool):
    trace = tool("run", "game.8o", "--frames", 13, "--keys", "5@2", "--trace", "-").stdout
    lines = trace.splitlines()
    assert [line.partition("; ")[2] for line in lines[:10]] == [
        "v0 := key", "i := hex v0", "sprite v1 v2 5", "v3 := 0", "native 0x20C",
        "LDN R6", "ADI 0x05", "STR R6", "SEP R4", "jump 0x202",
    ]  # fmt: skip
    cycles = [int(line.partition(" C:")[2][:4]) for line in lines]
    assert (cycles[0], cycles[5] - cycles[4], cycles[9] - cycles[5]) == (3248, 40, 8)


def test_the_profile_is_in_cycles(tool):
    report = tool("profile", "game.8o", "--frames", 112, "--keys", "5@2").stdout
    rows = {line.split()[-2]: line.split() for line in report.splitlines() if "%" in line}
    assert "cycles of a budget of 1,836" in report
    assert "Frames that used their whole budget: 0" in report
    assert (rows["bump"][0], rows["bump"][4]) == ("800", "100")


def test_a_frame_of_arithmetic_is_full(tool):
    Path("busy.8o").write_text(": main v1 := 1 loop v0 += v1 again", encoding="utf-8")
    report = tool("profile", "busy.8o", "--frames", 50, "--platform", "cosmac").stdout
    assert "with 1,836 cycles of a budget of 1,836 (100%)" in report


def test_a_hybrid_is_not_portable(tool):
    result = tool("portability", "game.8o", "--require", "cosmac,vip")
    assert "runs only on cosmac: it calls machine code, as at game.8o:7" in result.stdout
    assert (result.exit_code, "does not run alike on vip" in result.stderr) == (1, True)


@pytest.mark.parametrize(("command", "file"), [("asm", "plain.8o"), ("typein", "plain.txt")])
def test_a_rom_that_would_lose_its_load_address_gets_a_warning(tool, command, file):
    Path("plain.8o").write_text(":origin 0x300 : main loop again", encoding="utf-8")
    tool("listing", "plain.8o", "-o", "plain.txt")
    assert "--platform chip8x" in tool(command, file, "-o", "plain.ch8").stderr
    assert "warning" not in tool(command, file, "-o", "plain.c8x").stderr
