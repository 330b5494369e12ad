"""The install, list, inspect, approve and remove examples of Muse's documentation."""

import json
import re
from collections import Counter

from plugbay.cli.root import run
from tests.cli.test_validate_foreign import VALID
from tests.support.packages import NATIVE, native_manifest, write
from tests.support.store import inspected

PACKAGE = "bacc26ede05bf8aa08c888ddacf24540f757fb51f5248927df265bdcd41ea62c"
MANIFEST = "b0cf4aec5eb6cef64aae6e93804589aa574704b638ea53922dc6f329ccdf7b78"
WARNING = (
    "warning\tthird-party plugin: hooks require review before activation; "
    "{} are active without review while the plugin is enabled\n"
)


def test_the_weather_walk_through(plugbay, shared):
    cache = f"cache={plugbay.store}/plugins/cache/local/weather/{PACKAGE}/package\n"
    warning = WARNING.format("skills and commands")
    summary = (
        "weather\t0.1.0\tenabled=true active=true trust=user-local valid=true "
        f"skills=1 commands=1 hooks=1 mcp=0 reminders=0 {cache}{warning}"
        "runtime-capability\tplugin:weather:hook:log-tool-use\tstatus="
    )
    installed = "installed\tweather\t0.1.0\tenabled=true\ttrust=user-local\tprovenance=native-local"
    updated = f"updated\tweather\tsha256:{MANIFEST}\ttrust=user-local\tprevious=sha256:{MANIFEST}"
    for command, expected in [
        ("install weather", f"{installed}\t{cache}{warning}"),
        ("inspect weather", f"{summary}review_needed\n"),
        ("approve weather", "approve\tplugin:weather:hook:log-tool-use\n"),
        ("inspect weather", f"{summary}trusted_enabled\n"),
        ("update weather", f"{updated}\n{warning}"),
        ("remove weather --delete-data", "removed\tweather\n"),
    ]:
        result = plugbay.ok("plugins", *command.split(), cwd=shared / "reference")
        assert (result.out, result.err) == (expected, "")


def install(plugbay, path):
    return plugbay("plugins", "install", write(plugbay.cwd / path, VALID[path][0]))


def test_a_codex_package(plugbay):
    assert re.fullmatch(
        r"installed\tnotes-codex\t\S+\tenabled=true\ttrust=user-local\tprovenance=foreign-import\t"
        r"cache=.*/plugins/cache/local/notes-codex/\w{64}/package\n" + WARNING.format("skills"),
        install(plugbay, "notes-codex").out,
    )


def test_a_claude_package_with_allowed_tools(plugbay):
    assert (
        "kind=invocation-preapproval id=command:summarize-notes"
        in install(plugbay, "notes-claude").err
    )
    assert plugbay.ok("plugins", "list").rows[0] == [
        "notes-claude",
        "0.1.0",
        "enabled=true active=true trust=user-local provenance=foreign-import "
        "valid=true diagnostics=2",
    ]
    *_, diagnostic, unsupported = plugbay.ok("plugins", "inspect", "notes-claude").rows
    assert diagnostic == [
        "capability-diagnostic",
        "agent_definition_review_unavailable",
        "agent definitions are not reviewable and stay inactive: inventory_refresh_required",
    ]
    assert unsupported[:2] == ["unsupported", "invocation-preapproval:command:summarize-notes"]
    assert unsupported[-1].startswith("reason=")


def test_a_claude_package_with_a_hook_and_a_server(plugbay):
    install(plugbay, "./claude-notes")
    assert re.search(
        r"\nruntime-capability\tplugin:claude-notes:hook:hook-[0-9a-f]{16}\tstatus=review_needed"
        r"\nruntime-capability\tplugin:claude-notes:mcp_server:notes-index\tstatus=review_needed\n",
        plugbay.ok("plugins", "inspect", "claude-notes").out,
    )


def test_a_plugin_with_only_a_server(plugbay):
    server = {"id": "forecast", "command": ["serve"]}
    root = write(plugbay.cwd, {NATIVE: native_manifest("forecast-tools", mcpServers=[server])})
    stable_id = "plugin:forecast-tools:mcp_server:forecast"
    plugbay.ok("plugins", "install", root)
    assert plugbay.ok("plugins", "inspect", "forecast-tools").rows[1:] == [
        ["warning", "third-party plugin: MCP servers require review before activation"],
        ["runtime-capability", stable_id, "status=review_needed"],
    ]
    plugbay.ok("plugins", "approve", stable_id)
    plugbay.ok("plugins", "install", write(root, {"README": "changed"}))
    assert inspected(plugbay, "forecast-tools")["runtime_capabilities"][0]["diagnostic"] == {
        "code": "modified_definition_hash",
        "stable_id": stable_id,
        "message": f"runtime capability `{stable_id}` is inactive: "
        "definition hash changed and needs review",
    }


def test_a_rejected_server_blocks_the_install(plugbay):
    refused = install(plugbay, "env-notes")
    first, *_, last = refused.err.splitlines()
    assert (refused.code, refused.out) == (1, "")
    assert first.endswith("message=Claude MCP server `api` rejected: non-empty-env")
    assert last == "plugin declares a retained unsupported MCP or dependency boundary"


def test_an_agent_plugins_server_is_inactive_and_blocks_nothing(plugbay):
    assert "provenance=foreign-import" in install(plugbay, "./agent-notes").out
    assert "runtime-capability" not in plugbay.ok("plugins", "inspect", "agent-notes").out


def test_every_public_plugin_is_installed_or_refused_by_a_rule(
    shared, corpus, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("PLUGBAY_HOME", str(tmp_path))
    monkeypatch.delenv("PLUGBAY_HOST", raising=False)

    def plugins(*arguments):
        code = run(["plugins", *arguments, "--json"])
        return code, json.loads(capsys.readouterr().out)

    outcomes = Counter()
    for name in json.loads((shared / "corpus" / "verdicts.json").read_text()):
        root = corpus / name
        invalid, report = plugins("validate", str(root))
        refused, result = plugins("install", str(root))
        if invalid:
            assert result["error"]["code"] == report["error"]["code"], name
        elif refused and result["error"]["code"] == "invalid-plugin-package":
            assert (root / result["error"]["message"].split("`")[1]).is_symlink(), name
        elif refused:
            assert result["error"]["code"] == "incompatible-plugin-package", name
            assert report["plugin"]["compatibility"]["summary"] != "full", name
        else:
            plugin = result["installed"]["id"]
            assert plugins("approve", plugin)[0] == 0, name
            rows = plugins("inspect", plugin)[1]["runtime_capabilities"]
            assert all(row["status"] == "trusted_enabled" for row in rows), name
            assert plugins("remove", plugin)[0] == 0, name
        outcomes["refused" if refused else "installed"] += 1
    assert outcomes.total() == 196
    assert outcomes["installed"] > outcomes["refused"]
    assert not list(tmp_path.glob("plugins/cache/local/*"))
