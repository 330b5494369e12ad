"""`plugbay codex-conformance`."""

from datetime import date, datetime, timedelta

import click

from plugbay.cli import output
from plugbay.cli.framework import command
from plugbay.container.audits import audit_conformance
from plugbay.domain import limits
from plugbay.render import conformance as render

MISMATCHED = 2


@command("codex-conformance", example="plugbay codex-conformance --days 3", usage_exit=1)
@click.argument(
    "day", type=click.DateTime([render.DAY_FORMAT]), metavar="[YYYY/MM/DD]", required=False
)
@click.option(
    "--days", type=click.IntRange(1, limits.AUDITED_DAYS), metavar="N", help="The last N days."
)
@click.option("--cwd", default="", help="Only threads whose directory contains this text.")
@click.option(
    "--current-pins-only", is_flag=True, help="List, but pass, mismatches older than the profiles."
)
def conformance(
    day: datetime | None, days: int | None, cwd: str, current_pins_only: bool, as_json: bool
) -> int:
    """Check that each thread Codex spawned ran on the model that its profile pins.

    Reads today's rollouts unless told otherwise. Exits 2 on a mismatch.
    """
    if day and days:
        click.get_current_context().fail("give a day or --days, not both")
    last = day.date() if day else date.today()
    span = [last - timedelta(days=back) for back in reversed(range(days or 1))]
    report = audit_conformance()(span, cwd)
    if as_json or not output.on_terminal():
        output.document(render.conformance_json(report, ranged=days is not None))
    else:
        if report.spawned:
            output.table(render.COLUMNS, render.conformance_rows(report))
        output.row(render.conformance_summary(report))
    return 0 if report.passes(current_pins_only=current_pins_only) else MISMATCHED
