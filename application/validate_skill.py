"""Validate a skill directory on its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from plugbay.application.ports.packages import PackageReader, PackageSource, Unreadable
from plugbay.domain.components import Document
from plugbay.domain.errors import PlugbayError
from plugbay.domain.files import Entry, Kind
from plugbay.domain.limits import SKILL_DEPTH, SKILL_ENTRIES
from plugbay.domain.skills import skill_problem


class InvalidSkill(PlugbayError):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__("invalid-skill-package", message, hint=hint, verbatim=True)


@dataclass(frozen=True, slots=True)
class SkillReport:
    source_path: str
    skill: Document
    files: tuple[tuple[Entry, str], ...]  # each with its SHA-256


@dataclass(frozen=True, slots=True)
class ValidateSkill:
    reader: PackageReader

    def __call__(self, path: str) -> SkillReport:
        hint = "Give the directory that holds SKILL.md."
        try:
            source = self.reader.open(path)
        except Unreadable as problem:
            raise InvalidSkill("skill package must be a directory", hint) from problem
        skill = self.reader.read(source).root_skill
        if skill is None:
            raise InvalidSkill("skill package must contain SKILL.md", hint)
        if message := skill_problem(skill):
            raise InvalidSkill(message, "Start SKILL.md with a `name` and a `description`.")
        try:
            files = tuple((file, source.sha256(file.path)) for file in _files(source))
        except Unreadable as problem:
            message = f"skill package is not readable: {problem}"
            raise InvalidSkill(message, "Check the permissions of its files.") from problem
        return SkillReport(path, skill, files)


def _files(source: PackageSource) -> list[Entry]:
    entries = list(islice(_entries(source, "", 1), SKILL_ENTRIES + 1))
    if len(entries) > SKILL_ENTRIES:
        raise InvalidSkill(f"skill package exceeds {SKILL_ENTRIES} entries", "Remove some files.")
    return [entry for entry in entries if entry.kind is Kind.FILE]


def _entries(source: PackageSource, folder: str, depth: int) -> Iterator[Entry]:
    for entry in source.children(folder):
        if depth > SKILL_DEPTH:
            message = f"skill package is deeper than {SKILL_DEPTH} levels at {entry.path}"
            raise InvalidSkill(message, "Flatten its folders.")
        yield entry
        if entry.kind is Kind.DIRECTORY:
            yield from _entries(source, entry.path, depth + 1)
