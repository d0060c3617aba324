from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import octo
from chip8 import Machine
from chip8.debug.commands import COMMANDS
from chip8.machine.script import Event, Script
from chip8.storage.recording import Recording

COUNTER = """
    :alias hit-count v3
    :const LIMIT 5
    : total 0
    : dot 0x80 0x41
    : bump
        hit-count += 1
        v0 := hit-count
        i := total
        save v0
    ;
    : main
        loop
            bump
            i := dot
            sprite hit-count v4 2
            if hit-count != LIMIT then
        again
        v7 := key
        v8 := 1
    : done
        loop again
"""


@pytest.mark.parametrize("place", ["bump", "6", "5", "game.8o:6", "0x205", "dot + 2"])
def test_break_by_label_line_or_address(debug, place):
    _, stop = debug(COUNTER, f"break {place}", "continue")
    assert stop.startswith("Breakpoint 1")
    assert "game.8o:6, bump (0x205)" in stop
    assert "hit-count += 1" in stop


def test_a_condition_chooses_the_hit(debug):
    *_, count, again = debug(
        COUNTER, "b bump if [total] == 3 and hit-count<LIMIT", "c", "p hit-count", "c"
    )
    assert count.startswith("hit-count = 3 ")
    assert "Breakpoint" not in again


def test_a_condition_that_cannot_be_worked_out_stops(debug):
    assert "division by zero" in debug(COUNTER, "b bump if 1 / v9", "c")[1]


def test_a_condition_uses_the_aliases_at_its_breakpoint(debug):
    source = ":alias n v1 : main n := 7 v2 := 1\n: here v3 := 0\n:alias n v2 v4 := 0 loop again"
    assert "Breakpoint 1" in debug(source, "step 3", "b here if n == 7", "rc")[2]


def test_a_breakpoint_in_the_source_has_its_name(debug):
    (stop,) = debug(": main v0 := 1 :breakpoint check v0 := 2 loop again", "c")
    assert "Breakpoint 1, 'check'" in stop


def test_a_breakpoint_on_the_first_instruction_stops_once(debug):
    _, first, second = debug(": main v0 := 1 loop again", "b main", "c", "c")
    assert "Breakpoint 1" in first
    assert "jump to itself" in second


def test_a_line_in_a_macro_stops_at_each_use(debug):
    source = ":macro both R {\nR += 1 v2 += 1\n}\n: main\nboth v1\nboth v3\nloop again"
    _, first, second, end = debug(source, "b 2", "c", "c", "c")
    assert "game.8o:2 (via game.8o:5)" in first.splitlines()[1]
    assert "game.8o:2 (via game.8o:6)" in second.splitlines()[1]
    assert second.endswith("= v3 += 1\n")
    assert "Breakpoint" not in end


def test_break_in_an_included_file(debug):
    Path("lib").mkdir()
    Path("lib/part.8o").write_text(": helper\nv1 := 1\n;\n")
    _, stop = debug(': main helper loop again\n:include "lib/part.8o"\n', "b part.8o:2", "c")
    assert "part.8o:2, helper" in stop


def test_a_frame_that_ends_on_a_breakpoint_reports_it(debug):
    _, stop = debug(": main v0 := 1 v0 := 2 : b v0 := 3", "b b", "frame", options=["--ipf", 2])
    assert "Breakpoint 1" in stop


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("hit-count", "hit-count went from 0 to 1 in frame 0, by game.8o:6"),
        ("total", "total went from 0 to 1 in frame 0, by game.8o:9"),
        ("total if [total] == 2", "total went from 1 to 2"),
        ("i", "i went from 0 to 0x202 in frame 0, by game.8o:8"),
    ],
)
def test_watch(debug, target, message):
    assert message in debug(COUNTER, f"watch {target}", "c")[1]


def test_deleted_points_stop_nothing(debug):
    *_, points, stop = debug(COUNTER, "b bump", "w total", "w v3", "delete 1 3", "points", "c")
    assert points == "Watch 2, on total\n"
    assert stop.startswith("Watch 2")


def test_step_enters_a_call_and_next_and_finish_leave_it(debug):
    _, inside, calls, outside, _, over = debug(
        COUNTER, "step", "step", "backtrace", "finish", "step 4", "next"
    )
    assert inside.startswith("game.8o:6,")
    assert calls.split() == ["#0", "bump", "game.8o:6", "#1", "main", "game.8o:13"]
    assert outside.startswith("game.8o:14,")
    assert over.startswith("game.8o:14,")


def test_next_passes_a_recursive_call_whole(debug):
    source = ": down v0 += 1\nif v0 != 4 then down\nv1 += 1 ;\n: main down loop again"
    *_, depth, count = debug(source, "step 4", "next", "p depth", "p v1")
    assert (depth[:9], count[:6]) == ("depth = 1", "v1 = 3")


def test_a_key_wait_is_explained_and_can_be_answered(debug):
    _, waiting, again, _, released, key, stop = debug(
        COUNTER, "b 19", "c", "step", "press b", "release b", "p v7", "c"
    )
    assert "game.8o:18," in waiting
    assert "Waiting for a key" in waiting
    assert again == waiting
    assert released.startswith("game.8o:19,")
    assert key.startswith("v7 = 11 ")
    assert "Breakpoint 1" in stop


def test_a_step_ends_with_the_scripted_key(debug):
    _, stop = debug(": main v7 := key\nv8 := 1 exit", "step", "step", options=["--keys", "4@20"])
    assert stop.startswith("game.8o:2, main+2 (0x202), frame 21")


def test_a_key_is_blamed_on_the_wait(debug):
    *_, hit, who = debug(COUNTER, "watch v7", "c", "tap OCTO_KEY_W", "who v7")
    assert "Watch 1: v7 went from 0 to 5" in hit
    assert "by game.8o:18: v7 := key" in who


def test_a_run_without_an_end_gives_up(debug):
    (stop,) = debug(": main loop v0 += 1 again", "c", options=["--frames", 50])
    assert "Nothing stopped it for 50 frames" in stop


def test_who_names_the_last_change(debug):
    _, byte, pixel, dark, never = debug(
        COUNTER, "c", "who total", "who pixel 2 0", "who pixel 60 30", "who dot"
    )
    assert byte == "total went from 4 to 5 in frame 2, by game.8o:9: save v0\n"
    assert "pixel 2 0 went from 0 to 1 in frame 0, by game.8o:15: sprite" in pixel
    assert dark.startswith("Nothing has changed")
    assert never.startswith("Nothing has changed")


@pytest.mark.parametrize("platform", ["vip", "schip11", "xochip"])
def test_who_takes_the_coordinates_of_sprite_and_sees_clear(debug, platform):
    source = ": main i := dot v0 := 40 v1 := 9 sprite v0 v1 1\nclear loop again : dot 0x80"
    _, last, _, first = debug(
        source, "c", "who pixel 40 9", "b 2", "rc", options=["--platform", platform]
    )
    assert "from 1 to 0" in last
    assert "game.8o:2: clear" in last
    assert first.startswith("Breakpoint 1")


def test_who_sees_an_eti_660_switch_its_display_off(debug):
    source = """:origin 0x600
        : wait v1 := 200 delay := v1 loop v1 := delay if v1 != 0 then again ;
        : main i := dot sprite v0 v0 1 wait wait wait 0x00 0xFC wait loop again : dot 0x80"""
    assert "from 1 to 0" in debug(source, "c", "who pixel 0 0", options=["--ipf", "1000"])[1]


def test_the_larger_screens(debug):
    source = ": main plane 15 i := dot sprite v0 v0 1 loop again : dot 0x80 0x80 0x80 0xC0"
    _, who, sprite = debug(
        source, "c", "who pixel 0 0", "sprite 1 dot", options=["--platform", "xochip16"]
    )
    assert ("from 0 to 15" in who, sprite.endswith("F8......\n")) == (True, True)
    source = ":origin 0x600 : main i := dot v1 := 47 sprite v0 v1 1 loop again : dot 0x80"
    assert "from 0 to 1" in debug(source, "c", "who pixel 0 47")[1]


def test_who_forgets_what_has_been_undone(debug):
    *_, who = debug(COUNTER, "c", "watch total", "rc", "rc", "who total")
    assert "from 2 to 3" in who


def test_set_is_part_of_the_history(debug):
    *_, who, _, undone, _, redone = debug(
        COUNTER, "step 2", "set dot 7 -1", "step", "who dot 2",
        "back 2", "p [dot+1]", "step 2", "p [dot+1]",
    )  # fmt: skip
    assert "by your `set`" in who
    assert "= 65 " in undone
    assert "= 255 " in redone


def test_a_fault_can_be_mended_and_passed(debug):
    fault, _, stop = debug(": main : bad 0x01 0x23 exit", "c", "set bad 0x60 1", "c")
    assert "machine code" in fault
    assert "halted" in stop


def test_memory_sprite_screen_and_registers(debug):
    _, _, memory, sprite, screen, registers = debug(
        COUNTER + ':monitor total "n=%i %x"', "b 15", "c", "m total 3", "sprite", "screen", "r"
    )
    assert memory.split() == ["0x202", "01", "total", "0x203", "80", "41", "dot"]
    assert sprite.splitlines()[1:] == ["0x203  80  #.......", "0x204  41  .#.....#"]
    assert screen == ("." * 64 + "\n") * 32
    assert "v3 = 0x01   1  hit-count" in registers
    assert "total: n=1 80" in registers


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("LIMIT*2+1", 11),
        ("hit-count-1", -1),
        ("(1 + 2) * 3", 9),
        ("10 - 3 - 2", 5),
        ("6 & 2 == 2", 1),
        ("[dot + 1] >> 4 | 0b1", 5),
        ("!v0 and -7 % 4", 1),
        ("v0 and 10 / v0", 0),
        ("!v0 || 10 % v0", 1),
        ("VA + 007", 7),
        ("VA-1", -1),
        ("(1 < 2) == (3 < 4)", 1),
        ("pc", 0x200),
    ],
)
def test_print(debug, expression, value):
    assert debug(COUNTER, f"print {expression}")[0].split(" = ")[-1].split()[0] == str(value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("stpe", "did you mean 'step'?"),
        ("re", "could be reverse-continue or reload or restart or registers or release"),
        ("print hit-cuont", "did you mean 'hit-count'?"),
        ("print __import__('os').getcwd()", "there is nothing called '__import__'"),
        ("print v0 = 1", "write == to compare"),
        ("break bump if 1 < v0 < 5", "join two comparisons with `and`"),
        ("print (1", "needs a ')'"),
        ("print 1 << 9999999999", "a shift is by 0 to 32 bits"),
        ("print " + "(" * 300, "at most 200 characters"),
        ("break bump if total == 3", "write [total]"),
        ("break 999", "no code at or after line 999"),
        ("break other.8o:3", "one of the program's files: game.8o"),
        ("break 0x10000", "outside memory"),
        ("watch delay", "choose v0 to vF, i or memory"),
        ("delete 4", "nothing has the number 4"),
        ("set v0 256", "takes a byte"),
        ("set 0xFFFF 1 2", "do not fit"),
        ("who pixel 64 0", "from 0 to 63"),
        ("step 0", "from 1 up"),
        ("finish", "not inside a subroutine"),
        ("press 16", "the keys are 0 to F"),
        ("release 5", "key 5 is not down"),
        ("who", "usage: who"),
    ],
)
def test_a_mistake_is_explained_and_the_session_goes_on(debug, line, message):
    answer, after = debug(COUNTER, line, "points")
    assert answer.startswith("error: ")
    assert message in answer
    assert after.startswith("There are no")


WORDS = "total bump v0 i pc pixel if == - [ ] ( 0 1 3 -1 0xFFFF 99999999999999999999 = : é \x1b ² ٣"
LINES = st.builds(
    lambda name, words: " ".join([name, *words]),
    st.sampled_from([name for name in COMMANDS if name != "quit"]),
    st.lists(st.sampled_from(WORDS.split(" ")), max_size=4),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(LINES, min_size=8, max_size=20))
def test_no_conversation_gives_a_traceback(debug, lines):
    lines = [
        line for line in lines if not (line.startswith(("frame", "step", "next")) and "0xF" in line)
    ]
    assert "\x1b" not in "".join(debug(COUNTER, *lines, options=["--frames", 5]))


def test_every_command_has_help(debug):
    overview, *pages = debug(COUNTER, "help", *(f"help {name}" for name in COMMANDS))
    for name, page in zip(COMMANDS, pages, strict=True):
        assert page.startswith(name)
        assert page.splitlines()[1].strip() in overview


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_may_be_saved_by_windows(tool, encoding):
    script = "# Look\r\nb bump\r\n\r\nc  # go\r\nquit\r\nstep\r\n".encode(encoding)
    result = tool("debug", COUNTER, "--headless", stdin=script)
    assert "error" not in result.output
    assert result.stdout.endswith("^^^^^^^^^^^^^^\n(chip8) quit\n")


def test_a_plain_rom_is_debugged_through_its_disassembly(cli):
    Path("game.ch8").write_bytes(octo.assemble(COUNTER).rom)
    result = cli("debug", "game.ch8", "--headless", stdin="watch 0x202\nc\nbt")
    line = octo.disassemble(Path("game.ch8").read_bytes()).splitlines().index("  save v0") + 1
    assert f"by game.ch8:{line}: save v0" in result.stdout
    assert "chip8 disasm" in result.stderr


def test_the_program_cannot_share_standard_input(cli):
    assert cli("debug", "-", "--headless", stdin=": main exit").exit_code == 2


@pytest.mark.parametrize("instruction", ["exit", "v0 := key"])
def test_pc_moves_only_between_instructions(debug, instruction):
    source = f": main {instruction}\n: other v1 := 7\nloop again"
    answers = debug(source, "step", "set pc other", "back", "set pc other", "step", "print v1")
    assert "go `back` first" in answers[1]
    assert answers[-1].startswith("v1 = 7")


def test_a_replay_from_the_middle_of_a_frame_gets_that_frames_events(debug):
    source = ": main loop if v0 key then v1 += 1 again"
    rom = octo.assemble(source).rom
    machine = Machine(rom, ipf=20, seed=0)
    machine.advance(15)
    script = Script([Event(0, "press", 0), Event(0, "ipf", 3)])
    recording = Recording(
        rom=rom,
        platform=machine.platform,
        seed=0,
        frames=9,
        script=script,
        start=machine.snapshot(),
    )
    Path("run.json").write_bytes(recording.to_json())
    script.run(machine, 9)
    assert machine.v[1]
    commands = ("frame 9", "print v1", "reverse-continue", "frame 9", "print v1")
    answers = debug(source, *commands, options=("--replay", "run.json"))
    assert answers[1] == answers[4]
    assert answers[1].startswith(f"v1 = {machine.v[1]} ")
