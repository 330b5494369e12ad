"""Delete the copies that no install, rollback or deployment needs."""

from dataclasses import dataclass
from typing import NamedTuple

from plugbay.application.ports.store import Copies, Records


class Garbage(NamedTuple):
    path: str
    size: int


@dataclass(frozen=True, slots=True)
class Collector:
    records: Records
    copies: Copies

    def garbage(self, plugin: str | None = None) -> list[Garbage]:
        """What `collect` would delete. It includes copies that a killed command never recorded."""
        needed = self.records.needed_roots(plugin)
        unneeded = (root for root in self.copies.roots(plugin) if root not in needed)
        return [Garbage(root, self.copies.size(root)) for root in unneeded]

    def collect(self, plugin: str | None = None) -> list[Garbage]:
        if not self.copies.roots(plugin):
            return []
        with self.records.transaction():
            found = self.garbage(plugin)
            self.records.forget_unneeded_copies(plugin)
            for garbage in found:
                self.copies.discard(garbage.path)
        return found
