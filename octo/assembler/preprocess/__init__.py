"""`:include`, `:segment` and `:if`, which choose and order text before it is assembled.

They behave as in Tim Franssen's Octopus, and may share a line as in Steffen Schümann's Chiplet.
"""

import json
import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from octo.assembler.assets import BINARIES, MAP, PICTURES, SAMPLES, TUNE, Asset
from octo.assembler.assets.maps import read_map
from octo.assembler.assets.sounds import read_sample
from octo.assembler.errors import diagnose
from octo.assembler.limits import MAX_DIAGNOSTICS, MAX_INCLUDE_DEPTH, ORIGINS
from octo.assembler.names import DEFINERS
from octo.assembler.preprocess.includes import read_included, source_name
from octo.assembler.preprocess.project import DIRECTIVES, Project
from octo.assembler.source import FatalError, Note, Source, SourceError, Span, quote
from octo.assembler.terminals import is_reserved
from octo.assembler.words import COMMENT, STRING, Word, value_of
from octo.errors import Diagnostic
from octo.filetypes import NOT_TEXT, foreign_text, is_binary
from octo.text import decode_or_none, normalize

_BLANKS = r"[^\S\n]*"
_DIRECTIVE = rf'(?<![^\s"])(?P<directive>:(?i:{DIRECTIVES}|const))(?![^\s#"])'
_NEXT_IN_SOURCE = f"{COMMENT}|{STRING}|{_DIRECTIVE}"
# Text in a false branch need not be valid, so a stray quote there ends with its line.
_NEXT_IN_SKIPPED_TEXT = rf'{COMMENT}|"(?:[^"\\\n]|\\.)*+"?|{_DIRECTIVE}'
# In plain Octo these are ordinary names, and a program that defines one means its own.
_DEFINER = r"(?<!\S):(?:macro|stringmode|const|calc|alias|next)?"
_REDEFINED = rf"{COMMENT}|{STRING}|{_DEFINER}[^\S\n]+(:(?i:{DIRECTIVES}))(?!\S)"

Sheet = tuple[list[str], list[str], Span]  # A picture's labels counted in eights, and in sprites.


def preprocess_project(
    project: Project, defines: set[str]
) -> tuple[list[SourceError], list[Diagnostic]]:
    """Fill the project with words. Returns the mistakes, and the warnings and notes.

    In a sheet of 16x16 sprites, Octopus 1 and Chiplet call the columns 0, 2, 4, and Octopus 2
    calls them 0, 1, 2. Only a label that exists in just one of the two tells which is meant.
    """
    preprocessor = Preprocessor(project, defines, columns_in_eights=True)
    preprocessor.run()
    if sheets := preprocessor.unsettled_sheets:
        used: dict[str | int, Word] = {}
        defined = set()
        for before, word in pairwise(project.words):
            if before.value in DEFINERS:
                defined.add(word.value)
            else:
                used.setdefault(word.value, word)
        in_eights, in_sprites = ({label for each in sheets for label in each[at]} for at in (0, 1))
        if (in_sprites - defined) & used.keys():
            project.restart()
            preprocessor = Preprocessor(project, defines, columns_in_eights=False)
            preprocessor.run()
        elif not (in_eights - in_sprites) & used.keys():
            preprocessor.mistakes += _ambiguous_labels(sheets, used)
    return preprocessor.mistakes, preprocessor.remarks[:MAX_DIAGNOSTICS]


def _ambiguous_labels(sheets: list[Sheet], used: dict[str | int, Word]) -> Iterator[SourceError]:
    for in_eights, in_sprites, span in sheets:
        for label, other in zip(in_eights, in_sprites, strict=True):
            if label != other and label in used:
                message = f"{quote(label)} could be either of two sprites"
                remedy = (
                    "add 'count-sprites' here if its columns are numbered 0, 1, 2, "
                    "or 'count-eights' if they are 0, 2, 4"
                )
                yield SourceError(message, used[label].span, Note(remedy, span))
                break


class Preprocessor:
    """What all the files of a project share."""

    def __init__(self, project: Project, defines: set[str], *, columns_in_eights: bool) -> None:
        self.project = project
        self.options = set(defines)
        self.columns_in_eights = columns_in_eights
        self.unsettled_sheets: list[Sheet] = []  # Those whose labels depend on that.
        self.mistakes: list[SourceError] = []
        self.remarks: list[Diagnostic] = []
        self.own_names: set[str] = set()  # Directives that the program defines as names.
        # Each file being read, with the names that were set when it was opened. A file may include
        # itself if those have changed since, because an include guard will then stop it.
        self._open_files: list[tuple[str, set[str]]] = []

    def run(self) -> None:
        main = self.project.main_file
        try:
            if main.name.lower().endswith(TUNE):  # Alone, a tune becomes a program that plays it.
                tune, main = main, Source(main.name, ':include "kit/tune_player.8o"')
                self.project.add_asset("data", _read_tune(tune, "tune"), main.whole)
            self.read(main, self.project.path)
        except SourceError as mistake:
            self.mistakes = [mistake]

    def read(self, source: Source, path: Path | None) -> None:
        visit = os.path.realpath(path) if path else "", set(self.options)
        if span := source.included_at:
            if visit in self._open_files:
                raise FatalError(f"{span.text} includes itself, directly or through others", span)
            if len(self._open_files) > MAX_INCLUDE_DEPTH:
                message = f"includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}"
                raise FatalError(message, span)
        self.own_names |= set(re.findall(_REDEFINED, source.text))
        self._open_files.append(visit)
        _File(self, source, path).read()
        self._open_files.pop()


class Condition(NamedTuple):
    holds: bool
    active: bool  # This condition and all those around it hold.
    span: Span


class _File:
    """Each file starts in the code segment, and closes its own conditions."""

    def __init__(self, preprocessor: Preprocessor, source: Source, path: Path | None) -> None:
        self._preprocessor = preprocessor
        self._project = preprocessor.project
        self._options = preprocessor.options
        self._source = source
        self._path = path
        self._position = 0
        self._segment = "code"
        self._conditions: list[Condition] = []

    @property
    def _active(self) -> bool:
        return not self._conditions or self._conditions[-1].active

    @property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(_NEXT_IN_SOURCE if self._active else _NEXT_IN_SKIPPED_TEXT)

    def read(self) -> None:
        text, mistakes = self._source.text, self._preprocessor.mistakes
        start = 0
        while match := self._pattern.search(text, self._position):
            name, self._position = match["directive"], match.end()
            if not name or name in self._preprocessor.own_names:
                continue
            if name.lower() == ":const":
                self._note_constant()
                continue
            self._keep(start, start + len(text[start : match.start()].rstrip(" \t")))
            try:
                self._obey(name.lower(), Span(self._source, *match.span()))
            except FatalError:
                raise
            except SourceError as mistake:
                mistakes.append(mistake)
            if len(mistakes) >= MAX_DIAGNOSTICS:
                return
            self._project.directives.append(Span(self._source, match.start(), self._position))
            self._take(rf"(?:{COMMENT})?\n")
            start = self._position
        self._keep(start, len(text))
        for condition in self._conditions:
            message = f"this '{condition.span.text}' has no ':end'"
            mistakes.append(SourceError(message, condition.span))

    def _take(self, pattern: str = r"[^\s#]+") -> Span | None:
        """What comes next on this line, if it fits the pattern. By default, a word."""
        match = re.compile(f"{_BLANKS}({pattern})").match(self._source.text, self._position)
        if match:
            self._position = match.end()
        return match and Span(self._source, *match.span(1))

    def _keep(self, start: int, end: int) -> None:
        if self._active:
            self._project.add_passage(self._segment, Span(self._source, start, end))
        else:
            self._project.skipped.append(Span(self._source, start, end))

    def _note_constant(self) -> None:
        definition = self._active and self._take(r'[^\s#"]+[^\S\n]+[^\s#"]+')
        if definition:
            name, value = definition.text.split()
            if re.fullmatch("0|0x0+", value, re.IGNORECASE):
                self._options.discard(name)
            else:
                self._options.add(name)

    def _obey(self, name: str, span: Span) -> None:
        if name in (":if", ":unless"):
            self._open_condition(name, span)
        elif name in (":else", ":end"):
            _require(bool(self._conditions), f"this '{name}' has no open ':if' or ':unless'", span)
            holds, _, opening = self._conditions.pop()
            if name == ":else":
                self._conditions.append(Condition(not holds, not holds and self._active, opening))
        elif not self._active:
            pass
        elif name == ":segment":
            segment = word.text.lower() if (word := self._take()) else ""
            _require(segment in ("code", "data"), "':segment' takes 'code' or 'data'", span)
            self._segment = segment
        elif name == ":dump-options":
            if len(self._preprocessor.remarks) < MAX_DIAGNOSTICS:
                options = ", ".join(sorted(self._options)) or "none"
                self._preprocessor.remarks.append(span.diagnose("note", f"options set: {options}"))
        elif name == ":pointer16":
            self._project.add_word(self._segment, ":pointer", span)
        elif name == ":origin":
            self._set_origin(span)
        elif name == ":config":
            self._read_config(span)
        else:
            self._include(span)

    def _open_condition(self, name: str, span: Span) -> None:
        option = self._take()
        holds = option is not None and (option.text in self._options) == (name == ":if")
        self._conditions.append(Condition(holds, holds and self._active, span))
        if not option or self._take(r"(?:[=!<>]=|[<>]|&&?|\|\|?|and|or)(?!\S)"):
            raise SourceError(f"'{name}' takes one name, and tests whether it is set", span)
        self._project.tested_names.append(option)

    def _set_origin(self, span: Span) -> None:
        number, settled = self._take(r"[0-9]\w*"), self._project.stated_origin
        origin = value_of(number.text) if number else ""
        if isinstance(origin, str) or origin not in ORIGINS:
            raise SourceError(
                "':origin' takes the address where the ROM loads, such as 0x600", span
            )
        if settled not in (None, origin):
            message = f"the program is being assembled to load at 0x{settled:X}, not 0x{origin:X}"
            raise SourceError(message, span)
        self._project.stated_origin = origin

    def _read_config(self, span: Span) -> None:
        """Chiplet's `:config { "options": { ... } }` holds settings as a cartridge does."""
        source, expected = (
            self._source,
            '\':config\' takes JSON, as in { "options": { "tickrate": 30 } }',
        )
        if not self._take(r"\s*(?=\{)"):
            raise FatalError(expected, span)
        try:
            config, self._position = json.JSONDecoder().raw_decode(source.text, self._position)
        except json.JSONDecodeError as error:
            place = Span(source, error.pos, error.pos + 1)
            raise FatalError(f"':config' is not valid JSON: {error.msg}", place) from None
        except (ValueError, RecursionError):  # A huge number, or endless brackets.
            raise FatalError(expected, span) from None
        _require(
            list(config) == ["options"] and isinstance(config["options"], dict), expected, span
        )
        for name, value in config["options"].items():
            try:
                if self._project.check_option:
                    self._project.check_option(name, value)
                self._project.options[name] = value
            except ValueError as error:
                key = re.compile(rf'"{re.escape(name)}"(?=\s*:)').search(
                    source.text, span.end, self._position
                )
                place = Span(source, *key.span()) if key else span
                self._preprocessor.mistakes.append(SourceError(str(error), place))
                if len(self._preprocessor.mistakes) >= MAX_DIAGNOSTICS:
                    return

    def _include(self, directive: Span) -> None:
        span = self._take(r""""[^"\n]+"|'[^'\n]+'""")
        if not span:
            raise SourceError("':include' takes a file's name in double quotes", directive)
        path, data = read_included(self._project, span, self._path and self._path.parent)
        if asset := self._read_included(data, path, span):
            if is_reserved(label := asset.blocks[0][0] or ""):
                message = f"its label would be {quote(label)}, which is reserved; rename the file"
                raise SourceError(f"cannot include {span.text}: {message}", span)
            self._project.add_asset(self._segment, asset, directive)

    def _read_included(self, data: bytes, path: Path, span: Span) -> Asset | None:
        """The asset that a file is. If it is a source, its words are added instead."""
        written, suffix = quote(span.text[1:-1]), path.suffix.lower()
        if suffix in PICTURES:
            return self._read_picture(data, path.stem, span)
        if suffix in SAMPLES:
            return read_sample(data, path.stem, span)
        text = None if suffix in BINARIES else decode_or_none(data)
        if text is None or is_binary(text):
            _require(suffix not in (".8o", TUNE, MAP), f"{written} is {NOT_TEXT}", span)
            _require(len(data) <= 0x10000, f"{written} is larger than all of memory", span)
            return Asset([(None, data)])
        _require(not (what := foreign_text(text)), f"{written} is {what}", span)
        source = Source(source_name(path), normalize(text), span, data)
        if suffix in (TUNE, MAP):
            return (read_map if suffix == MAP else _read_tune)(source, path.stem)
        self._project.sources.setdefault(source.name, source)
        self._preprocessor.read(source, path)
        return None

    def _read_picture(self, data: bytes, stem: str, span: Span) -> Asset:
        from octo.assembler.assets.pictures import SpriteSheet, read_modifiers  # It brings Pillow.

        preprocessor = self._preprocessor
        modifiers = self._take(r"[^\n#:]*[^\s#:]")  # Up to a comment, or the next directive.
        sheet = SpriteSheet(data, stem, span, read_modifiers(modifiers, self._project.options))
        asset = sheet.asset(columns_in_eights=preprocessor.columns_in_eights)
        in_eights, in_sprites = (sheet.labels(columns_in_eights=way) for way in (True, False))
        if in_eights != in_sprites:
            preprocessor.unsettled_sheets.append((in_eights, in_sprites, span))
        preprocessor.remarks += [diagnose("warning", loss) for loss in sheet.losses()]
        if sheet.modifiers.debug:
            preprocessor.remarks.append(sheet.describe(asset.blocks))
        return asset


def _read_tune(source: Source, label: str) -> Asset:
    from octo.assembler.assets.tunes import read_tune  # Its imports would add 5% to every `asm`.

    return read_tune(source, label)


def _require(condition: bool, message: str, span: Span) -> None:
    if not condition:
        raise SourceError(message, span)
