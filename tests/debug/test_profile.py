import re

import pytest

NESTED = """
    : leaf
        v1 += 1
    ;
    : branch
        leaf leaf
    ;
    : unused
        v2 := 1
        v3 := 1
    ;
    : main
        branch
        leaf
        exit
"""


def table(output, column):
    """Rows of whole numbers, by the word in this column."""
    rows = (line.split() for line in output.splitlines() if re.match(r" *[\d,]+ +[\d.]+%", line))
    return {
        row[column]: [int(cell.replace(",", "")) for cell in row[:column] if "%" not in cell]
        for row in rows
        if len(row) > column and ("%" in row[3]) == (column == 5)
    }


def test_own_inclusive_and_calls(tool):
    output = tool("profile", NESTED).stdout
    assert table(output, 5) == {"leaf": [6, 6, 3], "branch": [3, 7, 1], "main": [4, 13, 1]}


def test_lines_and_those_never_executed(tool):
    output = tool("profile", NESTED).stdout
    lines = table(output, 2)
    assert (lines["game.8o:2"], lines["game.8o:5"]) == ([3], [2])
    assert "covered 8 of 11 lines" in output
    assert output.endswith("Never executed:\n  game.8o:8-10  unused\n")


def test_recursion_counts_once(tool):
    output = tool("profile", ": down v0 += 1 if v0 != 3 then down ; : main down exit").stdout
    assert table(output, 5)["down"] == [11, 11, 3]


def test_waiting_is_no_work(tool):
    source = """
        : main loop
            v0 := 5
            if v0 key begin v1 := 0  loop v1 += 1  if v1 != 10 then again end
            v0 := 1  delay := v0
            loop v0 := delay  if v0 > 0 then again
        again
    """
    output = tool("profile", source, "--ipf", 100, "--frames", 20, "--keys", "5@7").stdout
    assert "Busiest frame: 7, with 44 instructions of a budget of 100 (44%)" in output
    assert "whole budget: 0" in output


OVERRUN = """
    : main loop
        v0 := 0  loop v0 += 1  if v0 != 20 then again
        loop vf := delay  if vf != 0 then again
        vf := 1  delay := vf
    again
"""


def full_frames(tool, source, ipf):
    output = tool("profile", source, "--ipf", ipf, "--frames", 100).stdout
    return int(re.search(r"whole budget: (\d+)", output)[1])


@pytest.mark.parametrize(("ipf", "full"), [(60, 100), (20, 100), (200, 0)])
def test_one_pass_through_a_waiting_loop_is_work(tool, ipf, full):
    assert full_frames(tool, OVERRUN, ipf) == full


@pytest.mark.parametrize("ipf", [50, 51, 52])
def test_the_end_of_a_wait_hides_no_overrun_after_it(tool, ipf):
    source = """
        : main
            v0 := 3  delay := v0  loop v0 := delay  if v0 != 0 then again
            loop v1 += 1 again
    """
    assert full_frames(tool, source, ipf) == 97


def test_a_slow_machine_that_only_waits_is_not_overrun(tool):
    assert full_frames(tool, ": main loop v0 := 5  if v0 -key then again exit", 2) == 2


SYNC = ": sync loop vf := delay  if vf == 0 then return again "
TICK = " : main loop  sync  v0 := 1  delay := v0  again"


@pytest.mark.parametrize(
    "wait",
    [
        SYNC,
        ": time v1 := delay ;  : sync loop time  if v1 != 0 then again ; ",
        ": cell 0  : sync loop v0 := delay  i := cell  save v0  if v0 != 0 then again ; ",
        ": sync loop v1 += 64  vf := delay  if vf != 0 then again ; ",
    ],
)
def test_a_loop_of_any_shape_waits_if_its_state_repeats(tool, wait):
    assert full_frames(tool, wait + TICK, 100) == 0


def test_a_vip_waits_by_the_same_rule(tool):
    output = tool("profile", SYNC + TICK, "--frames", 30, "--platform", "cosmac").stdout
    assert "whole budget: 0" in output


@pytest.mark.parametrize(
    "work",
    [
        ": n 0  : main loop i := n  load v0  v0 += 1  i := n  save v0  v0 := 0 again",
        ": main loop v0 := random 1  v0 := 0 again",
        ": main loop sprite v0 v0 1  sprite v0 v0 1 again",
        ": f v0 := 0 loop v0 += 1 if v0 != 3 then again ; : main loop f f v1 += 1 again",
    ],
    ids=["in memory", "by chance", "on the screen", "under two calls"],
)
def test_work_that_leaves_the_registers_alike_is_no_wait(tool, work):
    assert full_frames(tool, work, 100) == 100


def test_frames_that_a_sprite_ends_are_counted(tool):
    output = tool("profile", ": main loop sprite v0 v0 1 again", "--platform", "vip").stdout
    assert "wait for the display cut short: 600" in output


def test_a_fault_still_gives_the_profile(tool):
    result = tool("profile", ": main v0 := 1 v0 := 2 return")
    assert result.exit_code == 1
    assert result.stdout.startswith("1 frame, 2 instructions")
    assert "stack underflow" in result.stderr


def test_top(tool):
    assert list(table(tool("profile", NESTED, "--top", 1).stdout, 5)) == ["leaf"]
