"""The probes that the other tests here rely on do see what a host loads and runs."""

import pytest

from tests.support.models import Call
from tests.support.packages import CLAUDE, hooks_file, skill, write


@pytest.fixture
def market(tmp_path):
    catalog = {
        "name": "market",
        "owner": {"name": "Tests"},
        "plugins": [{"name": "demo", "source": "./demo"}],
    }
    files = {
        ".claude-plugin/marketplace.json": catalog,
        f"demo/{CLAUDE}": {"name": "demo", "version": "1.0.0"},
        "demo/skills/greet/SKILL.md": skill("greet"),
        "demo/hooks/hooks.json": hooks_file("PreToolUse", "echo not today >&2; exit 2"),
    }
    return write(tmp_path / "market", files)


def test_claude_loads_a_plugin_and_its_hook_answers_the_model(claude, model, market):
    plugin = ("--plugin-dir", market / "demo")
    assert "demo:greet" in [command["name"] for command in claude.initialize(*plugin)["commands"]]
    assert not model.requests

    model.script = [Call("Bash", {"command": "true"})]
    assert "demo:greet" in claude.init(*plugin)["skills"]
    assert model.saw("not today")


def test_codex_loads_a_plugin_and_its_hook_answers_the_model(codex, model, market):
    codex.ok("plugin", "marketplace", "add", market)
    codex.ok("plugin", "add", "demo@market")
    with codex.app_server() as server:
        assert "demo:greet" in [found["name"] for found in server.skills()["skills"]]
        (hook,) = server.hooks()["hooks"]
        trust = {hook["key"]: {"trusted_hash": hook["currentHash"]}}
        edit = {"keyPath": "hooks.state", "value": trust, "mergeStrategy": "upsert"}
        server.request("config/batchWrite", edits=[edit])

    model.script = [Call("exec_command", {"cmd": "true"})]
    codex.turn()
    assert model.saw("not today")
