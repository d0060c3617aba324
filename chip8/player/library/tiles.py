"""Shelves of tiles, for the library and the saves: a game's tile, a folder's, and the search."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from chip8.loading.settings.presentation import Color
from chip8.player.library.previews import Preview
from chip8.player.view.box import Box, Item
from chip8.player.view.painter import (
    ACCENT,
    BACKDROP,
    DIM,
    ERROR,
    NAME,
    TEXT,
    Painter,
    enlarged,
    icon,
)
from chip8.player.view.text import get_face

# In ems.
_NARROWEST_TILE, _GUTTER, _PAD = 11, 0.6, 0.4
_HEADING, _TITLE, _LINE, _FOLDER_HEIGHT = 1.9, 1.5, 1.2, 2.6

FOLDERS = "Folders"  # The title of the one shelf whose tiles have no picture.
_INVITATION = "Type to search, or a path. * marks a favourite"

_FOLDER = '<path d="M0 8h40l10 15h50v69H0z"/>'
_LENS = '<path d="M42 4a38 38 0 1 0 20 70l24 24 12-12-24-24A38 38 0 0 0 42 4v12a26 26 0 1 1-1 0z"/>'
_STAR = '<path d="M50 2l13 34 37 2-29 23 10 35-31-20-31 20 10-35L0 38l37-2z"/>'

_thumbnail = lru_cache(256)(enlarged)


def shelve(
    painter: Painter, view: Box, shelves: Mapping[str, Sequence[Item]], lines: int
) -> Iterator[tuple[str, Item, Box]]:
    """Draw a scrolling list of titled shelves, and give each item near the view with its tile.

    A tile has room for a picture, a title and so many more lines.
    """
    gap, heading = painter.em(_GUTTER), painter.em(_HEADING)
    columns = max((view.width + gap) // (painter.em(_NARROWEST_TILE) + gap), 1)
    tall = (view.width // columns - gap) // 2 + painter.em(2 * _PAD + _TITLE + lines * _LINE)
    near = view.inflate(0, 2 * view.height)  # As far as a key can take the focus at once.
    with painter.scrolling(view) as room:
        for title, items in shelves.items():
            painter.line(title, room.cut_top(heading * bool(title)), ACCENT, painter.bold)
            height = painter.em(_FOLDER_HEIGHT) if title == FOLDERS else tall
            for item, box in room.cut_grid(items, columns, height, gap, near):
                yield title, item, box


def draw_game(painter: Painter, box: Box, game: Preview, lit: bool, star: Color | None) -> Box:
    """Returns the place of the star that marks a favourite."""
    painter.card(box, lit=lit)
    pad, about, small = painter.em(_PAD), game.about, painter.small
    room = box.inflate(-2 * pad, -2 * pad)
    picture = room.cut_top(room.width // 2, pad)
    kind, color = game.platform.title if game.platform else "", NAME
    if game.picture:
        painter.place(_thumbnail(game.picture, picture.size), picture)
    else:
        painter.surface.fill(BACKDROP, picture.clip(painter.surface.get_clip()))
    if game.problem:
        painter.paragraph(game.problem, picture.inflate(-2 * pad, -pad), DIM, small)
        kind, color = "Cannot run", ERROR

    room = room.inflate(-pad, 0)
    fits = painter.bold.width(about.title) <= room.width
    face = painter.bold if fits else get_face("bold", painter.em(0.85))
    title, *rest = face.wrap(about.title, room.width, 2)
    painter.line(title, room.cut_top(painter.em(_TITLE)), TEXT, face)
    second, third = room.cut_top(painter.em(_LINE)), room.cut_top(painter.em(_LINE))
    corner = second.cut_right(painter.em(1.1))
    if star:
        painter.place(icon(_STAR, corner.width, star), corner)
    # The end of a long title tells more than the author, as between the parts of a series.
    painter.line(rest[0] if rest else about.author, second, TEXT if rest else DIM, small)
    painter.line(about.year, third.cut_right(small.width(about.year)), DIM, small)
    painter.line(kind, third, color, small)
    return corner.middle(painter.em(1.8), painter.em(1.8))


def draw_folder(painter: Painter, box: Box, path: str, lit: bool, is_added: bool) -> None:
    painter.card(box, lit=lit)
    room = box.inflate(-painter.em(0.6), 0)
    folder = icon(_FOLDER, painter.em(1.1), ACCENT if is_added else DIM)
    painter.place(folder, room.cut_left(painter.em(1.7), painter.em(0.2)))
    painter.caption(Path(path).name or path, room)


def draw_search(painter: Painter, box: Box, query: str, count: str, lit: bool) -> None:
    painter.card(box, lit=lit)
    room, small = box.inflate(-painter.em(1.2), 0), painter.small
    lens = icon(_LENS, painter.em(), ACCENT if query else DIM)
    painter.place(lens, room.cut_left(painter.em(), painter.em(0.6)))
    painter.line(count, room.cut_right(small.width(count), painter.em()), DIM, small)
    while painter.plain.width(query) > room.width and len(query) > 2:
        query = "…" + query[2:]  # The end of a long path matters most.
    end = painter.line(query or _INVITATION, room, TEXT if query else DIM)
    if query:
        painter.surface.fill(ACCENT, (end + 1, box.centery - painter.em(0.6), 2, painter.em(1.2)))
