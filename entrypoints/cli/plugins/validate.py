"""`plugins validate`."""

import click

from plugbay.application.validate import Report
from plugbay.cli import output
from plugbay.cli.framework import Required, command
from plugbay.cli.options import host_option
from plugbay.container import packages
from plugbay.domain.diagnostics import first_error
from plugbay.domain.errors import PlugbayError
from plugbay.render import report as render
from plugbay.render.errors import error_json


@command(
    "validate", usage="<path> [--json]", example="plugbay plugins validate ./my-plugin --host codex"
)
@click.argument(
    "path", cls=Required, missing="missing plugin package path", type=click.Path(readable=False)
)
@host_option()
def validate(path: str, host: str, as_json: bool) -> int:
    """Check a package as one agent would. Nothing runs, and the store is not touched."""
    report = packages.validate()(path, host)
    if not report.valid:
        show_invalid(report, as_json=as_json)
        return 1
    if as_json:
        output.document(render.report_json(report))
        return 0
    for found, line in render.rolled_up(report):
        output.note(line)
        output.hint(found.hint)
    if identity := report.plugin:
        totals = f"{render.counts(report.assessment.loads)} diagnostics={len(report.diagnostics)}"
        output.row("valid", identity.id, identity.family, totals)
    return 0


def show_invalid(report: Report, *, as_json: bool) -> None:
    if as_json and (error := first_error(report.diagnostics)):
        failure = PlugbayError(error.code, error.message, hint=error.hint)
        output.document(error_json(failure, render.report_json(report)))
    else:
        output.row("invalid", report.source_path, f"diagnostics={len(report.diagnostics)}")
        for found in report.diagnostics:
            output.row(render.diagnostic_line(found, report.path_of(found)))
            output.hint(found.hint)
    output.note("plugin validation reported diagnostics")
