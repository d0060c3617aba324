"""Writes listings as hobbyists keep them, in many styles, and spoils them as typists do."""

import random
import re
from dataclasses import dataclass

REMARKS = [
    *("ADD", "FACE", "10", "BEEF", "DEAD", "10 lives", "ADD 1 to V0", "FACE left", "1000 points"),
    *("Set V0 = 12", "V1=00", "GO 0208", "draw the ball", "I=020A", "BAD move", "A new game"),
    *("2nd player", "be quick", "Call 0300", "add", "face", "", "", ""),
]
LABELS = ["LOOP", "MAIN", "ADD", "FACE", "L1", "L204", "DRAW", "BEEF", "FOOD", "SUB2", "DATA"]
OPENINGS = [
    [],
    ["BOUNCE", "by A. Reader, 1979", "", "200 points win. Load it at 0200, and press A.", ""],
    ["Pong", "1978 was a good year.", "0200 to 02FF hold the code.", "", "ADDR  CODE  REMARKS"],
]
ASIDES = ["", "Draw the paddles", "; subroutines", "Page 2", "ADD UP THE SCORE", "- 3 -"]
ENDINGS = [
    [],
    ["", "Have fun!"],
    ["", "END", "", "Copyright 1979", "10 points for each hit.", "FACE the wall to win."],
    ["", "0E00 to 0EFF are used for scratch.", "V0 is the score"],
]


@dataclass
class Listing:
    rom: bytes
    lines: list[str]
    code: list[int]  # Indices of the lines that hold data.
    last_address: int  # Index of the last line with an address.
    data_at: dict[int, tuple[int, int]]  # Where each line's data starts and ends.


def write_listing(seed, lengths=range(6, 40)):
    dice = random.Random(seed)
    pick = dice.choice
    row_size = pick([2, 2, 2, 2, 8, 16])
    in_bytes = dice.random() < (0.1 if row_size == 2 else 0.5)
    address_format = pick(["{:04X}", "{:04X}", "{:03X}", "{:04X}:", "0x{:04X}", "${:03X}"])
    short = address_format == "{:04X}" and row_size == 2 and not in_bytes and dice.random() < 0.4
    space = pick([" ", "  ", "\t"])
    labels = pick([None, ":", ""]) if row_size == 2 and not in_bytes else None
    aligned = labels is not None and space != "\t" and dice.random() < 0.6
    marker = pick([None, "", "", "-- ", "; ", "// ", "# ", ".. ", ";"])
    label_tab = labels is not None and space == "\t" and dice.random() < 0.6
    lower = dice.random() < 0.2

    rom, lines, code, data_at = b"", list(pick(OPENINGS)), [], {}
    count, unaddressed, last_address = pick(lengths), 0, 0
    for index in range(count):
        address = 0x200 + len(rom)
        data = dice.randbytes(row_size)
        if row_size == 2:
            data = bytes([pick([0x12, 0x22, 0x31, 0x60, 0x6A, 0x70, 0xA2, 0xC1, 0xD0]), data[1]])
        if index > 4 and row_size == 2 and not in_bytes and not unaddressed and dice.random() < 0.1:
            unaddressed = dice.randrange(1, 4)
        where = address_format.format(address)
        if short and address % 16:
            where = f"  {address & 0xFF:02X}"
        label = ""
        if labels is not None and not unaddressed and dice.random() < 0.2:
            label = pick(LABELS) + labels
        remark = pick(REMARKS) if marker is not None and row_size == 2 else ""
        if unaddressed:
            unaddressed -= 1
            data, remark = bytes([pick([0xF0, 0x3C, 0x80, 0xFF]), data[1]]), ""
            where = " " * len(where)
        else:
            last_address = len(lines)
        head = where + space + (f"{label:7}" if aligned else label + space * bool(label))
        if label_tab and not label:
            head += "\t"
        digits = data.hex(" ", 1 if in_bytes else 2).upper()
        line = head + digits + (space + marker + remark if remark else "")
        code.append(len(lines))
        data_at[len(lines)] = len(head), len(head) + len(digits)
        lines.append(line.lower() if lower else line)
        rom += data
        if not unaddressed and index < count - 1 and dice.random() < 0.06:
            lines += ["", pick(ASIDES)]
    return Listing(rom, lines + pick(ENDINGS), code, last_address, data_at)


def spoil(listing, seed):
    """The text with one slip that addresses can reveal, and the index of the line it is on."""
    dice = random.Random(seed)
    lines = list(listing.lines)
    slip = dice.choice(["skip", "double", "letter", "stray", "drop", "extra", "address"])
    if slip in ("skip", "double", "address"):
        # After the last address, nothing can show that a line was skipped or doubled.
        index = dice.choice([index for index in listing.code if index < listing.last_address])
    else:
        index = dice.choice([*listing.code, *listing.code[-1:] * 5, *listing.code[:1] * 3])
    line = lines[index]
    start, end = listing.data_at[index]
    if slip == "address" and not line[:start].strip():
        slip = "skip"
    at = dice.choice([at for at in range(start, end) if line[at] != " "])
    if slip == "skip":
        del lines[index]
    elif slip == "double":
        lines.insert(index, line)
    elif slip == "address":
        at = re.match(r"\s*(0x|\$)?\w+", line).end() - dice.choice([1, 2])
        other = dice.choice([digit for digit in "0123456789ABCDEFO" if digit != line[at].upper()])
        lines[index] = line[:at] + other + line[at + 1 :]
    else:
        typed = {"letter": dice.choice("Ol"), "stray": dice.choice("GSZ"), "drop": ""}
        lines[index] = line[:at] + typed.get(slip, line[at] * 2) + line[at + 1 :]
    return "\n".join(lines), index, slip


def slip(lines, seed):
    """The text with a letter for a digit, a split or joined line or a stray bullet, on any line."""
    dice = random.Random(seed)
    lines = list(lines)
    filled = [index for index, line in enumerate(lines) if len(line.strip()) > 1]
    index = dice.choice(filled)
    line = lines[index]
    kind = dice.choice(["letter", "split", "join", "bullet"])
    if kind == "letter" and (digits := list(re.finditer("[0-9A-F]", line))):
        at = dice.choice(digits).start()
        lines[index] = line[:at] + dice.choice("OOolIGSZ") + line[at + 1 :]
    elif kind == "split":
        at = dice.randrange(1, len(line))
        lines[index] = line[:at] + dice.choice("\n ") + line[at:]
    elif kind == "join":
        lines[index : index + 2] = [" ".join(lines[index : index + 2])]
    else:
        at = dice.choice([0, 0, *(space.end() for space in re.finditer(r"\s+", line))])
        lines[index] = (
            line[:at] + dice.choice(["* ", "- ", "\u2022 ", "> ", "*", "\u2022"]) + line[at:]
        )
    return "\n".join(lines)
