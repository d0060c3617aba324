"""Lays out a scene in a window of any size, and draws it: the game and what stands around it."""

from typing import NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from chip8.player.view.panels import draw_panel, draw_tray, panel_size, tray_height
from chip8.player.view.scene import Picture, Scene
from chip8.player.view.text import ACCENT, ERROR, Fonts
from chip8.player.view.widgets import draw_badge, draw_keypad, draw_notice, notice_height

_LINE_SHADE = (150, 150, 150)  # It multiplies the pixels' colours.


class Layout(NamedTuple):
    stage: Rect  # The screen, the keypad and what surrounds them.
    screen: Rect
    header: Rect  # Above the screen, for the toolbar.
    footer: Rect  # Below it, for the status and notices.
    keypads: list[Rect]
    panel: Rect | None
    tray: Rect | None  # For a report or the monitors.


def arrange(window: Rect, scene: Scene, fineness: int, fonts: Fonts) -> Layout:
    """The screen's size suits the game's finest resolution, so that changing mode leaves it be."""
    grid = scene.picture.shape[0] * fineness, scene.picture.shape[1] * fineness
    stage = window.copy()
    panel_box = tray_box = None
    if scene.inspection:
        if window.width >= window.height:
            panel_box = _cut_right(stage, min(panel_size(fonts)[0], window.width // 2))
        else:
            panel_box = _cut_bottom(stage, min(panel_size(fonts)[1], window.height * 2 // 3))
    if scene.report or scene.monitors:
        most = stage.height * (3 if scene.report else 2) // 5
        tray_box = _cut_bottom(stage, min(tray_height(scene, stage.width, fonts), most))
    # Hints have room of their own at all times, so the picture is never covered and never jumps.
    # Only a long error may take more.
    strip = needed = min(fonts.size * 5 // 3, stage.height // 5)
    if scene.notice and scene.notice.is_error:
        needed = min(notice_height(scene.notice, stage.width, fonts), stage.height // 3)
    room, keypads = stage.inflate(0, -2 * strip), list[Rect]()
    room.height -= max(needed - strip, 0)
    if scene.keypad:
        count = len(scene.keypad.labels) // 16
        room, keypads = _make_room_for_keypads(room, grid, fonts.size, count)
    screen = _largest_screen(room, grid)
    if screen.width < grid[0]:
        screen = _largest_screen(room, scene.picture.shape)
    used = screen.unionall(keypads)
    header = Rect(stage.topleft, (stage.width, used.top - stage.top))
    footer = Rect(stage.left, used.bottom, stage.width, stage.bottom - used.bottom)
    return Layout(stage, screen, header, footer, keypads, panel_box, tray_box)


def _make_room_for_keypads(
    stage: Rect, grid: tuple[int, int], gap: int, count: int
) -> tuple[Rect, list[Rect]]:
    """Beside the screen or under it, whichever leaves the screen larger."""
    side = min(max(stage.size) // 4 + gap, min(stage.size) // count)
    beside, above = stage.copy(), stage.copy()
    choices = (beside, _cut_right(beside, side)), (above, _cut_bottom(above, side))
    room, strip = max(choices, key=lambda choice: _largest_screen(choice[0], grid).width)
    keypad = Rect(0, 0, max(side - 2 * gap, 4), max(side - 2 * gap, 4))
    keypad.center = strip.center
    shifts = [(2 * number + 1 - count) * side // 2 for number in range(count)]
    return room, [keypad.move((0, shift) if room is beside else (shift, 0)) for shift in shifts]


def _largest_screen(room: Rect, grid: tuple[int, int]) -> Rect:
    """A whole multiple of the grid, so that all pixels are alike, if even one fits."""
    scale = min(room.width / grid[0], room.height / grid[1])
    scale = int(scale) or scale
    screen = Rect(0, 0, int(grid[0] * scale), int(grid[1] * scale))
    screen.center = room.center
    return screen


def _cut_right(box: Rect, width: int) -> Rect:
    box.width -= width
    return Rect(box.right, box.top, width, box.height)


def _cut_bottom(box: Rect, height: int) -> Rect:
    box.height -= height
    return Rect(box.left, box.bottom, box.width, height)


def draw_scene(surface: Surface, layout: Layout, scene: Scene, fonts: Fonts) -> None:
    surface.fill(scene.surround, layout.stage)
    draw_screen(surface, layout.screen, scene)
    if scene.buzzer:
        thick = fonts.size * 2 // 3
        pygame.draw.rect(surface, scene.buzzer, layout.screen.inflate(2 * thick, 2 * thick), thick)
    if scene.keypad:
        for number, box in enumerate(layout.keypads):
            draw_keypad(surface, box, scene.keypad, number)
    if layout.tray:
        draw_tray(surface, layout.tray, scene, fonts)
    if layout.panel and scene.inspection:
        draw_panel(surface, layout.panel, scene, scene.inspection, fonts)
    room = layout.footer.copy()
    if scene.status and not layout.panel:
        draw_badge(surface, room, scene.status, ERROR if scene.report else ACCENT, fonts)
    if scene.recording_gif:
        draw_badge(surface, room, "GIF", ERROR, fonts)
    if scene.notice:
        draw_notice(surface, room, scene.notice, fonts)


def draw_screen(surface: Surface, box: Rect, scene: Scene, before: Picture | None = None) -> None:
    """Enlarging takes much of a frame's time, so rows that are as they were `before` are spared."""
    if not box:
        return
    picture, (columns, rows) = scene.picture, scene.picture.size
    part, pitch = Rect(0, 0, columns, rows), box.height / rows
    if before and before.size == picture.size and box.height % rows == 0:
        old, new = (np.frombuffer(each.pixels, np.uint8) for each in (before, picture))
        changed = (old != new).nonzero()[0] // (3 * columns)
        part.top, part.height = int(changed[0]), int(changed[-1] - changed[0] + 1)
    top, height = box.top + round(part.top * pitch), round(part.height * pitch)
    band = surface.subsurface(box.left, top, box.width, height)
    pixels = pygame.image.frombuffer(picture.pixels, picture.size, "RGB").subsurface(part)
    pygame.transform.scale(pixels.convert(surface), band.size, band)
    if scene.lines != "none" and pitch >= 3:
        _draw_lines(band, part.size, scene.lines == "grid")


def _draw_lines(band: Surface, size: tuple[int, int], is_grid: bool) -> None:
    """Darken the lower edge of each row of pixels, and for a grid the right of each column."""
    width, height = band.width / size[0], band.height / size[1]
    thick = max(int(height / (10 if is_grid else 3)), 1)
    for row in range(1, size[1] + 1):
        band.fill(_LINE_SHADE, (0, row * height - thick, band.width, thick), pygame.BLEND_MULT)
    for column in range(1, size[0] + 1) if is_grid else ():
        band.fill(_LINE_SHADE, (column * width - thick, 0, thick, band.height), pygame.BLEND_MULT)
