"""What a host loads, as the plain data that `validate` prints and an install records."""

import posixpath

from plugbay.domain.assessment import Loadout
from plugbay.domain.components import Document, Hook, Server
from plugbay.domain.json_value import Json

Shown = dict[str, Json]

_REMINDER_FIELDS = {
    "default_priority": "defaultPriority",
    "max_priority": "maxPriority",
    "max_child_steps": "maxChildSteps",
    "max_installs_per_run": "maxInstallsPerRun",
    "reasoning_effort": "reasoningEffort",
    "decision": "decision",
    "context": "context",
}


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
