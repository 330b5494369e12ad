"""A project that pins a whole marketplace's plugins, against apm."""

import json
import shutil
import socket
from functools import partial
from pathlib import Path

from benchmarks.harness import Bench, Work, compare


class Project:
    """A git repository that holds the plugins, with a home of its own."""

    def __init__(self, bench: Bench, files: dict[str, str], env: dict[str, str]) -> None:
        self._home, self._root, self._env = bench.home(), bench.folder(), env
        self._plugins, self._files = bench.marketplace / "plugins", files

    def run(self, *argv: str | Path) -> None:
        self._home.run(*argv, cwd=self._root, env=self._env)

    def reset(self, *then: str) -> None:
        self._home.reset()
        shutil.rmtree(self._root)
        shutil.copytree(self._plugins, self._root / "plugins", symlinks=True)
        for name, text in self._files.items():
            (self._root / name).write_text(text)
        for command in ("git init", "git add --all", *then):
            self.run(*command.split())


def run(bench: Bench) -> None:
    with socket.socket() as closed:  # bound and not listening: whatever is sent there is refused
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        names = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
        # The last turns off apm's check for a newer release, which is no part of installing.
        _compare(bench, dict.fromkeys(names, proxy) | {"APM_E2E_TESTS": "1"})


def _compare(bench: Bench, env: dict[str, str]) -> None:
    names = [plugin.name for plugin in bench.marketplace_plugins]
    entries = "".join(f'{name} = {{ path = "plugins/{name}" }}\n' for name in names)
    needs = {"apm": [f"./plugins/{name}" for name in names]}
    manifest = json.dumps({"name": "bench", "version": "1.0.0", "dependencies": needs})
    for host, first_target, idle_target in (("codex", 1 / 2, 1 / 30), ("claude", None, None)):
        ours = Project(bench, {"plugbay.toml": f'hosts = ["{host}"]\n[plugins]\n{entries}'}, env)
        apm = Project(bench, {"apm.yml": manifest}, env)
        sync = partial(ours.run, "plugbay", "sync", "--frozen", "--approve", "--grant-trust")
        install = partial(apm.run, "apm", "install", "--target", host)
        locked = partial(ours.reset, "plugbay lock", "plugbay trust")
        compare(
            Work(f"first `sync` to {host}, {len(names)} plugins", sync, locked),
            Work("first `apm install`", install, apm.reset),
            target=first_target,
            runs=3,
        )
        compare(
            Work(f"`sync` to {host} with nothing to do", sync),
            Work("`apm install` with nothing to do", install),
            target=idle_target,
            runs=3,
        )
