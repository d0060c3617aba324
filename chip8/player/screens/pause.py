"""A menu beside a picture of the game: the pause menu, and the offer to continue a game."""

from pygame import Rect

from chip8.player.screens.commands import CommandQueue
from chip8.player.view.painter import BUTTON_HEIGHT, GAP, Grid, Link, Painter
from chip8.player.view.scene import Picture
from chip8.player.view.stack import Screen


class GameMenu(Screen):
    def __init__(self, title: str, picture: Picture, caption: str, links: list[Link]) -> None:
        super().__init__()
        self._title = title
        self._picture = picture
        self._caption = caption
        self._links = links
        self.focus.name = links[0].label

    def draw(self, painter: Painter) -> None:
        body, gap = painter.page(self._title, Link("Back", self.back), []), painter.em(GAP)
        body.height -= gap
        button, count = Rect(0, 0, painter.em(11), painter.em(BUTTON_HEIGHT)), len(self._links)
        room = Rect(body.left + button.width + 2 * gap, body.top, 0, body.height - painter.em(2))
        room.width = body.right - room.left
        shown = painter.picture(self._picture, room)
        painter.paragraph(self._caption, Rect(shown.left, shown.bottom + gap, room.width, 1))
        button.topleft = body.left, max(room.centery - count * (button.height + gap) // 2, body.top)
        grid = Grid(button, 1, gap)
        for index, link in enumerate(self._links):
            painter.button(link, grid.box(index))


class PauseMenu(GameMenu):
    commands = (*Screen.commands, "menu")

    def __init__(self, title: str, picture: Picture, queue: CommandQueue) -> None:
        links = queue.links("reset", "save_menu", "load_menu", "settings", "library", "quit")
        super().__init__(title, picture, "Paused", [Link("Continue", self.close), *links])


class ContinueMenu(GameMenu):
    """It opens before the game's first frame. Going back leads to the library."""

    def __init__(self, title: str, picture: Picture, time: str, queue: CommandQueue) -> None:
        links = [
            *queue.links("resume"),
            Link("Start afresh", self.close),
            *queue.links("load_menu"),
        ]
        super().__init__(title, picture, f"Last played: {time}", links)
        self._queue = queue

    def back(self) -> None:
        self._queue.give("library")
