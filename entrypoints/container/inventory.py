"""Looking at the store. `list` and completion use only this, and skip the injector's import."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from plugbay.adapters.projects import project_at
from plugbay.adapters.store.copies import CopyFolders
from plugbay.adapters.store.database import Database
from plugbay.adapters.store.layout import Layout
from plugbay.adapters.store.records import SqliteRecords
from plugbay.adapters.store.scratch import Scratch
from plugbay.application.store.inventory import Inventory

AnyPath = str | os.PathLike[str]

__all__ = ["AnyPath", "open_inventory", "project_at"]


@contextmanager
def open_inventory(home: AnyPath | None = None, cwd: AnyPath = ".") -> Iterator[Inventory]:
    layout = Layout.at(home)
    with closing(Database(layout)) as database, closing(Scratch(layout)) as scratch:
        yield Inventory(SqliteRecords(database), CopyFolders(layout, scratch), project_at(cwd))
