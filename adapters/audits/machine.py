"""This machine's processes and worktrees, read only."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import psutil
from pydantic import BaseModel, Field, ValidationError

from plugbay.adapters.audits.worktrees import worktrees_of
from plugbay.application.ports.audits import Receipts
from plugbay.domain import limits
from plugbay.domain.audits.hygiene import Process, Worktree

_START_TICK = 19  # its place in /proc/PID/stat, counted from after the program's name


class _Receipt(BaseModel):
    pid: int
    identity: str = Field(alias="startIdentity")


@dataclass(frozen=True, slots=True)
class LocalMachine:
    receipts_folder: Path

    def processes(self) -> Sequence[Process]:
        return [
            Process(
                pid=each.pid,
                ppid=each.info["ppid"] or 0,
                argv=tuple(each.info["cmdline"] or ()),
                started=datetime.fromtimestamp(each.info["create_time"] or 0, UTC),
                cwd=each.info["cwd"],
                identity=_identity(each.pid),
            )
            for each in psutil.process_iter(["ppid", "cmdline", "create_time", "cwd"])
        ]

    def receipts(self) -> Receipts:
        found = [_receipt(path) for path in sorted(self.receipts_folder.glob("*.json"))]
        return Receipts({each.pid: each.identity for each in found if each}, found.count(None))

    def worktrees(self) -> Sequence[Worktree]:
        return worktrees_of(Path.cwd())


def _identity(pid: int) -> str | None:
    with suppress(OSError, IndexError):
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        return f"linux-proc-stat:{int(fields[_START_TICK])}"
    return None


def _receipt(path: Path) -> _Receipt | None:
    with suppress(OSError, ValidationError):
        if path.is_file() and path.stat().st_size <= limits.RECEIPT_BYTES:
            return _Receipt.model_validate_json(path.read_bytes())
    return None
