"""Shelves of tiles, for the library and the saves: a game's tile, a folder's, and the search."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from pygame import Rect

from chip8.loading.settings.presentation import Color
from chip8.player.library.previews import Preview
from chip8.player.view.painter import Grid, Painter, enlarged
from chip8.player.view.text import ACCENT, BACKDROP, DIM, ERROR, NAME, TEXT
from chip8.player.view.widgets import icon

# In ems.
_NARROWEST_TILE, _GUTTER, _PAD = 11, 0.6, 0.4
_HEADING, _TITLE, _LINE, _FOLDER_HEIGHT = 1.9, 1.5, 1.2, 2.6

FOLDERS = "Folders"  # The title of the one shelf whose tiles have no picture.
_INVITATION = "Type to search, or a path. * marks a favourite"

_FOLDER = '<path d="M0 8h40l10 15h50v69H0z"/>'
_LENS = '<path d="M42 4a38 38 0 1 0 20 70l24 24 12-12-24-24A38 38 0 0 0 42 4v12a26 26 0 1 1-1 0z"/>'
_STAR = '<path d="M50 2l13 34 37 2-29 23 10 35-31-20-31 20 10-35L0 38l37-2z"/>'

Item = TypeVar("Item")

_thumbnail = lru_cache(256)(enlarged)


def shelve(
    painter: Painter, view: Rect, shelves: Mapping[str, Sequence[Item]], lines: int
) -> Iterator[tuple[str, Item, Rect]]:
    """Draw a scrolling list of titled shelves, and give each item near the view with its tile.

    A tile has room for a picture, a title and so many more lines.
    """
    gap, heading = painter.em(_GUTTER), painter.em(_HEADING)
    columns = max((view.width + gap) // (painter.em(_NARROWEST_TILE) + gap), 1)
    tall = (view.width // columns - gap) // 2 + painter.em(2 * _PAD + _TITLE + lines * _LINE)
    grids, bottom = {}, 0
    for title, items in shelves.items():
        height = painter.em(_FOLDER_HEIGHT) if title == FOLDERS else tall
        room = Rect(view.left, bottom + heading * bool(title), view.width, 0)
        grids[title] = Grid.across(room, columns, height, gap)
        bottom = grids[title].bottom(len(items))
    near = view.inflate(0, 2 * view.height)  # As far as a key can take the focus at once.
    with painter.scrolling(view, bottom) as top:
        for title, grid in grids.items():
            grid.first.top += top
            above = Rect(view.left, grid.first.top - heading, view.width, heading)
            painter.line(title, above, ACCENT, painter.bold)
            for index in grid.within(near, len(shelves[title])):
                yield title, shelves[title][index], grid.box(index)


def draw_game(painter: Painter, box: Rect, game: Preview, lit: bool, star: Color | None) -> Rect:
    """Returns the place of the star that marks a favourite."""
    painter.card(box, lit=lit)
    pad, about = painter.em(_PAD), game.about
    picture = Rect(box.left + pad, box.top + pad, box.width - 2 * pad, (box.width - 2 * pad) // 2)
    kind, color = game.platform.title if game.platform else "", NAME
    if game.picture:
        image = _thumbnail(game.picture, picture.size)
        painter.surface.blit(image, image.get_rect(center=picture.center))
    else:
        painter.surface.fill(BACKDROP, picture.clip(painter.surface.get_clip()))
    if game.problem:
        painter.paragraph(game.problem, picture.inflate(-2 * pad, -pad), DIM, painter.small)
        kind, color = "Cannot run", ERROR

    line = picture.inflate(-pad, 0)
    line.top, line.height = picture.bottom + pad, painter.em(_TITLE)
    face = painter.bold if painter.bold.width(about.title) <= line.width else painter.small_bold
    title, *rest = face.wrap(about.title, line.width, 2)
    painter.line(title, line, TEXT, face)
    line.top, line.height = line.bottom, painter.em(_LINE)
    # The end of a long title tells more than the author, as between the parts of a series.
    words, ink = (rest[0], TEXT) if rest else (about.author, DIM)
    painter.line(words, line.move(-painter.em(1.1), 0).clip(line), ink, painter.small)
    line.top = line.bottom
    year = Rect(line.right - painter.small.width(about.year), line.top, line.width, line.height)
    painter.line(about.year, year, DIM, painter.small)
    line.width = year.left - line.left
    painter.line(kind, line, color, painter.small)
    place = Rect(0, 0, painter.em(1.8), painter.em(1.8))
    place.center = box.right - painter.em(1.1), line.top - painter.em(0.6 * _LINE)
    if star:
        image = icon(_STAR, painter.em(1.1), star)
        painter.surface.blit(image, image.get_rect(center=place.center))
    return place


def draw_folder(painter: Painter, box: Rect, path: str, lit: bool, is_added: bool) -> None:
    painter.card(box, lit=lit)
    folder = icon(_FOLDER, painter.em(1.1), ACCENT if is_added else DIM)
    place = folder.get_rect(midleft=(box.left + painter.em(0.6), box.centery))
    painter.surface.blit(folder, place)
    left, name = place.right + painter.em(0.5), Path(path).name or path
    painter.caption(name, Rect(left, box.top, box.right - left - painter.em(0.3), box.height))


def draw_search(painter: Painter, box: Rect, query: str, count: str, lit: bool) -> None:
    painter.card(box, lit=lit)
    inner = box.inflate(-painter.em(1.2), 0)
    lens = icon(_LENS, painter.em(), ACCENT if query else DIM)
    painter.surface.blit(lens, lens.get_rect(midleft=inner.midleft))
    right = inner.right - painter.small.width(count)
    painter.line(count, Rect(right, box.top, inner.width, box.height), DIM, painter.small)
    left = inner.left + painter.em(1.6)
    room = Rect(left, box.top, right - left - painter.em(), box.height)
    while painter.plain.width(query) > room.width and len(query) > 2:
        query = "…" + query[2:]  # The end of a long path matters most.
    end = painter.line(query or _INVITATION, room, TEXT if query else DIM)
    if query:
        painter.surface.fill(ACCENT, (end + 1, box.centery - painter.em(0.6), 2, painter.em(1.2)))
