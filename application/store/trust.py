"""Grant or revoke a workspace's trust, on which its project's installs depend."""

from dataclasses import dataclass

from plugbay.application.ports.store import Reconciler, Records
from plugbay.domain.store.scopes import Scope, untrusted_workspace


@dataclass(frozen=True, slots=True)
class Workspaces:
    records: Records
    reconcile: Reconciler

    def set_trusted(self, project: Scope, trusted: bool) -> None:
        if self.records.is_trusted(project) != trusted:
            with self.records.transaction():
                self.records.set_trusted(project, trusted)
        self.reconcile([install.key for install in self.records.installs([project])])

    def require_trusted(self, project: Scope) -> None:
        if not self.records.is_trusted(project):
            raise untrusted_workspace(project)
