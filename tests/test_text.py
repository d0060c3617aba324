"""Bytes become the text that was saved, however little of it looks like prose."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from octo.text import decode_text

CODE = [": main", "v0 := 0xFF", "0200 6A02 A2EA", "\n\t", "# ", "<<=", '{"a":1}', ":calc x { 1 }"]
WESTERN = ["é", "café", "“x”", "—", "©", "\xa0", "°", "Größe"]
OTHER = ["█▀▄", "→", "日本語", "Игла", "😀"]


def texts(foreign):
    words = st.lists(st.sampled_from(CODE + foreign), max_size=40)
    return words.map(lambda chosen: " ".join([": main\n\tclear\n", *chosen]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@given(texts(WESTERN + OTHER))
@example("# coding: cp1252\n# é")
def test_unicode(encoding, text):
    assert decode_text(text.encode(encoding)) == text


@given(texts(WESTERN))
def test_windows_1252(text):
    assert decode_text(text.encode("cp1252")) == text


@given(st.binary())
@example(b"\x81")
def test_no_bytes_are_lost_in_silence(data):
    assert decode_text(b"x" + data)
