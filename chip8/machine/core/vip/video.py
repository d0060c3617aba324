"""The CDP1861 video chip, whose place in the television field is the machine's clock.

A field has 262 lines of 14 machine cycles. Two lines before the 128 that it shows, the chip asks
for an interrupt. On each of those lines it stops the processor and takes eight bytes from R0. It
is the interrupt routine's job to set R0 back, so that each row of pixels fills several lines.

A frame ends after the last line shown, so the rest of that field counts as negative cycles.
"""

from chip8.machine.state import FLAG, QWORD, WORD, declare

from .cdp1802 import Cdp1802, Schedule

LINE = 14
FIELD = 262 * LINE
LINES_SHOWN = 128
INTERRUPT = 78 * LINE + 2
FIRST_LINE = 80 * LINE
FIRST_FETCH = FIRST_LINE + 4
FRAME_END = FIRST_LINE + LINES_SHOWN * LINE


class Video(Schedule):
    STATE = declare(
        cycle=range(-FIELD, 2 * FIELD),
        due=range(INTERRUPT, FRAME_END + 1),
        on=FLAG,
        showing=FLAG,
        lines=QWORD,
        row_height=range(1, 5),
        row_starts=range(LINES_SHOWN),
        last_address=WORD,
    )

    def __init__(self) -> None:
        self.cycle = 0
        self.due = INTERRUPT
        self.on = True
        self.showing = False  # Was it on at the last interrupt? If not, the picture is blank.

        self.lines = [0] * 128  # A bit for each pixel, with the leftmost highest.
        self.row_height = 4  # In lines.
        self.row_starts = 0  # The numbers of all lines that began a new row, ORed together.
        self.last_address = 0

    def start_at(self, cycle: int) -> None:
        """Begin the first frame at this cycle of a field whose interrupt has passed."""
        self.cycle, self.due = cycle, FRAME_END
        if cycle >= FRAME_END:
            self.cycle, self.due = cycle - FIELD, INTERRUPT

    def signals_border(self) -> bool:
        """EF1, which is true for four lines before the picture and for its last four."""
        before_first = FIRST_LINE - 4 * LINE <= self.cycle < FIRST_LINE
        return before_first or FRAME_END - 4 * LINE <= self.cycle < FRAME_END

    def frame_is_over(self) -> bool:
        return self.due == FRAME_END

    def act(self, cpu: Cdp1802, now: int) -> bool:
        """Do what is due. Does the chip ask for an interrupt?

        The processor can be stopped only between two instructions, and `now` is the first chance.
        """
        if self.due > FIRST_LINE:
            self.scan_line(cpu, now)
            return False
        if self.due == INTERRUPT:
            self.showing, self.row_starts = False, 0
        if now >= FIRST_LINE:
            self.due = FIRST_FETCH if self.showing else FRAME_END
            return False
        self.due = now + 1  # The request stands until the first line.
        self.showing = self.showing or self.on
        return self.on

    def scan_line(self, cpu: Cdp1802, now: int) -> None:
        """A line stays dark if a long instruction makes the chip miss its moment."""
        line = (self.due - FIRST_LINE) // LINE
        address, pixels = cpu.r[0], 0
        if now - self.due < 2:
            pixels = cpu.direct_read()
            self.cycle += 8
        if line and (address != self.last_address or pixels != self.lines[line - 1]):
            self.row_starts |= line
        self.lines[line], self.last_address = pixels, address

        self.due = min(self.due + LINE, FRAME_END)
        if self.due == FRAME_END:
            self.row_height = 1 if self.row_starts & 1 else 2 if self.row_starts & 2 else 4

    def scan_page(self, cpu: Cdp1802, page: int) -> None:
        """Take the whole picture as the built-in routine shows it: one page, four lines a row."""
        cpu.r[0] = page << 8
        for row in range(32):
            self.lines[row * 4] = cpu.direct_read()
        self.row_height = 4
        self.due = FRAME_END

    def next_frame(self) -> None:
        self.cycle -= FIELD
        self.due = INTERRUPT
