"""Who may import whom."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ("machine", "storage", "loading", "export", "player", "debug", "web", "doctor", "cli")
MAY_IMPORT = {
    "chip8.machine": (),
    "chip8.storage": ("machine",),
    "chip8.loading": ("machine", "storage"),
    "chip8.export": ("machine", "loading"),
    "chip8.player": ("machine", "storage", "loading", "export"),
    "chip8.debug": ("machine", "loading"),
    "chip8.web": ("machine", "loading"),
    "chip8.doctor": ("machine",),
}
NEVER_IMPORTS = {
    "octo": ("chip8", "numpy", "click"),
    **dict.fromkeys(MAY_IMPORT, ("click",)),
}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


TREES = {
    module_name(path): ast.parse(path.read_text(encoding="utf-8"))
    for package in ("chip8", "octo")
    for path in (ROOT / package).rglob("*.py")
    if not path.name.startswith("standalone_")  # Lark writes that one at install.
}


def imports(tree):
    """Those inside functions, and those for annotations only, count too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in TREES else node.module


IMPORTS = {module: set(imports(tree)) for module, tree in TREES.items()}


def is_within(module, package):
    return f"{module}.".startswith(f"{package}.")


def importers(package):
    return {
        module
        for module, imported in IMPORTS.items()
        if any(is_within(name, package) for name in imported)
    }


@pytest.mark.parametrize("package", sorted(NEVER_IMPORTS))
def test_imports_point_one_way(package):
    allowed = MAY_IMPORT.get(package, ())
    layers = {f"chip8.{layer}" for layer in LAYERS if layer not in allowed} - {package}

    assert [
        (module, forbidden)
        for forbidden in (*layers, *NEVER_IMPORTS[package])
        for module in importers(forbidden)
        if is_within(module, package)
    ] == []


def test_only_the_player_uses_pygame():
    assert {module.split(".")[1] for module in importers("pygame")} == {"player"}


def test_the_view_imports_nothing_else_of_the_player():
    view = "chip8.player.view"
    imported = {name for module in IMPORTS if is_within(module, view) for name in IMPORTS[module]}
    ours = {name for name in imported if is_within(name, "chip8.player")}

    assert f"{view}.scene" in ours
    assert {name for name in ours if not is_within(name, view)} == set()


def test_no_imports_form_a_circle():
    order = list(TopologicalSorter(IMPORTS).static_order())  # Its error names the circle.

    assert order.index("chip8.machine.platforms") < order.index("chip8.machine.machine")


def test_the_table_of_opcodes_is_a_leaf():
    assert [name for name in IMPORTS["octo.opcodes"] if name in TREES] == []


def test_the_machine_takes_only_leaves_from_octo():
    taken = {
        name
        for module, imported in IMPORTS.items()
        for name in imported
        if is_within(module, "chip8.machine") and is_within(name, "octo")
    }

    assert {name for leaf in taken for name in IMPORTS[leaf] if name in TREES} <= {"octo.opcodes"}
