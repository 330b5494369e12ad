"""The programs of this machine, and who owns them. They are read, and never run."""

import getpass
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from plugbay.adapters.hosts.settings import json_at
from plugbay.domain import limits
from plugbay.domain.doctor.shadow import Owner, Program
from plugbay.domain.errors import PlugbayError

_COMMAND = "plugbay"


class LocalSystem:
    def __init__(self, version: str) -> None:
        self._version = version

    def own_program(self) -> Program:
        return Program(sys.argv[0], os.path.realpath(sys.argv[0]), Owner(_COMMAND, self._version))

    def namesakes(self) -> Iterator[Program]:
        seen = set()
        for folder in os.get_exec_path():
            path = shutil.which(_COMMAND, path=folder or os.curdir)
            entry = path and os.path.join(os.path.realpath(folder), _COMMAND)
            if path and entry not in seen:  # such as `/bin` and `/usr/bin`
                seen.add(entry)
                yield self._program(os.path.abspath(path))

    def find(self, program: str) -> str | None:
        return shutil.which(program)

    def first_line(self, path: str) -> str:
        if os.path.isfile(path):
            with suppress(OSError), open(path, "rb") as file:
                return os.fsdecode(file.readline(limits.FIRST_LINE_BYTES))
        return ""

    def exists(self, path: str) -> bool:
        return os.path.exists(path)

    def home(self) -> str:
        return os.path.realpath(Path.home())

    def names(self) -> Collection[str]:
        names = {os.uname().nodename}
        with suppress(KeyError, OSError):  # a container's user may have no name
            names.add(getpass.getuser())
        return names

    def _program(self, path: str) -> Program:
        real, own = os.path.realpath(path), self.own_program()
        if real == own.real:
            return own
        return Program(path, real, _python_owner(Path(real)) or _npm_owner(Path(real)))


def _python_owner(script: Path) -> Owner | None:
    from importlib.metadata import distributions

    prefix = script.parent.parent
    for each in distributions(path=list(map(str, prefix.glob("lib*/python*/*-packages")))):
        if each.entry_points.select(group="console_scripts", name=script.name):
            return Owner(each.name, each.version, str(prefix))
    return None


def _npm_owner(script: Path) -> Owner | None:
    for folder in script.parents:
        with suppress(PlugbayError):
            if "node_modules" in folder.parts and (fields := json_at(f"{folder}/package.json")):
                return Owner(str(fields.get("name")), str(fields.get("version")), str(folder))
    return None
