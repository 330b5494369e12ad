"""`init` and `convert`. Neither touches the user's store."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from plugbay.adapters.formats.writers.folder import FolderWriter
from plugbay.application.authoring import Converter, Scaffolder
from plugbay.container.store import open_store


def scaffolder() -> Scaffolder:
    return Scaffolder(FolderWriter())


@contextmanager
def converter() -> Iterator[Converter]:
    with TemporaryDirectory(prefix="plugbay-") as home, open_store(home) as store:
        yield Converter(store.preparer(), store.trees(), store.reader(), FolderWriter())
