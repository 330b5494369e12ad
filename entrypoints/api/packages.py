"""Judging packages. Nothing runs, and the store is not touched."""

import os

from plugbay.application.validate import Report
from plugbay.container import packages
from plugbay.domain.hosts import DEFAULT_HOST


def validate(path: str | os.PathLike[str], host: str = DEFAULT_HOST) -> Report:
    """What one host makes of a package. A bad package is a report, never an exception."""
    return packages.validate()(os.fspath(path), host)
