"""`plugbay hygiene`."""

from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

import click

from plugbay.cli import output
from plugbay.cli.framework import command
from plugbay.cli.options import Decorated
from plugbay.container import audits
from plugbay.domain.audits.hygiene import Thresholds
from plugbay.render.hygiene import hygiene_json, hygiene_lines

_LARGEST_THRESHOLD = 10**12  # minutes that a timedelta can still hold


def _non_negative(text: str) -> float:
    number = float(text)
    if not number >= 0:  # NaN too
        raise ValueError(f"{text} is not a number from 0 up")
    capped = min(number, _LARGEST_THRESHOLD)
    return int(capped) if capped == int(capped) else capped


def _threshold(flag: str, default: int, help: str) -> Callable[[Decorated], Decorated]:
    return click.option(
        flag, type=_non_negative, metavar="N", default=default, show_default=True, help=help
    )


@command("hygiene", example="plugbay hygiene\nplugbay hygiene --reap", usage_exit=1)
@click.option("--reap", is_flag=True, help="Release stale claims. Nothing else is changed.")
@click.option(
    "--backlog",
    type=click.Path(readable=False, path_type=Path),
    metavar="FILE",
    default=".muster/backlog.md",
    show_default=True,
    help="The Markdown list that holds the claims.",
)
@_threshold("--zombie-stale-min", 60, "List a provider process older than N minutes.")
@_threshold("--worktree-threshold", 10, "Suggest a sweep above N worktrees.")
@_threshold("--claim-stale-min", 60, "A claim is stale after N minutes.")
def hygiene(
    reap: bool,
    backlog: Path,
    zombie_stale_min: float,
    worktree_threshold: float,
    claim_stale_min: float,
    as_json: bool,
) -> None:
    """Find what dead runs left behind: provider processes, git worktrees and backlog claims.

    It never signals a process and never deletes a worktree.
    """
    thresholds = Thresholds(
        process_age=timedelta(minutes=zombie_stale_min),
        worktrees=worktree_threshold,
        claim_age=timedelta(minutes=claim_stale_min),
    )
    report = audits.hygiene(backlog)(thresholds, datetime.now().astimezone(), reap=reap)
    if as_json:
        output.document(hygiene_json(report))
    else:
        output.lines(hygiene_lines(report))
