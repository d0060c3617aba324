"""`chip8 debug`: a prompt, alone or beside a window."""

import click

from chip8.cli.debug.terminal import TerminalSession
from chip8.cli.options import rehearse, scripted_run
from chip8.cli.runs import mention_disassembly
from chip8.loading.game import Game
from chip8.storage.recording import Recording
from octo.errors import InputError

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
    rehearse(game, recording)
    mention_disassembly(game)
    with TerminalSession(game, recording, given, given["frames"] or FRAME_LIMIT) as session:
        try:
            if not headless:
                session.open_window()
        except InputError as error:
            raise InputError(f"{error}, as does `chip8 debug --headless`") from None
        session.run()


for _option in command.params:
    if isinstance(_option, click.Option) and _option.name == "frames":
        _option.help = f"Without a window, where `continue` gives up.  [default: {FRAME_LIMIT}]"
