"""Platforms as data: every way in which CHIP-8's interpreters differ is a field here."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, final

from chip8.machine.fonts import FONT_STYLES, LARGE_FONTS, SMALL_FONTS
from chip8.machine.values import as_flag, as_number

ORIGIN = 0x200  # Where most platforms load a program.
MAX_IPF = 10_000_000
OCTO_TICK_RATE = 20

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
}

# What each field that is not a plain yes or no may hold.
CHOICES: dict[str, range | tuple[str | int, ...]] = {
    "instruction_set": tuple(INSTRUCTION_SETS),
    "origin": (ORIGIN, 0x300, 0x600),
    "memory_size": (0x800, 0x1000, 0x10000),
    "max_rom_size": range(1, 0x10000 - ORIGIN + 1),
    "stack_depth": range(1, 256),
    "flag_registers": range(17),
    "ipf": range(1, MAX_IPF + 1),
    "frame_rate": range(1, 1001),
    "screen_width": (64, 128),
    "screen_height": (32, 48, 64),
    "plane_count": (2, 4),
    "load_store_advance": ("x+1", "x", "0"),
    "index_overflow": ("continue", "wrap", "fault"),
    "display_wait": ("always", "lores", "never"),
    "lores_big_sprite": ("nothing", "8x16", "16x16"),
    "small_font": tuple(SMALL_FONTS),
    "large_font": tuple(LARGE_FONTS),
    "least_audible_sound": range(1, 256),
}

# All that may differ between machines that count cycles. The rest is how the VIP was built.
ADJUSTABLE_ON_A_VIP = ("name", "instruction_set", "origin", "memory_size", "max_rom_size")

# Octo's quirk flags, less the word "Quirks": the field, its value when on, and when off.
OCTO_QUIRKS: dict[str, tuple[str, object, object]] = {
    "shift": ("shifts_in_place", True, False),
    "loadStore": ("load_store_advance", "0", "x+1"),
    "clip": ("sprites_wrap", False, True),
    "vBlank": ("display_wait", "always", "never"),
    "jump": ("jump_adds_vx", True, False),
    "logic": ("logic_clears_vf", True, False),
    "vfOrder": ("result_overwrites_flag", True, False),
}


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
    flag_registers: int = 16  # FX75, FX85
    ipf: int = 100  # Instructions per frame, unless the machine is given its own.
    counts_cycles: bool = False  # It is a COSMAC VIP, whose clock takes the place of `ipf`.
    frame_rate: int = 60
    screen_width: int = 64  # In low resolution.
    screen_height: int = 32
    plane_count: int = 2  # FX01

    shifts_in_place: bool = False  # 8XY6, 8XYE
    logic_clears_vf: bool = False  # 8XY1, 8XY2, 8XY3
    result_overwrites_flag: bool = False  # 8FY4 to 8FYE
    load_store_advance: str = "x+1"  # FX55, FX65
    index_overflow: str = "continue"  # FX1E, FX33, FX55 and FX65 beyond 0xFFF
    jump_adds_vx: bool = False  # BNNN
    pc_wraps: bool = False  # At the end of memory
    skips_long_load: bool = True  # A skip passes all four bytes of F000 NNNN.
    compare_ignores_n: bool = False  # 5XYN, 9XYN
    zero_halts: bool = True  # 0000

    # No interpreter had these two. They let a published ROM play on despite its author's slips.
    full_stack_drops_oldest: bool = False  # 2NNN
    running_off_halts: bool = False  # 0000

    sprites_wrap: bool = True  # DXYN
    display_wait: str = "never"  # DXYN ends the frame.
    lores_big_sprite: str = "16x16"  # DXY0
    collision_counts_rows: bool = False  # DXYN in high resolution
    mode_switch_clears: bool = True  # 00FE, 00FF
    lores_scrolls_half_pixels: bool = False  # 00CN, 00DN, 00FB, 00FC
    scroll_zero_faults: bool = False  # 00C0
    small_font: str = "octo"  # FX29
    large_font: str = "octo"  # FX30

    key_index_masked: bool = False  # EX9E and EXA1 with vX above 15
    key_wait_beeps: bool = False  # FX0A
    plain_buzzer: bool = False  # A fixed tone, not XO-CHIP's pattern.
    least_audible_sound: int = 1  # FX18

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if type(value) is not field.type or value not in CHOICES.get(field.name, (value,)):
                wanted = "text" if field.name == "name" else describe_choices(field.name)
                raise ValueError(f"{field.name} must be {wanted}, not {value!r:.40}")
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
    def keypads(self) -> int:
        """The keys of a second one are numbered 16 to 31."""
        return 2 if self.has("chip8x") else 1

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
    def color_count(self) -> int:
        """How many colour indices the screen can show."""
        if self.has("chip8x"):
            return 12  # Four behind unlit pixels, and then eight for lit ones.
        return 1 << self.plane_count if self.has("xochip") else 2

    @property
    def doubles_lores(self) -> bool:
        """Is a low-resolution pixel four high-resolution ones, as on the HP-48?"""
        shares_pixels = self.lores_scrolls_half_pixels or not self.mode_switch_clears
        return shares_pixels and (self.screen_width, self.screen_height) == (64, 32)

    @property
    def largest_screen(self) -> tuple[int, int]:
        """The width and height in the highest resolution."""
        if self.counts_cycles:
            return 64, 128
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
            f"{quirk}Quirks": getattr(self, field) != off
            for quirk, (field, _, off) in OCTO_QUIRKS.items()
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
    return f"{', '.join(map(str, choices[:-1]))} or {choices[-1]}"


def fields_from_octo_options(options: Mapping[str, object]) -> dict[str, Any]:
    """The fields that these options mention. Real files hold numbers and flags as strings."""
    changes: dict[str, Any] = {}
    for quirk, (field, on, off) in OCTO_QUIRKS.items():
        if (flag := options.get(f"{quirk}Quirks")) not in (None, ""):
            changes[field] = on if as_flag(flag, f"{quirk}Quirks") else off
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


XO_CHIP = Platform()
_XO_CHIP_16 = Platform(name="xochip16", instruction_set="xochip16", plane_count=4)
_CHIP_8 = Platform(
    name="chip8",
    instruction_set="chip8",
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
_VIP = replace(
    _CHIP_8,
    name="vip",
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
_COSMAC = replace(_VIP, name="cosmac", counts_cycles=True, max_rom_size=3584)
_CHIP_8X = replace(
    _COSMAC, name="chip8x", instruction_set="chip8x", origin=0x300, max_rom_size=3328
)
_ETI_660 = replace(
    _VIP,
    name="eti660",
    instruction_set="eti660",
    origin=0x600,
    max_rom_size=2560,
    screen_height=48,
    zero_halts=True,
    small_font="eti660",
)
_CHIP_48 = replace(
    _CHIP_8,
    name="chip48",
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
_SUPER_CHIP_10 = replace(
    _CHIP_48,
    name="schip10",
    instruction_set="schip10",
    flag_registers=8,
    display_wait="lores",
    mode_switch_clears=False,
    large_font="schip10",
)
_SUPER_CHIP_11 = replace(
    _SUPER_CHIP_10,
    name="schip11",
    instruction_set="schip11",
    load_store_advance="0",
    collision_counts_rows=True,
    lores_scrolls_half_pixels=True,
    scroll_zero_faults=True,
    large_font="schip11",
)
_SUPER_CHIP = replace(
    _CHIP_8,
    name="schip",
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

# One line of descent: a program may hope to run on them all.
MAINLINE_PLATFORMS = {
    platform.name: platform
    for platform in (_VIP, _CHIP_8, _CHIP_48, _SUPER_CHIP_10, _SUPER_CHIP_11, _SUPER_CHIP, XO_CHIP)
}
PLATFORMS = MAINLINE_PLATFORMS | {
    platform.name: platform for platform in (_XO_CHIP_16, _ETI_660, _COSMAC, _CHIP_8X)
}
