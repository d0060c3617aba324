"""Read what tools print: `hexdump -C`, `xxd`, `od`, and `0xNN` arrays as in C or Python."""

import re
from collections.abc import Iterator, Sequence
from statistics import mode

from octo.listing.typein.report import Findings, Numbered, Row, explain
from octo.opcodes import MEMORY_SIZE

_OFFSET = re.compile(r"\s*([0-9A-Fa-f]{2,})(?::\s+\w|\s+\w{1,5}\b)")
_ROW = re.compile(r"\s*(?=\w*\d\w*\d)(\w{6,9})(:?)(?:\s+(.*))?")
_NUMBER = re.compile(r"0[xX]([0-9A-Fa-f]{4}|[0-9A-Fa-f]{1,2})")
_COMMENT = re.compile(r"/\*(?s:.*?)(?:\*/|\Z)|(?://|#|;|--).*")
_NEAR_NUMBER = re.compile(r"\b(?:[0Oo][xX]|\w?[xX]\w\w\b)|^\W*\d\w* *[,}]")  # Or a mistyped one.
_DECLARATION = re.compile(r"^.*[{(\[](?= *(?:[0Oo]?[xX]|$))")  # unsigned char rom[] = {
_LABEL_AND_DIRECTIVE = re.compile(r"^ *(?:: +\S+|\w+:)? *(?:\.?d[bw] |\.byte )?", re.IGNORECASE)


def is_dump(lines: Sequence[Numbered]) -> bool:
    """Long offsets from the first row on, not bare data that has some zeros in it."""
    offsets = [match[1] for _, text in lines if (match := _OFFSET.match(text))]
    shortest = 6 if offsets[:1] == ["000000"] else 7
    long = sum(offset.startswith("00") and shortest <= len(offset) <= 9 for offset in offsets)
    return long * 2 > len(offsets)


def read_dump(lines: Sequence[Numbered], findings: Findings) -> list[Row]:
    rows: list[Row] = []
    star = 0  # The line of a `*`, which repeats the row above it up to the next offset.
    for number, text in lines:
        if text.strip() == "*":
            star = number
        elif (match := _ROW.fullmatch(text.rstrip())) or re.search("(?: [0-9a-f]{2,4}){2}", text):
            try:
                offset, data = _read_row(match)
            except ValueError as fault:
                findings.error(number, str(fault))
                offset, data = None, None
            if star and offset and rows and (last := rows[-1]).data:
                times = (min(offset, MEMORY_SIZE) - (last.address or 0)) // len(last.data)
                rows[-1] = last._replace(data=last.data * max(1, times))
            rows.append(Row(number, offset, data))
            star = 0
    if star:
        findings.error(star, "no offset follows to say how often the row repeats")
    return rows


def _read_row(row: re.Match[str] | None) -> tuple[int, bytes]:
    if not row or not re.fullmatch("[0-9A-Fa-f]+", row[1]):
        raise ValueError("this looks like a row of the dump, but has no readable offset")
    offset, colon, rest = row.groups("")
    # xxd parts its characters from the hex by two spaces, and hexdump puts them between bars.
    is_xxd = colon and not re.match(r"(?:\w\w ){8} \w\w( |$)", rest)
    digits, _, characters = rest.partition("  " if is_xxd else "|")
    if bad := [word for word in digits.split() if not re.fullmatch("([0-9A-Fa-f]{2})+", word)]:
        raise ValueError(explain(bad[0]))
    groups = [bytes.fromhex(word) for word in digits.split()]
    if len(offset) < 8 and not colon and groups and len(groups[0]) > 1:
        raise ValueError("plain hexdump and od swap the bytes of each word: use hexdump -C or xxd")
    shown = re.sub(rb"[^ -~]", b".", b"".join(groups)).decode()
    if characters and characters.split() not in map(str.split, (shown, f"{shown}|", f"|{shown}|")):
        raise ValueError("the hex and its characters disagree: a mistyped digit, or xxd -e?")
    return int(offset, 16), b"".join(groups)


def is_array(text: str) -> bool:
    """Whether more lines hold `0xNN` than begin with plain hex."""
    code = _COMMENT.sub(" ", text)
    return len(re.findall(r"\b0[xX]\w.*", code)) > len(re.findall(r"(?m)^ *[\dA-Fa-f]{2,}\b", code))


def read_array(text: str, findings: Findings) -> Iterator[Row]:
    """From the first `0xNN` to the last, there may be nothing else but labels and comments."""
    code = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)
    numbers = _NUMBER.findall(code)
    # One digit is a byte only where no number is padded, as in what Python's `hex` prints.
    is_padded = re.search(r"0[xX]0\w", code) or sum(len(digits) == 1 for digits in numbers) < 2
    widths = {max(2, mode(map(len, numbers or ["00"])))} if is_padded else {1, 2}
    lines = code.split("\n")
    first, *_, last = [index for index, line in enumerate(lines) if _NEAR_NUMBER.search(line)] * 2
    lines[first] = _DECLARATION.sub("", lines[first])
    for number, line in enumerate(lines[first : last + 1], first + 1):
        items = re.findall(r"[^\s,{}()\[\]\\]+", _LABEL_AND_DIRECTIVE.sub("", line))
        digits = [match[1] if (match := _NUMBER.fullmatch(item)) else "" for item in items]
        unread = [item for item, each in zip(items, digits, strict=True) if len(each) not in widths]
        if not unread:
            yield Row(number, None, bytes.fromhex("".join(each.zfill(2) for each in digits)))
        elif re.match("[0Oo][xX]", unread[0]):
            findings.error(number, explain(unread[0]))
        else:
            advice = "Keep only one list and put '#' before a remark, or assemble a source instead"
            findings.error(number, f"'{unread[0][:40]}' is not a 0xNN number. {advice}")
