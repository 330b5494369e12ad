"""Writes small packages to disk."""

import json

NATIVE = ".muse-plugin/plugin.json"
CLAUDE = ".claude-plugin/plugin.json"
CODEX = ".codex-plugin/plugin.json"
PLUGIN_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
MCP_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json"


def write(root, files):
    """Bytes and text go as they are, anything else as JSON. A `#!` file is made executable."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2) + "\n"
        data = content.encode() if isinstance(content, str) else content
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o755 if data.startswith(b"#!") else 0o644)
    return root


def skill(name, extra=""):
    return f"---\nname: {name}\ndescription: Helps with {name}.\n{extra}---\n\nDo {name} well.\n"


def native_manifest(name="demo", fields=None, **capabilities):
    return {
        "schemaVersion": 1,
        "name": name,
        "version": "1.0.0",
        "description": "A plugin for tests.",
        "compat": {"source": "native", "manifestDir": ".muse-plugin"},
        "capabilities": capabilities,
    } | (fields or {})


def hooks_file(event, command, matcher=None, **handler):
    group = {"hooks": [{"type": "command", "command": command, **handler}]}
    return {"hooks": {event: [group if matcher is None else {"matcher": matcher, **group}]}}


def native_files(name="demo", script="exit 0", event="PreToolUse", **capabilities):
    """A native plugin with the skill `greet` and the hook `guard`, which runs `script`."""
    defaults = {
        "skills": [{"id": "greet", "path": "skills/greet/SKILL.md"}],
        "hooks": [{"id": "guard", "event": event, "command": ["sh", "hooks/guard.sh"]}],
    }
    return {
        NATIVE: native_manifest(name, **defaults | capabilities),
        "skills/greet/SKILL.md": skill("greet"),
        "hooks/guard.sh": f"#!/bin/sh\n{script}\n",
    }
