"""Finds the programs that a file is part of, and keeps their analyses until a file changes."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from octo.assembler.limits import MAX_SOURCE_SIZE
from octo.filetypes import included_names
from octo.server.analysis import Analysis
from octo.server.edited import EditedProject, real_path
from octo.text import decode_or_none

MAX_FOLDERS = 5_000  # Searched in each workspace, which may be a whole home folder.
LEVELS_ABOVE = 3  # Searched above a file, with or without a workspace.

OptionsFor = Callable[[Path], Any]  # The assembler's options, by a program's path.


class Programs:
    def __init__(self, options_for: OptionsFor) -> None:
        self._options_for = options_for
        self.unsaved: Mapping[Path, str] = {}  # The text of each open file.
        self.folders: Sequence[Path] = ()
        self.interrupt: Callable[[], None] = lambda: None
        self.latest: dict[Path, Analysis] = {}  # For each open file, even if it is outdated.
        self.forget()

    def forget(self) -> None:
        self._analyses: dict[Path, tuple[Analysis, list[object]]] = {}
        self.search_again()

    def search_again(self) -> None:
        self._includes_in = cache(_includes_on_disk)

    def analyse(self, path: Path, edited: Mapping[Path, str], switch: str = "") -> Analysis:
        """With some texts replaced, and perhaps with a name for `:if` set the other way."""
        given = self._options_for(path)
        given["defines"] = set(given.get("defines", ())) ^ set(switch.split())
        return Analysis(EditedProject(path, {**self.unsaved, **edited}, given), self.interrupt)

    def including(self, path: Path) -> list[Analysis]:
        """Every outermost program that reads the file, or else the file as its own program."""
        programs: list[Analysis] = []
        for candidate in reversed(self._candidates(path)):
            if not any(candidate in program.texts for program in programs):
                with suppress(OSError):  # It has gone since the search.
                    new = self._current(candidate)
                    if path in new.texts:
                        programs = [*(old for old in programs if old.path not in new.texts), new]
        programs.sort(
            key=lambda it: (path not in it.assembled_files, it.path not in self.unsaved, it.path)
        )
        self.latest = {file: each for file, each in self.latest.items() if file in self.unsaved}
        if programs:
            self.latest[path] = programs[0]
        return programs

    def sources(self) -> list[Path]:
        """Every source that is open or in the workspace."""
        on_disk = (path for each in self.folders for path in self._includes_in(each, MAX_FOLDERS))
        return list(dict.fromkeys([*self.unsaved, *on_disk]))

    def _current(self, path: Path) -> Analysis:
        analysis, stamps = self._analyses.get(path, (None, []))
        if not analysis or stamps != list(map(self._stamp, analysis.files)):
            analysis = self.analyse(path, {})
            self._analyses[path] = analysis, list(map(self._stamp, analysis.files))
        return analysis

    def _stamp(self, path: Path) -> object:
        with suppress(OSError, ValueError):
            return self.unsaved[path] if path in self.unsaved else path.stat().st_mtime_ns
        return None

    def _candidates(self, path: Path) -> list[Path]:
        """The file, the sources that include a file of its name, those that include them, etc."""
        includes: dict[Path, set[str]] = {}
        for folder in self.folders:
            includes |= self._includes_in(folder, MAX_FOLDERS)
        for folder in path.parents[: 1 + LEVELS_ABOVE]:
            includes |= self._includes_in(folder, 1)
        includes |= {file: included_names(text) for file, text in self.unsaved.items()}
        candidates = [path]
        for candidate in candidates:
            name = candidate.name.lower()
            candidates += [
                file for file, names in includes.items() if name in names and file not in candidates
            ]
        return candidates


def _includes_on_disk(top: Path, most_folders: int) -> dict[Path, set[str]]:
    includes = {}
    for folder, below, names in islice(os.walk(top), most_folders):
        below[:] = [name for name in below if name[0] != "." and name != "node_modules"]
        for path in (Path(folder, name) for name in names if name.lower().endswith(".8o")):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size <= MAX_SOURCE_SIZE:
                    text = decode_or_none(path.read_bytes()) or ""
                    includes[real_path(path)] = included_names(text)
    return includes
