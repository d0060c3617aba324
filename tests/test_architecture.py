"""Who may import whom."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FORBIDDEN = {
    "octo": ("chip8", "numpy", "pygame", "click"),
    "chip8/machine": (
        "octo",
        "chip8.storage",
        "chip8.loading",
        "chip8.player",
        "chip8.debug",
        "chip8.cli",
        "pygame",
    ),
    "chip8/storage": (
        "chip8.loading",
        "chip8.player",
        "chip8.debug",
        "chip8.cli",
        "pygame",
        "click",
    ),
    "chip8/loading": ("chip8.player", "chip8.debug", "chip8.cli", "pygame", "click"),
    "chip8/player": ("chip8.debug", "chip8.cli", "click"),
    "chip8/debug": (
        "chip8.storage",
        "chip8.loading",
        "chip8.player",
        "chip8.cli",
        "pygame",
        "click",
    ),
    "chip8/cli": ("pygame",),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_point_one_way(folder):
    found = [(path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imports(path)]
    assert found
    assert [(file, name) for file, name in found if name.startswith(FORBIDDEN[folder])] == []
