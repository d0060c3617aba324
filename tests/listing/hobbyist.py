"""Writes listings as hobbyists keep them, in many styles, and spoils them as typists do."""

import random
import re
from dataclasses import dataclass

REMARKS = [
    *("ADD", "FACE", "10", "BEEF", "DEAD", "10 lives", "ADD 1 to V0", "FACE left", "1000 points"),
    *("Set V0 = 12", "V1=00", "GO 0208", "draw the ball", "I=020A", "BAD move", "A new game"),
    *("add a face", "dead end", "a bad move", "1 up", "V0 to 10", "FF means none"),
    *("2nd player", "be quick", "Call 0300", "add", "face", "fade out", "2 players", "", "", ""),
]
LABELS = ["LOOP", "MAIN", "ADD", "FACE", "L1", "L204", "DRAW", "BEEF", "FOOD", "SUB2", "DATA"]
OPENINGS = [
    [],
    ["BOUNCE", "by A. Reader, 1979", "", "200 points win. Load it at 0200, and press A.", ""],
    ["Pong", "1978 was a good year.", "0200 to 02FF hold the code.", "", "ADDR  CODE  REMARKS"],
]
ASIDES = ["", "Draw the paddles", "; subroutines", "Page 2", "ADD UP THE SCORE", "- 3 -"]
ENDINGS = [[], ["", "Have fun!"], ["", "END", "", "; Copyright 1979", "Press any key to start."]]
SLIPS = ["skip", "double", "letter", "drop", "extra", "address", "split", "join", "bullet", "word"]


@dataclass
class Listing:
    rom: bytes
    lines: list[str]
    code_at: dict[int, tuple[int, int]]  # By line: where its code starts and ends.
    last_address: int  # The index of the last line with an address.
    is_plain: bool  # Its labels and remarks are marked, or stand in columns.


def write_listing(seed, lengths=range(4, 30)):
    dice = random.Random(seed)
    pick = dice.choice
    row_size = pick([2, 2, 2, 2, 4, 8])
    in_bytes = dice.random() < (0.1 if row_size == 2 else 0.5)
    address_format = pick(["{:04X}", "{:04X}", "{:03X}", "{:04X}:", "0x{:04X}", "${:03X}"])
    is_words = row_size == 2 and not in_bytes
    short = address_format == "{:04X}" and is_words and dice.random() < 0.4
    space, is_table = pick([" ", "  ", "\t"]), dice.random() < 0.5
    labels = pick([None, ":", ""]) if is_words else None
    marker = pick([None, "", "", "", "-- ", "; ", "// ", "# ", ".. ", ";"])
    case = pick([str, str, str, str.lower, str.upper])

    rom, lines, code_at = b"", list(pick(OPENINGS)), {}
    count, unaddressed, last_address, has_word = pick(lengths), 0, 0, False
    for index in range(count):
        address = 0x200 + len(rom)
        data = dice.randbytes(
            2 * dice.randint(1, row_size // 2) if index == count - 1 else row_size
        )
        if row_size == 2:
            data = bytes([pick(b"\x12\x22\x31\x60\x6a\x70\xa2\xc1\xd0\xda"), data[1]])
        if index > 4 and is_words and not unaddressed and dice.random() < 0.1:
            unaddressed = dice.randrange(1, 4)
        where = (
            f"  {address & 0xFF:02X}" if short and address % 16 else address_format.format(address)
        )
        label = (
            pick(LABELS) + labels if labels is not None and index and dice.random() < 0.2 else ""
        )
        # The first line always has a remark, which shows the listing's manner.
        remark = pick(REMARKS[: None if index else -3]) if marker is not None else ""
        if unaddressed:
            unaddressed -= 1
            data = bytes([pick([0xF0, 0x3C, 0x80, 0xFF]), data[1]])
            where, label, remark = " " * len(where), "", ""
        else:
            last_address = len(lines)
        has_word |= bool(remark) and data.hex()[:3].isalpha()  # `DABA  BE QUICK` may have a label.
        digits = data.hex(" ", 1 if in_bytes else 2).upper()
        if is_table:
            head = f"{where}  {label:{7 * (labels is not None)}}"
            gap = " " * (3 * row_size + 1 - len(digits))
        else:
            head, gap = where + space + label + space * bool(label), space
        code_at[len(lines)] = len(head), len(head) + len(digits)
        lines.append(case(head + digits + (gap + marker + remark if remark else "")))
        rom += data
        if not unaddressed and 0 < index < 4 and index < count - 1 and dice.random() < 0.06:
            lines += ["", pick(ASIDES)]
    is_plain = (is_table and not has_word) or (marker != "" and labels != "")
    return Listing(rom, lines + pick(ENDINGS), code_at, last_address, is_plain)


def spoil(listing, seed):
    """The text with one slip, on any line where something could show it."""
    dice = random.Random(seed)
    lines, slip = list(listing.lines), dice.choice(SLIPS)
    indices = list(listing.code_at)
    index = dice.choice([*indices, *indices[-1:] * 3])
    if slip in ("skip", "double", "word"):  # After the last address, these leave a sound listing.
        index = dice.choice([index for index in indices if index < listing.last_address])
    line, (start, end) = lines[index], listing.code_at[index]
    at = dice.choice([at for at in range(start, end) if line[at] != " "])
    if slip == "skip":
        del lines[index]
    elif slip == "double":
        lines.insert(index, line)
    elif slip == "word":
        lines[index] = line[:start] + line[start:end].split()[0] + " " + line[start:]
    elif slip == "address" and (address := re.match(r"\s*(0x|\$)?\w+", line[:start], re.I)):
        at = address.end() - dice.choice([1, 2])
        lines[index] = line[:at] + dice.choice([*"0123456789ABCDEFO", ""]) + line[at + 1 :]
    elif slip == "split":
        at = dice.randrange(1, len(line))
        lines[index] = line[:at] + dice.choice("\n ") + line[at:]
    elif slip == "join" and (index < listing.last_address or line[end:] == ""):
        lines[index : index + 2] = [" ".join(lines[index : index + 2])]
    elif slip == "bullet":
        at = dice.choice([0, *(space.end() for space in re.finditer(r"\s+", line))])
        lines[index] = line[:at] + dice.choice(["* ", "- ", "\u2022 ", "> ", "*"]) + line[at:]
    else:
        typed = {"drop": "", "extra": line[at] * 2}.get(slip, dice.choice("OOolIGSZ"))
        lines[index] = line[:at] + typed + line[at + 1 :]
    return "\n".join(lines)
