"""A game's title, author, year and instructions, for the manual, the window and the web page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

from chip8.loading.files import Input
from chip8.loading.files.finding import RawInput
from chip8.loading.settings.layers import Layer
from octo.errors import InputError

MAX_INSTRUCTIONS = 20_000  # Characters.

_YEAR = r"\b(?:19|20)\d[\dx]\b"
_DATE = rf"(?:\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) )?{_YEAR}"


@dataclass(frozen=True)
class About:
    """Plain text throughout, and empty where nothing is known."""

    title: str = ""
    author: str = ""
    year: str = ""
    description: str = ""  # One line.
    instructions: str = ""  # Lines, some of which may need wrapping.

    @classmethod
    def from_name(cls, file: str) -> "About":
        """Packs name their files like `Brix [Andreas Gustafsson, 1990]` or `Fall (by Al)(2019)`."""
        stem = PurePath(file).stem
        credit = re.search(r"\[(.*?)\]|\(by (.*?)\)+", stem)
        author = re.sub(_DATE, "", credit[1] or credit[2] or "") if credit else ""
        year = re.search(rf"[\[(, ]({_YEAR})[\])]", stem)
        title = re.sub(rf"\({_YEAR}\)", " ", stem.replace(credit[0], " ") if credit else stem)
        return cls(" ".join(title.split()) or stem, author.strip(" ,:"), year[1] if year else "")


def reflowed(text: str) -> str:
    """Undo hard wrapping. A long line is joined to the next, unless that starts a list item."""
    text = re.sub(r"(?m)^(.{55,}\S) *\n *(?=[^\W\d])(?!\w[.:)] )", "\\1\0", text).replace("\0", " ")
    return re.sub(r"\n\s*\n", "\n\n", text).strip("\n")


def text_beside(input: Input) -> Iterator[Layer]:
    """For game.ch8, the instructions in game.txt."""
    with suppress(InputError):  # A game plays without its instructions.
        if (file := input.raw.beside(f"{input.raw.filename.stem}.txt")) and _is_prose(file):
            text = file.text[:MAX_INSTRUCTIONS].rstrip("\x1a \n").lstrip("\n")
            yield Layer(file.filename.name, presentation={"instructions": text}, path=file.path)


def own_words(input: Input) -> Iterator[Layer]:
    """What a source's opening comment says, and then what the file's name does."""
    if input.program:
        from octo.article import read_article  # `chip8 asm` need not wait for it.

        title, author, paragraphs = read_article(next(iter(input.program.sources.values())), "")
        instructions = "\n\n".join("\n".join(paragraph) for paragraph in paragraphs)
        yield _layer("opening comment", About(title, author, instructions=instructions))
    yield _layer("file name", About.from_name(input.raw.filename.name))


def _is_prose(file: RawInput) -> bool:
    """game.txt may also be a listing or a source, as `listing` and `disasm` write them."""
    from octo.listing.checks import has_total  # That package brings the disassembler.

    text = file.text
    is_program = file.kind == "hex" or has_total(text) or re.search(r"(?m)^[ \t]*: main\s", text)
    return bool(text) and not is_program


def _layer(origin: str, about: About) -> Layer:
    return Layer(origin, presentation={name: text for name, text in vars(about).items() if text})
