"""Octo cartridges: GIFs that carry a source and its options in the low bits of their colours.

A pixel holds four bits: red's lowest, green's two lowest and blue's lowest. Two pixels make a
byte, high half first. The bytes are a 32-bit length and that much JSON, over as many frames as
they need.
"""

import json
import struct
import textwrap
import warnings
from collections.abc import Mapping
from io import BytesIO
from typing import NamedTuple

from PIL import GifImagePlugin, Image, ImageDraw, ImageFont, ImageSequence

from octo.errors import InputError

SIZE = 160, 128
MAX_PAYLOAD = 4 * 2**20

_PIXELS = SIZE[0] * SIZE[1]
_HEX_DIGITS = b"0123456789abcdef".ljust(256)
_C_OCTO_FLAGS = [
    f"{name}Quirks" for name in ("shift", "loadStore", "clip", "vBlank", "jump", "logic")
]
# The label's colours, with their data bits clear.
_BACKDROP, _SHELL, _SHADOW, _PAPER, _INK = range(5)
_COLORS = (0x20, 0x1C, 0x18), (0x98, 0x64, 0x00), (0x66, 0x40, 0x00), (0xFE, 0xCC, 0), (0x40, 20, 0)


class Cartridge(NamedTuple):
    source: str
    options: Mapping[str, object]


def read_cartridge(data: bytes, name: str) -> Cartridge:
    """Decode a GIF. `name` is for messages."""
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            payload = _payload(GifImagePlugin.GifImageFile(BytesIO(data)), name)
        # Octo cuts characters down to one byte, which can leave control codes in the JSON.
        content = json.loads(_decode(payload), strict=False)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise InputError(f"{name}: this GIF is far too large to be an Octo cartridge") from None
    except (json.JSONDecodeError, RecursionError):
        raise InputError(f"{name}: the program in this cartridge is damaged") from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, TypeError, struct.error):
        raise InputError(f"{name}: this file is damaged, or is not a GIF") from None
    if not isinstance(content, dict) or not isinstance(content.get("program"), str):
        raise InputError(f"{name}: this cartridge holds no program")
    options = content.get("options")
    return Cartridge(content["program"], options if isinstance(options, dict) else {})


def write_cartridge(cartridge: Cartridge, title: str) -> bytes:
    try:
        payload = _encode(cartridge)
    except RecursionError:
        raise InputError(f"{title}: its options are nested too deeply") from None
    if len(payload) > MAX_PAYLOAD:
        raise InputError(f"{title}: the source is past a cartridge's {MAX_PAYLOAD:,} bytes")
    digits = (len(payload).to_bytes(4) + payload).hex().encode()
    nibbles = digits.translate(bytes.maketrans(_HEX_DIGITS[:16], bytes(range(16))))
    label = int.from_bytes(_label(title).tobytes()) << 4
    palette = [
        level
        for red, green, blue in _COLORS
        for bits in range(16)
        for level in (red | bits >> 3, green | bits >> 1 & 3, blue | bits & 1)
    ]
    # Frame by frame, because Pillow's own writer merges and crops frames that look alike.
    parts: list[bytes] = []
    for start in range(0, len(nibbles), _PIXELS):
        bits = int.from_bytes(nibbles[start : start + _PIXELS].ljust(_PIXELS, b"\0"))
        frame = Image.frombytes("P", SIZE, (label | bits).to_bytes(_PIXELS))
        frame.putpalette(palette)
        if not parts:
            parts += GifImagePlugin.getheader(frame, info={"optimize": False, "duration": 10})[0]
        parts += GifImagePlugin.getdata(frame, duration=10)
    return b"".join(parts) + b";"


def _payload(gif: Image.Image, name: str) -> bytes:
    refusal = f"{name}: this GIF is not an Octo cartridge"
    data = bytearray()
    for frame in ImageSequence.Iterator(gif):
        if frame.size != SIZE:
            raise InputError(f"{refusal}: it is {frame.width}x{frame.height} pixels, not 160x128")
        data += _bytes_in(frame)
        length = int.from_bytes(data[:4])
        if not data[4:_PIXELS].lstrip().startswith(b"{"):
            raise InputError(f"{refusal}: it holds no program, or its colours have been changed")
        if length > MAX_PAYLOAD:
            raise InputError(f"{refusal}: it claims more than the limit of {MAX_PAYLOAD:,} bytes")
        if len(data) >= 4 + length:
            return bytes(data[4 : 4 + length])
    raise InputError(f"{refusal}: some of its frames are missing")


def _bytes_in(frame: Image.Image) -> bytes:
    """Optimisers renumber palettes, so only colours count."""
    nibbles = 0
    for band, mask, shift in zip(frame.convert("RGB").split(), (1, 3, 1), (3, 1, 0), strict=True):
        bits = band.point([(level & mask) << shift for level in range(256)])
        nibbles |= int.from_bytes(bits.tobytes())
    return bytes.fromhex(nibbles.to_bytes(_PIXELS).translate(_HEX_DIGITS).decode())


def _encode(cartridge: Cartridge) -> bytes:
    # c-octo stops reading at the first option that it does not know and is not text or a number.
    options = sorted(cartridge.options.items(), key=_may_stop_c_octo)
    content = {"program": cartridge.source, "options": dict(options)}
    text = json.dumps(content, separators=(",", ":"), ensure_ascii=False)
    if not cartridge.source.isascii():
        # c-octo needs UTF-8 and garbles \u escapes; Octo needs the escapes. So the program is
        # there twice. JSON's last key wins, and c-octo does not recognise this spelling of it.
        text = f'{text[:-1]},"\\u0070rogram":{json.dumps(cartridge.source)}}}'
    return text.encode(errors="replace")


def _may_stop_c_octo(option: tuple[str, object]) -> bool:
    name, value = option
    return name not in _C_OCTO_FLAGS and type(value) not in (str, int)


def _decode(payload: bytes) -> str:
    """Octo writes Latin-1, and c-octo the source's own bytes."""
    try:
        return payload.decode("utf-8")
    except UnicodeDecodeError:
        return payload.decode("latin-1")


def _label(title: str) -> Image.Image:
    picture = Image.new("P", SIZE, _BACKDROP)
    draw = ImageDraw.Draw(picture)
    draw.rounded_rectangle((6, 4, 153, 123), 6, fill=_SHELL, outline=_SHADOW, width=2)
    draw.rounded_rectangle((16, 14, 143, 88), 3, fill=_PAPER, outline=_SHADOW)
    for x in range(22, 140, 8):
        draw.rectangle((x, 100, x + 3, 121), fill=_SHADOW)
    font = ImageFont.load_default_imagefont()
    plain = title.encode("latin-1", errors="replace").decode("latin-1").replace("_", " ")
    lines = textwrap.wrap(plain, 19, max_lines=4, placeholder="...")
    for row, line in enumerate(lines):
        top = 44 - 6 * len(lines) + 12 * row
        draw.text((80 - 3 * len(line), top), line, fill=_INK, font=font)
    draw.line((24, 72, 135, 72), fill=_SHELL)
    draw.text((38, 75), "Octo cartridge", fill=_SHELL, font=font)
    return picture
