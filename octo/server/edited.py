"""A project as an editor has it: with unsaved text, half-typed strings and false branches."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from octo.assembler.assets import BINARIES, MAP, PICTURES, SAMPLES, TUNE
from octo.assembler.preprocess.project import Options, Project, source_name
from octo.assembler.source import BrokenStringError, Source, SourceError, Span
from octo.assembler.words import COMMENT, STRING
from octo.filetypes import is_binary
from octo.text import decode_or_none, normalize

_NUMBER = r'(?:0x[0-9a-fA-F]++|0b[01]++|[0-9]++)(?![^\s"#])'
_NO_STRING = rf'{COMMENT}|{_NUMBER}(?:[ \t]+{_NUMBER})*+|[^\s"#]+'
_LEXEME = re.compile(f"{_NO_STRING}|{STRING}")
# Text that is not assembled may be anything, so a stray quote reaches only to the end of its line.
_LOOSE_LEXEME = re.compile(rf'{_NO_STRING}|"(?:[^"\\\n]|\\.)*+"?')
# The preprocessor does not read these in a false branch, but even there their words are no names.
_FILE_OR_SEGMENT = re.compile(
    rf"""{COMMENT}|(?P<directive>:segment\s+\S+|:include\s*(?P<file>["'].+?["'])[^\n#:]*)""",
    re.IGNORECASE,
)
DATA = (*PICTURES, *SAMPLES, *BINARIES, TUNE, MAP)  # What an `:include` does not read as Octo.


class Role(IntEnum):
    """What the preprocessor made of a stretch of text."""

    ACTIVE = 0
    SKIPPED = 1
    DIRECTIVE = 2


class Lexeme(NamedTuple):
    """A word or a comment. For speed, a row of numbers also counts as one."""

    start: int
    end: int
    text: str
    role: Role


def split_lexemes(text: str, start: int, end: int, role: Role) -> list[Lexeme]:
    pattern = _LEXEME if role == Role.ACTIVE else _LOOSE_LEXEME
    return [Lexeme(*match.span(), match[0], role) for match in pattern.finditer(text, start, end)]


def real_path(path: str | Path) -> Path:
    """The one name by which a file is known."""
    with suppress(ValueError):  # A name with a null character in it.
        return Path(os.path.realpath(path))
    return Path(path)


class EditedProject(Project):
    def __init__(self, path: Path, unsaved: Mapping[Path, str], given: Options) -> None:
        self._unsaved = unsaved
        text = unsaved[path] if path in unsaved else decode_or_none(self.read(path))
        super().__init__(Source(str(path), normalize(text or "")), path, given)

    def restart(self) -> None:
        super().restart()
        self._kept: list[Span] = []
        self._skipped_directives: list[Span] = []
        self.broken_strings: list[SourceError] = []

    def read(self, path: Path) -> bytes:
        text = self._unsaved.get(real_path(path))
        return super().read(path) if text is None else text.encode("utf-8-sig", errors="replace")

    def add_passage(self, segment: str, span: Span) -> None:
        """If a string is unclosed, as while it is being typed, keep the other lines."""
        self._kept.append(span)
        try:
            super().add_passage(segment, span)
        except BrokenStringError as mistake:
            self.broken_strings.append(mistake)
            for line in re.compile(".+").finditer(span.source.text, span.start, span.end):
                with suppress(BrokenStringError):
                    super().add_passage(segment, Span(span.source, *line.span()))

    def lexemes(self, path: Path) -> list[Lexeme]:
        """Split a file. If it is included several times, text is active if it ever was."""
        names = [name for name in self.sources if real_path(name) == path]
        text = self.sources[names[0]].text
        roles = bytearray(len(text))
        for role, spans in (
            (Role.SKIPPED, self.skipped),
            (Role.DIRECTIVE, self._skipped_directives),
            (Role.ACTIVE, self._kept),
            (Role.DIRECTIVE, self.directives),
        ):
            for source, start, end in spans:
                if source.name in names:
                    roles[start:end] = bytes([role]) * (end - start)
        runs = re.finditer(b"\0+|\1+|\2+", roles)
        return [
            lexeme for run in runs for lexeme in split_lexemes(text, *run.span(), Role(run[0][0]))
        ]

    def follow_skipped_includes(self) -> None:
        """Add, as skipped text, the files included in a false branch or an unclosed string."""
        obeyed = {(span.source.name, span.start) for span, _ in self.includes}
        sources = list(self.sources.values())
        for source in sources:  # The loop appends to this list.
            for match in _FILE_OR_SEGMENT.finditer(source.text):
                if match["directive"]:
                    self._skipped_directives.append(Span(source, *match.span()))
                is_source = match["file"] and not match["file"][:-1].lower().endswith(DATA)
                if is_source and (source.name, match.start("file")) not in obeyed:
                    with suppress(SourceError):
                        sources += self._add_skipped_file(Span(source, *match.span("file")))

    def _add_skipped_file(self, quoted: Span) -> list[Source]:
        path, data = self.include(quoted, Path(quoted.source.name).parent)
        name, text = source_name(path), normalize(decode_or_none(data) or "")
        if name in self.sources or is_binary(text):
            return []
        source = self.sources[name] = Source(name, text, quoted)
        self.skipped.append(source.whole)
        return [source]
