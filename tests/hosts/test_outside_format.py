from tests.support.cursor import CURSOR_PLUGIN
from tests.support.models import Call
from tests.support.packages import write

SHELL = {
    "claude": Call("Bash", {"command": "true"}),
    "codex": Call("exec_command", {"cmd": "true"}),
}


def test_a_cursor_plugin_deploys_and_its_hook_fires(plugbay, host, model, cursor):
    plugbay.env["PYTHONPATH"] = cursor
    files = {path: text for path, text in CURSOR_PLUGIN.items() if path != "mcp.json"}
    plugbay.ok("plugins", "install", write(plugbay.cwd / "notes", files), "--host", host.name)
    plugbay.ok("plugins", "approve", "notes")
    plugbay.ok("deploy", host.name, "--grant-trust")
    model.script = [SHELL[host.name], "done"]
    host.turn()
    assert model.saw("notes:jot")
    assert (plugbay.home / "guard ran").exists()
