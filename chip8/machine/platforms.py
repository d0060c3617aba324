"""Platforms as data: every way in which CHIP-8's interpreters differ is a field here.

`quirks.py` says what the fields mean.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, NamedTuple, final

from chip8.machine.fonts import FONT_STYLES
from chip8.machine.quirks import QUIRKS, as_flag, as_number, options_of
from octo.opcodes import OCTO_EXTENSIONS, ORIGIN, Opcode, matches, rows_for

MAX_IPF = len(QUIRKS["ipf"].values)
OCTO_TICK_RATE = 20
LARGEST_MEMORY = 0x1000000
LARGEST_ROM = LARGEST_MEMORY - ORIGIN

# Each instruction set, as the extensions that it holds. An extension is the instructions that one
# interpreter added, and has that interpreter's name.
INSTRUCTION_SETS = {
    "chip8": frozenset({"chip8"}),
    "schip10": frozenset({"chip8", "schip10"}),
    "schip11": frozenset({"chip8", "schip10", "schip11"}),
    "xochip": frozenset({"chip8", "schip10", "schip11", "xochip"}),
    "xochip16": frozenset({"chip8", "schip10", "schip11", "xochip", "xochip16"}),
    "eti660": frozenset({"chip8", "eti660"}),
    "chip8x": frozenset({"chip8", "chip8x"}),
    "chip8e": frozenset({"chip8", "chip8e"}),
    "dream6800": frozenset({"chip8", "dream6800"}),
    "megachip": frozenset({"chip8", "schip10", "schip11", "megachip"}),
}

# What each field may hold. Those that are not listed are a plain yes or no.
CHOICES: dict[str, Collection[object]] = {
    "instruction_set": tuple(INSTRUCTION_SETS),
    "origin": (ORIGIN, 0x300, 0x600),
    "memory_size": (0x800, 0x1000, 0x10000, LARGEST_MEMORY),
    "max_rom_size": range(1, LARGEST_ROM + 1),
    "frame_rate": range(1, 1001),
    "screen_width": (64, 128),
    "screen_height": (32, 48, 64),
    "plane_count": (2, 4),
    **{name: quirk.values for name, quirk in QUIRKS.items()},
}

# All that may differ between machines that count cycles. The rest is how the VIP was built.
ADJUSTABLE_ON_A_VIP = ("name", "instruction_set", "origin", "memory_size", "max_rom_size")

Palette = tuple[tuple[int, int, int], ...]


def palette_of(colors: str) -> Palette:
    return tuple((rgb[0], rgb[1], rgb[2]) for rgb in map(bytes.fromhex, colors.split()))


OCTO_PALETTE = palette_of("996600 FFCC00 FF6600 662200")
# No standard exists. These are the hues, in the same order, of Timendus' Silicon8, for which the
# first 16-colour programs were drawn: four greys, four bright colours, four dark, and four mixed.
_SIXTEEN_COLORS = palette_of(
    "101014 F6F4EE A9ABB3 55575F  E5383B 46D153 3261E6 FFDD3C "
    "8A1C24 1B7A3A 1B2A80 96801F  E74FD0 45DCE6 7A2486 17808A"
)


class Model(NamedTuple):
    """The facts about a named platform that are no settings, and so are never stored."""

    title: str
    description: str = ""  # The games that it is for.
    database_id: str = ""  # What the community's ROM database calls it.
    suffix: str = ""  # Of the ROM files that are meant for it.
    fallback: str = ""  # The platform to try for a game that crashes on this one.
    signs: str = ""  # Opcodes that only its programs use, as patterns with spaces between.
    palette: Palette = ()  # If it has colours of its own.
    # The rest is hardware that its instructions drive, so it comes with its instruction set.
    backgrounds: int = 1  # How many of the palette's colours are for unlit pixels.
    keypads: int = 1
    true_color: tuple[int, int] | None = None  # The size of `Machine.picture`, if it has one.
    tone_clock: int = 0  # In hertz. Its sound chip divides this by the pitch plus 1.


@final
@dataclass(frozen=True, kw_only=True)
class Platform:
    """An interpreter's behaviour. The defaults are XO-CHIP's; docs/platforms.md has the rest."""

    name: str = "xochip"
    instruction_set: str = "xochip"
    origin: int = ORIGIN  # Where the ROM is loaded, and starts.
    memory_size: int = 0x10000
    max_rom_size: int = 65024
    stack_depth: int = 16
    flag_registers: int = 16
    ipf: int = 100  # Instructions per frame, unless the machine is given its own.
    counts_cycles: bool = False  # It is a COSMAC VIP, whose clock takes the place of `ipf`.
    frame_rate: int = 60
    screen_width: int = 64  # In low resolution.
    screen_height: int = 32
    plane_count: int = 2  # FX01

    shifts_in_place: bool = False
    logic_clears_vf: bool = False
    result_overwrites_flag: bool = False
    load_store_advance: str = "x+1"
    index_overflow: str = "continue"
    jump_adds_vx: bool = False
    pc_wraps: bool = False  # At the end of memory
    skips_long_load: bool = True
    compare_ignores_n: bool = False
    zero_halts: bool = True

    # No interpreter had these two. They let a published ROM play on despite its author's slips.
    full_stack_drops_oldest: bool = False  # 2NNN
    running_off_halts: bool = False  # 0000

    sprites_wrap: bool = True
    display_wait: str = "never"
    lores_big_sprite: str = "16x16"
    collision_counts_rows: bool = False
    mode_switch_clears: bool = True
    lores_scrolls_half_pixels: bool = False
    scroll_zero_faults: bool = False
    small_font: str = "octo"
    large_font: str = "octo"

    key_index_masked: bool = False
    key_wait_beeps: bool = False  # FX0A
    plain_buzzer: bool = False  # A fixed tone, not XO-CHIP's pattern.
    least_audible_sound: int = 1

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if type(value) is not field.type or value not in CHOICES.get(field.name, (value,)):
                wanted = "text" if field.name == "name" else describe_choices(field.name)
                raise ValueError(f"{field.name} must be {wanted}, not {value!r:.40}")
        if self.memory_size > 0x10000 and not self.hardware.true_color:
            raise ValueError(f"{self.instruction_set} cannot reach more than 64K of memory")
        if self.counts_cycles:
            self._check_is_a_vip()
        elif self.has("chip8x"):
            raise ValueError("only a platform that counts cycles can run chip8x")

    def _check_is_a_vip(self) -> None:
        if self.memory_size > 0x1000 or not self.extensions <= INSTRUCTION_SETS["chip8x"]:
            raise ValueError("a platform that counts cycles has at most 4K, and chip8 or chip8x")
        for name, value in (asdict(_VIP) | {"counts_cycles": True}).items():
            if name not in ADJUSTABLE_ON_A_VIP and getattr(self, name) != value:
                raise ValueError(
                    f"{self.name} runs as a COSMAC VIP does, cycle by cycle, so {name} cannot be "
                    "changed; the vip platform allows that"
                )

    @property
    def model(self) -> Model:
        return _MODELS.get(self.name) or Model(self.name)

    @property
    def hardware(self) -> Model:
        """The model that brought in its instruction set."""
        return _MODELS[self.instruction_set]

    @property
    def title(self) -> str:
        return self.model.title

    @property
    def palette(self) -> Palette:
        """The colour of each index on the screen, until an author or a player chooses others."""
        palettes = self.hardware.palette, self.model.palette, OCTO_PALETTE, _SIXTEEN_COLORS
        return next(palette for palette in palettes if len(palette) >= self.color_count)

    @property
    def keypads(self) -> int:
        """The keys of a second one are numbered 16 to 31."""
        return self.hardware.keypads

    @property
    def capacity(self) -> int:
        """The size of the largest ROM that can be loaded."""
        return min(self.max_rom_size, self.memory_size - self.origin)

    def check_fit(self, rom_size: int) -> None:
        if rom_size == 0:
            raise ValueError("the ROM is empty")
        if rom_size > self.capacity:
            roomier = [
                name
                for name, other in PLATFORMS.items()
                if rom_size <= other.capacity
                and other.origin == self.origin
                and other.extensions >= self.extensions
            ]
            helps = roomier and roomier[0] != self.name
            remedy = f"; the {roomier[0]} platform would hold it" if helps else ""
            raise ValueError(
                f"the ROM has {rom_size:,} bytes, but {self.name} holds at most "
                f"{self.capacity:,}{remedy}"
            )

    @property
    def extensions(self) -> frozenset[str]:
        return INSTRUCTION_SETS[self.instruction_set]

    def has(self, instruction_set: str) -> bool:
        """Does it run all of that instruction set?"""
        return instruction_set in self.extensions

    @property
    def is_variant(self) -> bool:
        """Does it give some words another meaning than Octo does?"""
        return not self.extensions.issubset(OCTO_EXTENSIONS)

    def is_shown_by(self, word: int) -> bool:
        return any(matches(pattern, word) for pattern in self.model.signs.split())

    def decode(self, word: int) -> Opcode | None:
        """The row that a word has on this platform, if any."""
        row = next((row for row in rows_for(word) if self.has(row.extension)), None)
        is_comparison = matches("5XYN", word) or matches("9XYN", word)
        if row is None and is_comparison and self.compare_ignores_n:
            return self.decode(word & 0xFFF0)
        return row

    @property
    def color_count(self) -> int:
        """How many colour indices the screen can show."""
        return len(self.hardware.palette) or (1 << self.plane_count if self.has("xochip") else 2)

    @property
    def doubles_lores(self) -> bool:
        """Is a low-resolution pixel four high-resolution ones, as on the HP-48?"""
        shares_pixels = self.lores_scrolls_half_pixels or not self.mode_switch_clears
        return shares_pixels and (self.screen_width, self.screen_height) == (64, 32)

    @property
    def shape(self) -> tuple[int, int]:
        """The area that every resolution fills, in low-resolution pixels."""
        if size := self.hardware.true_color:
            return size[0] // 2, size[1] // 2
        return self.screen_width, self.screen_height

    @property
    def largest_screen(self) -> tuple[int, int]:
        """The width and height in the highest resolution."""
        if self.counts_cycles:
            return 64, 128
        if self.hardware.true_color:
            return self.hardware.true_color
        if self.has("schip10") or self.doubles_lores:
            return 128, 64
        return self.screen_width, self.screen_height

    @staticmethod
    def named(name: str) -> "Platform":
        if name not in PLATFORMS:
            raise ValueError(f"unknown platform {name!r}; choose from {', '.join(PLATFORMS)}")
        return PLATFORMS[name]

    @classmethod
    def from_octo_options(cls, options: Mapping[str, object]) -> "Platform":
        """XO-CHIP with Octo's quirk flags, font and tick rate applied."""
        changes: dict[str, Any] = {"ipf": OCTO_TICK_RATE} | fields_from_octo_options(options)
        return cls(**changes)

    def to_octo_options(self) -> dict[str, object]:
        """The nearest that Octo's options come to this platform."""
        # Octo has one SUPER-CHIP font for all the versions.
        large_font = "schip" if self.large_font.startswith("schip") else self.large_font
        fonts = (self.small_font, large_font)
        styles = [style for style, pair in FONT_STYLES.items() if pair == fonts]
        quirks = {
            option: getattr(self, quirk.name) != quirk.value_for("octo", ())
            for option, quirk in options_of("octo").items()
        }
        return {
            "tickrate": self.ipf,
            "maxSize": self.capacity,
            "fontStyle": styles[0] if styles else self.small_font,
            **quirks,
        }


def describe_choices(field: str) -> str:
    choices = CHOICES.get(field, (True, False))
    if isinstance(choices, range):
        return f"a whole number from {choices[0]} to {choices[-1]:,}"
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}"


def fields_from_octo_options(options: Mapping[str, object]) -> dict[str, Any]:
    """The fields that these options mention. Real files hold numbers and flags as strings."""
    changes: dict[str, Any] = {}
    for option, quirk in options_of("octo").items():
        if (flag := options.get(option)) not in (None, ""):
            changes[quirk.name] = quirk.value_for("octo", [option] if as_flag(flag, option) else [])
    if (rate := options.get("tickrate")) not in (None, ""):
        changes["ipf"] = as_number(rate, "tickrate", range(1, MAX_IPF + 1))
    if (style := options.get("fontStyle")) not in (None, ""):
        changes |= font_fields(style)
    return changes


def font_fields(style: object) -> dict[str, Any]:
    pair = FONT_STYLES.get(str(style).lower().replace("_", ""))
    if pair is None:
        raise ValueError(f"the font must be one of {', '.join(FONT_STYLES)}, not {style!r:.40}")
    return dict(zip(("small_font", "large_font"), pair, strict=True))


def quirk_notes(word: int) -> Iterator[str]:
    """A line of Markdown for each quirk of an instruction: what it does on the usual platforms."""
    for name, quirk in QUIRKS.items():
        if quirk.applies_to(word):
            groups: dict[str, list[str]] = {}
            for platform in MAINLINE_PLATFORMS.values():
                if platform.has(quirk.needs):
                    effect = quirk.effect(getattr(platform, name))
                    groups.setdefault(effect, []).append(platform.name)
            cases = [f"On {', '.join(names)}: {effect}." for effect, names in groups.items()]
            others = [f"Elsewhere: {quirk.effect(True)}."] if len(cases) == 1 else []
            yield " ".join([f"Quirk `{name}`:", *cases, *others])


_MODELS: dict[str, Model] = {}
_DEFINED: list[Platform] = []


def _define(name: str, model: Model, base: Platform, **differences: Any) -> Platform:
    """A platform has its base's instructions, unless an instruction set is named after it."""
    if name in INSTRUCTION_SETS:
        differences["instruction_set"] = name
    _MODELS[name] = model
    _DEFINED.append(replace(base, name=name, **differences))
    return _DEFINED[-1]


XO_CHIP = _define(
    "xochip",
    Model("XO-CHIP", "Games made with Octo, with four colours and music", "xochip", ".xo8"),
    Platform(),
)
_CHIP_8 = _define(
    "chip8",
    Model("CHIP-8", "Most small games, as today's emulators run them", "modernChip8"),
    XO_CHIP,
    memory_size=0x1000,
    max_rom_size=3584,
    flag_registers=0,
    ipf=12,
    index_overflow="wrap",
    pc_wraps=True,
    skips_long_load=False,
    zero_halts=False,
    sprites_wrap=False,
    lores_big_sprite="nothing",
    large_font="none",
    key_index_masked=True,
    plain_buzzer=True,
)
_VIP = _define(
    "vip",
    Model("CHIP-8 of 1977", "Games from the COSMAC VIP's manual and magazines", "originalChip8"),
    _CHIP_8,
    max_rom_size=3232,
    stack_depth=12,
    ipf=15,
    logic_clears_vf=True,
    index_overflow="continue",
    pc_wraps=False,
    compare_ignores_n=True,
    display_wait="always",
    small_font="vip",
    key_wait_beeps=True,
    least_audible_sound=2,
)
_CHIP_48 = _define(
    "chip48",
    Model("CHIP-48", "Games for the HP-48 calculator, from 1990", "chip48"),
    _CHIP_8,
    max_rom_size=3583,
    ipf=30,
    frame_rate=64,
    shifts_in_place=True,
    load_store_advance="x",
    index_overflow="fault",
    jump_adds_vx=True,
    compare_ignores_n=True,
    display_wait="always",
    lores_big_sprite="8x16",
    key_index_masked=False,
    key_wait_beeps=True,
)
_SUPER_CHIP_10 = _define(
    "schip10",
    Model("SUPER-CHIP 1.0", "The HP-48's first version with high resolution", "superchip1"),
    _CHIP_48,
    flag_registers=8,
    display_wait="lores",
    mode_switch_clears=False,
    large_font="schip10",
)
_SUPER_CHIP_11 = _define(
    "schip11",
    Model("SUPER-CHIP 1.1", "The HP-48's last version, with all its oddities"),
    _SUPER_CHIP_10,
    load_store_advance="0",
    collision_counts_rows=True,
    lores_scrolls_half_pixels=True,
    scroll_zero_faults=True,
    large_font="schip11",
)
# The database names its `superchip` after version 1.1, but gives it these modern quirks.
_SUPER_CHIP = _define(
    "schip",
    Model(
        "SUPER-CHIP",
        "High-resolution games, as today's emulators run them",
        "superchip",
        ".sc8",
        fallback="xochip",  # Many of its games were written in Octo, and need its quirks.
    ),
    _CHIP_8,
    instruction_set="schip11",
    max_rom_size=3583,
    flag_registers=16,
    ipf=30,
    shifts_in_place=True,
    load_store_advance="0",
    jump_adds_vx=True,
    lores_big_sprite="16x16",
    large_font="octo",
    key_index_masked=False,
)
_define(
    "xochip16",
    Model("XO-CHIP 16", "XO-CHIP with sixteen colours"),
    XO_CHIP,
    plane_count=4,
)
_define(
    "eti660",
    Model("ETI-660", "The Australian kit computer, with its taller screen", tone_clock=27535),
    _VIP,
    origin=0x600,
    max_rom_size=2560,
    screen_height=48,
    zero_halts=True,
    small_font="eti660",
)
_define(
    "chip8e",
    Model(
        "CHIP-8E",
        "The VIP's CHIP-8 with fourteen more instructions",
        suffix=".c8e",
        signs="00ED 0151 0188 FX1B FX4F",
    ),
    _VIP,
)
_define(
    "chip10",
    Model("CHIP-10", "The VIP's CHIP-8 on a screen of 128 by 64", suffix=".ch10"),
    _VIP,
    screen_width=128,
    screen_height=64,
)
# These quirks are those of its interpreter, CHIPOS. The speed is an estimate from the same code.
DREAM_6800 = _define(
    "dream6800",
    Model("DREAM 6800", "The Australian kit computer of 1979"),
    _VIP,
    max_rom_size=3584,
    stack_depth=16,
    ipf=25,
    frame_rate=50,
    logic_clears_vf=False,
    sprites_wrap=True,
    display_wait="never",
    lores_big_sprite="8x16",
    small_font="dream6800",
    key_index_masked=False,
    least_audible_sound=1,
)
_define(
    "megachip",
    Model(
        "MEGA-CHIP",
        "SUPER-CHIP with 256 colours and sampled sound, from 2007",
        "megachip8",
        ".mc8",
        signs="0011",
        true_color=(256, 192),
    ),
    _SUPER_CHIP,
    memory_size=LARGEST_MEMORY,
    max_rom_size=LARGEST_ROM,
    ipf=3000,
    index_overflow="continue",
    jump_adds_vx=False,
    pc_wraps=False,
    skips_long_load=True,
    lores_big_sprite="8x16",
    large_font="schip10",
)
COSMAC = _define(
    "cosmac",
    Model(
        "COSMAC VIP",
        "The computer itself, with machine code and its real speed",
        "hybridVIP",
        palette=palette_of("000000 FFFFFF 9A9A9A 555555"),
    ),
    _VIP,
    counts_cycles=True,
    max_rom_size=3584,
)
_define(
    "chip8x",
    Model(
        "CHIP-8X",
        "The VIP with its colour board and second keypad",
        "chip8x",
        ".c8x",
        # The VP-590 board's four backgrounds and eight colours, after those of Cadmium.
        palette=palette_of(
            "000080 000000 008000 800000  181818 FF2020 3050FF FF30FF 20FF20 FFFF20 20FFFF FFFFFF"
        ),
        backgrounds=4,
        keypads=2,
        tone_clock=27535,
    ),
    COSMAC,
    origin=0x300,
    max_rom_size=3328,
)

# These descend from one another, oldest first, so a program may hope to run on them all.
MAINLINE_PLATFORMS = {
    platform.name: platform
    for platform in (_VIP, _CHIP_8, _CHIP_48, _SUPER_CHIP_10, _SUPER_CHIP_11, _SUPER_CHIP, XO_CHIP)
}
PLATFORMS = MAINLINE_PLATFORMS | {platform.name: platform for platform in _DEFINED}
