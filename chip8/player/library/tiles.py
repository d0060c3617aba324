"""The parts of the library: a game's tile, a folder's, and the search field."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface

from chip8.loading.settings.presentation import Color
from chip8.player.library.previews import Preview
from chip8.player.view.painter import Grid, Painter, enlarged
from chip8.player.view.text import ACCENT, BACKDROP, DIM, ERROR, NAME, TEXT

_NARROWEST_TILE, _GUTTER, _PAD, _TITLE, _LINE = 11, 0.6, 0.4, 1.5, 1.2  # In ems.
_ICON = 96  # The size at which icons are drawn, to be scaled down smoothly.

_thumbnail = lru_cache(256)(enlarged)


def tile_grid(painter: Painter, view: Rect, top: int) -> Grid:
    """Games' tiles, as many to a row as fit in the view."""
    gap, pad = painter.em(_GUTTER), painter.em(_PAD)
    columns = max((view.width + gap) // (painter.em(_NARROWEST_TILE) + gap), 1)
    width = (view.width + gap) // columns - gap
    height = (width - 2 * pad) // 2 + 3 * pad + painter.em(_TITLE) + 2 * painter.em(_LINE)
    return Grid(Rect(view.left, top, width, height), columns, gap)


def draw_game(painter: Painter, box: Rect, preview: Preview, lit: bool) -> None:
    painter.card(box, lit=lit)
    pad, about = painter.em(_PAD), preview.about
    picture = Rect(box.left + pad, box.top + pad, box.width - 2 * pad, (box.width - 2 * pad) // 2)
    if not preview.picture:
        painter.surface.fill(BACKDROP, picture.clip(painter.surface.get_clip()))
    kind, color = preview.platform.title if preview.platform else "", NAME
    if preview.picture:
        image = _thumbnail(preview.picture, picture.size)
        painter.surface.blit(image, image.get_rect(center=picture.center))
    elif preview.problem:
        painter.paragraph(preview.problem, picture.inflate(-2 * pad, -pad), DIM, painter.small)
        kind, color = "Cannot run", ERROR

    line = Rect(
        picture.left + pad // 2, picture.bottom + pad, picture.width - pad, painter.em(_TITLE)
    )
    is_long = painter.bold.width(about.title) > line.width
    painter.line(about.title, line, TEXT, painter.small_bold if is_long else painter.bold)
    line.top, line.height = line.bottom, painter.em(_LINE)
    painter.line(about.author, line.move(-painter.em(1.1), 0).clip(line), DIM, painter.small)
    line.top = line.bottom
    year = Rect(line.right - painter.small.width(about.year), line.top, line.width, line.height)
    painter.line(about.year, year, DIM, painter.small)
    line.width = year.left - line.left
    painter.line(kind, line, color, painter.small)


def draw_star(painter: Painter, tile: Rect, is_favourite: bool, lit: bool) -> Rect:
    """In a game's tile, beside the author. Returns the part that can be clicked."""
    box = Rect(0, 0, painter.em(1.8), painter.em(1.8))
    box.center = tile.right - painter.em(1.1), tile.bottom - painter.em(_PAD + 1.6 * _LINE)
    if is_favourite or lit:
        star = _star_icon(painter.em(1.1), ACCENT if is_favourite else DIM)
        painter.surface.blit(star, star.get_rect(center=box.center))
    return box


def draw_folder(painter: Painter, box: Rect, name: str, lit: bool, is_added: bool) -> None:
    painter.card(box, lit=lit)
    icon = _folder_icon(painter.em(1.1), ACCENT if is_added else DIM)
    place = icon.get_rect(midleft=(box.left + painter.em(0.6), box.centery))
    painter.surface.blit(icon, place)
    left = place.right + painter.em(0.5)
    painter.caption(name, Rect(left, box.top, box.right - left - painter.em(0.3), box.height))


def draw_search(painter: Painter, box: Rect, query: str, count: str, lit: bool) -> None:
    painter.card(box, lit=lit)
    inner = box.inflate(-painter.em(1.2), 0)
    lens = _lens_icon(painter.em(), ACCENT if query else DIM)
    painter.surface.blit(lens, lens.get_rect(midleft=inner.midleft))
    right = inner.right - painter.small.width(count)
    painter.line(count, Rect(right, box.top, inner.width, box.height), DIM, painter.small)
    left = inner.left + painter.em(1.6)
    room = Rect(left, box.top, right - left - painter.em(), box.height)
    while painter.plain.width(query) > room.width and len(query) > 2:
        query = "…" + query[2:]  # The end of a long path matters most.
    end = painter.line(
        query or "Type to search, or a path. * marks a favourite", room, TEXT if query else DIM
    )
    if query:
        painter.surface.fill(ACCENT, (end + 1, box.centery - painter.em(0.6), 2, painter.em(1.2)))


@lru_cache(8)
def _folder_icon(size: int, color: Color) -> Surface:
    icon = _blank_icon(color)
    pygame.draw.rect(icon, color, (0, 8, 44, 30), border_radius=10)
    pygame.draw.rect(icon, color, (0, 22, _ICON, 66), border_radius=10)
    return pygame.transform.smoothscale(icon, (size, size))


@lru_cache(8)
def _lens_icon(size: int, color: Color) -> Surface:
    icon = _blank_icon(color)
    pygame.draw.circle(icon, color, (40, 40), 36, 11)
    pygame.draw.line(icon, color, (62, 62), (90, 90), 16)
    return pygame.transform.smoothscale(icon, (size, size))


@lru_cache(8)
def _star_icon(size: int, color: Color) -> Surface:
    icon = _blank_icon(color)
    rays = [pygame.Vector2(0, -21 if at % 2 else -50).rotate(36 * at) for at in range(10)]
    pygame.draw.polygon(icon, color, [ray + (48, 52) for ray in rays])  # noqa: RUF005
    return pygame.transform.smoothscale(icon, (size, size))


def _blank_icon(color: Color) -> Surface:
    icon = Surface((_ICON, _ICON), pygame.SRCALPHA)
    icon.fill((*color, 0))
    return icon
