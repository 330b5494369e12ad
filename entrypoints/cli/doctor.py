"""`plugbay doctor`."""

import click

from plugbay.application.doctor.checks import CODEX, PLAIN
from plugbay.application.doctor.diagnose import diagnose
from plugbay.cli import output
from plugbay.cli.framework import command
from plugbay.container.doctor import open_machine
from plugbay.render.doctor import diagnosis_json, diagnosis_lines

_RED = 2


@command("doctor", example="plugbay doctor\nplugbay doctor --codex --redact", usage_exit=1)
@click.option("--codex", is_flag=True, help="Also check Codex's scopes, hooks and trust.")
@click.option("--redact", is_flag=True, help="Leave out user names, paths and URLs.")
def doctor(codex: bool, redact: bool, as_json: bool) -> int:
    """Find why a plugin does not work, and name the command that fixes it.

    It writes nothing, and starts no agent and no plugin. Exits with 2 if a check fails.
    """
    with open_machine() as machine:
        diagnosis = diagnose(machine, (*PLAIN, *CODEX) if codex else PLAIN, redact=redact)
    if as_json or not output.on_terminal():
        output.document(diagnosis_json(diagnosis, codex=codex))
    else:
        for text, colour in diagnosis_lines(diagnosis):
            output.coloured(text, colour)
    return 0 if diagnosis.ok else _RED
