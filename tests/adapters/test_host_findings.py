"""What the hosts' rules say, on files. tests/hosts compares their verdicts with the binaries."""

import pytest

from plugbay import validate
from tests.support.packages import (
    CLAUDE,
    CODEX,
    MCP_SCHEMA,
    PLUGIN_SCHEMA,
    hooks_file,
    skill,
    write,
)

HOOKS, SKILL = "hooks/hooks.json", "skills/s/SKILL.md"
MANIFEST = {"name": "demo", "version": "1", "description": "Demo.", "author": {"name": "A"}}
STANDARD = {"$schema": PLUGIN_SCHEMA, "name": "demo"}
MANIFESTS = {
    "claude": {CLAUDE: MANIFEST},
    "codex": {CODEX: MANIFEST},
    "agent-plugins": {"plugin.json": STANDARD},
}
UNTYPED = {"mcpServers": {"s": {"url": "https://example.com"}}}

# The host, the files, then: accepted, the summary, and the codes.
CASES = {
    "claude: clean": ("claude", {}, True, "full", []),
    "claude: no author": (
        "claude",
        {CLAUDE: {"name": "demo", "version": "1", "description": "D"}},
        True,
        "full",
        ["missing-metadata"],
    ),
    "claude: a reserved name still loads": (
        "claude",
        {CLAUDE: MANIFEST | {"name": "claude-x"}},
        False,
        "full",
        ["invalid-plugin-id"],
    ),
    "claude: a newer event": (
        "claude",
        {HOOKS: hooks_file("Later", "true")},
        True,
        "partial",
        ["unsupported-hook-event"],
    ),
    "claude: a bad Stop handler": (
        "claude",
        {HOOKS: hooks_file("Stop", 1)},
        True,
        "partial",
        ["invalid-hook"],
    ),
    "claude: a bad guard": (
        "claude",
        {HOOKS: hooks_file("PreToolUse", 1)},
        False,
        "unsupported",
        ["invalid-hook"],
    ),
    "claude: a url without a type": (
        "claude",
        {".mcp.json": UNTYPED},
        False,
        "partial",
        ["invalid-mcp-server"],
    ),
    "claude: broken YAML": (
        "claude",
        {SKILL: "---\n[\n---\n"},
        False,
        "full",
        ["invalid-front-matter"],
    ),
    "claude: a grouped skill": (
        "claude",
        {"skills/g/t/SKILL.md": skill("t")},
        True,
        "partial",
        ["component-dropped"],
    ),
    "claude: a template in a skill": (
        "claude",
        {"skills/s/t/SKILL.md": skill("t")},
        True,
        "full",
        [],
    ),
    "codex: a url without a type": ("codex", {".mcp.json": UNTYPED}, True, "full", []),
    "codex: a path without ./": (
        "codex",
        {CODEX: MANIFEST | {"skills": "skills"}},
        True,
        "full",
        ["ignored-path"],
    ),
    "codex: a BOM": (
        "codex",
        {CODEX: '\ufeff{"name": "demo"}'},
        False,
        "unsupported",
        ["byte-order-mark"],
    ),
    "codex: a hook's `if`": (
        "codex",
        {HOOKS: hooks_file("Stop", "true", **{"if": "Bash"})},
        True,
        "full",
        ["unsupported-field"],
    ),
    "codex: hooks switched off beside Claude's": (
        "codex",
        {CLAUDE: MANIFEST, CODEX: MANIFEST | {"hooks": {}}, HOOKS: hooks_file("Stop", "true")},
        True,
        "full",
        [],
    ),
    "codex: a root manifest hides hooks": (
        "codex",
        {"plugin.json": STANDARD, HOOKS: hooks_file("Stop", "true")},
        True,
        "partial",
        ["component-dropped"],
    ),
    "standard: clean": ("agent-plugins", {}, True, "full", []),
    "standard: an unknown field": (
        "agent-plugins",
        {"plugin.json": STANDARD | {"x": 1, "extensions": 1}},
        True,
        "full",
        ["unsupported-field"] * 2,
    ),
    "standard: a bad name": (
        "agent-plugins",
        {"plugin.json": STANDARD | {"name": "a_b"}},
        False,
        "unsupported",
        ["invalid-plugin-id"],
    ),
    "standard: a name unlike the folder": (
        "agent-plugins",
        {"skills/t/SKILL.md": skill("u")},
        True,
        "partial",
        ["agent-skill-skipped"],
    ),
    "standard: a folder that is no skill": (
        "agent-plugins",
        {"skills/t/notes.md": ""},
        True,
        "full",
        [],
    ),
    "standard: one bad server": (
        "agent-plugins",
        {"mcp.json": {"$schema": MCP_SCHEMA, **UNTYPED}},
        True,
        "partial",
        ["agent-mcp-server-skipped"],
    ),
    "standard: no server schema": (
        "agent-plugins",
        {"mcp.json": UNTYPED},
        True,
        "partial",
        ["agent-component-invalid"],
    ),
}


@pytest.mark.parametrize(
    ("host", "files", "accepted", "summary", "codes"), CASES.values(), ids=list(CASES)
)
def test_verdict(tmp_path, host, files, accepted, summary, codes):
    report = validate(write(tmp_path, {**MANIFESTS[host], SKILL: skill("s"), **files}), host)
    found = [each.code for each in report.diagnostics]
    assert (report.valid, report.assessment.summary, found) == (accepted, summary, codes)
