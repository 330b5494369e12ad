"""Finds the project that a folder belongs to."""

import os
from pathlib import Path

from plugbay.domain.errors import PlugbayError
from plugbay.domain.store.scopes import PROJECT_FILE, Scope


def project_at(folder: str | os.PathLike[str] = ".") -> Scope:
    """The nearest folder with a project file, else the git root, else the folder itself."""
    if not os.path.isdir(folder):
        raise PlugbayError(
            "workspace-not-found", f"`{folder}` is not a directory", hint="Name a project's folder."
        )
    start = Path(folder).resolve()
    for marker in (PROJECT_FILE, ".git"):
        for candidate in (start, *start.parents):
            if os.path.exists(candidate / marker):
                return Scope(str(candidate))
    return Scope(str(start))
