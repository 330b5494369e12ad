"""A validation report in Muse's shapes."""

from collections import Counter
from collections.abc import Iterator

from plugbay.application.validate import Report
from plugbay.domain.assessment import Assessment, Declaration, Identity, Loadout
from plugbay.domain.capabilities import capabilities_json
from plugbay.domain.codes import Code
from plugbay.domain.diagnostics import Diagnostic

Shown = dict[str, object]


def counts(loads: Loadout) -> str:
    return (
        f"skills={len(loads.skills)} commands={len(loads.commands)} hooks={len(loads.hooks)} "
        f"mcp={len(loads.servers)} reminders={len(loads.reminders)}"
    )


def diagnostic_line(found: Diagnostic, path: str, extra_fields: str = "") -> str:
    head = f"diagnostic={found.code} severity={found.severity} {extra_fields}".rstrip()
    return f"{head} path={path} message={found.message}"


def rolled_up(report: Report) -> Iterator[tuple[Diagnostic, str]]:
    """Each diagnostic with its line. Repeats of one unsupported-field warning share a line."""
    repeats = Counter(d.message for d in report.diagnostics if d.code is Code.UNSUPPORTED_FIELD)
    for found in report.diagnostics:
        count = repeats[found.message] if found.code is Code.UNSUPPORTED_FIELD else 1
        if count == 1:
            yield found, diagnostic_line(found, report.path_of(found))
        elif count:
            repeats[found.message] = 0
            yield found, diagnostic_line(found, "-", f"count={count}")


def diagnostic_json(found: Diagnostic, path: str | None) -> Shown:
    return {"code": found.code, "severity": found.severity, "message": found.message, "path": path}


def report_json(report: Report) -> Shown:
    assessment = report.assessment
    loads = assessment.loads if report.valid else Loadout()
    plugin = None
    if assessment.identity:
        plugin = plugin_json(assessment.identity, assessment.loads, report.root)
        plugin["compatibility"] = compatibility_json(assessment)
    return {
        "valid": report.valid,
        "source_path": report.source_path,
        "plugin": plugin,
        "capabilities": capabilities_json(loads, report.root),
        "diagnostics": [diagnostic_json(d, report.path_of(d)) for d in report.diagnostics],
    }


def plugin_json(identity: Identity, loads: Loadout, root: str) -> Shown:
    return {
        "id": identity.id,
        "display_name": identity.display_name,
        "version": identity.version,
        "description": identity.description,
        "manifest_family": identity.family,
        "capabilities": capabilities_json(loads, root),
    }


def compatibility_json(assessment: Assessment) -> Shown:
    summary = {"summary": assessment.summary} if assessment.inventoried else {}
    return {**summary, "declarations": [declaration_json(row) for row in assessment.declarations]}


def declaration_json(row: Declaration) -> Shown:
    shown: Shown = {"id": row.id, "kind": row.kind}
    if row.supported:
        return shown | {"classification": "supported"}
    return shown | {"classification": "unsupported", "reason": row.reason}
