"""Bytes become the text that was saved, however little of it looks like prose."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from octo.errors import InputError
from octo.filetypes import decode_text
from octo.text import decode_or_none

CODE = [": main", "v0 := 0xFF", "0200 6A02 A2EA", "\n\t", "# ", "<<=", '{"a":1}', ":calc x { 1 }"]
WESTERN = ["é", "café", "“x”", "—", "©", "\xa0", "°", "Größe"]
OTHER = ["█▀▄", "→", "日本語", "Игла", "😀"]


def texts(foreign):
    words = st.lists(st.sampled_from(CODE + foreign), max_size=40)
    return words.map(lambda chosen: " ".join([": main\n\tclear\n", *chosen]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@given(texts(WESTERN + OTHER))
@example("# coding: cp1252\n# é")
def test_unicode(encoding, text):
    assert decode_text(text.encode(encoding), "a.txt") == text


@given(st.text())
@example('{"title": "\u8bf2\u82ac\u7235\u50b2", "tickrate": 30}')
@example(': main say "\u0436\u042b\u0449\u042a" loop again')
def test_valid_utf_8_is_never_taken_for_anything_else(text):
    assert decode_or_none(text.encode()) == text.removeprefix("\ufeff")


@pytest.mark.parametrize("word", WESTERN)
@pytest.mark.parametrize("code", CODE)
def test_windows_1252(code, word):
    text = f": main\n\tclear\n{code} # {word} at the end\n"

    assert decode_text(text.encode("cp1252"), "a.txt") == text


@given(st.binary())
@example(b"\x81")
def test_every_byte_is_read_or_the_file_is_refused(data):
    data = b"x" + data
    readings = {data.decode(encoding, errors="replace") for encoding in ("utf-8", "cp1252")}

    assert decode_or_none(data) in {None, *readings}


def test_a_refusal_names_the_file_and_asks_for_utf_8():
    with pytest.raises(InputError, match=r"^a\.txt: .* save it as UTF-8$"):
        decode_text(b": main # \x81", "a.txt")
