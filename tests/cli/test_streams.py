"""Standard streams as shells really hand them over."""

import shlex
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")
ROM = bytes.fromhex("D0011202")


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "a.ch8").write_bytes(ROM)

    def run(line):
        line = line.replace("CHIP8", f"{shlex.quote(sys.executable)} -m chip8")
        result = subprocess.run(["sh", "-c", line], cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in result.stderr
        return result

    return run


def test_dev_stdout_appends_to_a_redirected_file(shell):
    result = shell("echo old >log; CHIP8 run a.ch8 --frames 1 --trace /dev/stdout >>log; cat log")
    assert result.stdout.startswith("old\n000000 0200 D001")


def test_standard_input_is_an_input_too(shell, tmp_path):
    assert shell("CHIP8 run - --trace a.ch8 <a.ch8").returncode == 1
    assert (tmp_path / "a.ch8").read_bytes() == ROM


def test_letters_that_the_output_lacks(shell):
    result = shell("cp a.ch8 Игла.ch8; PYTHONIOENCODING=cp1252 CHIP8 info Игла.ch8")
    assert "????.ch8" in result.stdout


@pytest.mark.parametrize(
    ("line", "succeeds"),
    [
        ("CHIP8 run a.ch8 --trace - >&-", True),
        ("CHIP8 run - <&-", False),
        ("CHIP8 --version >/dev/full", False),
        ("ln -s loop loop; CHIP8 run a.ch8 --trace loop/a", False),
    ],
)
def test_closed_and_broken_places(shell, line, succeeds):
    assert (shell(line).returncode == 0) == succeeds


@pytest.mark.parametrize("command", ["listing", "disasm", "run --trace -", "info"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_is_an_error(shell, tmp_path, command, unbuffered):
    (tmp_path / "a.ch8").write_bytes(bytes.fromhex("7001") * 500 + bytes.fromhex("1200"))

    result = shell(f"ulimit -f 1; PYTHONUNBUFFERED={unbuffered} CHIP8 {command} a.ch8 >out")

    assert (result.returncode, result.stderr.splitlines()[-1]) == (1, "error: File too large")
