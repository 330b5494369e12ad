"""Writes a package into a folder of the author's choice, whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from plugbay.adapters.formats.writers.package import contents_of, write_files, write_package
from plugbay.adapters.formats.writers.text import json_bytes, markdown_bytes
from plugbay.application.ports.packages import PackageSource
from plugbay.domain.conversion.draft import Draft
from plugbay.domain.errors import PlugbayError
from plugbay.domain.json_value import JsonObject
from plugbay.domain.translation.documents import Page
from plugbay.domain.translation.translation import Contents, Translation


class FolderWriter:
    def contents(self, source: PackageSource, paths: Sequence[str]) -> Contents:
        return contents_of(source, paths)

    @contextmanager
    def writing(self, package: Translation | Draft, source_root: str, folder: str) -> Iterator[str]:
        target = Path(folder).resolve()
        if target.exists() and not (target.is_dir() and not os.listdir(target)):
            raise PlugbayError(
                "output-exists",
                f"`{folder}` already exists, and was left as it is",
                hint="Name a new or empty folder.",
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=".plugbay-") as scratch:
            written = Path(scratch, target.name)
            if isinstance(package, Translation):
                write_package(package, source_root, str(written))
            else:
                files = {path: _bytes(content) for path, content in package.files.items()}
                write_files(files, package.kept, source_root, str(written))
            yield str(written)
            written.replace(target)


def _bytes(content: Page | JsonObject | str) -> bytes:
    if isinstance(content, Page):
        return markdown_bytes(content)
    return content.encode() if isinstance(content, str) else json_bytes(content)
