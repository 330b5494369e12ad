"""Parses a file once per package, however many manifests point at it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from plugbay.application.ports.packages import PackageSource

Parsed = TypeVar("Parsed")


def once_per_package(
    parse: Callable[[PackageSource, str], Parsed],
) -> Callable[[PackageSource, str], Parsed]:
    results: WeakKeyDictionary[PackageSource, dict[str, Parsed]] = WeakKeyDictionary()

    @wraps(parse)
    def remembered(source: PackageSource, path: str) -> Parsed:
        by_path = results.setdefault(source, {})
        if path not in by_path:
            by_path[path] = parse(source, path)
        return by_path[path]

    return remembered
