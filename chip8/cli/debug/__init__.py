"""`chip8 debug`: a prompt, alone or beside a window."""

import click

from chip8.cli.debug.terminal import TerminalSession
from chip8.cli.options import scripted_run
from chip8.cli.runs import mention_disassembly
from chip8.loading.game import Game
from chip8.storage.recording import Recording

FRAME_LIMIT = 3600


@click.command("debug")
@scripted_run
@click.option("--headless", is_flag=True, help="Open no window.")
def command(game: Game, recording: Recording, headless: bool) -> None:
    """Step through FILE, forwards and backwards.

    Commands come from standard input; `help` lists them.
    """
    given = click.get_current_context().params
    if given["file"] == "-":
        raise click.UsageError("the commands come from standard input, so FILE cannot")
    mention_disassembly(game)
    frame_limit = given["frames"] or FRAME_LIMIT

    def load_again() -> tuple[Game, Recording]:
        """Load FILE with the same arguments and seed, so that the same keys do the same."""
        loaded: list[tuple[Game, Recording]] = []
        load = scripted_run(lambda game, recording, **_: loaded.append((game, recording)))
        load(**given | {"seed": recording.seed})
        return loaded[0]

    if headless:
        TerminalSession(game, recording, frame_limit, load_again).run()
    else:
        from chip8.cli.debug.window import WindowSession  # Only a window needs pygame.

        WindowSession(game, recording, frame_limit, load_again).run()


for _option in command.params:
    if isinstance(_option, click.Option) and _option.name == "frames":
        _option.help = f"Without a window, where `continue` gives up.  [default: {FRAME_LIMIT}]"
