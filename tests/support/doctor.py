"""Follows `doctor` as a user would: read the detail, run its command, ask again."""

import re
import subprocess


def details(plugbay, *options, **where):
    result = plugbay("doctor", "--codex", *options, **where)
    assert result.code == (0 if result.json["ok"] else 2), result
    return {check["name"]: (check["ok"], check["detail"]) for check in result.json["checks"]}


def reds(plugbay, **where):
    return {name: detail for name, (ok, detail) in details(plugbay, **where).items() if not ok}


def assert_healthy(plugbay, **where):
    """Green, and not for want of looking."""
    found = details(plugbay, **where).values()
    assert [detail for ok, detail in found if not ok or "skipped" in detail] == []


def cure(plugbay, check, naming, *also_red, still_red=(), cwd=None, env=None):
    """The check is red and names a path, and the command after it makes the checks green."""
    found = reds(plugbay, cwd=cwd, env=env)
    assert set(found) == {check, *also_red, *still_red}, found
    diagnosis, command = re.fullmatch(r"([^`]*)Run `([^`]*)`", found[check]).groups()
    assert str(naming) in diagnosis
    done = subprocess.run(
        ["sh", "-c", command],
        cwd=cwd or plugbay.cwd,
        env=plugbay.env | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, (command, done.stdout, done.stderr)
    assert tuple(reds(plugbay, cwd=cwd, env=env)) == still_red, (command, done.stdout, done.stderr)
    return command


def append(path, text):
    path.write_text(path.read_text() + text)


def editor_that_writes(folder, text):
    """The environment of someone who corrects a file to this text."""
    (folder / "corrected").write_text(text)
    script = folder / "editor"
    script.write_text('#!/bin/sh\ncat "$(dirname "$0")/corrected" > "$1"\n')
    script.chmod(0o755)
    return {"EDITOR": str(script)}


def fingerprint_of(*folders):
    """Every path's mode, times and bytes. A folder's time shows a file that came and went."""
    paths = (path for folder in folders for path in (folder, *folder.rglob("*")))
    return {
        path: (s.st_mode, s.st_mtime_ns, s.st_ctime_ns, path.is_file() and path.read_bytes())
        for path in paths
        if (s := path.lstat())
    }
