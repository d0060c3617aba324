import json
import re
from pathlib import Path

import pytest

FRAMES = "--seed", 1, "--frames", 8000

# Only 3 and then 7 open the lock.
LOCK = """
    : main
        loop
            v0 := key
            if v1 == 3 begin
                if v0 == 7 then jump broken
            end
            v1 := v0
        again
    : broken
        return
    : unused
        v2 := 1
"""


def test_a_fault_is_explained_and_recorded_with_few_keys(tool):
    result = tool("playtest", LOCK, *FRAMES, "--record", "bug.json")
    assert result.exit_code == 1
    assert result.stderr.count("game.8o:10:5: error:") == 1
    assert "Found 1 fault, and covered 6 of 7 lines" in result.stdout
    assert "Never executed:\n  game.8o:12  unused\n" in result.stdout
    events = json.loads(Path("bug.json").read_text())["events"]
    assert [key for _, action, key in events if action == "press"] == [3, 7]

    for command in ("run", "profile"):
        again = tool(command, LOCK, "--replay", "bug.json")
        assert (again.exit_code, "stack underflow" in again.stderr) == (1, True)
    debugged = tool("debug", LOCK, "--replay", "bug.json", "--headless", stdin="continue")
    assert "stack underflow" in debugged.stdout


def test_what_it_prints_repeats_it(tool):
    source = ": main loop v0 := random 255 v1 := key if v0 == v1 then return again"
    first = tool("playtest", source, "--seconds", 0.05)
    arguments = re.search(r"(--seed \d+ --frames \d+) repeats", first.stdout)[1].split()
    assert tool("playtest", source, *arguments).output == first.output


def test_a_sound_program_passes(tool):
    source = ": main loop v0 := 5 if v0 key then v1 += 1 again"
    result = tool("playtest", source, "--frames", 500, "--record", "bug.json")
    assert (result.exit_code, Path("bug.json").exists()) == (0, False)
    assert "Found no fault, and covered 1 of 1 lines of code (100%)" in result.stdout


def test_each_mistake_is_reported_once_and_has_its_own_recording(tool):
    source = (
        """
        : main
            v0 := key
            if v0 > 11 then return
            v0 += v0
            jump0 nowhere
        : nowhere
    """
        + "0xFF " * 24
    )
    result = tool("playtest", source, *FRAMES, "--record", "bug.json")
    assert "Found 2 faults" in result.stdout
    assert sorted(path.name for path in Path().glob("bug*")) == ["bug-2.json", "bug.json"]


def test_faults_are_strict_for_a_plain_rom_too(cli):
    Path("leak.ch8").write_bytes(bytes.fromhex("2202 1200"))
    Path("open.ch8").write_bytes(bytes.fromhex("6001"))
    assert "stack overflow" in cli("playtest", "leak.ch8", "--frames", 300).stderr
    assert "empty memory" in cli("playtest", "open.ch8", "--frames", 300).stderr


def test_restarts_get_through_what_one_game_would_not(tool):
    """A wrong key ends the game, and there are 16**3 ways to go wrong."""
    steps = "".join(f"v0 := key\nif v0 != {key} then exit\n" for key in (4, 9, 1))
    result = tool("playtest", f": main\n{steps}return", "--seed", 1, "--frames", 100_000)
    assert "after 3 keys" in result.stderr


def test_the_profile_of_a_playtest(tool):
    result = tool("profile", LOCK.replace("return", "exit"), "--playtest", *FRAMES)
    assert "covered 6 of 7 lines" in result.stdout
    assert tool("profile", LOCK, "--playtest", *FRAMES).exit_code == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "playtest --seconds 1 --frames 5",
        "playtest --seconds nan",
        "playtest --seconds 0",
        "playtest --record -",
        "profile --playtest --keys 5@1",
    ],
)
def test_bad_usage(tool, arguments):
    command, *options = arguments.split()
    assert tool(command, LOCK, *options).exit_code == 2


def test_a_recording_never_replaces_the_program(tool):
    assert "this is an input file" in tool("playtest", LOCK, "--record", "game.8o").stderr


@pytest.mark.parametrize("place", ["missing/bug.json", "."])
def test_a_recording_that_cannot_be_written_is_refused_before_the_search(tool, place):
    result = tool("playtest", LOCK, *FRAMES, "--record", place)
    assert result.exit_code == 1
    assert "folder" in result.stderr
    assert "stack underflow" not in result.stderr


FEW_FRAMES = "--seed", 1, "--frames", 300


@pytest.mark.parametrize(
    "loop",
    [
        "loop v1 += 2 if v1 != 1 then again",
        "loop v1 += 1 again",
        "loop v1 := 3 delay := v1  loop v1 := delay if v1 != 0 then again  if v2 == 0 then again",
        "i := blank loop sprite v1 v1 1 if vf == 0 then again exit : blank 0",
        "v1 := 9 loop buzzer := v1 if v2 == 0 then again",
    ],
    ids=["never equal", "counts", "waits", "draws nothing", "buzzes"],
)
def test_a_freeze_is_a_fault(tool, loop):
    result = tool("playtest", f": main v0 := key\n{loop}", "--ipf", 20, *FEW_FRAMES)
    assert result.exit_code == 1
    assert re.findall(r"game.8o:(\d+):\d+: error: the program has frozen", result.stderr) == ["2"]
    assert "after 1 key" in result.stderr


@pytest.mark.parametrize(
    "loop",
    [
        "loop again",
        "loop v1 := 3 delay := v1  loop v1 := delay if v1 != 0 then again  again",
        "loop v1 += 1 if v1 == 0 then v2 += 1 if v2 != 255 then again jump main",
        "loop v1 += 1 if v1 == 0 then sprite v2 v2 1 again",
        "loop v1 += 1 if v1 == 0 begin if v2 key then v3 := 0 end again",
        "loop v1 := random 255 v2 := random 255 v1 |= v2 if v1 != 0 then again jump main",
    ],
    ids=[
        "ends",
        "ends in waits",
        "is slow",
        "draws at times",
        "reads a key at times",
        "is unlucky",
    ],
)
def test_what_is_not_proven_or_is_meant_is_no_freeze(tool, loop):
    result = tool("playtest", f": main i := main v0 := key {loop}", "--ipf", 20, *FEW_FRAMES)
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_vip_freezes_too(tool):
    source = ": main v0 := key loop v1 += 2 if v1 != 1 then again"
    assert "has frozen" in tool("playtest", source, "--platform", "cosmac", *FEW_FRAMES).stderr


def test_a_freeze_names_who_wrote_what_the_loop_reads(tool):
    source = """
        : digits 0 0
        : terminator 0xFF
        : find-end
            loop
                i := terminator  load v0
                if v0 != 0xFF then
            again
        ;
        : main
            loop
                v1 := key
                if v1 == 7 begin i := digits  bcd v1 end
                if v1 == 2 then find-end
            again
    """
    result = tool("playtest", source, "--seed", 1, "--frames", 3000, "--record", "bug.json")
    assert "It goes round game.8o:5-7\n" in result.stderr
    assert re.search(r"game.8o:12:\d+: note: .* last wrote terminator, which", result.stderr)
    events = json.loads(Path("bug.json").read_text())["events"]
    assert [key for _, action, key in events if action == "press"] == [7, 2]
    stopped = tool("debug", source, "--replay", "bug.json", "--headless", stdin="continue\nbt")
    assert "#0  find-end" in stopped.stdout
