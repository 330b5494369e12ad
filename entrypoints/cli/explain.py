"""`explain`."""

import click

from plugbay.cli import output
from plugbay.cli.framework import command
from plugbay.domain.codes import Code
from plugbay.domain.explanations import EXPLANATIONS, code_named
from plugbay.render import explanations as render


def _codes(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [code for code in Code if code.startswith(typed)]


@command("explain", example="plugbay explain unquoted-variable")
@click.argument("code", required=False, shell_complete=_codes)
@click.option("--markdown", is_flag=True, help="Print the manual's page of all codes.")
def explain(code: str | None, markdown: bool, as_json: bool) -> None:
    """Say what a diagnostic code means and how to fix it. Without one, list them all."""
    chosen = code_named(code) if code else None
    if as_json:
        every = {"codes": list(map(render.as_json, EXPLANATIONS))}
        output.document(render.as_json(chosen) if chosen else every)
    elif chosen:
        output.lines(render.as_text(chosen))
    elif markdown:
        output.lines(render.manual_page())
    elif output.on_terminal():
        output.table(["code", "meaning"], ((c, each.what) for c, each in EXPLANATIONS.items()))
    else:
        for each, explanation in EXPLANATIONS.items():
            output.row(each, explanation.what)
