"""The VP-590 colour board of CHIP-8X: a colour for each zone of lit pixels, and one behind them.

Its memory has 32 rows of 8 cells, each 8 pixels wide. In coarse mode only every fourth row is used.
"""

from chip8.machine.state import FLAG, declare

BLUE = 2


class ColorBoard:
    STATE = declare(
        cells=range(8),
        is_fine=FLAG,
        background=range(4),
        shown_cells=range(8),
        shown_background=range(4),
    )

    def __init__(self) -> None:
        self.cells = [BLUE] + [0] * 255
        self.is_fine = False
        self.background = 0
        self.shown_cells = [0] * 256  # What the last picture had, for every row.
        self.shown_background = 0

    def paint(self, cell: int, color: int, is_fine: bool) -> None:
        """The latest write sets the mode of the whole screen."""
        self.is_fine = is_fine
        self.cells[self.cell_in_use(cell)] = color & 7

    def next_background(self) -> None:
        self.background = (self.background + 1) & 3

    def show(self) -> None:
        for cell in range(256):
            self.shown_cells[cell] = self.cells[self.cell_in_use(cell)]
        self.shown_background = self.background

    def cell_in_use(self, cell: int) -> int:
        return cell & (0b11111_111 if self.is_fine else 0b11100_111)
