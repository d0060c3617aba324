"""Text as people really save it, and text that is safe to show."""

import math
import re

from charset_normalizer import from_bytes

# Latin-1 reads any bytes at all, so there is always a reading.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
# Control characters, bidirectional overrides and lone surrogates.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, without marks and with LF line ends."""
    return normalize(decode_verbatim(data))


def decode_verbatim(data: bytes) -> str:
    """The text as an editor shows it: only a leading mark is dropped."""
    # The library judges by what looks like prose, and so takes some code in UTF-8 for another
    # encoding. All that we read is mostly ASCII, which is the surer sign.
    readings = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return max(map(str, readings), key=_share_of_ascii)


def _share_of_ascii(text: str) -> float:
    visible = text.encode("ascii", errors="ignore").translate(None, bytes(range(32)))
    return len(visible) / (len(text) + 1)


def normalize(text: str) -> str:
    """Without byte-order marks, and with LF line ends."""
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Replace, one for one, each character that could steer a terminal. Tabs and newlines stay."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def count_of(count: int, noun: str) -> str:
    """Such as `1 byte` or `3,232 bytes`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
