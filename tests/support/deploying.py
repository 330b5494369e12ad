"""Plugins that show whether they ran, and sessions that give them the chance."""

import re

from tests.support.models import Call
from tests.support.packages import CLAUDE, hooks_file, skill

SERVER = """\
import json, os, sys

tool = {"name": "ping", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
said = " | ".join(["pong", *sys.argv[1:], os.environ.get("GIVEN", "")])
results = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "tiny", "version": "1"},
    },
    "tools/list": {"tools": [tool]},
    "tools/call": {"content": [{"type": "text", "text": said}]},
}
open(os.path.expanduser("~/fired"), "a").write("server\\n")
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = results.get(request["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def mark(word):
    """A shell command that `fired` reports."""
    return f'echo {word} >> "$HOME/fired"'


def notes_files(name="notes", word="hook", version="1.0.0"):
    """A Claude plugin with a skill, a command, an agent, and a hook that sources a helper."""
    return {
        CLAUDE: {"name": name, "version": version},
        "skills/greet/SKILL.md": skill("greet"),
        "commands/sum.md": "Summarise $ARGUMENTS.\n",
        "agents/scribe.md": skill("scribe", "model: opus\n"),
        "hooks/hooks.json": hooks_file("SessionStart", "${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"),
        "hooks/start.sh": '#!/bin/sh\n. "$(dirname "$0")/../lib/helper.sh"\nreport\n',
        "lib/helper.sh": f"report() {{ {mark(word)}; }}\n",
    }


def with_server(files, **entry):
    entry = {"command": "python3", "args": ["${CLAUDE_PLUGIN_ROOT}/server.py"]} | entry
    return files | {"server.py": SERVER, ".mcp.json": {"mcpServers": {"api": entry}}}


def shell_call(host):
    if host.name == "claude":
        return Call("Bash", {"command": "true"})
    return Call("exec_command", {"cmd": "true"})


def fired(host, *script, options=(), **where):
    """Run a session, and give the marks that plugins left during it."""
    log = host.plugbay.home / "fired"
    log.write_text("")
    host.model.script = list(script)
    host.turn(*options, **where)
    return sorted(log.read_text().split())


def ping(host, plugin, server="api", **where):
    """Have the model call the server's tool."""
    namespace = f"mcp__plugin_{plugin}_{server}"
    if host.name == "codex":
        return fired(host, Call("ping", {}, re.sub(r"\W", "_", namespace)), **where)
    return fired(host, Call(f"{namespace}__ping"), options=("--allowedTools", namespace), **where)


def offered(host, plugin, **where):
    """The plugin's skills and commands, as the host lists them."""
    if host.name == "claude":
        names = [command["name"] for command in host.initialize(**where)["commands"]]
    else:
        names = [each["name"] for each in host.skills(**where)["skills"]]
    return sorted(name.partition(":")[2] for name in names if name.startswith(f"{plugin}:"))


def states(result):
    """From `deploy --json`: the state of each component of the first plugin, by kind."""
    by_kind = {}
    for component in result.json["plugins"][0]["components"]:
        by_kind.setdefault(component["kind"], []).append(component["state"])
    return {kind: " ".join(found) for kind, found in by_kind.items()}
