"""The worktrees that git knows of."""

import os
import subprocess
from pathlib import Path

from plugbay.adapters.events import log
from plugbay.domain.audits.hygiene import Worktree


def worktrees_of(folder: Path) -> list[Worktree]:
    """The main one first. None if the folder is in no repository, or git is missing."""
    command = ["git", "worktree", "list", "--porcelain", "-z"]
    try:
        listing = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        log("no worktrees", folder=str(folder), reason=str(error))
        return []
    return [_worktree(record) for record in os.fsdecode(listing).split("\0\0") if record]


def _worktree(record: str) -> Worktree:
    fields = dict(field.partition(" ")[::2] for field in record.split("\0"))
    return Worktree(fields["worktree"], "bare" in fields, "prunable" in fields)
