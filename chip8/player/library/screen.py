"""The library: games as a grid of thumbnails, and the way to other folders."""

import math
import os
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from string import ascii_uppercase, digits

from pygame import Rect

from chip8.loading.files.archives import is_collection
from chip8.loading.settings.about import About
from chip8.player.library.previews import Preview, Previewer
from chip8.player.library.shelves import Shelf, folder_shelves, home_shelves
from chip8.player.library.tiles import draw_folder, draw_game, draw_search, game_height
from chip8.player.screens.commands import CommandQueue
from chip8.player.view.painter import BUTTON_HEIGHT, GAP, Grid, Link, Painter
from chip8.player.view.stack import Screen
from chip8.player.view.text import ACCENT, DIM

_NARROWEST_TILE = 11
_MOST_COLUMNS = 5
_HEADING, _FOLDER, _GUTTER = 1.9, 2.6, 0.6
_LONGEST_QUERY = 60
_LETTERS = ascii_uppercase + digits
_NARROWEST_LETTER = 2.2


class LibraryScreen(Screen):
    """It is kept while games play, so that it opens where it was left."""

    takes_text = True

    def __init__(self, queue: CommandQueue, play: Callable[[str], None]) -> None:
        super().__init__()
        self.is_open = False
        self.has_game_behind = False
        self._queue = queue
        self._play = play
        self.previewer = Previewer()
        self._folder: Path | None = None  # None on the library's home page.
        self._shelves: list[Shelf] = []
        self._found: list[Shelf] = []  # The shelves with only the files that match the search.
        self._in_view: list[str] = []
        self._query = ""
        self._shows_letters = False  # For searching by mouse or gamepad.

    def open(self, folder: str | None = None) -> None:
        """Raises InputError if the folder cannot be read."""
        if folder:
            self._browse(Path(os.path.abspath(folder)))  # noqa: PTH100 (keeps symbolic links)
        else:
            is_there = self._folder and os.path.exists(self._folder)  # noqa: PTH110 (never raises)
            self._list(self._folder if is_there else None)
        self.is_open = True

    @property
    def shows_guesses(self) -> bool:
        return any(preview.is_guessed for preview in self.previewer.previews.values())

    def close(self) -> None:
        self.previewer.stop()
        super().close()

    def back(self) -> None:
        if self._query or self._shows_letters:
            self._end_search()
        else:
            self._leave()

    def write(self, text: str) -> None:
        self._search((self._query + text).lstrip()[:_LONGEST_QUERY])

    def erase(self) -> None:
        self._search(self._query[:-1])

    def update(self) -> bool:
        games = (shelf.files for shelf in self._shelves if not shelf.holds_folders)
        has_news = self.previewer.work_on(chain(self._in_view, *games))
        if has_news and self._query:
            self._filter()
        return has_news

    def draw(self, painter: Painter) -> None:
        title = (self._folder.name or str(self._folder)) if self._folder else "Library"
        back = Link("Back" if self.has_game_behind else "Quit", self._leave)
        body = painter.page(title, back, self._queue.links("settings", "help"))
        top = self._draw_search_row(painter, body)
        if self._shows_letters:
            top = self._draw_letters(painter, Rect(body.left, top, body.width, 0))
        self._draw_shelves(painter, Rect(body.left, top, body.width, body.bottom - top))

    def _draw_search_row(self, painter: Painter, body: Rect) -> int:
        """Returns the y below it."""
        links = []
        if self._folder:
            links = [Link("Home", partial(self._browse, None))]
            if self._folder.parent != self._folder:
                links.append(Link("Up", partial(self._browse, self._folder.parent)))
        left, right = painter.buttons(links, *body.topleft), body.right
        extras = self._queue.links("database")
        if self._shows_letters:
            extras = [self._key("Space", partial(self.write, " ")), self._key("Erase", self.erase)]
        if extras:
            right -= painter.width_of(extras) + painter.em(GAP)
        field = Rect(left, body.top, right - left, painter.em(BUTTON_HEIGHT))
        lit = painter.hotspot("search", field, self._toggle_letters)
        count = _game_count(self._found)
        draw_search(painter, field, self._query, f"{count:,} game{'s' * (count != 1)}", lit)
        painter.buttons(extras, right + painter.em(GAP), body.top)
        return field.bottom + painter.em(GAP)

    def _draw_letters(self, painter: Painter, room: Rect) -> int:
        """Returns the y below them."""
        gap = painter.em(GAP / 2)
        rows = math.ceil(len(_LETTERS) * painter.em(_NARROWEST_LETTER) / room.width)
        columns = math.ceil(len(_LETTERS) / rows)
        size = (room.width + gap) // columns - gap, painter.em(BUTTON_HEIGHT)
        grid = Grid(Rect(room.topleft, size), columns, gap)
        for index, letter in enumerate(_LETTERS):
            painter.button(self._key(letter, partial(self.write, letter)), grid.box(index))
        return grid.bottom(len(_LETTERS))

    def _key(self, label: str, edit: Callable[[], None]) -> Link:
        """A button that edits the search. Unlike typing, it does not move the focus to a match."""

        def press() -> None:
            edit()
            self.focus.name = label

        return Link(label, press)

    def _toggle_letters(self) -> None:
        self._shows_letters = not self._shows_letters

    def _draw_shelves(self, painter: Painter, view: Rect) -> None:
        gap, heading = painter.em(_GUTTER), painter.em(_HEADING)
        fitting = max((view.width + gap) // (painter.em(_NARROWEST_TILE) + gap), 1)
        columns = min(fitting, _MOST_COLUMNS, max(_game_count(self._shelves), 3))
        width = (view.width + gap) // columns - gap
        grids, bottom = [], 0
        for shelf in self._found:
            height = painter.em(_FOLDER) if shelf.holds_folders else game_height(painter, width)
            grids.append(Grid(Rect(view.left, bottom + heading, width, height), columns, gap))
            bottom = grids[-1].bottom(len(shelf.files))

        self._in_view = []
        near = view.inflate(0, 2 * view.height)  # As far as a key can take the focus at once.
        with painter.scrolling(view, bottom) as top:
            for shelf, grid in zip(self._found, grids, strict=True):
                grid.first.move_ip(0, top)
                title = Rect(view.left, grid.first.top - heading, view.width, heading)
                painter.line(shelf.title, title, ACCENT, painter.bold)
                for index in grid.within(near, len(shelf.files)):
                    self._draw_item(painter, shelf, shelf.files[index], grid.box(index), view)
        if not self._found:
            text = "Nothing here matches that." if self._query else "There are no games here."
            painter.plain.center(painter.surface, text, DIM, view)

    def _draw_item(self, painter: Painter, shelf: Shelf, file: str, box: Rect, view: Rect) -> None:
        lit = painter.hotspot((shelf.title, file), box, partial(self._choose, file))
        if not box.colliderect(view):
            return
        if shelf.holds_folders:
            draw_folder(painter, box, Path(file).name or file, lit)
        else:
            self._in_view.append(file)
            # Until the preview arrives, the file's name stands in for it.
            preview = self.previewer.previews.get(file) or Preview(About.from_name(file))
            draw_game(painter, box, preview, lit)

    def _choose(self, file: str) -> None:
        if is_collection(file):
            self._browse(Path(file))
        else:
            self._play(file)

    def _leave(self) -> None:
        if self.has_game_behind:
            self.close()
        else:
            self._queue.give("quit")

    def _browse(self, folder: Path | None) -> None:
        self._list(folder)
        self._end_search()

    def _end_search(self) -> None:
        self._shows_letters = False
        self._search("")

    def _list(self, folder: Path | None) -> None:
        self._shelves = folder_shelves(folder) if folder else home_shelves()
        self._folder = folder
        self._filter()

    def _search(self, query: str) -> None:
        self._query = query
        self._filter()
        self.focus.to_top()

    def _filter(self) -> None:
        words = self._query.casefold().split()

        def matches(file: str) -> bool:
            text = file.rpartition(os.sep)[2]
            if preview := self.previewer.previews.get(file):
                about, platform = preview.about, preview.platform
                names = (platform.name, platform.title) if platform else ()
                text = " ".join([text, about.title, about.author, about.year, *names])
            return all(word in text.casefold() for word in words)

        found = (each._replace(files=list(filter(matches, each.files))) for each in self._shelves)
        self._found = [shelf for shelf in found if shelf.files]


def _game_count(shelves: list[Shelf]) -> int:
    return sum(len(shelf.files) for shelf in shelves if not shelf.holds_folders)
