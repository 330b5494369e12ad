"""Bounds the work that one package can ask for, however its files multiply each other."""

from weakref import WeakKeyDictionary

from plugbay.application.ports.packages import PackageSource, Unreadable
from plugbay.domain.limits import PACKAGE_VALUES

_spent: WeakKeyDictionary[PackageSource, int] = WeakKeyDictionary()


def spend(source: PackageSource, values: int) -> None:
    _spent[source] = _spent.get(source, 0) + values
    if _spent[source] > PACKAGE_VALUES:
        raise Unreadable(f"the package declares more than {PACKAGE_VALUES} values")
