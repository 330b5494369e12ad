"""Whom an install, its data or a marketplace name belongs to: the user, or one project."""

from dataclasses import dataclass
from typing import NamedTuple

from plugbay.domain.errors import PlugbayError

PROJECT_FILE = "plugbay.toml"


@dataclass(frozen=True, slots=True, order=True)
class Scope:
    root: str = ""  # a project's absolute root; empty for the user

    @property
    def is_project(self) -> bool:
        return bool(self.root)

    @property
    def name(self) -> str:
        return "project" if self.is_project else "user"

    @property
    def trust(self) -> str:
        """Muse's label for the scope. It says nothing about review."""
        return "project-trusted" if self.is_project else "user-local"

    def holds(self, path: str) -> bool:
        return self.is_project and f"{path}/".startswith(f"{self.root.rstrip('/')}/")


USER = Scope()


class InstallKey(NamedTuple):
    scope: Scope
    plugin: str


def untrusted_workspace(project: Scope) -> PlugbayError:
    return PlugbayError(
        "workspace-untrusted",
        "project-local plugin source is blocked because the workspace is untrusted",
        hint=f"If you trust the contents of {project.root}, run `plugbay trust` there.",
        verbatim=True,
    )
