"""Get a plugin's files from wherever it comes from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from plugbay.application.prepare import Candidate, Fetched, Preparer
from plugbay.domain.installs import Install
from plugbay.domain.scopes import Scope
from plugbay.domain.sources import Folder, PluginSource


@dataclass(frozen=True, slots=True)
class Fetcher:
    preparer: Preparer
    resolve: Callable[[str], str]

    def candidate(self, source: PluginSource, hosts: Sequence[str], scope: Scope) -> Candidate:
        absolute = self.resolve(str(source))
        return self.preparer.prepare(Fetched(Folder(absolute), str(source), absolute), hosts)

    def latest(self, install: Install) -> Candidate:
        return self.candidate(install.current.source, install.current.hosts, install.scope)
