"""The report of `hygiene`."""

from collections.abc import Iterator
from datetime import timedelta

from plugbay.application.audits.hygiene import HygieneReport
from plugbay.application.ports.audits import Receipts
from plugbay.domain.audits.backlog import Claim
from plugbay.domain.audits.hygiene import Stray

_MILLISECOND = timedelta(milliseconds=1)
_MINUTE = timedelta(minutes=1)
_NEVER_SIGNALLED = "report-only: check who owns a process, then end it yourself"


def hygiene_lines(report: HygieneReport) -> Iterator[str]:
    yield f"plugbay hygiene{' --reap' if report.reaped else ''}"
    yield from _process_lines(report)
    yield from _worktree_lines(report)
    yield from _claim_lines(report)
    yield f"  store: {report.store_problem or _garbage_summary(report)}"


def _process_lines(report: HygieneReport) -> Iterator[str]:
    advice = f" ({_NEVER_SIGNALLED})" if report.strays else ""
    yield f"  zombies: {len(report.strays)} detected{advice}"
    for stray in report.strays:
        process = stray.process
        state = f"[{','.join(stray.reasons)}]{' skipped' if report.reaped else ''}"
        yield f"    pid {process.pid} ppid {process.ppid} {state} :: {' '.join(process.argv)}"


def _worktree_lines(report: HygieneReport) -> Iterator[str]:
    yield f"  worktrees: {report.worktrees.count} live (threshold {report.thresholds.worktrees:g})"
    if report.worktrees.offered:
        yield f"    {_sweep_advice(report)}"
    for path in report.worktrees.candidates:
        yield f"    prunable: {path}"


def _claim_lines(report: HygieneReport) -> Iterator[str]:
    claims = report.stale.claims
    advice = " (report-only: --reap releases them)" if claims else ""
    yield f"  stale claims: {len(claims)}{' released' if report.reaped else advice}"
    if report.backlog is None:
        yield "    there is no backlog file; --backlog names one"
    if report.stale.problem:
        yield f"    the backlog was not judged: {report.stale.problem}"
    for claim in claims:
        yield f"    {'RELEASED' if report.reaped else 'STALE'} {_described(claim, report)}"


def _garbage_summary(report: HygieneReport) -> str:
    advice = f" (`plugbay plugins gc` would free {_freeable(report)} bytes)"
    return f"{len(report.garbage)} unneeded copies{advice if report.garbage else ''}"


def _freeable(report: HygieneReport) -> int:
    return sum(garbage.size for garbage in report.garbage)


def _sweep_advice(report: HygieneReport) -> str:
    return (
        f"{report.worktrees.count} worktrees exceed the threshold: see `git worktree list`, "
        "then use `git worktree remove PATH` or `git worktree prune`"
    )


def _described(claim: Claim, report: HygieneReport) -> str:
    return (
        f"{claim.id} {claim.runner} stale-claim age={round(claim.age / _MINUTE)}m "
        f"(threshold={report.thresholds.claim_age / _MINUTE:g}m) claimedAt={claim.claimed_at}"
    )


def hygiene_json(report: HygieneReport) -> dict[str, object]:
    skipped = report.strays if report.reaped else ()
    return {
        "ok": True,
        "reap": report.reaped,
        "zombies": [_stray_json(stray, report.receipts) for stray in report.strays],
        "reapedProcesses": {
            "reaped": [],
            "skipped": [{"pid": each.process.pid, "reason": _NEVER_SIGNALLED} for each in skipped],
        },
        "provenance": {
            "receipts": len(report.receipts.identities),
            "rejectedReceipts": report.receipts.rejected,
        },
        "worktrees": {
            "ok": True,
            "count": report.worktrees.count,
            "threshold": report.thresholds.worktrees,
            "sweepOffered": report.worktrees.offered,
            "candidates": report.worktrees.candidates,
            "message": _sweep_advice(report) if report.worktrees.offered else None,
        },
        "claims": {
            "releases": [_claim_json(claim, report) for claim in report.stale.claims],
            "problem": report.stale.problem,
            **({"content": report.backlog} if report.reaped else {}),
        },
        "gc": {
            "candidates": [{"path": each.path, "bytes": each.size} for each in report.garbage],
            "bytes": _freeable(report),
            "problem": report.store_problem,
        },
    }


def _stray_json(stray: Stray, receipts: Receipts) -> dict[str, object]:
    process = stray.process
    receipt = receipts.identities.get(process.pid)
    return {
        "pid": process.pid,
        "ppid": process.ppid,
        "command": " ".join(process.argv),
        "startedAt": round(process.started.timestamp() * 1000),
        "reasons": stray.reasons,
        "provenance": "dispatch-receipt" if receipt else None,
        "cwdMatchesMusterWorktree": process.in_worktree,
        "startIdentity": process.identity,
        "receiptIdentity": receipt,
        "receiptIdentityMatch": receipt is not None and receipt == process.identity,
        "reapable": False,
    }


def _claim_json(claim: Claim, report: HygieneReport) -> dict[str, object]:
    return {
        "id": claim.id,
        "line": claim.line,
        "runner": claim.runner,
        "claimedAt": claim.claimed_at,
        "ageMs": claim.age // _MILLISECOND,
        "thresholdMs": report.thresholds.claim_age // _MILLISECOND,
        "receipt": f"RELEASED {_described(claim, report)}",
    }
