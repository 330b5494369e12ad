"""The files of a new plugin: a skill, a command, a hook and a fixture to test it with."""

import json
from collections.abc import Collection

from plugbay.domain.codes import Code
from plugbay.domain.errors import PlugbayError
from plugbay.domain.hosts import standard
from plugbay.domain.ids import is_anthropics
from plugbay.domain.json_value import JsonObject
from plugbay.domain.package import MANIFESTS, Format

FIXTURE = "fixtures/session-start.json"
_SKILL = "skills/explain-change/SKILL.md"
_SCRIPT = "hooks/session-start.sh"
_HOOKS = "hooks/hooks.json"

_COMMAND = """\
---
name: summarize
description: Summarize the uncommitted changes
---

Summarize the uncommitted changes in this repository, one line per file.
"""
_COMMON: dict[str, JsonObject | str] = {
    _SKILL: """\
---
name: explain-change
description: Explain a code change in plain words. Use when the user asks what a diff does.
---

Read the diff. Say what behaves differently now, then why, in at most five sentences.
""",
    _SCRIPT: """\
#!/bin/sh
# The event arrives as JSON on stdin. On SessionStart, what is printed becomes context.
cat >/dev/null
echo "Explain changes in plain words."
""",
    FIXTURE: {
        "event": "SessionStart",
        "stdin": {"hook_event_name": "SessionStart", "source": "startup"},
    },
}


def scaffold(name: str, formats: Collection[Format]) -> dict[str, str]:
    if not standard.is_name(name) or "." in name:
        raise PlugbayError(
            Code.INVALID_PLUGIN_ID,
            f"`{name}` is not a name that every agent accepts",
            hint="Use at most 64 of a-z and 0-9, with single hyphens between them.",
        )
    if Format.CLAUDE in formats and is_anthropics(name):
        message = f"Claude Code reserves the name `{name}` for Anthropic's own plugins"
        raise PlugbayError(Code.INVALID_PLUGIN_ID, message, hint="Name it for what it does.")
    about: JsonObject = {"name": name, "version": "0.1.0", "description": "Explains code changes."}
    published: JsonObject = {**about, "author": {"name": f"The {name} authors"}}
    # The standard has no commands, and its manifest hides them from Codex. A skill serves instead.
    is_standard = Format.AGENT_PLUGINS in formats
    command = "skills/summarize/SKILL.md" if is_standard else "commands/summarize.md"
    manifests: dict[Format, JsonObject] = {
        Format.NATIVE: _native(about, command),
        Format.CLAUDE: published,
        Format.CODEX: {**published, "skills": "./skills/"},
        Format.AGENT_PLUGINS: {
            "$schema": standard.PLUGIN_SCHEMA,
            **published,
            # The standard has no hooks. Codex takes them through its extension.
            "extensions": {"com.openai": {"hooks": f"./{_HOOKS}"}},
        },
    }
    files = {**_COMMON, command: _COMMAND} | {
        MANIFESTS[format]: manifests[format] for format in formats
    }
    if set(formats) != {Format.NATIVE}:
        handler = {"type": "command", "command": f'sh "${{CLAUDE_PLUGIN_ROOT}}/{_SCRIPT}"'}
        files[_HOOKS] = {"hooks": {"SessionStart": [{"hooks": [handler]}]}}
    return {path: _text(content) for path, content in files.items()}


def _text(content: JsonObject | str) -> str:
    return content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"


def _native(about: JsonObject, command: str) -> JsonObject:
    return {
        "schemaVersion": 1,
        **about,
        "compat": {"source": "native", "manifestDir": ".muse-plugin"},
        "capabilities": {
            "skills": [{"id": "explain-change", "path": _SKILL}],
            "commands": [{"id": "summarize", "path": command}],
            "hooks": [{"id": "session-start", "event": "SessionStart", "command": ["sh", _SCRIPT]}],
        },
    }
