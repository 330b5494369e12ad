"""Running a host's own program."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence

from plugbay.adapters.events import log
from plugbay.domain import limits
from plugbay.domain.errors import PlugbayError

_PACKAGES = {"claude": "@anthropic-ai/claude-code", "codex": "@openai/codex"}


def find(host: str) -> str:
    if path := shutil.which(host):
        return os.path.abspath(path)
    raise PlugbayError(
        "host-not-found",
        f"the `{host}` program is not on PATH",
        hint=f"Run `npm install --global {_PACKAGES[host]}`, or add its folder to PATH.",
    )


def run(
    host: str, arguments: Sequence[str], cwd: str, env: Mapping[str, str]
) -> subprocess.CompletedProcess[str]:
    log("running host", host=host, arguments=arguments)
    try:
        return subprocess.run(
            [find(host), *arguments],
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=limits.HOST_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise failed(host, " ".join(arguments[:2]), error) from error


def failed(host: str, action: str, cause: object) -> PlugbayError:
    return PlugbayError(
        "host-command-failed",
        f"`{host} {action}` failed",
        cause=str(cause).strip()[-limits.HOST_MESSAGE_CHARACTERS :] or "it gave no reason",
        hint=f"Check that `{host}` starts and accepts its settings, then run the command again.",
    )
