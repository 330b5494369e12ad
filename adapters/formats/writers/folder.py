"""Writes a converted package into a new folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from plugbay.adapters.formats.writers.package import contents_of, write_files, write_package
from plugbay.adapters.formats.writers.text import json_bytes, markdown_bytes
from plugbay.adapters.new_folder import new_folder
from plugbay.application.ports.packages import PackageSource
from plugbay.domain.conversion.draft import Draft
from plugbay.domain.json_value import JsonObject
from plugbay.domain.translation.documents import Page
from plugbay.domain.translation.translation import Contents, Translation


class FolderWriter:
    def contents(self, source: PackageSource, paths: Sequence[str]) -> Contents:
        return contents_of(source, paths)

    @contextmanager
    def writing(self, package: Translation | Draft, source_root: str, folder: str) -> Iterator[str]:
        with new_folder(folder) as written:
            if isinstance(package, Translation):
                write_package(package, source_root, written)
            else:
                files = {path: _bytes(content) for path, content in package.files.items()}
                write_files(files, package.kept, source_root, written)
            yield written


def _bytes(content: Page | JsonObject | str) -> bytes:
    if isinstance(content, Page):
        return markdown_bytes(content)
    return content.encode() if isinstance(content, str) else json_bytes(content)
