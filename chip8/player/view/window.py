"""The window itself: opening it, its size, and putting a scene in it."""

import os
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from chip8.loading.colors import Color
from chip8.loading.settings import Settings
from chip8.player.quiet import quietly
from chip8.player.view import text
from chip8.player.view.help import render_help
from chip8.player.view.layout import Layout, arrange
from chip8.player.view.panel import Panel
from chip8.player.view.scene import Scene
from chip8.player.view.tray import draw_tray
from chip8.player.view.widgets import draw_badge, draw_keypad, draw_notice, keypad_keys
from octo.errors import InputError
from octo.text import printable

MARGIN = 16  # Around the screen in a new window. The visual buzzer shows there.

_INVISIBLE_DRIVERS = ("dummy", "offscreen", "evdev")
_SMALLEST_SIZE = (128, 64)
_READABLE_SIZE = (800, 480)  # A smaller window grows to this for the panel, a report or the help.
_SMALLEST_FONT = 12
_SHADE = (56, 56, 56)


class Window:
    def __init__(self, settings: Settings, scale: int | None, fullscreen: bool) -> None:
        """Raises InputError if there is no display."""
        _start_display()
        self._fullscreen = False
        self._drawn: Scene | None = None
        self._drawn_size = (0, 0)
        self._layout: Layout | None = None
        self._had_text = False
        self._help_card = lru_cache(1)(render_help)
        try:
            size = _first_size(settings, scale)
            self._window = pygame.Window(
                _title(settings), size, resizable=True, allow_high_dpi=True
            )
            self._window.minimum_size = _SMALLEST_SIZE
            self._window.set_icon(_icon())
            if fullscreen:
                self.toggle_fullscreen()
            self._window.get_surface()
        except pygame.error as error:
            pygame.display.quit()
            raise _no_display(str(error)) from None
        pygame.font.init()
        self.adapt(settings)

    def close(self) -> None:
        text.forget_fonts()
        self._window.destroy()
        pygame.display.quit()

    def adapt(self, settings: Settings) -> None:
        self._window.title = _title(settings)
        scale = 2 if settings.platform.has("schip10") else 1
        self._grid = _turned((64 * scale, 32 * scale), settings)
        self.forget_drawing()

    def toggle_fullscreen(self) -> bool:
        try:
            if self._fullscreen:
                self._window.set_windowed()
            else:
                self._window.set_fullscreen(desktop=True)
        except pygame.error as error:
            raise InputError(f"cannot change to or from full screen: {error}") from None
        self._fullscreen = not self._fullscreen
        return self._fullscreen

    def key_at(self, position: tuple[int, int]) -> int | None:
        """The on-screen key under the mouse."""
        keypad = self._layout and self._layout.keypad
        if not keypad:
            return None
        point = [coordinate * self._density() for coordinate in position]
        return next((key for key, cap in keypad_keys(keypad) if cap.collidepoint(point)), None)

    def forget_drawing(self) -> None:
        self._drawn = None

    def draw(self, scene: Scene) -> None:
        has_text = bool(scene.inspection or scene.report or scene.shows_help)
        if has_text and not self._had_text:
            self._grow_to_readable()
        self._had_text = has_text

        surface = self._window.get_surface()
        before = self._drawn if surface.size == self._drawn_size else None
        if scene == before:
            return
        covered = scene.notice or scene.status or scene.filming or has_text
        if (
            before
            and self._layout
            and not covered
            and scene == before._replace(pixels=scene.pixels)
        ):
            _draw_screen(surface, self._layout, scene, self._font_size(surface))
        else:
            self._layout = self._draw_all(surface, scene)
        self._drawn, self._drawn_size = scene, surface.size
        self._window.flip()

    def _draw_all(self, surface: Surface, scene: Scene) -> Layout:
        fonts = text.fonts_of_size(self._font_size(surface))
        grid = max(self._grid, scene.size)  # A loaded state may bring another platform.
        layout = arrange(surface.get_rect(), scene, grid, fonts)
        surface.fill(scene.surround, layout.stage)
        _draw_screen(surface, layout, scene, fonts.size)
        if layout.keypad and scene.keypad is not None:
            draw_keypad(surface, layout.keypad, scene.keys.keypad, scene.keypad)
        if layout.tray:
            draw_tray(surface, layout.tray, scene, fonts)
        if layout.panel and scene.inspection:
            panel = Panel(surface, layout.panel, fonts)
            keys = scene.keys.recovering if scene.report else scene.keys.stepping
            panel.draw(scene.inspection, scene.status, bool(scene.report), keys)
        elif scene.status:
            color = text.ERROR if scene.report else text.ACCENT
            draw_badge(surface, layout.stage, scene.status, color, fonts)
        if scene.filming:
            draw_badge(surface, layout.stage, "GIF", text.ERROR, fonts, right=True)
        if scene.shows_help:
            surface.fill(_SHADE, special_flags=pygame.BLEND_RGB_MULT)
            card = self._help_card(scene.keys, surface.size, fonts.size)
            surface.blit(card, card.get_rect(center=surface.get_rect().center))
        if scene.notice:
            place = surface.get_rect() if scene.shows_help else layout.stage
            draw_notice(surface, place, scene.notice, fonts)
        pygame.mouse.set_visible(not self._fullscreen or scene.keypad is not None)
        return layout

    def _density(self) -> float:
        """Pixels for each of the desktop's points: 2 on a Retina display."""
        return self._window.get_surface().width / self._window.size[0]

    def _font_size(self, surface: Surface) -> int:
        density = self._density()
        extent = min(max(surface.size) / 1.9, min(surface.size)) / density
        return round(max(7 + extent / 80, _SMALLEST_FONT) * density)

    def _grow_to_readable(self) -> None:
        width, height = self._window.size
        least = _READABLE_SIZE if width >= height else _READABLE_SIZE[::-1]
        desktop = pygame.display.get_desktop_sizes()[0]
        wanted = max(width, min(least[0], desktop[0])), max(height, min(least[1], desktop[1]))
        if wanted != (width, height) and not self._fullscreen:
            self._window.size = wanted


def _start_display() -> None:
    try:
        with quietly():
            pygame.display.init()
    except pygame.error as error:
        raise _no_display(str(error)) from None
    driver = pygame.display.get_driver()
    asked_for = os.environ.get("SDL_VIDEODRIVER", "").lower().split(",")
    if driver in _INVISIBLE_DRIVERS and driver not in asked_for:
        pygame.display.quit()
        raise _no_display("there is no display")
    if driver == "x11":
        # X can show our pixels as they are. Through OpenGL they may pass a slow software renderer.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def _no_display(cause: str) -> InputError:
    return InputError(f"cannot open a window: {cause}; `chip8 run` works without one")


def _title(settings: Settings) -> str:
    return f"{printable(settings.title)[:200]} - CHIP-8"


def _turned(size: tuple[int, int], settings: Settings) -> tuple[int, int]:
    return size[::-1] if settings.rotation % 180 else size


def _first_size(settings: Settings, scale: int | None) -> tuple[int, int]:
    width, height = _turned((64, 32), settings)
    if scale is None:
        across, down = pygame.display.get_desktop_sizes()[0]
        most = min(across * 0.85 / width, down * 0.8 / height, max(16, down / 68))
        scale = max(int(most), 2)
    if settings.platform.has("schip10"):
        scale = max(scale // 2, 1) * 2  # High resolution needs half of it to be whole.
    return width * scale + 2 * MARGIN, height * scale + 2 * MARGIN


def _draw_screen(surface: Surface, layout: Layout, scene: Scene, font_size: int) -> None:
    screen = layout.screen
    if not screen:
        return
    pixels = pygame.image.frombuffer(scene.pixels, scene.size, "RGB").convert(surface)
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


def _icon() -> Surface:
    """A cross of lights."""
    icon = Surface((64, 64))
    icon.fill(text.PANEL)
    for index in range(9):
        row, column = divmod(index, 3)
        color = text.ACCENT if 1 in (row, column) else text.RAISED
        icon.fill(color, Rect(4 + column * 20, 4 + row * 20, 16, 16))
    return icon
