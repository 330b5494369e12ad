"""Our `accepted` and `loads` against the real binaries, on generated packages."""

import json

import pytest

from plugbay import validate
from tests.support.packages import CLAUDE, CODEX, MCP_SCHEMA, PLUGIN_SCHEMA, hooks_file, write

NAME, URL = "@name@", "@url@"  # filled in for each package
HOOKS, SKILL = "hooks/hooks.json", "skills/s/SKILL.md"


class Link(str):
    """A symlink's target."""


def manifest(**fields):
    return {"name": NAME, "version": "1.0.0", "description": "Demo."} | fields


def text(*lines, body="Body.\n"):
    return "\n".join(["---", *lines, "---", body])


def named(name):
    return text(f"name: {name}", "description: Helps.")


def servers(**entries):
    return {"mcpServers": {f"{NAME}_{id}": entry for id, entry in entries.items()}}


PLAIN = text("description: Helps.")
LOCAL, REMOTE = {"command": "true"}, {"type": "http", "url": URL}
DEFAULTS = {
    SKILL: named("other"),
    "commands/c.md": PLAIN,
    "agents/a.md": named("helper"),
    HOOKS: hooks_file("Stop", "true"),
    ".mcp.json": servers(default=LOCAL),
}
ELSEWHERE = {
    "x/t/SKILL.md": named("tee"),
    "y/k.md": named("kay"),
    "y/n/l.md": PLAIN,
    "z/hooks.json": {
        "hooks": hooks_file("Stop", "a")["hooks"] | hooks_file("SessionEnd", "b")["hooks"]
    },
    "z/servers.json": servers(one=LOCAL, two=LOCAL),
}
STANDARD = {"$schema": PLUGIN_SCHEMA, "name": NAME}


def with_fields(**fields):
    return {CLAUDE: manifest(**fields), **DEFAULTS, **ELSEWHERE}


def with_files(files):
    return {CLAUDE: manifest(), **files}


def with_documents(content):
    return with_files(dict.fromkeys((SKILL, "commands/c.md", "agents/a.md"), content))


def with_handler(event, handler, **group):
    good = hooks_file("SessionStart", "true")["hooks"]
    return with_files({HOOKS: {"hooks": {event: [{**group, "hooks": [handler]}], **good}}})


def with_server(server):
    return with_files({".mcp.json": servers(tried=server, good=LOCAL)})


def standard(fields=None, **entries):
    mcp = {"$schema": MCP_SCHEMA, **servers(**entries)}
    nested = {"skills/group/deep/SKILL.md": PLAIN}
    return {
        "plugin.json": STANDARD | (fields or {}),
        "mcp.json": mcp,
        **DEFAULTS,
        **ELSEWHERE,
        **nested,
    }


COMMAND = {"type": "command", "command": "true"}
OPTION = {"type": "string", "title": "Key", "description": "A key."}
TOPICS = {
    "which manifest": [
        with_files(DEFAULTS),
        DEFAULTS,
        {"commands/c.md": PLAIN},
        {CODEX: manifest(skills="./x"), **with_fields()},
        {CODEX: "{", **with_fields()},
        {".cursor-plugin/plugin.json": manifest(skills="./x"), **DEFAULTS, **ELSEWHERE},
        {"plugin.json": manifest(), **with_files(DEFAULTS)},
        {CLAUDE: "\ufeff" + json.dumps(manifest())},
        {CLAUDE: "{}", SKILL: PLAIN},
    ],
    "fields": [
        *(with_fields(name=name) for name in ("claude-x", "my-claude", "Up_x", "a b", "a+b")),
        *(with_fields(version=version) for version in ("", "1 beta", "1.0+b_1", 1, None)),
        with_fields(author="me"),
        with_fields(homepage="example.com"),
        with_fields(repository={"url": "x"}),
        with_fields(keywords="a"),
        with_fields(interface={"capabilities": "Read"}, category="tools"),
        with_fields(dependencies=["other@market"]),
        with_fields(userConfig={"key": OPTION}),
        with_fields(userConfig={"key": OPTION | {"label": "x"}}),
        with_fields(types="./no.d.ts"),
        *(with_fields(experimental={"themes": path}) for path in ("./y", "y", "./no")),
        with_fields(experimental={"monitors": "./no.json"}),
        *(
            {CLAUDE: f'{{"name": "{NAME}", "{key}": "./x", "{key}": "./x"}}', **ELSEWHERE}
            for key in ("description", "skills", "license")
        ),
        with_fields(lspServers={"go": {"command": "gopls"}}),
    ],
    "custom paths": [
        *(with_fields(skills=s) for s in ("./x", "x", "./x/t", "./", "./no", "./x/../x", [])),
        with_fields(skills="./x/t/SKILL.md"),
        *(with_fields(commands=c) for c in ("./y", ["./y/k.md", "./commands"], "y", [], "./x")),
        with_fields(commands={"a": {"source": "./y/k.md"}, "b": {"content": "Hi."}}),
        *(with_fields(agents=agents) for agents in ("./y", ["./y/k.md"], [])),
        *(with_fields(hooks=h) for h in ("./z/hooks.json", ["./z/hooks.json", f"./{HOOKS}"], {})),
        *(with_fields(mcpServers=m) for m in ("./z/servers.json", ["./z/servers.json"], {})),
        with_fields(mcpServers=servers(inline=LOCAL)["mcpServers"]),
        with_fields(mcpServers=servers(inline=LOCAL)),
    ],
    "skills, commands and agents": [
        with_files({"SKILL.md": named("root")}),
        with_files({"SKILL.md": named("root"), SKILL: PLAIN}),
        with_files({f"skills/{'d/' * depth}s{depth}/SKILL.md": PLAIN for depth in range(8)}),
        with_files({"skills/a.b/SKILL.md": PLAIN, "skills/.hidden/SKILL.md": PLAIN}),
        with_files(dict.fromkeys(("commands/n/d.md", "commands/n-d.md", "agents/n/a.md"), PLAIN)),
        with_files(dict.fromkeys(("commands/README.md", "commands/Big_x.md"), PLAIN)),
        with_files(dict.fromkeys(("commands/A.MD", "agents/A.MD", "commands/d/skill.md"), PLAIN)),
        with_files(dict.fromkeys(("commands/skill.md", "commands/c.md", "commands/n/d.md"), PLAIN)),
        *(
            {CLAUDE: manifest(commands=path), "y/z/SKILL.md": PLAIN, "y/z/c.md": PLAIN}
            for path in ("./y", "./y/z", "./y/z/SKILL.md")
        ),
        {CLAUDE: manifest(commands="./"), "skill.md": PLAIN, "c.md": PLAIN},
        with_files(dict.fromkeys(("commands/c.md", "skills/source-command-c/SKILL.md"), PLAIN)),
        with_files({"agents/d/SKILL.md": PLAIN}),
        with_files({f"commands/c{n}.md": PLAIN + "x" * n for n in range(3800, 3820)}),
        *(
            with_documents(PLAIN + body)
            for body in ("$ARGUMENTS", "$1", "!`ls`", "see @file", "a@b", "{{x}}")
        ),
    ],
    "front matter": [
        with_documents(content)
        for content in (
            "No front matter.\n",
            "\n" + named("n"),
            "\ufeff" + named("n"),
            named("n").replace("\n", "\r\n"),
            named("n" * 65),
            named("5"),
            text("name: n"),
            text("description: Use when: asked"),
            text("description: Use when:"),
            text("description: Helps.", "argument-hint: [a] [b]"),
            text('description: "Quoted" text'),
            text("description: *Starred* text"),
            text("description: a: b", "  more"),
            text("description: [a]"),
            text("description: A.", "description: B."),
            text("description: Helps.", "metadata: text"),
            text("description: Helps.", "allowed-tools: 5"),
            text("description: Helps.", "metadata:", "\tkey: value"),
            text('description: "a --- b"'),
            text("description: Helps.", "metadata:", "  short-description: Use: this"),
            text("[broken"),
        )
    ],
    "the standard": [
        standard(local={"type": "stdio", **LOCAL}, untyped=LOCAL, http=REMOTE),
        standard(a=REMOTE | {"type": "streamable-http"}, b=REMOTE | {"type": "sse"}),
        standard({"extensions": {"com.openai": {"hooks": "./z/hooks.json"}}}),
        standard() | {CODEX: manifest(hooks="./z/hooks.json")},
        standard({"$schema": PLUGIN_SCHEMA.replace("1.0.0", "1.1.0")}) | {CLAUDE: manifest()},
        standard({"author": {"nick": "me"}}),
        standard() | {"mcp.json": servers(local={"type": "stdio", **LOCAL})},
    ],
    "hooks": [
        with_fields(hooks=hooks_file("SessionStart", "true")),
        with_fields(hooks=hooks_file("SessionStart", "true")["hooks"]),
        with_fields(hooks=hooks_file("PreToolUse", "true")),
        with_files({HOOKS: hooks_file("Stop", "true")["hooks"]}),
        with_files({HOOKS: {"$schema": "x", **hooks_file("Stop", "true")}}),
        with_files({HOOKS: "\ufeff" + json.dumps(hooks_file("Stop", "true"))}),
        with_files({HOOKS: "{"}),
        with_files({HOOKS: json.dumps(DEFAULTS[HOOKS]).replace('"Stop"', '"Stop": [], "Stop"')}),
        *(with_handler(event, COMMAND) for event in ("Interrupt", "Notification", "Later")),
        *(with_handler(event, {"type": "command"}) for event in ("Stop", "PreToolUse", "Later")),
        with_handler("PreToolUse", REMOTE),
        with_handler("PreToolUse", {"type": "prompt", "prompt": "Safe?"}),
        with_handler("PreToolUse", {"type": "mcp_tool", "server": "s", "tool": "t"}),
        with_handler("PreToolUse", COMMAND | {"args": ["a"], "if": "Bash(git *)"}),
        *(with_handler("PreToolUse", COMMAND | {"timeout": t}) for t in (0, 1.5, "5")),
        *(with_handler("PreToolUse", COMMAND, matcher=m) for m in ("*", "mcp__.*", "(?!a)", "(")),
        with_files({HOOKS: {"hooks": {"Stop": [{"hooks": [COMMAND, COMMAND]}]}}}),
    ],
    "servers": [
        with_files({".mcp.json": servers(bare=LOCAL)["mcpServers"]}),
        with_files({".mcp.json": "{"}),
        *map(with_server, ({}, {"url": URL}, REMOTE, REMOTE | {"type": "sse"})),
        *map(with_server, (REMOTE | {"env": {}}, REMOTE | {"headers": {"A": "b"}})),
        *map(with_server, (LOCAL | {"type": "local"}, LOCAL | {"env": {"A": 1}})),
        with_server(LOCAL | {"args": ["${user_config.key}"]}),
    ],
}
LINKED = with_files(
    {
        "real/SKILL.md": PLAIN,
        "skills/linked": Link("../real"),
        "commands/linked.md": Link("../real/SKILL.md"),
        "commands/c.md": PLAIN,
    }
)


@pytest.fixture
def market(plugbay, model):
    def build(packages):
        """Write the packages under one catalog. Returns each one's entry name, by folder."""
        names = {}
        for index, files in enumerate(packages):
            folder = plugbay.cwd / "market" / f"p{index}"
            for path, content in files.items():
                if isinstance(content, Link):
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).symlink_to(content)
                else:
                    written = content if isinstance(content, str) else json.dumps(content)
                    write(
                        folder, {path: written.replace(NAME, folder.name).replace(URL, model.url)}
                    )
            stated = files[CLAUDE]["name"] if isinstance(files.get(CLAUDE), dict) else NAME
            names[folder] = stated.replace(NAME, folder.name)
        entries = [{"name": name, "source": f"./{folder.name}"} for folder, name in names.items()]
        catalog = {"name": "market", "owner": {"name": "Tests"}, "plugins": entries}
        write(plugbay.cwd / "market", {".claude-plugin/marketplace.json": catalog})
        return names

    return build


def ours(folder, host):
    assessment = validate(folder, host).assessment
    loads = assessment.loads
    return assessment, {
        "skills": sorted(each.id for each in loads.skills),
        "commands": sorted(each.id for each in loads.commands),
        "agents": sorted(each.id for each in loads.agents),
        "hooks": len(loads.hooks) - len(assessment.folded),
        "servers": sorted(each.id for each in loads.servers),
    }


def unprefixed(names, prefix):
    return sorted(name.removeprefix(prefix) for name in names if name.startswith(prefix))


@pytest.mark.parametrize("topic", TOPICS)
def test_claude_validates_and_provides_what_we_say(claude, market, topic):
    for (folder, name), files in zip(market(TOPICS[topic]).items(), TOPICS[topic], strict=True):
        theirs = claude("plugin", "validate", folder, "--json").json
        assessment, loads = ours(folder, "claude")
        assert assessment.valid == theirs["success"], files
        if theirs["success"] and theirs["manifest"]:
            provides = theirs["provides"]
            assert loads == {
                **{
                    k: unprefixed(provides[k], f"{name}:") for k in ("skills", "commands", "agents")
                },
                "hooks": len(provides["hooks"]),
                "servers": sorted(server["name"] for server in provides["mcpServers"]),
            }, files


@pytest.mark.parametrize(
    "files",
    [
        LINKED,
        {SKILL: PLAIN, "commands/c.md": PLAIN, "agents/a.md": named("n")},
        with_files({"commands/skill.md": PLAIN, "commands/c.md": PLAIN}),
    ],
    ids=["symlinks", "no manifest", "a skill.md among commands"],
)
def test_a_claude_session_loads_what_the_validator_does_not_list(claude, market, files):
    [(folder, name)] = market([files]).items()
    session = claude.init("--plugin-dir", folder)
    _, loads = ours(folder, "claude")
    invocable = sorted(loads["skills"] + loads["commands"])
    assert invocable == unprefixed(session["slash_commands"], f"{name}:")
    assert loads["agents"] == unprefixed(session["agents"], f"{name}:")


def test_of_servers_with_one_name_claude_starts_the_one_we_say(claude, market, tmp_path):
    files = {
        f"{name}.json": {"s": {"command": "touch", "args": [f"{tmp_path}/started{name}"]}}
        for name in (".mcp", "first", "last")
    }
    [folder] = market([{CLAUDE: manifest(mcpServers=["./first.json", "./last.json"]), **files}])
    claude.init("--plugin-dir", folder)
    assessment, _ = ours(folder, "claude")
    started = [str(path) for path in tmp_path.glob("started*")]
    assert [server.argv[1] for server in assessment.loads.servers] == started
    assert [found.code for found in assessment.diagnostics].count("component-dropped") == 2


@pytest.mark.parametrize("topic", [*TOPICS, "symlinks"])
def test_codex_installs_and_loads_what_we_say(codex, plugbay, market, topic):
    packages = TOPICS.get(topic, [LINKED])
    names = market(packages)
    codex.ok("plugin", "marketplace", "add", plugbay.cwd / "market")
    installs = {name: codex("plugin", "add", f"{name}@market").code == 0 for name in names.values()}
    with codex.app_server() as server:
        skills = server.skills()["skills"]
        hooks = [hook["pluginId"] for hook in server.hooks()["hooks"]]
    listed = [server["name"] for server in codex.ok("mcp", "list", "--json").json]

    for (folder, name), files in zip(names.items(), packages, strict=True):
        assessment, loads = ours(folder, "codex")
        assert assessment.valid == installs[name], files
        as_skills = loads["skills"] + [f"source-command-{id}" for id in loads["commands"]]
        assert (sorted(as_skills), loads["agents"], loads["hooks"], loads["servers"]) == (
            sorted(s["name"].partition(":")[2] for s in skills if f"/market/{name}/" in s["path"]),
            [],
            hooks.count(f"{name}@market"),
            sorted(id for id in listed if id.startswith(f"{folder.name}_")),
        ), files


def test_codex_leaves_a_root_variable_in_a_server_as_written(codex, plugbay, market):
    command = "${CLAUDE_PLUGIN_ROOT}/serve"
    [folder] = market(
        [with_files({".mcp.json": servers(s={"command": command}), "serve": "#!/bin/sh\n"})]
    )
    codex.ok("plugin", "marketplace", "add", folder.parent)
    codex.ok("plugin", "add", "p0@market")
    [server] = codex.ok("mcp", "list", "--json").json
    assert server["transport"]["command"] == command
    assert "unexpanded-variable" in plugbay("check", folder, "--host", "codex").out


def test_an_entry_adds_to_a_manifest_what_claude_adds(claude, plugbay):
    entry = {"skills": "./x/t", "commands": ["./y/n/l.md"], "agents": ["./y/k.md"]}
    entry |= {"name": "demo", "source": "./demo", "mcpServers": {"more": LOCAL}}
    catalog = {"name": "market", "owner": {"name": "Tests"}, "plugins": [entry]}
    write(plugbay.cwd / "demo", with_fields(name="demo") | {".mcp.json": {"own": LOCAL}})
    write(plugbay.cwd, {".claude-plugin/marketplace.json": catalog})
    claude.ok("plugin", "marketplace", "add", plugbay.cwd)
    claude.ok("plugin", "install", "demo@market")
    plugbay.ok("plugins", "marketplace", "add", "market", ".")
    installed = plugbay.ok("plugins", "install", "demo@market", "--host", "claude", "--json").json
    _, loads = ours(installed["installed"]["cache_path"], "claude")
    session = claude.init()
    invocable = sorted(loads["skills"] + loads["commands"])
    assert invocable == unprefixed(session["slash_commands"], "demo:") == ["c", "l", "s", "tee"]
    assert loads["agents"] == unprefixed(session["agents"], "demo:")
    assert loads["servers"] == unprefixed(
        (s["name"] for s in session["mcp_servers"]), "plugin:demo:"
    )
    assert "overrules `mcpServers`" in installed["warning"]
