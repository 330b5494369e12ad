"""Muse's published outputs for Claude, Codex and Agent Plugins packages."""

import re

import pytest

from tests.support.packages import (
    CLAUDE,
    CODEX,
    MCP_SCHEMA,
    NATIVE,
    PLUGIN_SCHEMA,
    hooks_file,
    native_manifest,
    skill,
    write,
)

SKILL = {"skills/meeting-notes/SKILL.md": skill("meeting-notes")}
SERVER = {"command": "python3", "args": ["${CLAUDE_PLUGIN_ROOT}/index.py"]}
WITH_ENV = {".mcp.json": {"mcpServers": {"api": SERVER | {"env": {"KEY": "x"}}}}}
RECORD = '"${CLAUDE_PLUGIN_ROOT}/hooks/record-write.sh"'
HOOKS = hooks_file("PostToolUse", RECORD, "Write|Edit", timeout=10)
STANDARD_SERVER = {
    "mcp.json": {"$schema": MCP_SCHEMA, "mcpServers": {"notes-index": {"type": "stdio", **SERVER}}}
}
INACTIVE_SERVER = (
    'message=Agent Plugins MCP server "notes-index" is not supported in this release; '
    "it stays visible and inactive"
)
INACTIVE = "diagnostic=unsupported-capability severity=warning path="


def presentation(root, key):
    return (
        f"diagnostic=unsupported-field severity=warning path={root}/{CLAUDE} "
        f"message=Claude manifest field `{key}` is presentation-only and is not imported"
    )


def valid(id, family, *counts):
    totals = "skills={} commands={} hooks={} mcp={} reminders=0 diagnostics={}".format(*counts)
    return f"valid\t{id}\t{family}\t{totals}"


# The argument, the package, then stderr and stdout as one list. <abs> is the absolute root.
VALID = {
    "./claude-notes": (
        SKILL
        | {
            CLAUDE: {"name": "claude-notes", "author": {"name": "A"}, "keywords": []},
            "commands/summarize.md": "Summarize.",
            "agents/critic.md": skill("critic"),
            "hooks/hooks.json": {"hooks": HOOKS["hooks"] | hooks_file("Setup", "true")["hooks"]},
            ".mcp.json": {"mcpServers": {"notes-index": SERVER}},
        },
        [
            f"{INACTIVE}<abs>/hooks/hooks.json "
            "message=Claude hook event `Setup` is recognized but is not run",
            f"{INACTIVE}./claude-notes/{CLAUDE} "
            "message=Claude conventional source `agents/` declares unsupported behavior",
            presentation("./claude-notes", "author"),
            presentation("./claude-notes", "keywords"),
            valid("claude-notes", "claude-compatible", 1, 1, 1, 1, 4),
        ],
    ),
    "env-notes": (
        SKILL | WITH_ENV | {CLAUDE: {"name": "env-notes"}},
        [
            f"{INACTIVE}<abs>/.mcp.json message=Claude MCP server `api` rejected: non-empty-env",
            valid("env-notes", "claude-compatible", 1, 0, 0, 0, 1),
        ],
    ),
    "notes-claude": (
        SKILL
        | {
            CLAUDE: {"name": "notes-claude", "version": "0.1.0", "author": {"name": "A"}},
            "commands/summarize-notes.md": "---\nallowed-tools: Read\n---\nSummarize.",
            "hooks/hooks.json": HOOKS,
        },
        [
            f"{INACTIVE}notes-claude/commands/summarize-notes.md message=Claude command declares "
            "`allowed-tools`, which is not enforced yet; the command runs under ordinary approval "
            "and no tool permission is granted",
            presentation("notes-claude", "author"),
            valid("notes-claude", "claude-compatible", 1, 1, 1, 0, 2),
        ],
    ),
    "notes-codex": (
        SKILL | {CODEX: {"name": "notes-codex", "skills": "skills"}, "hooks/hooks.json": HOOKS},
        [valid("notes-codex", "codex-compatible", 1, 0, 1, 0, 0)],
    ),
    "codex-notes": (
        SKILL | {CODEX: {"skills": "./skills/"}},
        [valid("codex-notes", "codex-compatible", 1, 0, 0, 0, 0)],
    ),
    "codex-env": (
        SKILL | WITH_ENV | {CODEX: {"skills": "skills"}},
        [
            f"{INACTIVE}<abs>/.mcp.json message=Codex MCP server `api` rejected: non-empty-env",
            valid("codex-env", "codex-compatible", 1, 0, 0, 0, 1),
        ],
    ),
    "both-markers": (
        SKILL | {CLAUDE: {"name": "both"}, CODEX: "{"},
        [
            "diagnostic=multiple-manifests severity=warning path=both-markers "
            f"message=selected `{CLAUDE}`; ignoring `{CODEX}`",
            valid("both", "claude-compatible", 1, 0, 0, 0, 1),
        ],
    ),
    "./both-notes": (
        SKILL
        | {
            NATIVE: native_manifest("both-notes", skills=[{"id": "a", "path": next(iter(SKILL))}]),
            CLAUDE: {"name": "both-notes"},
        },
        [
            "diagnostic=multiple-manifests severity=warning path=./both-notes "
            f"message=selected `{NATIVE}`; ignoring `{CLAUDE}`",
            valid("both-notes", "native", 1, 0, 0, 0, 1),
        ],
    ),
    "./agent-notes": (
        SKILL
        | STANDARD_SERVER
        | {"plugin.json": {"$schema": PLUGIN_SCHEMA, "name": "agent-notes"}},
        [
            f"{INACTIVE}<abs>/mcp.json {INACTIVE_SERVER}",
            valid("agent-notes", "agent-plugins", 1, 0, 0, 0, 1),
        ],
    ),
    "native-keys": (
        {CLAUDE: native_manifest(fields={"compat": {"manifestDir": ".claude-plugin"}})},
        [valid("demo", "native", 0, 0, 0, 0, 0)],
    ),
    "rollup": (
        {
            CLAUDE: {"name": "rollup", "hooks": ["./a.json", "./hooks/hooks.json"]},
            "a.json": HOOKS | {"note": ""},
            "hooks/hooks.json": HOOKS | {"note": ""},
        },
        [
            "diagnostic=unsupported-field severity=warning count=2 path=- "
            "message=Claude hook file field `note` is not used by this runtime",
            valid("rollup", "claude-compatible", 0, 0, 2, 0, 2),
        ],
    ),
}
INVALID = {
    "notes-codex-badevent": (
        SKILL | {CODEX: {"skills": "skills"}, "hooks/hooks.json": hooks_file("Notification", "x")},
        f"diagnostic=unsupported-hook-event severity=error path=notes-codex-badevent/{CODEX} "
        "message=foreign hook event `Notification` is unsupported",
    ),
    "codex-empty": (
        {CODEX: {"name": "codex-empty"}},
        f"diagnostic=invalid-manifest-schema severity=error path=codex-empty/{CODEX} "
        "message=this Codex plugin declares no importable skills yet "
        "(hooks/MCP/commands are not imported in this phase)",
    ),
    "./agent-mcp-only": (
        STANDARD_SERVER | {"plugin.json": {"$schema": PLUGIN_SCHEMA, "name": "only"}},
        f"diagnostic=unsupported-capability severity=error path=<abs>/mcp.json {INACTIVE_SERVER}",
    ),
}


@pytest.mark.parametrize("path", VALID)
def test_valid(plugbay, path):
    files, (*warnings, summary) = VALID[path]
    root = write(plugbay.cwd / path, files)
    result = plugbay.ok("plugins", "validate", path)
    assert result.err.replace(str(root), "<abs>").splitlines() == warnings
    assert result.out == f"{summary}\n"


@pytest.mark.parametrize("path", INVALID)
def test_invalid(plugbay, path):
    files, diagnostic = INVALID[path]
    root = write(plugbay.cwd / path, files)
    result = plugbay("plugins", "validate", path)
    assert result.code == 1
    assert (
        result.out.replace(str(root), "<abs>") == f"invalid\t{path}\tdiagnostics=1\n{diagnostic}\n"
    )


def test_a_claude_report(plugbay):
    write(plugbay.cwd, VALID["notes-claude"][0])
    report = plugbay.ok("plugins", "validate", ".", "--json").json
    [hook] = report["capabilities"]["hooks"]
    assert re.fullmatch("hook-[0-9a-f]{16}", hook["id"])
    assert (hook["matcher"], hook["timeout_ms"]) == ("Write|Edit", 10_000)
    assert (hook["command"], hook["shell_command"]) == ([RECORD], RECORD)
    assert hook["source_relative_path"] == "hooks/hooks.json"
    assert report["capabilities"]["skills"][0]["enabled_default"] is None
    compatibility = report["plugin"]["compatibility"]
    assert compatibility["summary"] == "partial"
    assert [(row["id"], row["classification"]) for row in compatibility["declarations"]] == [
        ("skill:meeting-notes", "supported"),
        (f"hook:{hook['id']}", "supported"),
        ("command:summarize-notes", "supported"),
        ("invocation-preapproval:command:summarize-notes", "unsupported"),
    ]


def test_files_saved_on_windows_give_the_same_report(plugbay):
    root = write(plugbay.cwd / "my café", VALID["./claude-notes"][0])
    clean = plugbay.ok("plugins", "validate", root, "--json")
    for path in filter(lambda path: path.is_file(), root.rglob("*")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert plugbay.ok("plugins", "validate", root, "--json", env={"LANG": "C"}) == clean


def test_plugin_text_cannot_act_on_the_terminal(plugbay):
    write(plugbay.cwd, {NATIVE: native_manifest("a\x1b[2J\u202e\nvalid")})
    assert "message=plugin id `a[2J valid` is invalid\n" in plugbay("plugins", "validate", ".").out


def test_a_path_that_is_no_directory(plugbay):
    result = plugbay("plugins", "validate", "missing", "--json")
    assert (result.code, result.json["error"]["code"]) == (1, "invalid-plugin-package")
    assert result.json["error"]["details"]["plugin"] is None


def test_hints_appear_only_on_a_terminal(plugbay):
    write(plugbay.cwd, {NATIVE: native_manifest(hooks=[{"id": "a", "event": "stop"}])})
    assert "hint: Did you mean `Stop`?" in plugbay.on_terminal("plugins", "validate", ".").out
    assert "hint" not in repr(plugbay("plugins", "validate", "."))


def test_the_newer_release_reviews_allowed_tools(plugbay):
    write(plugbay.cwd, {CLAUDE: {"name": "a"}, "commands/c.md": "---\nallowed-tools: Read\n---\n"})
    assert plugbay.ok("plugins", "validate", ".", "--host", "muse-1.4").err.endswith(
        "message=Claude command declares `allowed-tools`, which is pending review; until the "
        "declaration is approved in plugin review, the command runs under ordinary approval "
        "and no tool permission is granted\n"
    )
