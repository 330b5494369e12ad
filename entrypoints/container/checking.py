"""`check`. It holds no state and runs in commit hooks, so it skips the injector's import time."""

from plugbay.adapters.catalogs.registry import CATALOG_FORMATS
from plugbay.adapters.cores import across_cores
from plugbay.adapters.formats.outside import outside_formats
from plugbay.adapters.formats.registry import BUILT_IN
from plugbay.adapters.positions import Positions
from plugbay.adapters.search import TreeSearch
from plugbay.application.check import Check
from plugbay.application.ports.checking import Spread
from plugbay.container.packages import package_reader


def check(*, may_fork: bool = False) -> Check:
    formats = (*BUILT_IN, *outside_formats().loaded)
    search = TreeSearch(each.manifest_path for each in formats)
    spread: Spread = across_cores if may_fork else map
    return Check(search, package_reader(), CATALOG_FORMATS, Positions, _package_sha256, spread)


def _package_sha256(folder: str) -> str:
    from plugbay.adapters.store.trees import package_sha256  # only native catalogs have digests

    return package_sha256(folder)
