"""`plugbay completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from plugbay.cli import output
from plugbay.cli.framework import command

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@command(
    "completion", example='eval "$(plugbay completion bash)"\nplugbay completion fish | source'
)
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str, as_json: bool) -> None:
    """Print a script that completes commands, options and installed ids."""
    root = context.find_root().command
    script = _SHELLS[shell](root, {}, "plugbay", "_PLUGBAY_COMPLETE").source()
    if as_json:
        output.document({"shell": shell, "script": script})
    else:
        output.lines(script.splitlines())
