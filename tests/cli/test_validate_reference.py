"""The examples of Muse's diagnostics page, each one edit away from its weather plugin."""

import json
import shutil

import pytest

from tests.support.packages import CLAUDE, NATIVE, write

TOOLS = [{"id": "lookup"}]
VALID = "valid\tweather\tnative\tskills=1 commands=1 hooks=1 mcp=0 reminders=0 diagnostics={}\n"


@pytest.fixture
def weather(plugbay, shared):
    def edited(name, edit=lambda manifest: None):
        root = plugbay.cwd / name
        files = (shared / "reference" / "weather").rglob("*")
        base = shared / "reference" / "weather"
        write(root, {path.relative_to(base): path.read_bytes() for path in files if path.is_file()})
        manifest = json.loads((root / NATIVE).read_text())
        edit(manifest)
        return write(root, {NATIVE: manifest})

    return edited


def first(manifest, family):
    return manifest["capabilities"][family][0]


def add(family, entry):
    return lambda manifest: manifest["capabilities"].setdefault(family, []).append(entry)


def line(code, path, message, severity="error"):
    return f"diagnostic={code} severity={severity} path={path} message={message}"


INVALID = {
    "bad-name": (
        lambda m: m.update(name="Weather_App"),
        "invalid-plugin-id",
        "plugin id `Weather_App` is invalid",
    ),
    "bad-event": (
        lambda m: first(m, "hooks").update(event="OnSave"),
        "unsupported-hook-event",
        "hook capability `log-tool-use` event `OnSave` is unsupported",
    ),
    "dup-id": (
        lambda m: add("skills", first(m, "skills"))(m),
        "duplicate-capability-id",
        "duplicate skill capability id `forecast`",
    ),
    "no-compat": (
        lambda m: m.pop("compat"),
        "manifest-family-mismatch",
        "plugin manifest must declare compat.manifestDir",
    ),
    "unsafe-path": (
        lambda m: first(m, "commands").update(path="../outside.md"),
        "unsafe-path",
        "plugin capability path must stay inside plugin root",
    ),
    "no-command": (
        lambda m: first(m, "hooks").pop("command"),
        "missing-capability-command",
        "hook capability `log-tool-use` must declare a command array",
    ),
    "http-no-url": (
        add("mcpServers", {"id": "remote", "transport": "http"}),
        "invalid-manifest-schema",
        "mcp server `remote` with http transport must declare url",
    ),
    "bad-when": (
        lambda m: m.update(when={}),
        "invalid-manifest-schema",
        'plugin manifest `when` must be exactly {"env": {"VAR": "value"}}',
    ),
    "only-tools": (
        lambda m: m.update(capabilities={"tools": TOOLS}),
        "unsupported-capability",
        "plugin tools capabilities are not supported in this phase",
    ),
}


def diagnostics_of(plugbay, name):
    result = plugbay("plugins", "validate", name)
    header, *lines = result.out.splitlines()
    assert (result.code, result.err) == (1, "plugin validation reported diagnostics\n")
    assert header == f"invalid\t{name}\tdiagnostics={len(lines)}"
    return lines


@pytest.mark.parametrize("name", INVALID)
def test_a_fault_in_the_manifest(plugbay, weather, name):
    edit, code, message = INVALID[name]
    weather(name, edit)
    assert diagnostics_of(plugbay, name) == [line(code, f"{name}/{NATIVE}", message)]


def test_matcher(plugbay, weather):
    weather("matcher", lambda m: first(m, "hooks").update(matcher="Bash"))
    [found] = diagnostics_of(plugbay, "matcher")
    start = "hook capability field `matcher` is a Claude/Codex hook field; "
    assert found.startswith(line("unsupported-field", f"matcher/{NATIVE}", start))
    assert found.endswith("plugin hooks key on `event`; matcher aliasing is tracked separately")


def test_a_shared_script_is_named_by_absolute_path(plugbay, weather):
    root = weather("dup-source", lambda m: add("hooks", first(m, "hooks") | {"id": "log-again"})(m))
    message = (
        "hook capability `log-again` reuses source `hooks/log-tool-use.sh` "
        "already used by `log-tool-use`"
    )
    assert diagnostics_of(plugbay, "dup-source") == [
        line("duplicate-hook-source", root / "hooks/log-tool-use.sh", message)
    ]


def test_no_manifest(plugbay, weather):
    shutil.rmtree(weather("no-manifest") / ".muse-plugin")
    message = (
        "plugin root must contain one supported plugin manifest: a root plugin.json with the exact "
        "Agent Plugins 1.0.0 $schema, or exactly one nested "
        ".muse-plugin/.codex-plugin/.claude-plugin plugin.json"
    )
    assert diagnostics_of(plugbay, "no-manifest") == [
        line("missing-manifest", "no-manifest", message)
    ]


def test_all_problems_at_once(plugbay, weather):
    def edit(manifest):
        manifest.update(name="Weather_App", homepage="https://example.com")
        first(manifest, "hooks").update(event="OnSave")

    weather("multi", edit)
    path, unused = f"multi/{NATIVE}", "plugin manifest field `homepage` is not used by this runtime"
    assert diagnostics_of(plugbay, "multi") == [
        line("unsupported-field", path, unused, "warning"),
        *(line(INVALID[name][1], path, INVALID[name][2]) for name in ("bad-name", "bad-event")),
    ]
    details = plugbay("plugins", "validate", "multi", "--json").json["error"]["details"]
    assert "summary" not in details["plugin"]["compatibility"]


UNUSED_AUTHOR = "plugin manifest field `author` is not used by this runtime"
WARNINGS = {
    "unknown-field": (lambda m: m.update(author="Docs"), "unsupported-field", UNUSED_AUTHOR),
    "tools-family": (add("tools", TOOLS[0]), *INVALID["only-tools"][1:]),
    "top-level-tools": (lambda m: m.update(tools=TOOLS), *INVALID["only-tools"][1:]),
}


@pytest.mark.parametrize("name", WARNINGS)
def test_a_warning_goes_to_stderr(plugbay, weather, name):
    edit, code, message = WARNINGS[name]
    weather(name, edit)
    result = plugbay.ok("plugins", "validate", name)
    assert result.out == VALID.format(1)
    assert result.err == line(code, f"{name}/{NATIVE}", message, "warning") + "\n"


def test_two_markers(plugbay, weather):
    write(weather("two-markers"), {CLAUDE: {"name": "weather"}})
    result = plugbay.ok("plugins", "validate", "two-markers")
    message = f"selected `{NATIVE}`; ignoring `{CLAUDE}`"
    assert result.out == VALID.format(1)
    assert result.err == line("multiple-manifests", "two-markers", message, "warning") + "\n"


def test_the_valid_report(plugbay, weather):
    root = weather("weather")
    assert plugbay.ok("plugins", "validate", "weather").out == VALID.format(0)
    report = plugbay.ok("plugins", "validate", "weather", "--json").json
    assert list(report) == ["valid", "source_path", "plugin", "capabilities", "diagnostics"]
    assert report["plugin"]["capabilities"] == report["capabilities"]
    assert report["plugin"]["compatibility"] == {
        "summary": "full",
        "declarations": [
            {"id": id, "kind": id.partition(":")[0], "classification": "supported"}
            for id in ("skill:forecast", "hook:log-tool-use", "command:forecast-brief")
        ],
    }
    skill, script = "skills/forecast/SKILL.md", "hooks/log-tool-use.sh"
    assert report["capabilities"]["skills"] == [
        {"id": "forecast", "path": skill, "source_path": f"{root}/{skill}", "enabled_default": True}
    ]
    assert report["capabilities"]["hooks"] == [
        {
            "id": "log-tool-use",
            "event": "PostToolUse",
            "matcher": None,
            "command": ["sh", script],
            "shell_command": None,
            "source_path": f"{root}/{script}",
            "source_relative_path": script,
            "timeout_ms": 5000,
            "async": False,
            "compatibility_name": None,
        }
    ]
    assert not plugbay.store.exists()


def test_the_error_envelope(plugbay, weather):
    weather("missing-file", lambda m: first(m, "skills").update(path="skills/forecast/SKILLS.md"))
    code, path = "missing-capability-path", "missing-file/skills/forecast/SKILLS.md"
    message = "plugin file is not readable: No such file or directory (os error 2)"
    assert diagnostics_of(plugbay, "missing-file") == [line(code, path, message)]
    result = plugbay("plugins", "validate", "missing-file", "--json")
    error = result.json["error"]
    assert (result.code, error["code"], error["message"]) == (1, code, message)
    assert not any(error["details"]["capabilities"].values())
    compatibility = error["details"]["plugin"]["compatibility"]
    assert compatibility["summary"] == "full"
    assert [row["kind"] for row in compatibility["declarations"]] == ["hook", "command"]
    assert error["details"]["diagnostics"] == [
        {"code": code, "severity": "error", "message": message, "path": path}
    ]


def test_the_skill_on_its_own(plugbay, weather):
    weather("weather")
    path = "./weather/skills/forecast"
    assert plugbay.ok("skills", "validate", path).out == "valid\tforecast\n"
    digest = "sha256:69bff4e8e1a3749f95b70c8e6bc72e47604233e2befafdd789633a9ef3cdf37b"
    assert plugbay.ok("skills", "validate", path, "--json").json == {
        "valid": True,
        "id": "forecast",
        "source_path": path,
        "files": [{"relative_path": "SKILL.md", "sha256": digest, "bytes": 1152}],
        "diagnostics": [],
        "compatibility": {
            "profile": "agent-skills-common-subset",
            "result": "compatible",
            "known_fields": ["description", "metadata", "name"],
            "unknown_fields": [],
            "unsupported_fields": [],
            "allowed_tools": [],
        },
    }
