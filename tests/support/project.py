"""This checkout, for tests that build or read it."""

import shutil
import subprocess
from pathlib import Path

from tests.support.command import BIN

PROJECT = Path(__file__).parents[2]


def copy_of(folder, destination):
    """The folder's source files, away from the checkout so that a build leaves nothing in it."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=folder, text=True).split("\0"):
        if (folder / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(folder / name, destination / name)
    return destination


def uv(*arguments):
    subprocess.run([BIN / "uv", "--quiet", "--no-config", *arguments], check=True)
