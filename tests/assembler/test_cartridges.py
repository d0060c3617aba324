import json
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from octo.cartridge import Cartridge, read_cartridge, write_cartridge
from octo.errors import InputError


def foreign_cartridge(payload, size=(160, 128), length=None):
    """Written from the format's description, with a palette in another order than ours."""
    data = (length or len(payload)).to_bytes(4) + payload
    picture = Image.new("P", size, 15)
    picture.putdata([15 - half for byte in data for half in divmod(byte, 16)])
    colors = [(bits >> 3, 64 + (bits >> 1 & 3), 128 + (bits & 1)) for bits in range(15, -1, -1)]
    picture.putpalette([level for color in colors for level in color])
    file = BytesIO()
    picture.save(file, "GIF")
    return file.getvalue()


def payload_of(gif):
    frames = ImageSequence.Iterator(Image.open(BytesIO(gif)))
    levels = b"".join(frame.convert("RGB").tobytes() for frame in frames)
    pixels = zip(levels[0::3], levels[1::3], levels[2::3], strict=True)
    data = bytes.fromhex("".join(f"{r % 2 * 8 + g % 4 * 2 + b % 2:x}" for r, g, b in pixels))
    return data[4 : 4 + int.from_bytes(data[:4])]


@settings(max_examples=25)
@given(source=st.text(), title=st.text())
def test_round_trip(source, title):
    cartridge = Cartridge(source, {"tickrate": 7})

    assert read_cartridge(write_cartridge(cartridge, title), "a.gif") == cartridge


def test_frames_that_look_alike_are_all_kept():
    cartridge = Cartridge("#" * 50_000, {})

    gif = write_cartridge(cartridge, "long")

    assert Image.open(BytesIO(gif)).n_frames == 5
    assert read_cartridge(gif, "a.gif") == cartridge


def test_text_beyond_ascii_suits_both_octos():
    source = "# café 日本 😀"

    payload = payload_of(write_cartridge(Cartridge(source, {}), "a"))

    assert json.loads(payload.decode("latin-1"))["program"] == source  # As Octo reads it.
    assert f'"program":"{source}"'.encode() in payload  # As c-octo does.
    assert payload.count(b'"program"') == 1


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_reads_the_text_of_both_octos(encoding):
    gif = foreign_cartridge('{"program":"# café","options":{"a":1}}'.encode(encoding))

    assert read_cartridge(gif, "a.gif") == ("# café", {"a": 1})


@pytest.mark.parametrize(
    ("gif", "cause"),
    [
        (b"", "not a GIF"),
        (foreign_cartridge(b'{"program":""}')[:40], "damaged"),
        (foreign_cartridge(b"{}", size=(320, 256)), "320x256 pixels"),
        (foreign_cartridge(b"a picture"), "holds no program"),
        (foreign_cartridge(b'{"program":5}'), "holds no program"),
        (foreign_cartridge(b'{"program":'), "damaged"),
        (foreign_cartridge(b'{"a":' + b"[" * 9000), "damaged"),
        (foreign_cartridge(b"{}", length=20_000), "frames are missing"),
        (foreign_cartridge(b"{}", length=2**31), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_cartridge_is_explained(gif, cause):
    with pytest.raises(InputError, match=f"a.gif: .*{cause}"):
        read_cartridge(gif, "a.gif")


@settings(max_examples=100)
@given(position=st.integers(0, 150), value=st.integers(0, 255))
def test_a_damaged_byte_never_crashes(position, value):
    gif = bytearray(foreign_cartridge(b'{"program":": main"}'))
    gif[position] = value
    try:
        source = read_cartridge(bytes(gif), "a.gif").source
    except InputError:
        return
    assert len(source) == len(": main")


def test_written_cartridge_stands_alone_and_keeps_its_options(cli):
    Path("game.8o").write_text(': main\n:include "more.8o"\n:if FAST\n2\n:end\n')
    Path("more.8o").write_text("1")
    Path("fast.json").write_text('{"tickrate": 500}')
    cli("asm", "game.8o", "-D", "FAST", "--options", "fast.json", "-o", "GAME.GIF")
    Path("more.8o").unlink()

    cli("asm", "GAME.GIF", "-o", "copy.gif")

    assert cli("asm", "copy.gif", "-o", "-").stdout_bytes == b"\1\2"
    assert read_cartridge(Path("copy.gif").read_bytes(), "").options["tickrate"] == 500


def test_a_cartridge_reads_no_files_but_can_be_extracted(cli):
    source = ': main\n:include "secret.8o"\n'
    Path("secret.8o").write_text("1")
    Path("cart.gif").write_bytes(write_cartridge(Cartridge(source, {}), "cart"))

    assert "cart.gif:2:10: error: only a file on disk" in cli("asm", "cart.gif").stderr
    assert cli("asm", "cart.gif", "-o", "cart.8o").exit_code == 0
    assert Path("cart.8o").read_text() == source
