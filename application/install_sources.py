"""`plugins install`: from what the user typed to installed plugins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plugbay.application.fetch import Fetcher
from plugbay.application.install import Installed, Installer, Order
from plugbay.application.trust import Workspaces
from plugbay.domain.errors import PlugbayError
from plugbay.domain.hosts import DEFAULT_HOST
from plugbay.domain.scopes import USER, Scope
from plugbay.domain.sources import PluginSource

_OUTSIDE = "its folder is outside this project, so it was installed for the user"


@dataclass(frozen=True, slots=True)
class InstallSources:
    fetcher: Fetcher
    installer: Installer
    workspaces: Workspaces

    def __call__(
        self,
        sources: Sequence[PluginSource],
        hosts: Sequence[str] = (DEFAULT_HOST,),
        scope: Scope | None = None,
        force: bool = False,
    ) -> list[Installed | PlugbayError]:
        """One result per source. Naming the user's scope lets a source take over an id."""
        if scope and scope.is_project:
            self.workspaces.require_trusted(scope)
        return self.installer.install([self._order(each, hosts, scope, force) for each in sources])

    def _order(
        self, source: PluginSource, hosts: Sequence[str], scope: Scope | None, force: bool
    ) -> Order | PlugbayError:
        try:
            candidate = self.fetcher.candidate(source, hosts, USER)
        except PlugbayError as error:
            return error
        if scope and scope.is_project and not scope.holds(candidate.revision.location):
            candidate = replace(candidate, warnings=(*candidate.warnings, _OUTSIDE))
            return Order(candidate, USER, force=force)
        return Order(candidate, scope or USER, rebind=scope == USER, force=force)
