"""Text as people save it, text that is safe to show, and small helpers for wording messages."""

import math
import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MOST_CANDIDATES = 5_000
_LONGEST_NAME = 100
# Control characters, bidirectional overrides and lone surrogates.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def decode_or_none(data: bytes) -> str | None:
    """The text as an editor shows it, or None. A `coding:` comment in it is not obeyed.

    The library would judge by what looks like prose, and so misread some code in UTF-8. A sample of
    one byte leaves it nothing to judge: a byte-order mark decides, then UTF-8, then Windows-1252.
    """
    best = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
    ).best()
    return None if best is None else str(best)


def normalize(text: str) -> str:
    """Without byte-order marks, and with LF line ends."""
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Replace, one for one, each character that could steer a terminal. Tabs and newlines stay."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def count_of(count: int, noun: str) -> str:
    """Such as `1 byte` or `3,232 bytes`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def closest(name: str, candidates: Iterable[object]) -> str | None:
    """The candidate most like the name, if any is close. Case and swapped letters count little."""
    if len(name) > _LONGEST_NAME:
        return None
    similar = (text for text in map(str, candidates) if abs(len(text) - len(name)) <= 3)
    by_lower = {text.lower(): text for text in islice(similar, _MOST_CANDIDATES) if text != name}
    lower = name.lower()
    swaps = (
        lower[:at] + lower[at + 1] + lower[at] + lower[at + 2 :] for at in range(len(name) - 1)
    )
    matches = [guess for guess in (lower, *swaps) if guess in by_lower]
    matches = matches or get_close_matches(lower, by_lower, n=1, cutoff=0.72)
    return by_lower[matches[0]] if matches else None


def did_you_mean(name: str, candidates: Iterable[object]) -> str:
    """The end of a message, or nothing."""
    match = closest(name, candidates)
    return f"; did you mean '{match}'?" if match else ""


def as_color(value: object, name: str) -> tuple[int, int, int]:
    """Hex with or without `#`, long or short, or anything else that CSS knows."""
    text = str(value).strip()
    if match := re.fullmatch("#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})", text):
        digits = match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])
        red, green, blue = bytes.fromhex(digits)
        return red, green, blue

    from PIL import ImageColor

    try:
        red, green, blue = (min(part, 255) for part in ImageColor.getrgb(text)[:3])
    except ValueError:
        raise ValueError(
            f"{name} must be a colour such as #FFCC00 or gold, not {value!r:.40}"
        ) from None
    return red, green, blue
