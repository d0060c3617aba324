import re
from pathlib import Path

import pytest

SPIN = bytes.fromhex("1200")


@pytest.fixture
def info(cli):
    """What `chip8 info` shows: each row's value and origin by its name, and any notice."""

    def settings(name, *flags, rom=SPIN):
        if "/" not in name and not Path(name).exists():
            Path(name).write_bytes(rom)
        result = cli("info", name, *flags)
        assert result.exit_code == 0, result.stderr
        rows = (re.split(r"  +", line) for line in result.stdout.splitlines())
        return {row[0]: tuple(row[1:]) for row in rows} | {"notice": result.stderr}

    return settings
