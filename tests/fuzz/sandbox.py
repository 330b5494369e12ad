"""Runs commands in this process, which may then start nothing and write only in its own folders."""

import io
import json
import os
import re
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from plugbay.cli.root import run
from tests.support.command import Result

OWN_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
ACTS_ON_A_TERMINAL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
OUR_FAULT = re.compile("the system refused|fault in Plugbay|would load what was not approved")
WRITTEN_PATH = {"open": 0, "os.mkdir": 0, "os.rename": 1, "os.symlink": 1}

writable = []  # empty outside a command, since an audit hook cannot be removed


def _confine(event, details):
    if not writable:
        return
    assert not event.startswith(("subprocess.", "os.exec", "os.posix_spawn", "socket.")), details
    if event in WRITTEN_PATH and (event != "open" or details[2] & (os.O_WRONLY | os.O_RDWR)):
        path = details[WRITTEN_PATH[event]]
        if not isinstance(path, int) and "__pycache__" not in str(path):
            real = Path(os.path.realpath(path))
            assert real.is_dir() or any(map(real.is_relative_to, writable)), f"wrote {real}"


sys.addaudithook(_confine)


class Screen(io.StringIO):
    def __init__(self, terminal):
        super().__init__()
        self.isatty = lambda: terminal


class Sandbox:
    def __init__(self, root):
        self.home, self.store, self.work, self.out = (
            root / name for name in ("my home", "store", "work", "out")
        )
        for folder in (self.home, self.work, self.out):
            folder.mkdir()

    @contextmanager
    def confined(self):
        writable[:] = self.store, self.out
        try:
            with patch("tempfile.tempdir", str(self.out)):
                yield
        finally:
            writable.clear()

    def __call__(self, *arguments, terminal=False):
        """Whatever the command is given, it reports or refuses, and prints only text."""
        out, err = Screen(terminal), Screen(terminal)
        with self.confined(), redirect_stdout(out), redirect_stderr(err):
            result = Result(run(list(map(str, arguments))), out.getvalue(), err.getvalue())
        shown = result.out + result.err
        assert result.code in (0, 1, 2), result
        assert not ACTS_ON_A_TERMINAL.search(OWN_COLOUR.sub("", shown) if terminal else shown)
        assert not OUR_FAULT.search(shown), shown
        if "--json" in arguments:
            json.dumps(result.json, allow_nan=False)
        return result


@contextmanager
def sandbox():
    with TemporaryDirectory() as root:
        box = Sandbox(Path(root).resolve())
        environment = {"HOME": str(box.home), "PLUGBAY_HOME": str(box.store), "PATH": str(box.out)}
        with patch.dict(os.environ, environment, clear=True), chdir(box.work):
            yield box
