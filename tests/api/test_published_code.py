"""The library as a user meets it: in a process of its own, through the manual and the example."""

import subprocess
import sys

import pytest

import plugbay as library
from tests.support.manual import blocks
from tests.support.project import PROJECT, copy_of

MANUAL = "\n".join(blocks("docs/python.md", "python"))

QUIET = """
import contextlib, gc, logging, signal

def settings():
    loggers = [logging.root, logging.getLogger("plugbay")]
    handlers = [(each.level, list(each.handlers)) for each in loggers]
    return handlers, gc.isenabled(), gc.get_threshold(), signal.getsignal(signal.SIGCHLD)

before = settings()
exec(open("manual.py").read(), {"print": lambda *_: None})
assert settings() == before
"""


@pytest.fixture
def python(plugbay):
    copy_of(PROJECT / "examples", plugbay.cwd)
    (plugbay.cwd / "manual.py").write_text(MANUAL)

    def run(*arguments):
        command = [sys.executable, *arguments]
        done = subprocess.run(
            command, cwd=plugbay.cwd, env=plugbay.env, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        return done.stdout

    return run


def test_the_manual_runs_and_the_library_prints_and_configures_nothing(plugbay, python):
    assert python("-c", QUIET) == ""
    assert (plugbay.cwd / "my-store").is_dir()


def test_the_example_agent_obeys_a_hook_only_once_it_is_approved(plugbay, python):
    arguments = ("agent.py", "/undo HEAD", "git push --force origin")
    plugbay.ok("plugins", "install", "careful-git")
    printed = python(*arguments)
    assert "- safe-history (plugin://careful-git/" in printed
    assert "user message: Undo HEAD," in printed
    assert printed.endswith("allowed\n")

    plugbay.ok("plugins", "approve", "careful-git")
    assert "refused: A force push" in python(*arguments)


def test_a_type_checker_sees_every_public_name(plugbay, python):
    assert all(getattr(library, name) for name in library.__all__)
    (plugbay.cwd / "names.py").write_text(f"from plugbay import {', '.join(library.__all__)}\n")
    assert "Success" in python("-m", "mypy", "--strict", "names.py", "manual.py", "agent.py")


def test_importing_the_package_loads_nothing_else(python):
    loaded = python("-c", "import plugbay, sys; print(*sys.modules)").split()
    assert [name for name in loaded if name.startswith("plugbay")] == ["plugbay"]
