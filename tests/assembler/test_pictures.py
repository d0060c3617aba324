"""Included pictures: sprites, planes, labels, and warnings about what is lost."""

import random

import pytest
from PIL import Image

import octo

COLORS = {
    ".": (0, 0, 0, 255),
    "#": (255, 255, 255, 255),
    "r": (200, 0, 0, 255),
    "b": (0, 0, 200, 255),
    "d": (20, 20, 30, 255),
    "g": (67, 67, 67, 255),
    " ": (0, 0, 0, 0),
    "_": (255, 255, 255, 0),
}


def draw(name, rows):
    picture = Image.new("RGBA", (len(rows[0]), len(rows)))
    picture.putdata([COLORS[pixel] for row in rows for pixel in row])
    picture.save(name)


def test_picture_is_cut_row_by_row(build):
    draw("my ship.png", ["#..............#", "##............##", "###..........###"])

    program = build(': main\n:include "my ship.png" 8x2\n')

    assert program.rom.hex(" ") == "80 c0 01 03 e0 00 07 00"
    assert list(program.labels)[1:] == ["my ship-0-0", "my ship-1-0", "my ship-0-1", "my ship-1-1"]
    assert program.statement_at(0x203).location.line == 2


@pytest.mark.parametrize(
    ("size", "modifiers", "labels"),
    [
        ((16, 16), "", ["p-0-0"]),
        ((8, 16), "", ["p-0-0", "p-0-1"]),
        ((32, 16), "16x16", ["p-0-0", "p-2-0"]),
        ((8, 4), "no-labels", []),
    ],
)
def test_sprite_size(build, size, modifiers, labels):
    Image.new("1", size, 1).save("p.bmp")

    program = build(f': main\n:include "p.bmp" {modifiers}')

    assert list(program.labels) == ["main", *labels]
    assert program.rom == b"\xff" * (size[0] * size[1] // 8)


def test_brightness_is_the_average_of_the_colours(build):
    picture = Image.new("RGBA", (8, 1))
    picture.putdata(
        [(128, 128, 128, 255), (129, 128, 128, 255), (0, 255, 0, 255), (255,) * 3 + (0,)]
    )
    picture.save("p.png")
    deep = Image.new("I;16", (8, 1))
    deep.putdata([0x7000, 0x9000])
    deep.save("deep.png")

    assert build(': main\n:include "p.png"\n:include "deep.png"').rom == bytes([0x50, 0x40])


def test_a_palette_gives_each_sprite_a_label_for_each_plane(build):
    draw("p.tga", [".rb#....#......r"])

    program = build(': main :if ON :include "p.tga" [000, C80000, 00C, FFF] :end', defines=["ON"])

    assert program.rom.hex(" ") == "50 30 81 80"
    assert list(program.labels)[1:] == ["p-0-0-0", "p-1-0-0", "p-0-1-0", "p-1-1-0"]
    assert program.warnings == []


@pytest.mark.parametrize("seed", range(12))
def test_any_sheet_can_be_put_together_again_from_its_labels(build, seed):
    dice = random.Random(seed)
    planes, width, height = dice.randint(2, 4), dice.choice([8, 16, 24]), dice.randint(1, 40)
    palette = [color.to_bytes(3) for color in dice.sample(range(2**24), 2**planes)]
    size = 2 * width, dice.randint(1, 50)
    indices = [dice.randrange(len(palette)) for _ in range(size[0] * size[1])]
    Image.frombytes("RGB", size, b"".join(palette[index] for index in indices)).save("p.png")
    colors = " ".join(color.hex() for color in palette)

    program = build(f': main :include "p.png" {width}x{height} [{colors}]')

    def bit(plane, x, y):
        start = program.labels[f"p-{plane}-{x // width}-{y // height}"] - program.origin
        return program.rom[start + (y % height * width + x % width) // 8] >> 7 - x % 8 & 1

    places = [(x, y) for y in range(size[1]) for x in range(size[0])]
    assert [sum(bit(n, x, y) << n for n in range(planes)) for x, y in places] == indices


def test_the_nearest_colour_is_the_one_that_looks_it(build):
    Image.new("RGB", (8, 1), (255, 0, 130)).save("pink.png")
    Image.new("RGB", (8, 1), (0, 255, 127)).save("green.png")

    program = build(': main :include "pink.png" [000 FFF] :include "green.png" [000 FFF]')

    assert program.rom == b"\0\xff"


@pytest.mark.parametrize("modifiers", ["dithered", "[000 FFF] dither"])
def test_dithering_keeps_the_shade(build, modifiers):
    Image.new("L", (32, 32), 64).save("p.png")

    rom = build(f': main :include "p.png" {modifiers}').rom

    assert int.from_bytes(rom).bit_count() / 32**2 == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize(
    ("modifier", "uses", "sprite"),
    [
        ("", "i := p-0-0", 1),
        ("", "i := p-2-0 i := p-4-0", 1),
        ("", "i := p-2-0 i := p-1-0", 2),
        ("", ": p-1-0 i := p-1-0", 1),
        ("count-eights", "i := p-2-0", 1),
        ("count-sprites", "i := p-2-0", 2),
    ],
)
def test_the_labels_in_use_or_a_modifier_tell_how_columns_count(build, modifier, uses, sprite):
    Image.new("1", (48, 16), 1).save("p.png")

    labels = build(f': main :include "p.png" 16x16 {modifier}\n{uses}').labels

    assert labels["p-2-0"] == labels["p-0-0"] + 32 * sprite


def test_a_label_with_two_meanings_is_an_error(build):
    Image.new("1", (48, 16), 1).save("p.png")

    with pytest.raises(octo.AssemblyError, match=r"(?s):2:6: .*'p-2-0'.*count-sprites"):
        build(': main :include "p.png" 16x16\ni := p-2-0')


@pytest.mark.parametrize(
    ("row", "modifiers", "warning"),
    [
        ("#.......rrrrrrrr", "", "vanishes from the sprite at x 8, y 0; name its colour"),
        ("..rr....", "", "such as [000 C80000]"),
        (".rr#rrb.", "", "such as [000 C80000]"),
        ("rrr#rrrr", "[000 FFF]", "such as [000 C80000]"),
        ("  ..    ", "", "background's colour"),
        ("__..____", "", "transparent pixels turn solid, from row 0 on; add the palette"),
        ("  ##    ", "[FFF 000]", "fill them with the palette's first colour"),
    ],
)
def test_lost_art_is_warned_of(build, row, modifiers, warning):
    draw("p.png", [row])

    (found,) = build(f': main :include "p.png" {modifiers}').warnings

    assert warning in found.message


@pytest.mark.parametrize(
    ("row", "modifiers"),
    [
        ("..rr....", "[000 C80000]"),
        ("__##____", "[000 FFF]"),
        ("#.......dddddddd", ""),
        ("#               ", ""),
        ("ggg#gggg", ""),
        (".r####r.", ""),
        ("rrr#rrrr", "dithered"),
        ("bbbbbbbb#bbbbbbb", "[00C FFF]"),
    ],
)
def test_whole_art_gets_no_warning(build, row, modifiers):
    draw("p.png", [row])

    assert build(f': main :include "p.png" {modifiers}').warnings == []


def test_debug_draws_each_sprite_under_its_labels(build):
    draw("p.png", ["r......b#......."])

    (note,) = build(': main :include "p.png" [000 C00 00C FFF] debug').warnings

    assert note.message == "2 sprites of 8x1 in 2 planes"
    assert note.drawing.splitlines() == [
        "p-0-0-0  p-0-1-0",
        "p-1-0-0  p-1-1-0",
        "1......2 3.......",
    ]
    assert note.render().endswith("1......2 3.......\n")


def test_cells_may_be_narrower_than_a_byte(build):
    draw("p.png", ["#..###.#.", ".#.#..###"])

    program = build(': main\n:include "p.png" 3x2\n')

    assert program.rom.hex(" ") == "80 40 e0 80 40 e0"
    assert list(program.labels)[1:] == ["p-0-0", "p-1-0", "p-2-0"]


@pytest.mark.parametrize("name", ["p.gif", "p.png"])
def test_an_animation_gives_all_its_frames(build, name):
    rows = [b"\x80\x01", b"\xc0\x01", b"\x0f\xf0"]
    first, *rest = (Image.frombytes("1", (8, 2), frame).convert("RGB") for frame in rows)
    first.save(name, save_all=True, append_images=rest)

    program = build(f': main\n:include "{name}"\n')

    assert program.rom == b"".join(rows)
    assert list(program.labels)[1:] == ["p-0-0", "p-0-1", "p-0-2"]
    with pytest.raises(octo.AssemblyError, match="each frame is 2 pixels high"):
        build(f': main\n:include "{name}" 8x3\n')


def test_the_palette_of_the_settings_can_read_a_picture(build):
    draw("p.png", [".rb#.rb#"])
    config = ':config { "options": { "palette": ["black", "C80000", "#0000C8", "#FFF"] } }\n'
    source = ': main\n:include "p.png" palette\n'

    assert build(config + source).rom == bytes([0b01010101, 0b00110011])
    with pytest.raises(octo.AssemblyError, match="no ':config' above this line"):
        build(source + config)
