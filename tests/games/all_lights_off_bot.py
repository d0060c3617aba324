"""A player of All Lights Off that sees only the screen, and checks it against the model."""

import numpy as np
from games.all_lights_off_model import PRESETS, Puzzle, Settings
from games.console import DOWN, LEFT, RIGHT, A, B, arrows, common_font

GAME = "all_lights_off"
HINT, SOLVE, MENU = 1, 2, 3
WHITE = 3
SETTINGS_LINES = {
    name: 1 + 7 * number
    for number, name in enumerate(
        ["TIER", "PLAY", "WIDTH", "HEIGHT", "COLOURS", "PATTERN", "SEED", "RESET"]
    )
}
MARKER_LINES = [*SETTINGS_LINES.values(), *range(30, 59, 7)]


class View:
    """Where the cells of a board are on the screen."""

    def __init__(self, settings):
        self.settings = settings
        colours = settings.colours
        least_x = 6 if colours < 4 else 8 if colours <= 10 else 12 if colours <= 100 else 14
        pitch = min(124 // settings.width, 50 // settings.height, 15)
        self.pitch_x, self.pitch_y = max(pitch, least_x), max(pitch, min(least_x, 8))
        self.columns = min(settings.width, 124 // self.pitch_x)
        self.rows = min(settings.height, 50 // self.pitch_y)
        self.xs = 63 - self.columns * self.pitch_x // 2 + self.pitch_x * np.arange(self.columns)
        self.ys = 31 - self.rows * self.pitch_y // 2 + self.pitch_y * np.arange(self.rows)

    def first(self, screen):
        """The top left cell in view, from the bright parts of the scrollbars."""
        side = screen[32 - self.settings.height // 2 : 58, 127]
        bottom = screen[57, 64 - self.settings.width // 2 :]
        return int(np.argmax(side == WHITE)), int(np.argmax(bottom == WHITE))

    def cursor(self, screen):
        top = screen[np.ix_(self.ys, self.xs + self.pitch_x // 2)] == WHITE
        left = screen[np.ix_(self.ys + self.pitch_y // 2, self.xs)] == WHITE
        found = np.argwhere(top & left)
        return tuple((found[0] + self.first(screen)).tolist()) if len(found) == 1 else None

    def cells(self, screen):
        ys, xs = self.ys + self.pitch_y // 2, self.xs + self.pitch_x // 2
        if self.settings.colours <= 4:
            return screen[np.ix_(ys, xs)]
        return np.array([[self._number(screen, y, x) for x in xs] for y in ys])

    def _number(self, screen, y, x):
        reach = 2 * len(str(self.settings.colours - 1))
        face = screen[y - 2 : y + 3, x - reach : x + reach + 1]
        return int(common_font(GAME).read(face == 0 if face[0, 0] else face))


class Bot:
    def __init__(self, machine):
        self.machine = machine
        self.settings = Settings()
        self.view = self.puzzle = None
        self.screen = machine.screen
        self.wait(lambda: self.text(30, 0, 50) == ">PLAY")

    # Looking and pressing

    def text(self, y, left=0, right=128):
        return common_font(GAME).read(self.screen[y : y + 5, left:right]).replace("> ", ">")

    def wait(self, ready, limit=2000):
        """Run until the screen holds still and shows that the game wants a key."""
        for _ in range(limit):
            self.machine.run_frames(1)
            before, self.screen = self.screen, self.machine.screen
            if np.array_equal(before, self.screen) and ready():
                return
        raise AssertionError(f"stuck at {[self.text(y) for y in range(60)]}")

    def tap(self, key, ready, limit=2000):
        self.machine.press(key)
        self.machine.run_frames(2)
        self.machine.release(key)
        self.machine.run_frames(1)
        self.wait(ready, limit)

    def in_menu(self):
        return any(self.text(y, 0, 5) == ">" for y in MARKER_LINES)

    def in_game(self):
        return self.text(59).endswith("MENU") and self.view.cursor(self.screen) is not None

    # Menus

    def go_to(self, label):
        for _ in SETTINGS_LINES:
            if any(self.text(y).startswith(f">{label}") for y in MARKER_LINES):
                return
            self.tap(DOWN, self.in_menu)
        raise AssertionError(f"the menu has no {label}")

    def pick(self, label, ready):
        self.go_to(label)
        self.tap(A, ready)

    def value(self, name):
        return self.text(SETTINGS_LINES[name], 42, 80)

    def open_settings(self):
        if not self.in_menu():
            self.tap(MENU, self.in_menu)
        if not self.text(1, 6).startswith("TIER"):
            self.pick("SETTINGS", self.in_menu)

    @property
    def tier(self):
        return int(self.text(1, 24, 30))

    def adopt_settings(self):
        """Take the settings from the screen, after the game has chosen them."""
        sizes = (int(self.value(line)) for line in ("WIDTH", "HEIGHT", "COLOURS"))
        self.settings = Settings(*sizes, frozenset(self.previewed_pattern))

    def read_records(self):
        """Visit the page of records from a menu. Returns its lines, two for each record."""
        self.pick("RECORDS", lambda: self.text(59) == "PRESS ANY KEY")
        self.machine.run_frames(30)
        self.wait(lambda: True)
        lines = [
            (self.text(y), self.text(y + 6)) for y in (14, 29, 44) if self.screen[y, 16:20].any()
        ]
        self.tap(A, self.in_menu)
        return lines

    def dial(self, name, goal, choices):
        if self.value(name) != goal:
            self.go_to(name)
            start = choices.index(self.value(name)) if self.value(name) in choices else -1
            forward = (choices.index(goal) - start) % len(choices)
            back = len(choices) - forward
            for key in [LEFT] * back if start >= 0 and back < forward else [RIGHT] * forward:
                self.tap(key, self.in_menu)
        assert self.value(name) == goal

    def configure(self, settings):
        self.open_settings()
        self.dial("WIDTH", str(settings.width), [str(n) for n in range(2, 51)])
        self.dial("HEIGHT", str(settings.height), [str(n) for n in range(1, 51)])
        self.dial("COLOURS", str(settings.colours), [str(n) for n in range(2, 257)])
        names = {pattern: name for name, pattern in PRESETS.items()}
        if settings.pattern in names:
            self.dial("PATTERN", names[settings.pattern], list(PRESETS))
        else:
            self.edit_pattern(settings.pattern)
        assert self.previewed_pattern == settings.pattern
        self.settings = settings

    @property
    def previewed_pattern(self):
        return {(y - 2, x - 2) for y, x in np.argwhere(self.screen[10:40:6, 92:122:6]).tolist()}

    def edit_pattern(self, pattern):
        changes = sorted(self.previewed_pattern ^ pattern)
        editor = View(Settings(5, 5))

        def in_editor():
            return editor.cursor(self.screen) is not None

        self.pick("PATTERN", in_editor)
        for down, across in changes:
            for key in [*arrows(editor.cursor(self.screen), (down + 2, across + 2)), A]:
                self.tap(key, in_editor)
        assert {
            (y - 2, x - 2) for y, x in np.argwhere(editor.cells(self.screen)).tolist()
        } == pattern
        self.tap(B, self.in_menu)

    def key_in_seed(self, keys):
        self.open_settings()
        self.pick("SEED", lambda: self.text(58) == "0 X")
        for key in keys:
            self.tap(int(key, 16), lambda: self.text(58) == "0 X" or self.in_menu())

    def start(self, item="PLAY"):
        self.view = View(self.settings)
        if item == "PLAY" and not self.settings.mixes:
            self.pick(item, lambda: self.text(48) == "PRESS ANY KEY")
            self.tap(A, self.in_game)
        else:
            self.pick(item, self.in_game)
        self.seed = self.text(0, 79).removeprefix("SEED ")
        self.puzzle = Puzzle(self.settings, self.seed)
        self.moves = 0
        self.check()

    # Playing

    @property
    def cursor(self):
        return self.view.cursor(self.screen)

    @property
    def clock(self):
        return self.text(0, 53, 79)

    @property
    def results(self):
        """The win screen's verdict, moves, best moves, time and best time."""
        scores = [self.text(y, left, left + 24) for y in (37, 44) for left in (80, 104)]
        return self.text(18), *scores

    def check(self):
        if self.puzzle.solved:
            assert self.results[1] == str(min(self.moves, 65535))
            return
        top, left = self.view.first(self.screen)
        expected = self.puzzle.cells[top : top + self.view.rows, left : left + self.view.columns]
        assert np.array_equal(self.view.cells(self.screen), expected)
        assert self.text(0, 23, 45) == str(self.moves)

    def move_to(self, place):
        for key in arrows(self.cursor, place):
            self.tap(key, self.in_game)
        assert self.cursor == place

    def step(self, times):
        """Step the cursor's cell forward, or back if negative, unless the game is won first."""
        place, direction = self.cursor, 1 if times > 0 else -1
        for _ in range(abs(times)):
            self.puzzle.press(place, direction)
            self.moves += 1
            self.tap(A if times > 0 else B, self.in_menu if self.puzzle.solved else self.in_game)
            if self.puzzle.solved:
                break
        self.check()

    def win_alone(self):
        """Undo the presses that the model says the seed made, to and fro along the rows."""
        places = np.argwhere(self.puzzle.tallies).tolist()
        for row, column in sorted(places, key=lambda p: (p[0], -p[1] if p[0] % 2 else p[1])):
            self.move_to((row, column))
            self.step(self.puzzle.remedy((row, column)))
            if self.puzzle.solved:
                return
        raise AssertionError("every tally is 0, yet the cells do not match")

    def win_by_hints(self):
        while not self.puzzle.solved:
            self.tap(HINT, self.in_game)
            _, direction, count = self.text(0, 79).split()
            times = {"STEP": 1, "BACK": -1}[direction] * int(count)
            assert times == self.puzzle.remedy(self.cursor) != 0
            self.step(times)

    def win_by_solver(self):
        """Watch the solver, which works in reading order."""
        for place in np.ndindex(self.puzzle.cells.shape):
            if not self.puzzle.solved:
                self.moves += abs(self.puzzle.remedy(place))
                self.puzzle.press(place, self.puzzle.remedy(place))
        self.tap(SOLVE, lambda: self.screen[37, 1] == 0 and self.text(30, 0, 5) == ">", 100_000)
        self.check()
