"""Random sequences of commands on a real store, beside a model of what the user has approved.

Each hook reports the bytes and the mode that it really ran from. So after every step we can hold
that nothing runs, in Plugbay or in a host, unless the user approved exactly that version.
"""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from plugbay import PlugbayError, Store
from tests.support.command import Plugbay
from tests.support.deploying import fired
from tests.support.packages import native_files, write

HOOKS = ("first", "second")
SCRIPT = """\
helper="$(dirname "$0")/../lib/helper.sh"
. "$helper"
[ -x "$helper" ] && mode=1 || mode=0
echo "{id}:$1{script}$word$mode" >> "$HOME/fired"
"""


class Version(NamedTuple):
    """Each part is 0 or 1, so that a sequence often comes back to earlier bytes."""

    argument: int = 0
    script: int = 0
    helper: int = 0
    mode: int = 0

    def edited(self, part):
        return self._replace(**{part: 1 - getattr(self, part)})

    def mark(self, hook):
        return f"{hook}:{''.join(map(str, self))}"

    def write(self, folder):
        files = {f"hooks/{id}.sh": SCRIPT.format(id=id, script=self.script) for id in HOOKS}
        hooks = [
            {"id": id, "event": "SessionStart", "command": ["sh", path, str(self.argument)]}
            for id, path in zip(HOOKS, files, strict=True)
        ]
        files |= native_files(hooks=hooks)
        write(folder, files | {"lib/helper.sh": f"word={self.helper}\n"})
        (folder / "lib/helper.sh").chmod(0o755 if self.mode else 0o644)


parts = st.sampled_from(Version._fields[::-1])
selections = st.sampled_from([None, *HOOKS])
when_installed = precondition(lambda self: self.current is not None)


class Lifecycle(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.plugbay = Plugbay(Path(self.cleanup.enter_context(TemporaryDirectory())))
        self.store = Store(self.plugbay.store, cwd=self.plugbay.cwd)
        self.folder = self.plugbay.cwd / "demo"
        self.source = Version()
        self.source.write(self.folder)
        self.forget()

    def teardown(self):
        self.cleanup.close()

    def forget(self):
        self.current = self.previous = None
        self.enabled = True
        self.verdicts = {}  # by version and hook
        self.last_verdict = {}  # by hook, whatever the version

    def take_source(self):
        if self.source != self.current:
            self.current, self.previous = self.source, self.current

    def record(self, hook, approved):
        self.verdicts[self.current, hook] = self.last_verdict[hook] = approved

    def allowed(self):
        approved = (hook for hook in HOOKS if self.verdicts.get((self.current, hook)))
        return [self.current.mark(hook) for hook in approved if self.enabled]

    def ran(self):
        log = self.plugbay.home / "fired"
        log.write_text("")
        self.store.session(env=self.plugbay.env).dispatch("SessionStart", {"source": "startup"})
        return sorted(log.read_text().split())

    @initialize()
    def begin(self):
        self.install()
        self.decide(None, approved=True)

    @rule(part=parts)
    def edit_source(self, part):
        self.source = self.source.edited(part)
        self.source.write(self.folder)

    @rule()
    def install(self):
        self.store.install(self.folder)
        self.take_source()

    @when_installed
    @rule(part=parts | st.none(), approve=st.booleans())
    def update(self, part, approve):
        if part:
            self.edit_source(part)
        self.store.update("demo", approve=approve)
        self.take_source()
        for hook in HOOKS:
            if approve and (self.current, hook) not in self.verdicts:
                self.record(hook, self.last_verdict.get(hook, True))

    @when_installed
    @rule(hook=selections, approved=st.booleans())
    def decide(self, hook, approved):
        selector = f"demo:{hook}" if hook else "demo"
        if approved and not self.enabled:
            with pytest.raises(PlugbayError, match="no runtime capabilities match"):
                self.store.approve(selector)
            return
        (self.store.approve if approved else self.store.reject)(selector)
        for each in [hook] if hook else HOOKS:
            self.record(each, approved)

    @when_installed
    @rule()
    def switch(self):
        (self.store.disable if self.enabled else self.store.enable)("demo")
        self.enabled = not self.enabled

    @when_installed
    @rule()
    def rollback(self):
        if self.previous is None:
            with pytest.raises(PlugbayError, match="cannot roll back"):
                self.store.rollback("demo")
        else:
            self.store.rollback("demo")
            self.current, self.previous = self.previous, self.current

    @when_installed
    @rule()
    def remove(self):
        self.store.remove("demo")
        self.forget()

    @rule()
    def gc(self):
        self.store.gc()

    @when_installed
    @rule(part=parts)
    def edit_the_installed_copy(self, part):
        copy = Path(self.store.inspect("demo").path)
        self.current.edited(part).write(copy)
        assert self.ran() == []
        self.current.write(copy)

    @invariant()
    def exactly_what_was_approved_runs(self):
        assert self.ran() == self.allowed()


class DeployedLifecycle(Lifecycle):
    """The same with a real host, in which a session is run whenever something could differ."""

    def __init__(self, host_class, model):
        super().__init__()
        self.host = host_class(self.plugbay, model)
        self.cleanup.enter_context(patch.dict(os.environ, self.plugbay.env, clear=True))
        self.seen = None

    def forget(self):
        super().forget()
        self.deployed = False

    def state(self):
        return self.current, self.enabled, self.deployed, self.allowed()

    @initialize()
    def begin(self):
        super().begin()
        self.deploy()

    @precondition(lambda self: self.current is not None and self.enabled)
    @rule()
    def deploy(self):
        (result,) = self.store.deploy(self.host.name, "demo", grant_trust=True)
        assert result.error is None
        self.deployed = True
        assert fired(self.host) == self.allowed()
        self.seen = self.state()

    @precondition(lambda self: self.deployed)
    @rule()
    def undeploy(self):
        (result,) = self.store.undeploy(self.host.name, "demo")
        assert result.error is None
        self.deployed = False

    @invariant()
    def the_host_runs_nothing_else(self):
        """It may run less, since Codex waits to be told to trust a hook that has changed."""
        if self.state() != self.seen:
            assert set(fired(self.host)) <= set(self.allowed() if self.deployed else ())
        self.seen = self.state()
