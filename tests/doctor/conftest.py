import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from chip8.cli import main
from chip8.doctor.checks import all_checks

SOURCE = (Path(__file__).parent / "emulator.py").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def emulator(tmp_path_factory):
    """The command that starts emulator.py, with each `(old, new)` replaced in its source."""

    def command(*edits, settings=""):
        source = SOURCE
        for old, new in edits:
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        path = tmp_path_factory.mktemp("emulator") / "emulator.py"
        path.write_text(source, encoding="utf-8")
        return [sys.executable, "-ISX", "utf8", str(path), *settings.split()]

    return command


@pytest.fixture
def focus_on(monkeypatch):
    """To save time, each check of any other opcode runs only its first four probes."""

    def shorten(*opcodes):
        checks = [
            check if check.opcode in opcodes else check._replace(probes=check.probes[:4])
            for check in all_checks()
        ]
        monkeypatch.setattr("chip8.doctor.examination.all_checks", lambda: checks)

    return shorten


@pytest.fixture(scope="session")
def doctor():
    """What `chip8 doctor --json ARGUMENTS` reports."""

    def report(*arguments):
        words = ["doctor", "--json", *map(str, arguments)]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        found = json.loads(result.stdout)
        assert result.exit_code == (1 if found["bugs"] else 0)
        return found

    return report
