"""Start a plugin."""

import posixpath
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from plugbay.domain.package import Format
from plugbay.domain.scaffold import scaffold


@dataclass(frozen=True, slots=True)
class Scaffolder:
    write: Callable[[str, Mapping[str, str]], None]  # into a folder that is new or empty

    def __call__(self, folder: str, formats: Collection[Format]) -> list[str]:
        """The plugin is named after the folder, an absolute path. Returns the files written."""
        files = scaffold(posixpath.basename(folder), formats)
        self.write(folder, files)
        return sorted(files)
