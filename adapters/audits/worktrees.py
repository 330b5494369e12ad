"""The worktrees that git knows of."""

import os
from pathlib import Path

from plugbay.adapters.events import log
from plugbay.adapters.git.program import GitFailed, GitProgram
from plugbay.domain.audits.hygiene import Worktree
from plugbay.domain.errors import PlugbayError


def worktrees_of(folder: Path) -> list[Worktree]:
    """The main one first. None if the folder is in no repository, or git is missing."""
    try:
        listing = GitProgram().run(str(folder), "worktree", "list", "--porcelain", "-z")
    except (GitFailed, PlugbayError, OSError) as error:
        log("no worktrees", folder=str(folder), reason=str(error))
        return []
    return [_worktree(record) for record in os.fsdecode(listing).split("\0\0") if record]


def _worktree(record: str) -> Worktree:
    fields = dict(field.partition(" ")[::2] for field in record.split("\0"))
    return Worktree(fields["worktree"], "bare" in fields, "prunable" in fields)
