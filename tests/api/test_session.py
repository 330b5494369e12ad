import json
import subprocess
import threading
from pathlib import Path

import pytest

from plugbay import Decision, PlugbayError
from tests.support.packages import CLAUDE, NATIVE, hooks_file, native_files, native_manifest, write
from tests.support.servers import STDIO_SERVER

CALL = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
SERVERS = [{"id": "api", "command": ["sh", "hooks/guard.sh"]}]
REFUSING = native_files(script="touch ran; echo no >&2; exit 2", mcpServers=SERVERS)


def answering(**members):
    return (
        f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': 'PreToolUse', **members}})}'"
    )


def test_hooks_start_together_and_merge_in_order(store, install):
    first = answering(additionalContext="a", updatedInput={"n": 1}, permissionDecision="ask")
    last = answering(additionalContext="c", updatedInput={"n": 2})
    install(native_files("c", f"{last}; touch c-ran"), "c")
    install(native_files("b", "echo broken >&2; exit 1"), "b")
    install(native_files("a", f"until [ -e c-ran ]; do sleep 0.01; done; {first}"), "a")

    outcome = store.session().dispatch("PreToolUse", CALL)
    assert outcome.decision == Decision(
        additional_contexts=("a", "c"), updated_input={"n": 2}, permission_decision="ask"
    )
    assert outcome.problems == ("b:guard: hook exited with status 1: broken",)


def test_a_hook_gets_the_common_keys_and_only_its_own_event(plugbay, store, install):
    install(native_files(script="cat >&2"))
    session = store.session(session_id="s1")
    assert session.dispatch("PostToolUse", CALL).runs == ()
    (run,) = session.dispatch("pre_tool_use", CALL).runs
    common = {"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": str(plugbay.cwd)}
    assert json.loads(run.process.stderr) == common | CALL


def test_matchers_and_conditions_select(store, install):
    hooks = hooks_file("PreToolUse", "echo no >&2; exit 2", "Ba.*", **{"if": "Bash(rm *)"})
    install({CLAUDE: {"name": "demo"}, "hooks/hooks.json": hooks})
    session = store.session()
    assert session.dispatch("PreToolUse", CALL).runs == ()
    removal = CALL | {"tool_input": {"command": "rm x"}}
    assert session.dispatch("PreToolUse", removal).decision.block_reason == "no"


def edit_source(store, plugin, tmp_path):
    write(tmp_path / "sources" / "demo", {"helper.sh": ""})
    store.update("demo")


WITHDRAWALS = {
    "rejected": lambda store, *_: store.reject("demo"),
    "disabled": lambda store, *_: store.disable("demo"),
    "removed": lambda store, *_: store.remove("demo"),
    "updated": edit_source,
    "edited": lambda _, plugin, __: write(Path(plugin.path), {"hooks/guard.sh": "touch ran"}),
}


@pytest.mark.parametrize("withdraw", WITHDRAWALS.values(), ids=list(WITHDRAWALS))
def test_nothing_runs_once_approval_is_gone(plugbay, store, install, tmp_path, withdraw):
    plugin = install(REFUSING)
    running = store.session()
    assert running.dispatch("PreToolUse", CALL).decision.should_block
    assert running.servers()
    (plugbay.cwd / "ran").unlink()

    withdraw(store, plugin, tmp_path)
    for session in (running, store.session()):
        assert (session.dispatch("PreToolUse", CALL).runs, session.servers()) == ((), ())
    assert not (plugbay.cwd / "ran").exists()


def test_a_guard_that_lapsed_in_an_update_is_named(store, install, tmp_path):
    plugin = install(REFUSING)
    running = store.session()
    edit_source(store, plugin, tmp_path)
    (problem,) = running.dispatch("PreToolUse", CALL).problems
    assert "plugin:demo:hook:guard" in problem
    assert store.session().problems == (problem,)


def test_an_approval_covers_only_what_it_names(store, install):
    install(REFUSING, approve=False)
    store.approve("demo:api")
    session = store.session()
    assert session.dispatch("PreToolUse", CALL).runs == ()
    assert [server.name for server in session.servers()] == ["plugin:demo:api"]


def test_an_edited_copy_is_named_and_spares_the_others(store, install):
    install(native_files("other"), "other")
    root = Path(install(REFUSING).path)
    running = store.session()
    (root / "hooks" / "guard.sh").unlink()

    outcome = running.dispatch("PreToolUse", CALL)
    assert [run.plugin for run in outcome.runs] == ["other"]
    assert "hooks/guard.sh" in outcome.problems[0]
    assert store.session().problems == outcome.problems


def test_an_async_hook_is_not_awaited_and_decides_nothing(plugbay, store, install):
    script = "until [ -e go ]; do sleep 0.01; done; touch ran; echo no >&2; exit 2"
    hook = {"id": "log", "event": "Stop", "command": ["sh", "-c", script], "async": True}
    install(native_files(hooks=[hook | {"timeoutMs": 60_000}]))
    before = set(threading.enumerate())

    assert store.session().dispatch("Stop", {}).decision == Decision()
    (background,) = set(threading.enumerate()) - before
    (plugbay.cwd / "go").touch()
    background.join()
    assert (plugbay.cwd / "ran").exists()


@pytest.mark.parametrize(
    ("env", "loads"), [({"CI": "1"}, True), ({"CI": "1 "}, False), ({}, False)]
)
def test_when_gates_the_whole_plugin(store, install, env, loads):
    install(REFUSING | {NATIVE: REFUSING[NATIVE] | {"when": {"env": {"CI": "1"}}}})
    session = store.session(env=env)
    found = (session.skills, session.servers(), session.dispatch("PreToolUse", CALL).runs)
    assert list(map(bool, found)) == [loads] * 3


def test_a_reserved_id_contributes_nothing(store, install):
    install(native_files("loop"), approve=False)
    assert store.session().skills == ()


def test_rivals_keep_their_qualified_names(store, install):
    for name in ("a", "b"):
        install(native_files(name), name, approve=False)
    session = store.session()
    assert session.expand("/b:greet  Ada\nand Bo ") == "Do greet well.\n\nAda\nand Bo"
    with pytest.raises(PlugbayError) as raised:
        session.expand("/greet")
    assert raised.value.hint == "Use `a:greet` or `b:greet`."

    store.disable("a")
    row = "- greet (plugin://b/skills/greet/SKILL.md): Helps with greet.\n"
    assert store.session().catalog() == row


def test_what_is_off_broken_or_one_sided_is_not_offered(store, install):
    texts = {
        "off": "---\ndescription: d\n---\nOff",
        "broken": "No front matter",
        "mine": "---\ndescription: d\ndisable-model-invocation: true\n---\nMine",
        "its": "---\ndescription: d\nuser-invocable: false\n---\nIts",
    }
    skills = [{"id": id, "path": f"{id}/SKILL.md", "enabledDefault": id != "off"} for id in texts]
    files = {f"{id}/SKILL.md": text for id, text in texts.items()}
    install(files | {NATIVE: native_manifest(skills=skills)})

    session = store.session()
    assert [skill.name for skill in session.skills] == ["mine", "its"]
    assert session.problems == ("demo:broken: SKILL.md must start with YAML frontmatter",)
    assert (session.expand("/mine"), session.read_skill("its")) == ("Mine", "Its")
    for refused, name in ((session.expand, "/its"), (session.read_skill, "mine")):
        with pytest.raises(PlugbayError):
            refused(name)
    assert store.session(enable=["demo:off"]).expand("/off") == "Off"


def test_a_launch_specification_starts_the_server(store, install):
    servers = [{"id": "api", "command": ["python3", "mcp/server.py"]}]
    install(native_files(mcpServers=servers) | {"mcp/server.py": STDIO_SERVER})
    launch = store.session().servers()[0].target
    request = b'{"id": 1, "method": "tools/list"}\n'
    reply = subprocess.check_output(launch.argv, env=launch.env, cwd=launch.cwd, input=request)
    assert json.loads(reply)["result"]["tools"][0]["name"] == "get.facts"


def test_a_payload_must_be_json(store):
    with pytest.raises(PlugbayError, match="not JSON data"):
        store.session().dispatch("Stop", {"at": object()})
