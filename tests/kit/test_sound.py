"""Tunes and samples, judged by what the machine plays."""

from io import BytesIO

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

import chip8
import octo

RATE = 24_000
FRAME = RATE // 60


@pytest.fixture
def build(tmp_path):
    def build(main, files):
        includes = "".join(f':include "{name}"\n' for name in files)
        source = f':include "kit/music.8o"\n: main {main}\n:segment data\n{includes}'
        for name, content in (files | {"main.8o": source}).items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return octo.assemble_file(tmp_path / "main.8o")

    return build


def listen(program, frames):
    """A row of samples for each frame."""
    machine = chip8.Machine(program.rom, ipf=1000)
    return np.array([(machine.run_frames(1), machine.audio(RATE))[1] for _ in range(frames)])


def alone(tune):
    return octo.assemble(tune, filename="tune.mml")


def notes(sound):
    """The first frame and the length of each stretch of sound, counted from the first."""
    edges = np.flatnonzero(np.diff(np.abs(sound).max(axis=1) > 0, prepend=False, append=False))
    return [(start - edges[0], end - start) for start, end in edges.reshape(-1, 2)]


def hertz(sound):
    """The lowest strong partial."""
    samples = sound.ravel()
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), 4 * RATE))
    near = np.argmax(spectrum > spectrum.max() / 2)
    return (near + np.argmax(spectrum[near : near + 40])) / 4


@pytest.mark.parametrize("wave", range(4))
def test_every_note_from_c2_to_c7_is_in_tune(wave):
    sound = listen(alone(f"@{wave} t180 o2 [c c+ d e- e f f# g g+ a b- b >]5 c"), 61 * 20 + 2)
    heard = np.array([hertz(sound[3 + 20 * note :][:14]) for note in range(61)])

    cents = 1200 * np.log2(heard / 440) - 100 * (np.arange(61) - 33)

    assert np.abs(cents).max() < 15


@pytest.mark.parametrize(
    ("tune", "expected"),
    [
        ("q4 c d8 e2. f", [(0, 15), (30, 7), (45, 45), (135, 15)]),
        ("t60 q4 l8. c r c4.. c", [(0, 22), (90, 52), (195, 22)]),
        ("q4 c&c c^8 c", [(0, 30), (60, 22), (105, 15)]),
        ("q4 c&d r", [(0, 45)]),
        ("MS [[C8]2 P8]", [(0, 11), (15, 11), (45, 11), (60, 11)]),
        ("q4 c v0 c v9 c ; d\n// d\n# d\n/* d\n d */ | c", [(0, 15), (60, 15), (90, 15)]),
        ("MB T 120 L 8 Q4 C MF P 4 C 4", [(0, 7), (45, 15)]),
        ("#TITLE A Tune\nMML@q4c4&4c,,;", [(0, 30), (60, 15)]),
        ("t30 q8 c1 r", [(0, 480)]),
        ("@4 q4 c1 c", [(0, 60), (120, 15)]),
    ],
)
def test_lengths(tune, expected):
    assert notes(listen(alone(tune), 500)) == expected


def test_the_tempo_holds_over_many_rounds_and_through_slow_frames(build):
    """A round lasts 52.55 frames, and the game takes over two frames for each of its own."""
    busy = "v4 := 3 loop loop v5 += 1 if v5 != 0 then again v4 -= 1 if v4 != 0 then again"
    for work, lateness in ("", 1), (busy, 3):
        main = f"play-music theme loop next-frame {work} again"
        starts = notes(listen(build(main, {"theme.mml": "t137 q4 c d"}), 4000))[:150]

        errors = [start - number * 3600 / 137 for number, (start, _) in enumerate(starts)]

        assert len(starts) == 150
        assert -2 < min(errors) <= max(errors) <= lateness


def test_an_effect_plays_over_the_music_which_keeps_its_place(build):
    main = "play-music theme wait-frames 20 play-effect hit wait-frames 90 stop-music"
    main += " loop next-frame again"
    sound = listen(build(main, {"theme.mml": "q8 a2 >a2", "hit.mml": "q8 <a"}), 130)

    heard = [hertz(sound[start:end]) for start, end in [(1, 21), (21, 51), (51, 61), (61, 111)]]

    assert heard == pytest.approx([440, 220, 440, 880], rel=0.01)
    assert not sound[112:].any()


def test_a_sound_that_starts_after_a_long_pause_is_heard_whole(build):
    pause = "loop v5 := delay if v5 != 200 then again"
    main = f"next-frame {pause} play-effect hit loop next-frame again"

    assert notes(listen(build(main, {"hit.mml": "q8 c"}), 120)) == [(0, 30)]


def test_noise_has_no_pitch():
    spectrum = np.abs(np.fft.rfft(listen(alone("@4 q8 a"), 17)[1:].ravel())) ** 2
    assert spectrum.max() < spectrum.sum() / 50


@pytest.mark.parametrize(
    ("tune", "place", "message"),
    [
        ("c d\n  e x", (2, 5), "'x' is not a command"),
        ("c [d e", (1, 3), "has no ']'"),
        ("c d]2", (1, 4), "has no '['"),
        ("c0", (1, 1), "a length, from 1 to 192"),
        ("t c", (1, 1), "a tempo"),
        ("@9 c", (1, 1), "a waveform, from 0 to 4"),
        ("o8 > c", (1, 6), "octave 9"),
        ("c, e", (1, 2), "another voice"),
        ("A t150 cdef\nB o3 c1", (1, 1), "channel"),
        ("c #d e", (1, 3), "'#' is not a command"),
        ("; nothing", (1, 1), "no notes"),
        ("[[[[o4]255]255]255]255 c", (1, 11), "limit of 50,000"),
        ("t10 [[c1]100]100", (1, 7), "too long"),
    ],
)
def test_a_mistake_in_a_tune_has_its_own_place(build, tune, place, message):
    with pytest.raises(octo.AssemblyError) as caught:
        build("loop again", {"theme.mml": tune})

    error = caught.value.diagnostics[0]
    assert error.file.endswith("theme.mml")
    assert (error.line, error.column) == place
    assert message in error.message


@settings(max_examples=30)
@given(st.lists(st.sampled_from([*"cfr.&^<>[]+- ", "l3", "t999", "@4", "q1", "1", "64"])))
def test_any_tune_assembles_or_is_refused(commands):
    try:
        program = alone("".join(commands))
    except octo.AssemblyError as error:
        places = {each.file for each in error.diagnostics}
    else:
        places = {program.statement_at(program.labels["tune"]).location.file}
    assert places == {"tune.mml"}


def wav(samples, rate=44100, **how):
    file = BytesIO()
    soundfile.write(file, samples, rate, **{"format": "WAV"} | how)
    return file.getvalue()


@pytest.mark.parametrize(
    ("rate", "channels", "how"),
    [
        (44100, 1, {}),
        (4000, 1, {"subtype": "PCM_U8"}),
        (48000, 2, {"subtype": "FLOAT"}),
        (96000, 2, {"subtype": "PCM_24", "format": "WAVEX"}),
    ],
)
def test_a_sample_plays_as_it_was_recorded(build, rate, channels, how):
    seconds = np.arange(rate) / rate
    tones = 0.2 * np.sin(2 * np.pi * np.where(seconds < 0.5, 313, 523) * seconds)
    hiss = np.random.default_rng(0).uniform(-0.002, 0.002, rate // 2)
    data = wav(np.tile(np.append(tones, hiss)[:, None], channels), rate, **how)

    program = build("play-effect hit loop next-frame again", {"hit.wav": data})
    sound = listen(program, 100)

    assert b"RIFF" not in program.rom
    assert notes(sound) == [(0, 60)]
    assert program.constants["hit-frames"] in (60, 61)
    assert [hertz(sound[1:30]), hertz(sound[32:60])] == pytest.approx([313, 523], abs=1)


@pytest.mark.parametrize("kind", ["flac", "ogg", "aiff"])
def test_other_recordings_are_refused_and_not_taken_as_bytes(build, kind):
    data = wav(np.sin(np.arange(22_050) / 10) / 2, format=kind)
    with pytest.raises(octo.AssemblyError, match="save it as a 16-bit WAV"):
        build("loop again", {f"hit.{kind}": data})


def test_a_file_that_is_named_like_a_keyword_gets_one_error(build):
    with pytest.raises(octo.AssemblyError) as caught:
        build("play-effect jump", {"jump.mml": "c"})

    (error,) = caught.value.diagnostics
    assert "'jump', which is reserved; rename the file" in error.message


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"RIFF....WAVE", "is damaged"),
        (wav(np.ones(500), subtype="ULAW"), "is compressed"),
        (wav(np.zeros(500)), "is silent"),
        (wav(np.zeros(0)), "is silent"),
        (wav(np.zeros(40_000), 8000), "lasts 5.00 s; a sample may last 4.23 s"),
    ],
    ids=["damaged", "compressed", "silent", "empty", "long"],
)
def test_a_bad_sample_is_refused(build, data, message):
    with pytest.raises(octo.AssemblyError, match=message):
        build("loop again", {"hit.wav": data})
