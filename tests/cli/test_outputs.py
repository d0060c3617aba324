"""Output files: links, drafts that were left behind, and being stopped."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from chip8.storage.files import replacing

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and signals")


@pytest.fixture(autouse=True)
def game(cli):
    Path("game.8o").write_text(": main loop v0 += 1 again")


def drafts():
    return sorted(Path().glob(".*.part"))


def make_old(path):
    os.utime(path, (0, time.time() - 3600))


def test_an_abandoned_draft_is_cleared_away_and_nothing_else(cli):
    abandoned, fresh, foreign = map(Path, (".a.gif.0123abcd.part", ".b.0123abcd.part", ".c.part"))
    for path in (abandoned, fresh, foreign):
        path.touch()
    make_old(abandoned)
    make_old(foreign)

    cli("asm", "game.8o")

    assert drafts() == [fresh, foreign]


def test_an_old_draft_that_is_in_use_stays(cli):
    with replacing(Path("long.gif")) as file:
        make_old(*drafts())
        cli("asm", "game.8o")
        file.write(b"all of it")

    assert Path("long.gif").read_bytes() == b"all of it"


def test_the_null_device_takes_the_output(cli):
    command = [sys.executable, "-m", "chip8", "asm", "game.8o", "-o", os.devnull]

    assert subprocess.run(command, capture_output=True, check=True).stdout == b""


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_stopped_run_finishes_its_files(name):
    arguments = ["run", "game.8o", "--frames", str(10**12), "--trace", "trace.txt"]
    with subprocess.Popen([sys.executable, "-m", "chip8", *arguments]) as process:
        while process.poll() is None and not any(draft.stat().st_size for draft in drafts()):
            time.sleep(0.02)
        process.send_signal(getattr(signal, name))

    assert Path("trace.txt").read_text().startswith("000000 0200 7001")
    assert drafts() == []


@posix_only
@pytest.mark.parametrize("target", ["precious.txt", "absent.txt", os.devnull])
def test_a_name_that_was_not_typed_follows_no_link(cli, target):
    Path("precious.txt").write_text("mine")
    Path("game.ch8").symlink_to(target)

    cli("asm", "game.8o")

    assert Path("game.ch8").read_bytes() == b"\x70\x01\x12\x00"
    assert not Path("game.ch8").is_symlink()
    assert [path.read_text() for path in Path().glob("*.txt")] == ["mine"]


@posix_only
def test_a_typed_name_follows_its_link(cli):
    Path("game.ch8").symlink_to("elsewhere.ch8")

    cli("asm", "game.8o", "-o", "game.ch8")

    assert Path("elsewhere.ch8").read_bytes() == b"\x70\x01\x12\x00"
