"""Generates the assembler's parser, and compiles the core unless there is no C compiler."""

import os
import re
import runpy
import shutil
import sys
from pathlib import Path

from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

MACHINE = Path("chip8/machine")
SOURCES = runpy.run_path(str(MACHINE / "checksum.py"))
HOT_MODULES = {name: name.replace(".", "/") + ".py" for name in SOURCES["hot_modules"](MACHINE)}
HANDLER_PARAMETERS = "Cpu cpu, size_t opcode, size_t pc, size_t i, size_t left"
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # The annotations are for mypy; the C types are in the .pxd files.
    "auto_pickle": False,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
}
UNIX_FLAGS = [
    "-g0",
    "-Wno-unused-function",  # Cython writes a Python wrapper for handlers, and never calls it.
    "-fno-tree-vectorize",  # The loops are a few bytes long, so that would only add a prologue.
    "-falign-functions=64",  # Most handlers then fit in one cache line.
]


def declare_handlers(path: Path) -> None:
    """Give each handler its C type, and write out the search for one by name, which C lacks."""
    source = path.read_text(encoding="utf-8")
    names = re.findall(r"^def (\w+)\(cpu: Cpu, opcode: int, pc: int", source, re.MULTILINE)
    search = "".join(f"    if name == {name!r}:\n        return {name}\n" for name in names)
    path.write_text(re.sub(r"    if name in globals\(\):\n.*\n", search, source), encoding="utf-8")
    with path.with_suffix(".pxd").open("a", encoding="utf-8") as types:
        types.writelines(f"cdef size_t {name}({HANDLER_PARAMETERS}) noexcept\n" for name in names)


def stage(folder: Path) -> None:
    """Copy the core under its compiled name, stamping each module with the sources' checksum."""
    checksum = SOURCES["core_checksum"](MACHINE)
    shutil.rmtree(folder, ignore_errors=True)
    compiled = folder / MACHINE / "compiled"
    shutil.copytree(MACHINE / "core", compiled)
    for package in (compiled.parent, compiled.parent.parent):
        (package / "__init__.py").touch()
    for file in HOT_MODULES.values():
        declare_handlers(compiled / file)
        with (compiled / file).open("a", encoding="utf-8") as source:
            source.write(f"\nSOURCE_CHECKSUM = {checksum}\n")


class CompileCore(build_ext):
    def build_extensions(self) -> None:
        from Cython.Build import cythonize
        from Cython.Compiler import Errors

        Errors.LEVEL = 2  # Or it remarks on each `inline` of a .pxd file, which it does honour.

        folder = Path(self.build_temp, "staged")
        stage(folder)
        for extension in self.extensions:
            source = folder.joinpath(*extension.name.split(".")).with_suffix(".py")
            (translated,) = cythonize(
                str(source), include_path=[str(folder)], compiler_directives=DIRECTIVES, quiet=True
            )
            extension.sources = translated.sources
        super().build_extensions()


class GenerateParser(build_py):
    def run(self) -> None:
        super().run()
        write_standalone = runpy.run_path("octo/assembler/grammar.py")["write_standalone"]
        write_standalone(Path("." if self.editable_mode else self.build_lib, "octo/assembler"))


setup(
    packages=[
        *find_namespace_packages(include=["chip8*", "octo*"]),
        "chip8.games",
        *(f"chip8.games.{name}" for name in find_namespace_packages("games")),
    ],
    package_dir={"chip8.games": "games"},
    cmdclass={"build_ext": CompileCore, "build_py": GenerateParser},
    options={"build_ext": {"parallel": os.cpu_count()}},
    ext_modules=[
        Extension(
            f"chip8.machine.compiled.{name}",
            [(MACHINE / "core" / file).as_posix()],
            extra_compile_args=[] if sys.platform == "win32" else UNIX_FLAGS,
            optional=True,
        )
        for name, file in HOT_MODULES.items()
    ],
)
