"""The library: games as a grid of thumbnails, and the way to other folders."""

import math
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from string import ascii_uppercase, digits

from chip8.loading.files.archives import is_collection
from chip8.loading.files.finding import bundled_games
from chip8.loading.settings.about import About
from chip8.player.library.previews import Preview, Previewer
from chip8.player.library.shelves import Entry, Scan, completions, games_among, places
from chip8.player.library.tiles import FOLDERS, draw_folder, draw_game, draw_search, shelve
from chip8.player.screens.commands import CommandQueue
from chip8.player.view.box import Box
from chip8.player.view.painter import ACCENT, DIM, Link, Painter
from chip8.player.view.stack import ERASE, Screen
from chip8.storage.preferences import Preferences, change_list, read_preferences
from octo.errors import InputError

_LONGEST_QUERY = 300
_FILES_AT_FIRST, _FILES_PER_FRAME = 500, 60  # That a scan looks at.
_FRAMES_PER_LISTING = 20  # Sorting thousands of games in every frame would be too slow.
_LETTERS = ascii_uppercase + digits
_NARROWEST_LETTER = 2.4  # In ems, with its gap.


class LibraryScreen(Screen):
    """It is kept while games play, so that it opens where it was left."""

    takes_text = True
    is_dense = True

    def __init__(self, queue: CommandQueue, play: Callable[[str], None]) -> None:
        super().__init__()
        self.is_open = False
        self.has_game_behind = False
        self._queue = queue
        self._play = play
        self.previewer = Previewer()
        self._stored = Preferences()  # For its lists of games and folders.
        self._scans: dict[str, Scan] = {}  # Of the open folder, and of those that were added.
        self._folder: Path | None = None  # None on the library's home page.
        self._folders: list[str] = []  # Those to go to from here.
        self._shelves: dict[str, list[str]] = {}  # The files under each title.
        self._count = 0  # Of the different games on them.
        self._wanted: list[str] = []  # All that need a preview, the most urgent first.
        self._awaits_previews = False  # Of files that may prove to be copies, or no games.
        self._frames_outdated = 0  # Since something changed that the shelves do not show yet.
        self._in_view: list[str] = []
        self._query = ""
        self._shows_letters = False  # For searching by mouse or gamepad.

    def open(self, folder: str | None = None) -> None:
        """Raises InputError if the folder cannot be read."""
        if folder:
            self._browse(Path(os.path.abspath(folder)))  # noqa: PTH100 (keeps symbolic links)
        else:
            is_there = self._folder and os.path.exists(self._folder)  # noqa: PTH110 (never raises)
            self._scan(self._folder if is_there else None)
            self._list()
        self.is_open = True

    def add_folder(self, *, is_listed: bool = True) -> None:
        """Add the open folder to the library, or take it out."""
        change_list("folders", str(self._folder), is_listed=is_listed)
        self._stored = read_preferences()

    @property
    def shows_guesses(self) -> bool:
        return any(preview.is_guessed for preview in self.previewer.previews.values())

    def close(self) -> None:
        self.previewer.stop()
        super().close()

    def back(self) -> None:
        if self._query or self._shows_letters:
            self._end_search()
        elif self.has_game_behind:
            self.close()
        else:
            self.focus.name = "Quit"  # One Escape too many must not end the program.

    def write(self, text: str) -> None:
        if text == "*":
            self._toggle_favourite()
        else:
            query = self._query[:-1] if text == ERASE else self._query + text
            self._search(query.lstrip()[:_LONGEST_QUERY])

    def take_press(self, device: str, name: str) -> bool:
        if (device, name) == ("gamepad", "y"):
            self._toggle_favourite()
        return False

    def update(self) -> bool:
        has_news = self.previewer.work_on(chain(self._in_view, self._wanted))
        scan = next((scan for scan in self._scans.values() if not scan.is_done), None)
        if scan:
            scan.advance(_FILES_PER_FRAME)
        if self._frames_outdated or scan or (has_news and (self._query or self._awaits_previews)):
            self._frames_outdated += 1
        if is_due := self._frames_outdated > _FRAMES_PER_LISTING:
            self._list()
        return has_news or is_due

    def draw(self, painter: Painter) -> None:
        title = (self._folder.name or str(self._folder)) if self._folder else "Library"
        back = Link("Back", self.close) if self.has_game_behind else self._queue.links("quit")[0]
        body = painter.page(title, back, self._queue.links("settings", "help"))
        self._draw_search_row(painter, body.cut_top(painter.button_height, painter.gap))
        if self._shows_letters:
            rows = math.ceil(len(_LETTERS) * painter.em(_NARROWEST_LETTER) / body.width)
            keys = [self._key(letter, letter) for letter in _LETTERS]
            painter.button_grid(keys, body, columns=math.ceil(len(keys) / rows))
        self._draw_shelves(painter, body)

    def _draw_search_row(self, painter: Painter, row: Box) -> None:
        links = []
        if self._folder:
            links = [Link("Home", partial(self._browse, None))]
            if self._folder.parent != self._folder:
                links.append(Link("Up", partial(self._browse, self._folder.parent)))
        extras = self._queue.links("database")
        if self._folder:
            is_added = str(self._folder) in self._stored.folders
            label = "Remove from library" if is_added else "Add to library"
            extras.append(Link(label, partial(self.add_folder, is_listed=not is_added), "adding"))
        if self._shows_letters:
            extras = [self._key("Space", " "), self._key("Erase", ERASE)]
        painter.buttons(row, links, extras)
        lit = painter.hotspot("search", row, self._toggle_letters)
        count = f"{self._count:,} game{'s' * (self._count != 1)}"
        draw_search(painter, row, self._query, count, lit)

    def _key(self, label: str, text: str) -> Link:
        """A button that edits the search. Unlike typing, it does not move the focus to a match."""

        def press() -> None:
            self.write(text)
            self.focus.name = label

        return Link(label, press)

    def _toggle_letters(self) -> None:
        self._shows_letters = not self._shows_letters

    def _draw_shelves(self, painter: Painter, view: Box) -> None:
        self._in_view = []
        for title, file, box in shelve(painter, view, self._shelves, lines=2):
            lit = painter.hotspot((title, file), box, partial(self._choose, file))
            if title == FOLDERS:
                draw_folder(painter, box, file, lit, is_added=file in self._stored.folders)
            elif box.colliderect(view):
                self._in_view.append(file)
                # Until the preview arrives, the file's name stands in for it.
                preview = self.previewer.previews.get(file) or Preview(About.from_name(file))
                color = ACCENT if file in self._stored.favourites else DIM if lit else None
                star = draw_game(painter, box, preview, lit, star=color)
                painter.hotspot((title, file), star, self._toggle_favourite, is_part=True)
        if not self._shelves:
            text = "Nothing here matches that." if self._query else "There are no games here."
            painter.center(text, view, DIM)

    def _choose(self, file: str) -> None:
        if is_collection(file):
            self._browse(Path(file))
        else:
            self._play(file)

    def _toggle_favourite(self) -> None:
        match self.focus.name:
            case (title, str(file)) if title != FOLDERS:
                change_list("favourites", file, is_listed=file not in self._stored.favourites)
                self._stored = read_preferences()
                self._list()

    def _browse(self, folder: Path | None) -> None:
        if folder and not (os.access(folder, os.R_OK) and is_collection(str(folder))):
            raise InputError(f"{folder}: this is not a folder that can be read")
        self._scan(folder)
        self._end_search()

    def _end_search(self) -> None:
        self._shows_letters = False
        self._search("")

    def _scan(self, folder: Path | None) -> None:
        self._folder = folder
        with suppress(InputError):  # The window has said so.
            self._stored = read_preferences()
        if folder:
            self._folders = completions(f"{folder}{os.sep}")[0][1:]
        else:
            self._folders = list(dict.fromkeys([*self._stored.folders, *places()]))
        roots = dict.fromkeys([*([str(folder)] if folder else []), *self._stored.folders])
        self._scans = {root: Scan(root, self._scans.get(root)) for root in roots}
        for scan in self._scans.values():
            scan.advance(max(_FILES_AT_FIRST // len(roots), _FILES_PER_FRAME))

    def _search(self, query: str) -> None:
        self._query = query
        self._list()
        # With no match, Enter must not fall on the button that quits.
        self.focus.to_top(None if self._shelves else "search")

    def _list(self) -> None:
        stored, query, previews = self._stored, self._query, self.previewer.previews
        ours = list(map(str, bundled_games().values()))
        scanned = [entry for scan in self._scans.values() for entry in scan.entries]
        if query.startswith("~") or "/" in query or os.sep in query:
            shelves = dict(zip((FOLDERS, "Games"), completions(query), strict=True))
        elif query:
            others = map(Entry.of, (*stored.favourites, *stored.recent, *ours))
            entries = {entry.file: entry for entry in (*others, *scanned)}
            shelves = {"Games": games_among(entries.values(), previews, query)}
        elif self._folder:
            games = games_among(self._scans[str(self._folder)].entries, previews)
            shelves = {FOLDERS: self._folders, "Games": games}
        else:
            shelves = {
                "Recent": [*stored.recent],
                "Favourites": [*stored.favourites],
                FOLDERS: self._folders,
                "Our games": ours,
                "In your folders": games_among(scanned, previews),
            }
        if self.focus.name == "search" and not (self._shelves or self._shows_letters):
            self.focus.name = None if any(shelves.values()) else "search"
        self._shelves = {title: files for title, files in shelves.items() if files}
        listed = [file for title in shelves if title != FOLDERS for file in shelves[title]]
        self._count, self._frames_outdated = len(set(listed)), 0
        unknown = [each.file for each in scanned if not (each.checksum or each.file in previews)]
        self._awaits_previews = bool(unknown)
        self._wanted = [*unknown, *listed, *(entry.file for entry in scanned)]
