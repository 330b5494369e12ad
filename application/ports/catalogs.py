"""Reading a marketplace's catalog."""

from typing import Protocol

from plugbay.application.ports.packages import PackageSource
from plugbay.domain.marketplaces.catalogs import Catalog


class CatalogFormat(Protocol):
    def __call__(self, source: PackageSource, path: str) -> Catalog:
        """Report the whole catalog file and every fault. Never raise for a bad one."""
