"""What `chip8 asm` writes, besides a ROM, for each extension of its output.

Each format imports its own writer, so that no run pays for the others.
"""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace

from chip8.cli.asm.page_id import page_id
from chip8.cli.asm.product import Product
from chip8.loading.files import Input
from chip8.loading.files.kinds import SOURCE_SUFFIXES
from chip8.loading.game import Game
from chip8.loading.settings import Overrides, Settings
from chip8.loading.settings.resolving import resolve
from chip8.machine.platforms import XO_CHIP, Platform
from octo.errors import InputError
from octo.text import count_of

# Where Octo differs only by offering more, or in the buzzer's timbre.
_OCTO_HAS_MORE = (
    "name", "instruction_set", "memory_size", "max_rom_size", "stack_depth", "flag_registers",
    "plain_buzzer",
)  # fmt: skip


def export(suffix: str, input: Input, overrides: Overrides) -> Product:
    """The program in that format, with the settings that `play` would use."""
    game = Game(input, resolve(input, overrides), seed=0, overrides=overrides)
    write = _whole_source if suffix in SOURCE_SUFFIXES else EXPORTS[suffix]
    return write(game)._replace(option_files=game.settings.files)


def _whole_source(game: Game) -> Product:
    """Plain Octo has no place for settings, so they go into a file of their own."""
    source = game.input.assembled().standalone_source
    return Product(source.encode(errors="replace"), options=game.settings.options)


def _cartridge(game: Game) -> Product:
    from octo.cartridge import Cartridge, write_cartridge

    program, settings = game.input.assembled(), game.settings
    cartridge = Cartridge(program.standalone_source, settings.to_options())
    warnings = list(_lost_in_octo(len(program.rom), settings))
    return Product(write_cartridge(cartridge, settings.title), warnings, settings.word_origins)


def _lost_in_octo(size: int, settings: Settings) -> Iterator[str]:
    platform = settings.platform
    ours, octos = asdict(platform), asdict(Platform.from_octo_options(platform.to_octo_options()))
    lost = [name for name in ours if ours[name] != octos[name] and name not in _OCTO_HAS_MORE]
    if not platform.extensions <= XO_CHIP.extensions:
        lost.insert(0, "instruction_set")
    if lost:
        yield (
            f"Octo may play this cartridge differently, as its options cannot hold these settings "
            f"of {platform.name}: {', '.join(lost)}"
        )
    if size > (limit := settings.max_size or platform.capacity):
        yield f"the ROM has {count_of(size, 'byte')}, so Octo will refuse it: maxSize is {limit:,}"


def _page(game: Game) -> Product:
    from chip8.web import write_page

    # The page keeps these settings for good, so a guess among them is tried first, and named.
    settings = game.rehearsed().settings
    warnings = [settings.notice] if settings.guessed and settings.notice else []
    settings = replace(settings, id=page_id(game))
    try:
        content = write_page(game.input.rom, settings)
    except ValueError as error:
        raise InputError(f"{game.input.name}: {error}") from None
    return Product(content, warnings, settings.word_origins)


def _intel_hex(game: Game) -> Product:
    from octo.intelhex import write_intel_hex

    return Product(write_intel_hex(game.input.rom, game.settings.platform.origin).encode())


def _tape(game: Game) -> Product:
    from chip8.cassette import PAGE, how_to_load, write_tape
    from chip8.export.vip_trial import code_of, try_on_vip, vip_capacity

    input, rom, platform = game.input, game.input.rom, game.settings.platform
    content = write_tape(rom, platform.origin, input.name)
    obstacle = try_on_vip(rom, platform, code_of(input, platform), -len(rom) % PAGE).obstacle
    warnings = [f"a VIP may not run this tape, since {obstacle}"] if obstacle else []
    advice = how_to_load(rom, platform.origin)
    return Product(content, warnings, advice, vip_capacity=vip_capacity(platform.origin))


EXPORTS: dict[str, Callable[[Game], Product]] = {
    ".gif": _cartridge,
    ".hex": _intel_hex,
    ".htm": _page,
    ".html": _page,
    ".wav": _tape,
}
