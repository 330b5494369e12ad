"""`plugins approve` and `plugins reject`."""

import click

from plugbay.cli import output
from plugbay.cli.framework import command
from plugbay.cli.store import plugin_argument, scope_option, services
from plugbay.domain.review.decisions import Verdict
from plugbay.domain.review.selectors import UnknownKind
from plugbay.domain.store.scopes import Scope
from plugbay.render import reviews as render

_USAGE = "<plugin-id[[:kind]:capability-id] | stable-id> [--json]"


@command(
    "approve",
    usage=_USAGE,
    example="plugbay plugins approve weather\nplugbay plugins approve weather:hook:log-tool-use",
)
@plugin_argument("selector", missing="missing runtime capability selector")
@scope_option()
@click.option("--allow-blocking", is_flag=True, help="Also let reminders hold up a turn.")
def approve(selector: str, scope: Scope | None, allow_blocking: bool, as_json: bool) -> int:
    """Allow a plugin's hooks, servers and the like to run, for exactly the installed bytes."""
    verdict = Verdict.APPROVED_TO_BLOCK if allow_blocking else Verdict.APPROVED
    return _decide("approve", selector, verdict, scope, as_json)


@command("reject", usage=_USAGE, example="plugbay plugins reject weather:log-tool-use")
@plugin_argument("selector", missing="missing runtime capability selector")
@scope_option()
def reject(selector: str, scope: Scope | None, as_json: bool) -> int:
    """Keep a plugin's hooks, servers and the like from running."""
    return _decide("reject", selector, Verdict.REJECTED, scope, as_json)


def _decide(verb: str, selector: str, verdict: Verdict, scope: Scope | None, as_json: bool) -> int:
    try:
        with services() as store:
            selection = store.reviewer()(selector, verdict, scope)
    except UnknownKind as error:
        output.failure(error, as_json=False)  # Muse gives this one no JSON envelope
        return 1
    reviews, enabled = selection.reviews, verdict is not Verdict.REJECTED
    if enabled and reviews and output.on_terminal():
        output.notes([f"`{selection.install.id}` may now, as you:", *render.allowed(reviews)])
    if as_json:
        decided = [render.decided_json(review, enabled) for review in reviews]
        output.document({"decision": verb, "runtime_capabilities": decided})
    elif not reviews:
        output.row(
            f"nothing to review: plugin `{selection.install.id}` has no runtime capabilities"
        )
    else:
        for review in reviews:
            output.row(verb, render.name_of(review))
    if verdict is Verdict.APPROVED and any(review.reviewable.blocking for review in reviews):
        output.hint("A blocking reminder stays `blocked` until approved with `--allow-blocking`.")
    return 0
