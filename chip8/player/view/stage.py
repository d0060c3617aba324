"""Draws a scene: the game's picture and what stands around it."""

import pygame
from pygame import Surface

from chip8.loading.settings.presentation import Color
from chip8.player.view.layout import Layout
from chip8.player.view.panel import Panel
from chip8.player.view.scene import Scene
from chip8.player.view.text import ACCENT, ERROR, Fonts
from chip8.player.view.tray import draw_tray
from chip8.player.view.widgets import draw_badge, draw_keypad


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
    if scene.filming:
        draw_badge(surface, layout.stage, "GIF", ERROR, fonts, right=True)


def draw_screen(surface: Surface, layout: Layout, scene: Scene, font_size: int) -> None:
    screen = layout.screen
    if not screen:
        return
    pixels = pygame.image.frombuffer(scene.still.pixels, scene.still.size, "RGB").convert(surface)
    pygame.transform.scale(pixels, screen.size, surface.subsurface(screen))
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
