"""`:include`, `:segment` and `:if`, which choose and order text before it is assembled.

They behave as in Tim Franssen's Octopus, and may share a line as in Steffen Schümann's Chiplet.
"""

import json
import os
import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from octo.assembler.assembly import Assembly
from octo.assembler.assets import BINARIES, MAP, PICTURES, SAMPLES, TUNE, Asset
from octo.assembler.assets.maps import read_map
from octo.assembler.assets.sounds import read_sample
from octo.assembler.errors import diagnose
from octo.assembler.limits import MAX_DIAGNOSTICS, MAX_INCLUDE_DEPTH, MAX_SOURCE_SIZE, ORIGINS
from octo.assembler.names import DEFINERS
from octo.assembler.preprocess.project import DIRECTIVES, Project, source_name
from octo.assembler.source import FatalError, Note, Source, SourceError, Span, quote
from octo.assembler.terminals import is_reserved
from octo.assembler.words import COMMENT, STRING, Passage, Word, value_of
from octo.filetypes import NOT_TEXT, foreign_text, is_binary
from octo.opcodes import ORIGIN
from octo.text import decode_or_none, normalize

_ANY_DIRECTIVE = rf':(?i:{DIRECTIVES})(?![^\s#"])'
_DIRECTIVE = rf'(?<![^\s"])(?P<directive>:(?i:{DIRECTIVES}|const))(?![^\s#"])'
_NEXT_IN_SOURCE = f"{COMMENT}|{STRING}|{_DIRECTIVE}"
# Text in a false branch need not be valid, so a stray quote there ends with its line.
_NEXT_IN_SKIPPED_TEXT = rf'{COMMENT}|"(?:[^"\\\n]|\\.)*+"?|{_DIRECTIVE}'
# In plain Octo these are ordinary names, and a program that defines one means its own.
_DEFINER = r"(?<!\S):(?:macro|stringmode|const|calc|alias|next)?"
_REDEFINED = rf"{COMMENT}|{STRING}|{_DEFINER}[^\S\n]+(:(?i:{DIRECTIVES}))(?!\S)"


def read_project(project: Project) -> None:
    """Fill the project with words, or with mistakes, and settle what it is assembled for."""
    _read_main(project)
    if project.unsettled_sheets:
        _settle_columns(project)
    if target_for := project.given.get("target_for"):
        project.target = target_for(project.options) or project.target
    for origin, span in project.origins:
        if origin != project.origin:
            message = f"the program is being assembled to load at 0x{project.origin:X}"
            project.mistakes.append(SourceError(f"{message}, not 0x{origin:X}", span))


def _read_main(project: Project) -> None:
    main = project.main_file
    try:
        project.count(0, Span(main, 0, 0))
        if main.name.lower().endswith(TUNE):  # Alone, a tune becomes a program that plays it.
            player = Source(main.name, ':include "kit/tune_player.8o"')
            project.add_asset("data", _read_tune(main, "tune"), main.name, player.whole)
            _File(project, player, project.path).read()
        elif project.given.get("preprocess", True) and re.search(_ANY_DIRECTIVE, main.text):
            _File(project, main, project.path).read()
        else:
            project.add_passage("code", main.whole)
    except SourceError as mistake:
        project.mistakes = [mistake]
    if project.mistakes and project.size <= MAX_SOURCE_SIZE and _is_plain_octo(main):
        project.restart()
        project.add_passage("code", main.whole)


def _is_plain_octo(source: Source) -> bool:
    """Whether Octo accepts the source, in which case `:end` and the like are its own names."""
    with suppress(FatalError):
        assembly = Assembly(Passage(source.whole).split(), ORIGIN, 2)
        return not (assembly.run() or assembly.has_unresolved)
    return False


def _settle_columns(project: Project) -> None:
    """Find out how the program numbers the columns of its sheets of 16x16 sprites.

    Octopus 1 and Chiplet count eights of pixels (0, 2, 4), and Octopus 2 counts sprites (0, 1, 2).
    Only a label that exists in just one of the two tells which is meant.
    """
    sheets, defined = project.unsettled_sheets, set()
    used: dict[str | int, Word] = {}
    for before, word in pairwise(project.words):
        if before.value in DEFINERS:
            defined.add(word.value)
        else:
            used.setdefault(word.value, word)
    in_eights, in_sprites = ({label for each in sheets for label in each[at]} for at in (0, 1))
    if (in_sprites - defined) & used.keys():
        project.restart()
        project.columns_in_eights = False
        _read_main(project)
    elif not (in_eights - in_sprites) & used.keys():
        remedy = (
            "add 'count-sprites' here if its columns are numbered 0, 1, 2, "
            "or 'count-eights' if they are 0, 2, 4"
        )
        for labels, others, span in sheets:
            pairs = zip(labels, others, strict=True)
            if label := next((one for one, other in pairs if one != other and one in used), None):
                message = f"{quote(label)} could be either of two sprites"
                project.mistakes.append(SourceError(message, used[label].span, Note(remedy, span)))


class Condition(NamedTuple):
    holds: bool
    active: bool  # This condition and all those around it hold.
    span: Span


class _File:
    """Each file starts in the code segment, and closes its own conditions."""

    def __init__(self, project: Project, source: Source, path: Path | None) -> None:
        self._project = project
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
        project, text, mistakes = self._project, self._source.text, self._project.mistakes
        project.own_names |= set(re.findall(_REDEFINED, text))
        start = 0
        while match := self._pattern.search(text, self._position):
            name, self._position = match["directive"], match.end()
            if not name or name in project.own_names:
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
            project.directives.append(Span(self._source, match.start(), self._position))
            self._take(rf"(?:{COMMENT})?\n")
            start = self._position
        self._keep(start, len(text))
        for condition in self._conditions:
            message = f"this '{condition.span.text}' has no ':end'"
            mistakes.append(SourceError(message, condition.span))

    def _take(self, pattern: str = r"[^\s#]+") -> Span | None:
        """What comes next on this line, if it fits the pattern. By default, a word."""
        match = re.compile(rf"[^\S\n]*({pattern})").match(self._source.text, self._position)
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
                self._project.defines.discard(name)
            else:
                self._project.defines.add(name)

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
            if len(self._project.remarks) < MAX_DIAGNOSTICS:
                options = ", ".join(sorted(self._project.defines)) or "none"
                self._project.remarks.append(span.diagnose("note", f"options set: {options}"))
        elif name == ":pointer16":
            self._project.add_generated(self._segment, ":pointer", Passage(span))
        elif name == ":origin":
            self._set_origin(span)
        elif name == ":config":
            self._read_config(span)
        else:
            self._include(span)

    def _open_condition(self, name: str, span: Span) -> None:
        option = self._take()
        holds = option is not None and (option.text in self._project.defines) == (name == ":if")
        self._conditions.append(Condition(holds, holds and self._active, span))
        if not option or self._take(r"(?:[=!<>]=|[<>]|&&?|\|\|?|and|or)(?!\S)"):
            raise SourceError(f"'{name}' takes one name, and tests whether it is set", span)
        self._project.tested_names.append(option)

    def _set_origin(self, span: Span) -> None:
        number = self._take(r"[0-9]\w*")
        origin = value_of(number.text) if number else ""
        if isinstance(origin, str) or origin not in ORIGINS:
            message = "':origin' takes the address where the ROM loads, such as 0x600"
            raise SourceError(message, span)
        self._project.origins.append((origin, span))

    def _read_config(self, span: Span) -> None:
        """Chiplet's `:config { "options": { ... } }` holds settings as a cartridge does."""
        project, source = self._project, self._source
        expected = '\':config\' takes JSON, as in { "options": { "tickrate": 30 } }'
        if not self._take(r"\s*(?=\{)"):
            raise FatalError(expected, span)
        try:
            config, self._position = json.JSONDecoder().raw_decode(source.text, self._position)
        except json.JSONDecodeError as error:
            place = Span(source, error.pos, error.pos + 1)
            raise FatalError(f"':config' is not valid JSON: {error.msg}", place) from None
        except (ValueError, RecursionError):  # A huge number, or endless brackets.
            raise FatalError(expected, span) from None
        if list(config) != ["options"] or not isinstance(config["options"], dict):
            raise SourceError(expected, span)
        for name, value in config["options"].items():
            try:
                if check_option := project.given.get("check_option"):
                    check_option(name, value)
                project.options[name] = value
            except ValueError as error:
                as_key = re.compile(rf'"{re.escape(name)}"(?=\s*:)')
                key = as_key.search(source.text, span.end, self._position)
                place = Span(source, *key.span()) if key else span
                project.mistakes.append(SourceError(str(error), place))
                if len(project.mistakes) >= MAX_DIAGNOSTICS:
                    return

    def _include(self, directive: Span) -> None:
        span = self._take(r""""[^"\n]+"|'[^'\n]+'""")
        if not span:
            raise SourceError("':include' takes a file's name in double quotes", directive)
        path, data = self._project.include(span, self._path and self._path.parent)
        if asset := self._read_included(data, path, span):
            if is_reserved(label := asset.blocks[0][0] or ""):
                message = f"its label would be {quote(label)}, which is reserved; rename the file"
                raise SourceError(f"cannot include {span.text}: {message}", span)
            self._project.add_asset(self._segment, asset, source_name(path), directive)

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
        self._read_source(source, path, span)
        return None

    def _read_source(self, source: Source, path: Path, span: Span) -> None:
        project, visit = self._project, (os.path.realpath(path), set(self._project.defines))
        project.sources.setdefault(source.name, source)
        if visit in project.open_files:
            raise FatalError(f"{span.text} includes itself, directly or through others", span)
        if len(project.open_files) > MAX_INCLUDE_DEPTH:
            raise FatalError(f"includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}", span)
        project.open_files.append(visit)
        _File(project, source, path).read()
        project.open_files.pop()

    def _read_picture(self, data: bytes, stem: str, span: Span) -> Asset:
        from octo.assembler.assets.pictures import SpriteSheet, read_modifiers  # It brings Pillow.

        project = self._project
        modifiers = self._take(r"[^\n#:]*[^\s#:]")  # Up to a comment, or the next directive.
        sheet = SpriteSheet(data, stem, span, read_modifiers(modifiers, project.options))
        asset = sheet.asset(columns_in_eights=project.columns_in_eights)
        in_eights, in_sprites = (sheet.labels(columns_in_eights=way) for way in (True, False))
        if in_eights != in_sprites:
            project.unsettled_sheets.append((in_eights, in_sprites, span))
        project.remarks += [diagnose("warning", loss) for loss in sheet.losses()]
        if "debug" in sheet.modifiers.flags:
            project.remarks.append(sheet.describe(asset.blocks))
        return asset


def _read_tune(source: Source, label: str) -> Asset:
    from octo.assembler.assets.tunes import read_tune  # Its imports would add 5% to every `asm`.

    return read_tune(source, label)


def _require(condition: bool, message: str, span: Span) -> None:
    if not condition:
        raise SourceError(message, span)
