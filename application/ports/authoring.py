"""Writing a package for its author."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from plugbay.application.ports.packages import PackageSource
from plugbay.domain.conversion.draft import Draft
from plugbay.domain.translation.translation import Contents, Translation


class PackageWriter(Protocol):
    def contents(self, source: PackageSource, paths: Sequence[str]) -> Contents: ...

    def writing(
        self, package: Translation | Draft, source_root: str, folder: str
    ) -> AbstractContextManager[str]:
        """Yield where the package was written. It moves to `folder` if the block succeeds.

        Raises `PlugbayError` unless `folder` is new or empty.
        """
