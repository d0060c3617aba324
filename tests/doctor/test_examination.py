"""Honest emulators, half-written ones, and those that break the protocol."""

import os
import signal
import subprocess
import sys
import time

import pytest

from chip8 import Machine
from chip8.doctor import examination
from chip8.doctor.protocol import State, Symptom
from chip8.doctor.reference import EXAMINABLE, differing_quirks, untimed
from chip8.machine.faults import MachineError
from chip8.machine.quirks import QUIRKS

ONLY_LOADS = ("match op >> 12:", "match op >> 12 if op >> 12 in (1, 6, 10) else None:")


@pytest.mark.parametrize(
    ("platform", "settings", "nearest"),
    [
        ("chip8", "logic=1 repeat=0 font=0 garbage=0x5A chatty=1", "vip"),
        ("chip8", "shift=1 jump=1 advance=0 big=1 stride=8 invert=0x0F key_mask=255", "chip48"),
        ("schip", "shift=1 jump=1 advance=-1 big=2 double=1 index_mask=0xFFF", "schip"),
        ("xochip", "wrap=1 big=2", "xochip"),
    ],
)
def test_an_honest_emulator_is_told_its_platform(doctor, emulator, platform, settings, nearest):
    report = doctor("--platform", platform, "--", *emulator(settings=settings))

    assert (report["bugs"], report["unexamined"], report["warnings"]) == ([], [], [])
    assert report["platforms"][0] == nearest
    assert list(report["quirks"]) == list(QUIRKS)


def test_mixed_quirks_and_a_key_taken_at_once_are_warnings_and_no_bugs(cli, emulator, focus_on):
    focus_on("FX0A")
    on_press = (" or self.keys >> self.pressed & 1", "")

    result = cli("doctor", "--", *emulator(on_press, settings="shift=1 logic=1"))

    assert result.exit_code == 0
    assert "Warning: FX0A goes on when a key is pressed" in result.stdout
    assert "vX is shifted, and vY is ignored" in result.stdout
    assert "no usual platform has this mixture" in result.stdout
    assert "The nearest is vip, where vY is shifted into vX." in result.stdout


class OurMachine:
    """In place of a process. A fault ends it, as it ends `chip8 run`."""

    def __init__(self, platform, _):
        self.platform = untimed(platform)

    def close(self):
        pass

    def ask(self, commands):
        with open(commands[0].removeprefix("load "), "rb") as file:  # noqa: PTH123
            machine, given = Machine(file.read(), self.platform), []
        for command, *operands in map(str.split, commands[1:]):
            if command == "state":
                given.append(State(machine.pc, machine.i, bytes(machine.v)))
            elif command == "screen":
                given.append(machine.screen)
            elif command == "keys":
                for key in range(16):
                    (machine.press if int(operands[0], 16) >> key & 1 else machine.release)(key)
            else:
                delay = machine.delay
                try:
                    machine.advance(1) if command == "step" else None
                except MachineError:
                    return [*given, Symptom("ends", "", "crash")]
                if command == "tick" or machine.waiting:
                    machine.delay = max(delay - (command == "tick"), 0)
        return given


@pytest.mark.parametrize("name", EXAMINABLE)
def test_our_own_platforms_are_clean(monkeypatch, focus_on, name):
    if name not in ("vip", "schip11", "xochip"):
        focus_on("DXYN")  # The rest are mixtures of those three, apart from their screens.
    monkeypatch.setattr(examination, "Emulator", OurMachine)
    platform = EXAMINABLE[name]

    report = examination.examine(platform, platform, 1)

    assert (report.bugs, report.unexamined) == ([], [])
    assert differing_quirks(report.quirks, platform) == []
    assert len(report.quirks) >= 8


def test_a_half_written_emulator_is_told_what_to_write_next(cli, emulator):
    result = cli("doctor", "--", *emulator(ONLY_LOADS))

    assert result.exit_code == 1
    assert result.stdout.startswith("Write next: 7XNN (vx += NN) does nothing\n")
    assert "After that, write or repair: DXYN 3XNN 4XNN" in result.stdout
    assert "Not examined in full until those work: 00E0 00EE" in result.stdout


def test_an_opcode_that_ends_the_emulator_at_once_is_yet_to_be_written(doctor, emulator, focus_on):
    focus_on("FX55")
    edit = ("if nn == 0x00:", "if nn in (0x55, 0x65): sys.exit('unknown')\n        if nn == 0x00:")

    bugs = doctor("--", *emulator(edit))["bugs"]

    assert {bug["opcode"]: bug["kind"] for bug in bugs} == {"FX65": "missing", "FX55": "missing"}


def test_a_crash_in_a_later_step_is_not_called_an_unwritten_opcode(doctor, emulator, focus_on):
    focus_on()
    memory = ("bytearray(0x10000)", "[0] * 0x10000")

    (bug,) = doctor("--", *emulator(memory, ("v[x] // 100,", "v[x] / 100,")))["bugs"]

    assert (bug["opcode"], bug["kind"]) == ("FX33", "crash")
    assert "TypeError" in bug["message"]


def test_a_long_backtrace_does_not_bury_the_message(doctor):
    frames = "".join(f"  {depth}: core::call\n      at src/main.rs:9\n" for depth in range(9))

    (bug,) = doctor("--", sys.executable, "-c", f"print('out of bounds'); print({frames!r})")[
        "bugs"
    ]

    assert "| out of bounds" in bug["message"]


def test_further_bugs_of_an_opcode_are_named_in_its_finding(doctor, emulator, focus_on):
    focus_on()
    right = "v[x], v[15] = a - b & 255, int(a >= b)"

    (bug,) = doctor("--", *emulator((right, "v[15], v[x] = int(a > b), a - b & 255")))["bugs"]

    assert bug["message"].splitlines()[0].endswith("when vX equals vY")
    assert bug["message"].splitlines()[3:] == ["perhaps another bug: it also fails when X is F"]


def test_the_examination_goes_on_after_each_kind_of_failure(doctor, emulator, focus_on):
    focus_on("4XNN")
    command = emulator(
        ("self.skip(v[x] == nn)", "sys.exit('3XNN is to do')"),
        ("self.skip(v[x] != nn)", "self.skip(v[x] != nn if nn != 0xFF else sys.exit(3))"),
        ("self.skip(v[x] == v[y])", "__import__('time').sleep(60)"),
        ("self.skip(v[x] != v[y])", "print('= what')"),
        ("int(a >= b)", "int(a > b)"),
        ("chip8.keys = int(rest, 16)", "pass"),
    )

    bugs = doctor("--timeout", 2, "--", *command)["bugs"]

    assert [(bug["opcode"], bug["kind"]) for bug in bugs] == [
        ("3XNN", "missing"),
        ("4XNN", "crash"),
        ("5XY0", "hang"),
        ("9XY0", "malformed"),
        ("8XY5", "wrong"),
        ("EX9E", "missing"),
        ("EXA1", "wrong"),  # FX0A, which gets no key either, is not blamed.
    ]
    assert "| 3XNN is to do" in bugs[0]["message"]
    assert bugs[1]["message"].startswith("4XNN (skip if unequal) ends the emulator")
    assert "after 6105 41FF, the emulator ends (exit status 3)" in bugs[1]["message"]
    assert "after 6105 6205 5120" in bugs[2]["message"]
    assert "'= what'" in bugs[3]["message"]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("flush=True", "flush=False"), "so flush the output"),
        (("%02X", "%d"), "print pc in hexadecimal"),
        (("v, memory = self.v,", "print(self.state()); v, memory = self.v,"), "turn that off"),
        (("import random", "import nothing"), "No module named 'nothing'"),
        (('return "= " + digits', 'return "= " + digits[1:]'), "this has 2,047"),
    ],
)
def test_a_faulty_adapter_is_one_finding(doctor, emulator, monkeypatch, focus_on, edit, words):
    focus_on()
    monkeypatch.setattr("chip8.doctor.protocol.START_UP_FACTOR", 2)

    (bug,) = doctor("--timeout", 1, "--", *emulator(edit))["bugs"]

    assert words in bug["message"]


def test_what_an_emulator_prints_cannot_steer_the_terminal(cli):
    result = cli("doctor", "--", sys.executable, "-c", r"print('\x1b[2Jbye')")

    assert "\x1b" not in result.stdout
    assert "[2Jbye" in result.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_no_process_is_left_when_the_doctor_is_killed(tmp_path):
    """The emulator is a wrapper, whose child holds a pipe open for as long as it lives."""
    os.mkfifo(pipe := tmp_path / "alive")
    wrapper = ["sh", "-c", '(echo up; exec sleep 60) > "$0" & wait', pipe]
    command = [sys.executable, "-m", "chip8", "doctor", "--timeout", "60", "--", *wrapper]
    with subprocess.Popen(command) as process, pipe.open() as alive:
        assert alive.readline() == "up\n"
        process.send_signal(signal.SIGTERM)
        start = time.monotonic()

        assert alive.read() == ""
        assert time.monotonic() - start < 50


@pytest.mark.parametrize("arguments", ["", "--rom a", "--log a", "--rom a --log b -- c"])
def test_it_needs_a_command_or_a_log(cli, arguments):
    result = cli("doctor", *arguments.split())

    assert result.exit_code == 2
    assert "give either" in result.stderr


def test_a_log_of_a_rarer_machine_is_refused(cli):
    result = cli("doctor", "--platform", "dream6800", "--rom", "a", "--log", "b")

    assert result.exit_code == 2
    assert "a log of dream6800 cannot be followed" in result.stderr


def test_a_command_that_does_not_exist_is_named(cli):
    result = cli("doctor", "--", "./no-such-emulator")

    assert result.exit_code == 1
    assert "./no-such-emulator" in result.stderr
