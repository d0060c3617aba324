"""Recordings of the second version, which hold the later platforms."""

import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parent.parent / "samples" / "recording-v2.json"
ROM = bytes.fromhex("6005 E0F2 1302 6107 1308")  # Waits for key 5 of CHIP-8X's second keypad.


def test_version_2_opens(cli):
    Path("a.c8x").write_bytes(ROM)
    state = json.loads(cli("run", "a.c8x", "--replay", SAMPLE, "--json").stdout)
    assert (state["v"][1], state["frames"]) == (7, 20)


@pytest.mark.parametrize(
    ("sample", "platform"), [("recording-v2.json", "vip"), ("recording-v1.json", "cosmac")]
)
def test_another_platform_passes_over_events_that_it_cannot_take(cli, sample, platform):
    Path("a.ch8").write_bytes(bytes.fromhex("1200"))
    result = cli("run", "a.ch8", "--replay", SAMPLE.with_name(sample), "--platform", platform)
    assert (result.exit_code, "another version of a.ch8" in result.stderr) == (0, True)
