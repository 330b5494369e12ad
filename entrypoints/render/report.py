"""A validation report in Muse's shapes."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from plugbay.application.validate import Report
from plugbay.domain.assessment import Assessment, Declaration, Identity, Loadout
from plugbay.domain.codes import Code
from plugbay.domain.components import Document, Hook, Server
from plugbay.domain.diagnostics import Diagnostic

Shown = dict[str, object]

_REMINDER_FIELDS = {
    "default_priority": "defaultPriority",
    "max_priority": "maxPriority",
    "max_child_steps": "maxChildSteps",
    "max_installs_per_run": "maxInstallsPerRun",
    "reasoning_effort": "reasoningEffort",
    "decision": "decision",
    "context": "context",
}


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


def capabilities_json(loads: Loadout, root: str) -> Shown:
    return {
        "skills": [_document(each, root) for each in loads.skills],
        "hooks": [_hook(each, root) for each in loads.hooks],
        "mcp_servers": [_server(each, root) for each in loads.servers],
        "commands": [_document(each, root) for each in loads.commands],
        "reminders": [_reminder(each, root) for each in loads.reminders],
    }


def _file(document: Document, root: str) -> Shown:
    path = document.file.path
    return {"id": document.id, "path": path, "source_path": posixpath.join(root, path)}


def _document(document: Document, root: str) -> Shown:
    return _file(document, root) | {"enabled_default": document.enabled_default}


def _reminder(reminder: Document, root: str) -> Shown:
    return {
        **_file(reminder, root),
        "tools": reminder.fields.get("tools") or [],
        "blocking": bool(reminder.fields.get("blocking")),
        **{shown: reminder.fields.get(key) for shown, key in _REMINDER_FIELDS.items()},
    }


def _hook(hook: Hook, root: str) -> Shown:
    return {
        "id": hook.id,
        "event": hook.event,
        "matcher": hook.matcher,
        "command": list(hook.argv) if hook.shell is None else [hook.shell],
        "shell_command": hook.shell,
        **_source(hook, root),
        "timeout_ms": hook.timeout_ms,
        "async": hook.background,
        "compatibility_name": hook.compatibility_name,
    }


def _server(server: Server, root: str) -> Shown:
    return {
        "id": server.id,
        "transport": server.transport or ("http" if server.url else "stdio"),
        "command": list(server.argv),
        "url": server.url,
        **_source(server, root),
    }


def _source(entry: Hook | Server, root: str) -> Shown:
    """A native entry's source is its script, if it has one; any other's is the file it is in."""
    path: str | None = entry.origin.file
    if entry.origin.pointer[:1] == ("capabilities",):
        path = entry.files[0].path if entry.files else None
    return {"source_path": path and posixpath.join(root, path), "source_relative_path": path}
