"""Runs the real Claude Code and Codex in the scratch home of a `Plugbay`."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from tests.support.command import Result

HOSTS_BIN = Path(__file__).parents[2] / ".hosts" / "node_modules" / ".bin"
TIMEOUT_SECONDS = 180


def require(name):
    if (HOSTS_BIN / name).exists():
        return
    reason = f"{name} is not in .hosts; `make hosts` installs it"
    if os.environ.get("PLUGBAY_REQUIRE_HOSTS") == "1":
        pytest.fail(reason)
    pytest.skip(reason)


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


class Host:
    """A host's command. It shares one environment with `plugbay`, which finds it on PATH."""

    name: str

    def __init__(self, plugbay, model):
        require(self.name)
        self.plugbay = plugbay
        self.model = model
        self.home = plugbay.home / f".{self.name}"
        self.home.mkdir(exist_ok=True)
        self._put_on_path(HOSTS_BIN / self.name)
        # Some traffic has no switch, such as Codex fetching its catalog. The mock refuses it.
        proxies = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
        plugbay.env |= dict.fromkeys(proxies, model.url) | {"NO_PROXY": "127.0.0.1,localhost"}

    def _put_on_path(self, program):
        """Through a folder of links, so that a test sees only the hosts that it asked for."""
        folder = self.plugbay.home.parent / "host-bin"
        if not folder.exists():
            folder.mkdir()
            self.plugbay.env["PATH"] += os.pathsep + str(folder)
        (folder / program.name).symlink_to(program)

    def _where(self, cwd=None, env=None):
        return {
            "cwd": cwd or self.plugbay.cwd,
            "env": self.plugbay.env | (env or {}),
            "encoding": "utf-8",
        }

    def __call__(self, *arguments, stdin="", **where):
        done = subprocess.run(
            [HOSTS_BIN / self.name, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            **self._where(**where),
        )
        return Result(done.returncode, done.stdout, done.stderr)

    def ok(self, *arguments, **options):
        result = self(*arguments, **options)
        assert result.code == 0, result
        return result


class Claude(Host):
    name = "claude"
    _STREAM = ("--output-format", "stream-json", "--verbose")

    def __init__(self, plugbay, model):
        super().__init__(plugbay, model)
        plugbay.env |= {
            "ANTHROPIC_BASE_URL": model.url,
            "ANTHROPIC_API_KEY": "mock",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_TELEMETRY": "1",
        }

    def turn(self, *options, prompt="hi", **where):
        """Run one turn against the mock model and return the events."""
        return json_lines(self.ok("-p", prompt, *self._STREAM, *options, **where).out)

    def init(self, *options, **where):
        """What a session loaded: `plugins`, `skills`, `slash_commands`, `agents`, `mcp_servers`."""
        return next(e for e in self.turn(*options, **where) if e.get("subtype") == "init")

    def initialize(self, *options, **where):
        """A session's `commands` and `agents`, without a turn. SessionStart hooks fire."""
        ask = {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}}
        arguments = ("-p", "--input-format", "stream-json", *self._STREAM, *options)
        events = json_lines(self.ok(*arguments, stdin=json.dumps(ask) + "\n", **where).out)
        return next(e for e in events if e["type"] == "control_response")["response"]["response"]


class Codex(Host):
    name = "codex"

    def __init__(self, plugbay, model):
        super().__init__(plugbay, model)
        self._put_on_path(Path(shutil.which("node")))  # the npm package starts through it
        self.config = self.home / "config.toml"
        # Given on the command line, so that config.toml holds only what a test put there.
        provider = f'{{name="mock",base_url="{model.url}/v1",wire_api="responses"}}'
        settings = {
            "model_provider": '"mock"',
            "model_providers.mock": provider,
            "analytics.enabled": "false",
            "feedback.enabled": "false",
            "check_for_update_on_startup": "false",
            "features.apps": "false",
            "features.remote_plugin": "false",
        }
        self._settings = [f"--config={key}={value}" for key, value in settings.items()]

    def turn(self, *options, prompt="hi", model="mock", **where):
        """Run one turn against the mock model and return the events. It leaves a rollout."""
        fixed = ("exec", *self._settings, "--skip-git-repo-check", "--json", "--model", model)
        return json_lines(self.ok(*fixed, *options, prompt, **where).out)

    @contextmanager
    def app_server(self, **where):
        command = [HOSTS_BIN / self.name, "app-server", *self._settings]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, **pipes, **self._where(**where)) as process:
            watchdog = threading.Timer(TIMEOUT_SECONDS, process.terminate)
            watchdog.start()
            try:
                yield AppServer(process, where.get("cwd") or self.plugbay.cwd)
            finally:
                watchdog.cancel()
                process.terminate()

    def skills(self, **where):
        with self.app_server(**where) as server:
            return server.skills()

    def hooks(self, **where):
        with self.app_server(**where) as server:
            return server.hooks()


class AppServer:
    """A client of `codex app-server`."""

    def __init__(self, process, cwd):
        self._process = process
        self._cwd = str(cwd)
        self._ids = count(1)
        self.request("initialize", clientInfo={"name": "plugbay-tests", "version": "1"})
        self._send({"method": "initialized"})

    def _send(self, message):
        self._process.stdin.write(json.dumps(message) + "\n")
        self._process.stdin.flush()

    def request(self, method, **params):
        request_id = next(self._ids)
        self._send({"id": request_id, "method": method, "params": params})
        for message in map(json.loads, self._process.stdout):
            if message.get("id") == request_id and "method" not in message:
                assert "error" not in message, message
                return message["result"]
        raise AssertionError(f"codex app-server ended before it answered {method}")

    def skills(self):
        """`skills` and `errors` for the working directory."""
        return self.request("skills/list", cwds=[self._cwd], forceReload=True)["data"][0]

    def hooks(self):
        """`hooks`, `warnings` and `errors` for the working directory."""
        return self.request("hooks/list", cwds=[self._cwd])["data"][0]
