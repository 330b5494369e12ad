"""Fills a folder of the author's choice, whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from plugbay.adapters.streams import create
from plugbay.domain.errors import PlugbayError


@contextmanager
def new_folder(folder: str) -> Iterator[str]:
    """Yield a path to write at. It moves to `folder` if the block succeeds."""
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
        yield str(written)
        if target.exists():  # a shell may be standing in it, so the folder itself stays
            for entry in written.iterdir():
                shutil.move(entry, target)
        else:
            written.rename(target)


def write_texts(folder: str, texts: Mapping[str, str]) -> None:
    with new_folder(folder) as written:
        for path, text in texts.items():
            Path(written, path).parent.mkdir(parents=True, exist_ok=True)
            create(f"{written}/{path}", [text.encode()], executable=text.startswith("#!/"))
