import contextlib
import io
import re
import wave
from pathlib import Path

import numpy as np
import pytest
from listing.tapes import as_wav, bits_of, damaged, record, worn

from chip8.cassette import LABEL, write_tape
from chip8.cassette.reading import read_tape
from octo.errors import InputError

SOURCE = ": main v3 := 7 loop again"
ROM = bytes.fromhex("6307 1202")


def page(seed):
    return np.random.default_rng(seed).bytes(255) + b"\x01"


def tape_of(data, seed=0, **how):
    return record(bits_of(data), np.random.default_rng(seed), **how)


def unlabelled(rom):
    return write_tape(rom, 0x200, "").replace(b"CHIP-8 tape", b"Some remark")


def complaint(sound, rate=44_100):
    with pytest.raises(InputError) as caught:
        read_tape(as_wav(sound, rate), "tape.wav")
    return str(caught.value)


def test_a_written_tape_has_the_vips_bits():
    with wave.open(io.BytesIO(write_tape(b"\x35\x37", 0x200, ""))) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        rate = file.getframerate()
    rises = np.flatnonzero(np.diff((samples > 0).astype(int)) == 1)
    hertz = rate / np.diff(rises)
    assert set(hertz) == {2000, 800}
    bits = "".join("1" if each == 800 else "0" for each in hertz)
    assert bits == "0" * 8000 + "1101011000" + "1111011001" + "1000000000" * 254


def test_a_source_goes_to_tape_and_plays_from_it(cli):
    Path("game.8o").write_text(SOURCE)
    written = cli("asm", "game.8o", "-o", "game.WAV")
    assert "address 0200, then B for Tape Read, then 1" in written.stderr
    assert cli("asm", "game.WAV", "-o", "-").stdout_bytes == ROM
    assert "v3 := 7" in cli("disasm", "-", stdin=Path("game.WAV").read_bytes()).stdout


@pytest.mark.parametrize(
    ("source", "status", "said"),
    [
        (": main hires loop again", 0, "00FF at 0200, which a VIP lacks"),
        (": main loop again :org 0xF00 1", 1, "at most 3,328"),
        (": main v0 := 0 i := 0x300 sprite v0 v0 5 loop again", 0, "zeros after its last byte"),
        (":origin 0x300 : main loop again", 0, "address 0300"),
    ],
)
def test_asm_says_what_a_vip_will_make_of_the_tape(cli, source, status, said):
    result = cli("asm", "-", "-o", "game.wav", stdin=source.encode())
    assert (result.exit_code, said in result.stderr) == (status, True), result.stderr


def test_a_program_may_count_on_the_zeros_that_fill_its_last_page(cli):
    source = b": main v0 := 0 i := 0x2F0 sprite v0 v0 5 loop again"
    result = cli("asm", "-", "-o", "game.wav", stdin=source)
    assert (result.exit_code, "warning" in result.stderr) == (0, False)


@pytest.mark.parametrize(
    ("rate", "subtype"),
    [(8000, "PCM_U8"), (11_025, "PCM_16"), (22_050, "ULAW"), (48_000, "FLOAT"), (96_000, "PCM_24")],
)
@pytest.mark.parametrize("speed", [0.9, 1.1])
def test_worn_tapes_are_read(rate, subtype, speed):
    dice = np.random.default_rng(rate)
    sound = worn(tape_of(page(rate), rate=rate, speed=speed), dice, rate)
    assert read_tape(as_wav(sound, rate, subtype), "tape.wav").rom == page(rate)


@pytest.mark.parametrize("gains", [(1, 0), (0, 1), (1, -1)])
def test_either_channel_may_hold_the_tape(gains):
    sound = tape_of(page(1), rate=11_025)[:, None] * gains
    assert read_tape(as_wav(sound, 11_025), "tape.wav").rom == page(1)


@pytest.mark.parametrize(("third_page", "origin"), [(b"", 0x200), (b"\x92\xbd", 0x300)])
def test_the_interpreter_is_left_out(third_page, origin):
    interpreter = (b"\x91\xbb\xff\x01".ljust(0x200, b"\x55") + third_page).ljust(origin, b"\x55")
    sound = tape_of(interpreter + ROM.ljust(256, b"\0"), rate=8000)
    assert read_tape(as_wav(sound, 8000), "tape.wav")[:2] == (ROM, origin)


def test_padding_goes_but_not_the_end_of_an_instruction():
    assert read_tape(unlabelled(b"\x00\xe0\x12\x00"), "").rom == b"\x00\xe0\x12\x00"


@pytest.mark.parametrize(("size", "read"), [(256, 4), (257, 257), (600, 513)])
def test_only_the_last_page_loses_its_zeros(size, read):
    assert read_tape(unlabelled(ROM.ljust(size, b"\0")), "").rom == ROM.ljust(read, b"\0")


@pytest.mark.parametrize("rom", [ROM + bytes(2), ROM.ljust(256, b"\0"), bytes(3), page(1) + ROM])
def test_our_own_tape_comes_back_byte_for_byte(rom):
    assert read_tape(write_tape(rom, 0x300, ""), "") == (rom, 0x300, ())


@pytest.mark.parametrize(
    ("sound", "cause"), [(page(1), "ends after 256 of its 512"), (page(1) + page(3), "checksum")]
)
def test_a_lost_or_changed_page_of_our_own_tape_shows(sound, cause):
    label = re.compile(LABEL.encode())
    ours = label.search(write_tape(page(1) + page(2), 0x200, ""))[0]
    with pytest.raises(InputError, match=cause):
        read_tape(label.sub(ours, write_tape(sound, 0x200, "")), "")


@pytest.mark.parametrize(("version", "zeros"), [(1, 0), (2, 2)])
def test_each_version_of_our_tapes_still_reads(cli, version, zeros):
    sample = Path(__file__).parents[1] / "samples" / f"tape-v{version}.wav.gz"
    rom = bytes.fromhex("A206 D005 1204 F090") + bytes(zeros)
    assert cli("asm", sample, "-o", "-").stdout_bytes == rom


def test_a_second_recording_is_mentioned():
    sound = np.concatenate([tape_of(page(seed), rate=8000) for seed in (1, 2)])
    tape = read_tape(as_wav(sound, 8000), "tape.wav")
    assert tape.rom == page(1)
    assert "only the first recording" in tape.notes[0]


def test_a_parity_error_has_its_address_and_time():
    bits = bits_of(bytes(256))
    bits[0x40 * 10 + 3] = 1
    message = complaint(record(bits, np.random.default_rng(1), leader=2000))
    assert re.search(r"parity error at address 0240, 1\.[45]\d s", message)


def test_a_dropout_at_the_end_of_a_page_is_not_the_end_of_the_tape():
    dice = np.random.default_rng(1)
    halves = [record(bits_of(page(1)), dice), record(bits_of(page(2))[50:], dice, leader=0)]
    assert "dropout at address 0300" in complaint(np.concatenate(halves))


def test_a_tape_that_breaks_off_just_after_a_page_is_not_whole():
    sound = record(bits_of(page(1) + page(2))[:2566], np.random.default_rng(1))
    assert "early end at address 0300" in complaint(sound)


@pytest.mark.parametrize("seed", range(8))
def test_no_damage_gives_a_wrong_rom(seed):
    dice, rate = np.random.default_rng(seed), 11_025
    sound = worn(tape_of(page(seed), rate=rate, leader=200), dice, rate)
    for _ in range(8):
        with contextlib.suppress(InputError):
            assert read_tape(as_wav(damaged(sound, dice, rate), rate), "").rom == page(seed)


def test_two_bits_that_change_places_do_not_slip_past_parity():
    dice, rate = np.random.default_rng(5), 44_100
    sounds = [record(bits_of(bytes([byte]) + bytes(255)), dice) for byte in (0b01, 0b10)]
    one, two = (np.trim_zeros(sound, "f") for sound in sounds)
    assert "address 0200" in complaint(0.55 * two + 0.45 * one, rate)


@pytest.mark.parametrize(
    ("sound", "cause"),
    [
        (np.zeros(0), "has no samples"),
        (np.zeros(8000), "not a VIP's tape"),
        (np.random.default_rng(1).normal(0, 0.2, 16_000), "not a VIP's tape"),
        (np.sin(np.arange(16_000) * 1.5), "not a VIP's tape"),
        (np.zeros(8000 * 301), "5 minutes"),
    ],
)
def test_other_sounds_are_refused(sound, cause):
    assert cause in complaint(sound, 8000)


def test_a_falling_tone_is_not_called_a_damaged_tape():
    seconds = np.arange(24_000) / 8000
    sound = np.sin(2 * np.pi * (3000 - 400 * seconds) * seconds) / 2
    with pytest.raises(InputError, match="may not be a VIP's tape"):
        read_tape(as_wav(sound, 8000), "siren.wav")


def test_a_broken_file_is_refused(cli):
    Path("game.wav").write_bytes(b"RIFF\0\0\0\0WAVEjunk")
    result = cli("run", "game.wav")
    assert (result.exit_code, "cannot read this as sound" in result.stderr) == (1, True)
