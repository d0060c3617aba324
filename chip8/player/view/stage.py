"""Lays out a scene in a window of any size, and draws it: the game and what stands around it."""

from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from chip8.loading.settings.presentation import Color
from chip8.player.view.panels import Panel, draw_tray, least_panel_height, panel_width, tray_height
from chip8.player.view.scene import Scene
from chip8.player.view.text import ACCENT, ERROR, Fonts
from chip8.player.view.widgets import draw_badge, draw_keypad


class Layout(NamedTuple):
    stage: Rect  # The screen, the keypad and what surrounds them.
    screen: Rect
    game_right: int  # Where a keypad or the panel starts, or the window ends.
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
            panel_box = _cut_right(stage, min(panel_width(fonts), window.width // 2))
        else:
            panel_box = _cut_bottom(stage, min(least_panel_height(fonts), window.height * 2 // 3))
    if scene.report or scene.monitors:
        most = stage.height * (3 if scene.report else 2) // 5
        tray_box = _cut_bottom(stage, min(tray_height(scene, stage.width, fonts), most))
    room, keypads = stage.copy(), list[Rect]()
    if scene.keypad:
        room, keypads = _make_room_for_keypads(
            stage, grid, fonts.size, len(scene.keypad.labels) // 16
        )
    screen = _largest_screen(room, grid)
    if screen.width < grid[0]:
        screen = _largest_screen(room, scene.picture.shape)
    if keypads and keypads[0].left >= room.right:
        screen.centerx = (stage.left + keypads[0].left) // 2
    elif keypads:
        screen.centery = (stage.top + keypads[0].top) // 2
    return Layout(stage, screen.clamp(stage), room.right, keypads, panel_box, tray_box)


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
    draw_screen(surface, layout, scene, fonts.size)
    if scene.keypad:
        for number, box in enumerate(layout.keypads):
            draw_keypad(surface, box, scene.keypad, number)
    if layout.tray:
        draw_tray(surface, layout.tray, scene, fonts)
    if layout.panel and scene.inspection:
        panel = Panel(surface, layout.panel, fonts)
        panel.draw(scene.inspection, scene.status, bool(scene.report), scene.panel_keys)
    elif scene.status:
        draw_badge(surface, layout.stage, scene.status, ERROR if scene.report else ACCENT, fonts)
    if scene.recording_gif:
        draw_badge(surface, layout.stage, "GIF", ERROR, fonts, right=True)


def draw_screen(surface: Surface, layout: Layout, scene: Scene, font_size: int) -> None:
    screen = layout.screen
    if not screen:
        return
    pixels = pygame.image.frombuffer(scene.picture.pixels, scene.picture.size, "RGB")
    pygame.transform.scale(pixels.convert(surface), screen.size, surface.subsurface(screen))
    if scene.buzzer:
        _draw_buzzer(surface, layout, scene.buzzer, font_size * 2 // 3)


def _draw_buzzer(surface: Surface, layout: Layout, color: Color, thickness: int) -> None:
    """A frame around the screen, or a fine one within it where it fills the window."""
    frame = layout.screen.inflate(2 * thickness, 2 * thickness)
    if frame.clip(layout.stage) == layout.screen:
        frame, thickness = layout.screen, 2
    surface.set_clip(layout.stage)
    pygame.draw.rect(surface, color, frame, thickness)
    surface.set_clip(None)
