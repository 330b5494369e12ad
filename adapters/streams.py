"""Streaming files whose kind may change under us, without following a link or awaiting a FIFO."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

CHUNK = 64 * 1024


@contextmanager
def opened(path: str) -> Iterator[tuple[int, os.stat_result]]:
    """A descriptor, and what it turned out to be."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        yield descriptor, os.fstat(descriptor)
    finally:
        os.close(descriptor)


def chunks_of(descriptor: int) -> Iterator[bytes]:
    return iter(partial(os.read, descriptor, CHUNK), b"")


def is_executable(status: os.stat_result) -> bool:
    return bool(status.st_mode & stat.S_IXUSR)


def create(path: str, chunks: Iterable[bytes], *, executable: bool) -> None:
    """Write a new file. It never replaces one, nor writes through a link."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with open(os.open(path, flags, 0o755 if executable else 0o644), "wb") as file:
        file.writelines(chunks)


def replace_file(path: Path, content: bytes) -> None:
    """Write a whole file in one step, keeping its mode. A link there is replaced, not followed."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        create(str(draft), [content], executable=False)
        with suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
