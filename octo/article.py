"""What a source's comments say about the whole program.

The opening comment gives the title, the author and the instructions. Comments that begin with one
of the marks `@section`, `@change`, `@keys` and `@stack` are for the manual alone.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from octo.errors import InputError
from octo.text import printable

LONGEST_TITLE = 60
BORDER_REACH = 120  # Characters at a line's end in which to look for a border.
_MARK = re.compile(  # Only a section has a body: the comment lines up to the next mark.
    r"(?<!\S)#[ \t]*@(?P<name>(?P<section>section)|change|keys|stack)\b(?P<argument>.*)"
    r"(?P<body>(?(section)(?:\n[ \t]*#(?![ \t]*@(?:section|change|keys|stack)\b).*)*))"
)
_RULE = re.compile(r"[\s#=*~_+/\\|<>-]*")
_LEFT_BORDER = re.compile(r"[#\s]*#|\s*[-=*~_/]{2,}\s")
_RIGHT_BORDER = re.compile(r"[#\s]*(?:#|[-=*~_/#]{2,})\s")  # Reversed, to match in one pass.
_BYLINE = re.compile(
    r"(?:(?:made|written|created|programmed|coded)\s+)?by[:\s]\s*(\S.{0,70})|authors?\s*:\s*(\S.{0,70})",
    re.IGNORECASE,
)
_SECTION = re.compile(
    r"((global|register|reg|sprite|game)\s+)?"
    r"(sprites|alias(es)?|constants?|consts|registers|variables|data|macros|graphics|main)\W*",
    re.IGNORECASE,
)
_BULLETS = ("-", "*", "+", "\u2022")
_LIST_ITEM = re.compile(r"\d+[.)]\s|\S+(\s\S+)?\s*[:=]\s|\S+\s-\s|.*\S\s{3,}\S")


class Article(NamedTuple):
    title: str
    author: str = ""
    # In a paragraph, each string starts a new line and may need wrapping.
    paragraphs: Sequence[Sequence[str]] = ()


class Mark(NamedTuple):
    name: str
    argument: str  # The rest of its line.
    line: int
    body: list[str]  # Only a section has one: the comment lines that follow, without their `#`.


def marks_in(source: str, name: str) -> Iterator[Mark]:
    for mark in (each for each in _MARK.finditer(source) if each["name"] == name):
        line = source.count("\n", 0, mark.start()) + 1
        yield Mark(name, tidy(mark["argument"]), line, re.findall("# ?(.*)", mark["body"]))


def without_marks(source: str) -> list[str]:
    """The source's lines, without the comments that belong to marks."""
    return _MARK.sub(lambda mark: "\n" * mark[0].count("\n"), source).split("\n")


def faulty(sources: Mapping[str, str], mark: Mark, cause: str) -> InputError:
    """An error at the place in the sources where the author wrote this mark."""
    marks = ((file, each) for file, text in sources.items() for each in marks_in(text, mark.name))
    place = next((f"{file}:{each.line}" for file, each in marks if each[:2] == mark[:2]), "source")
    return InputError(f"{place}: cannot use this @{mark.name}: {cause}")


def read_article(source: str, name: str) -> Article:
    """`name` stands in for the title where the source gives none."""
    lines = _opening_comment(source)
    title, author = tidy(name.replace("_", " ")), ""
    first = next((index for index, line in enumerate(lines) if line), None)
    if first is not None and _is_title(lines, first):
        title, *byline = re.split(r"(?i),?\s+by\s+", tidy(lines[first]), maxsplit=1)
        title, author, lines[first] = title.removesuffix(".8o"), "".join(byline), ""
    for index, line in enumerate(lines):
        stands_out = index == 0 or not lines[index - 1] or not line.lstrip().startswith("by")
        if not author and stands_out and (match := _BYLINE.fullmatch(line.strip())):
            author, lines[index] = tidy(match[1] or match[2]), ""
    return Article(title, author, paragraphs_of(lines))


def paragraphs_of(lines: Iterable[str]) -> list[list[str]]:
    """Text that was wrapped by hand, ready to be wrapped again at another width."""
    plain = (printable(line.expandtabs(4)).rstrip() for line in lines)
    return [list(_reflow(list(group))) for filled, group in groupby(plain, bool) if filled]


def tidy(text: str) -> str:
    """Text as one line that is safe to print."""
    return printable(" ".join(text.split()))


def undecorated(comment: str) -> str:
    """A comment without the rules and boxes drawn around it. Its indentation stays."""
    if _RULE.fullmatch(comment):
        return ""
    if left := _LEFT_BORDER.match(comment):
        comment = comment[left.end() :]
    right = _RIGHT_BORDER.match(comment[:-BORDER_REACH:-1])
    return comment[: len(comment) - (right.end() if right else 0)].rstrip()


def _opening_comment(source: str) -> list[str]:
    """Its lines, with an empty one for each blank, rule or picture."""
    stripped = map(str.strip, without_marks(source))
    head = list(takewhile(lambda line: line[:1] in "#", stripped))  # All before the first code.
    blocks = [list(map(_words_of, block)) for filled, block in groupby(head, bool) if filled]
    if len(blocks) > 1 and head[-1]:  # A later block that touches the code is about that code.
        blocks.pop()
    lines: list[str] = []
    for block in blocks:
        text = [line for line in block if line]
        # A banner may hold just the title, and the description follow below it.
        if sum(map(bool, lines)) > 3 or (text and _SECTION.fullmatch(text[0].strip(" ()"))):
            break
        if any(lines) and len(text) < 2 and not any(len(line) > 30 for line in text):
            break
        lines += [*block, ""]
    return lines


def _words_of(comment: str) -> str:
    text = printable(undecorated(comment[1:].expandtabs(4)))
    return text if any(map(str.isalnum, text)) else ""


def _is_title(lines: Sequence[str], index: int) -> bool:
    text, following = lines[index].strip(), lines[index + 1].strip()
    runs_on = len(text) > 30 and following[:1].islower() and not _BYLINE.fullmatch(following)
    return len(text) <= LONGEST_TITLE and not runs_on and not _BYLINE.fullmatch(text)


def _reflow(lines: Sequence[str]) -> Iterator[str]:
    """Join the lines that broke only for want of room. Lists and tables keep their shape."""
    margin = min(_indent(line) for line in lines)
    widest = max(map(len, lines))
    text, previous = lines[0][margin:], lines[0]
    for line in lines[1:]:
        words = line.split()
        was_full = widest > 40 and len(previous) + len(words[0]) >= widest * 0.85
        hang = _hang(previous) - _indent(previous)
        same_level = _indent(line) - _indent(previous) in (0, hang)
        looks_listed = _LIST_ITEM.match(line.strip()) and not (was_full and widest > 60)
        is_listed = looks_listed or words[0] in _BULLETS
        in_table = re.search(r"\S\s{3,}\S", previous + "x" + line.strip())
        if same_level and not is_listed and not in_table and (was_full or words[0][0].islower()):
            text += " " + line.strip()
        else:
            yield text
            text = line[margin:]
        previous = line
    yield text


def wrapped(text: str, width: int) -> list[str]:
    """An item of a list keeps its hanging indent."""
    indent = " " * min(_hang(text), width // 2)
    return textwrap.wrap(text, width, subsequent_indent=indent, break_on_hyphens=False)


def _hang(line: str) -> int:
    """The column where a line's text starts, after any bullet or number."""
    return len(line) - len(re.sub(rf"^\s*(?:(?:[{''.join(_BULLETS)}]|\d+[.)])\s+)?", "", line))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
