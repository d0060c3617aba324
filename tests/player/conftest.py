"""Runs the real `chip8 play` on a thread, in step with the test and on a clock of our own."""

import queue
import threading
from pathlib import Path

import pytest

from chip8.loading.settings import database
from chip8.player.game import pacing
from chip8.player.input.keymap import SCANCODES
from chip8.player.view import canvas
from chip8.player.view.canvas import Canvas
from chip8.player.view.painter import Painter
from chip8.player.view.text import Face
from chip8.player.window import GameWindow

import pygame  # isort: skip

_HUNG_SECONDS = 60


class User:
    """Each `tick` lets the event loop go round once. In between, it stands still."""

    def __init__(self, cli, monkeypatch):
        self.time = 0.0
        self.cost_of_a_glance = 0.0  # Added at each look at the clock, to act a slow computer.
        self.result = None
        self.snapshots = {}  # After each frame, by its number.
        self._cli = cli
        self._turns = queue.Queue()
        self._go = threading.Semaphore(0)
        self._running = False
        monkeypatch.setattr(pacing, "now", self.now)
        monkeypatch.setattr(pacing, "sleep", self.sleep)
        self._words = []  # Each text that the window shows, with its box.
        _spy(monkeypatch, Canvas, "draw", self._drawing)
        for owner, name in ((canvas, "draw_scene"), (Painter, "page"), (Painter, "dialog")):
            _spy(monkeypatch, owner, name, lambda *_: self._words.clear())
        _spy(monkeypatch, Face, "draw", self._writing)
        _spy(monkeypatch, GameWindow, "show", self._showing)
        _spy(monkeypatch, GameWindow, "frame_ended", self._frame_ended)

    def now(self):
        self.time += self.cost_of_a_glance
        return self.time

    def sleep(self, seconds):
        self.time += seconds
        self._turns.put(None)
        self._go.acquire()

    def start(self, *arguments, stdin=None):
        def run():
            try:
                self._turns.put(self._cli("play", *arguments, stdin=stdin))
            except BaseException as error:
                self._turns.put(error)

        self.result, self._running, self.snapshots = None, True, {}
        threading.Thread(target=run, daemon=True).start()
        self._await_turn()
        return self

    def play(self, source, *options):
        Path("game.8o").write_text(source, encoding="utf-8")
        return self.start("game.8o", "--scale", 2, *options)

    def tick(self, count=1):
        for _ in range(count):
            assert self._running, "the window has closed"
            self._go.release()
            self._await_turn()

    def quit(self):
        if self._running:
            self.post(pygame.QUIT)
            self.tick()
        return self.result

    def post(self, kind, **attributes):
        pygame.event.post(pygame.Event(kind, attributes))

    def press(self, name, letter=None, mod=0):
        """`name` is the place on a US keyboard, and `letter` what the layout makes of it."""
        key = ord(letter or name) if len(letter or name) == 1 else 0
        self.post(pygame.KEYDOWN, scancode=SCANCODES[name], key=key, mod=mod)

    def release(self, name):
        self.post(pygame.KEYUP, scancode=SCANCODES[name], key=0, mod=0)

    def tap(self, *names, **details):
        for name in names:
            self.press(name, **details)
            self.release(name)
            self.tick()

    def hold(self, name, ticks):
        self.press(name)
        self.tick(ticks)
        self.release(name)

    def point(self, position):
        self.post(pygame.MOUSEMOTION, pos=position)
        self.tick()

    def click(self, target):
        """At a place, or on the first text that starts with these words."""
        if isinstance(target, str):
            target = self.box(target).center
        self.post(pygame.MOUSEMOTION, pos=target)
        self.post(pygame.MOUSEBUTTONDOWN, button=1, pos=target)
        self.post(pygame.MOUSEBUTTONUP, button=1, pos=target)
        self.tick(2)

    def box(self, words):
        boxes = [box for text, box in self._words if text.startswith(words)]
        assert boxes, f"{words!r} is not among {self.words}"
        return boxes[0]

    def write(self, text):
        self.post(pygame.TEXTINPUT, text=text)
        self.tick(2)

    def scroll(self, notches):
        self.post(pygame.MOUSEWHEEL, precise_y=-notches)
        self.tick(15)

    def push(self, *buttons, pad=1):
        for name in buttons:
            button = getattr(pygame, f"CONTROLLER_BUTTON_{name.upper()}")
            for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                self.post(kind, instance_id=pad, button=button)
            self.tick(2)

    def resize(self, width, height):
        self.window.size = width, height
        self.tick()

    @property
    def pixels(self):
        """What the window shows, as [y, x, colour]."""
        return pygame.surfarray.array3d(self.window.get_surface()).swapaxes(0, 1)

    @property
    def words(self):
        return [text for text, _ in self._words]

    def sees(self, text):
        return text in " ".join(self.words)

    @property
    def notice(self):
        return self.scene.notice.text if self.scene.notice else ""

    def _await_turn(self):
        outcome = self._turns.get(timeout=_HUNG_SECONDS)
        if outcome is not None:
            self._running, self.result = False, outcome
        if isinstance(outcome, BaseException):
            raise outcome

    def _drawing(self, drawn_on, scene, screens):
        self.window, self.scene = drawn_on._window, scene

    def _writing(self, face, surface, text, color, x, y):
        box = pygame.Rect(x, y, face.width(text), face.line_height)
        if surface.get_clip().collidepoint(box.center):
            self._words.append((text, box))

    def _showing(self, _, machine, *status):
        self.machine = machine

    def _frame_ended(self, _, machine):
        self.snapshots[machine.frames] = machine.snapshot()


def _spy(monkeypatch, owner, name, watch):
    original = getattr(owner, name)

    def watched(*arguments, **options):
        watch(*arguments)
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, watched)


@pytest.fixture
def user(cli, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")  # Closing a device takes real time.
    monkeypatch.setattr(database, "URL", "no test is to download it")
    user = User(cli, monkeypatch)
    yield user
    user.quit()
