"""Muse's rules for one `SKILL.md`."""

import re

from plugbay.domain.codes import Code
from plugbay.domain.components import Document, Flaw, FrontMatter
from plugbay.domain.diagnostics import Diagnostic
from plugbay.domain.limits import SKILL_BYTES

KNOWN_FIELDS = frozenset(
    {"name", "description", "metadata", "license", "compatibility", "allowed-tools"}
    | {"argument-hint", "user-invocable", "disable-model-invocation"}
)
UNSUPPORTED_FIELDS = frozenset({"when_to_use", "paths", "context", "agent", "fallback", "hooks"})

_NAME = re.compile(r"(?!bundled:|plugin:|\.+$)[A-Za-z0-9._:-]{1,128}")
_TOOL = re.compile(r"[^\s,(]+(?:\([^)]*\)?)?")


def skill_id(skill: Document) -> str:
    return skill.name or re.sub(r"[^a-z0-9._:-]+", "-", skill.id.lower())


def skill_problem(skill: Document) -> str | None:
    """Why Muse would not load the skill."""
    if skill.file.size > SKILL_BYTES:
        return f"SKILL.md exceeds {SKILL_BYTES} byte limit"
    if skill.front_matter is FrontMatter.UNCLOSED:
        return "SKILL.md frontmatter must end with ---"
    for fault in skill.faults:
        if fault.flaw is Flaw.UNREADABLE or skill.front_matter is FrontMatter.BROKEN:
            line = fault.origin.line
            return f"{fault.message} (line {line})" if line else fault.message
    if skill.front_matter is FrontMatter.ABSENT:
        return "SKILL.md must start with YAML frontmatter"
    if not (skill.description or "").strip():
        return "SKILL.md frontmatter must include description"
    if not _NAME.fullmatch(skill_id(skill)):
        return f"install path is unsafe: {skill_id(skill)}"
    return None


def skill_warnings(skill: Document) -> tuple[Diagnostic, ...]:
    messages = {
        key: f"Claude field `{key}` is not implemented by Muse Code and is treated as metadata"
        for key in sorted(UNSUPPORTED_FIELDS)
    }
    advisory = "is recorded as advisory metadata but is not enforced and grants no tool permissions"
    return tuple(
        Diagnostic.warning(Code.UNSUPPORTED_SKILL_FIELD, message, skill.origin.at(key))
        for key, message in {"allowed-tools": f"`allowed-tools` {advisory}", **messages}.items()
        if key in skill.metadata
    )


def allowed_tools(document: Document) -> tuple[str, ...] | None:
    """The rules in `allowed-tools`, such as `Bash(git add:*)`. None when it is malformed."""
    value = document.metadata.get("allowed-tools") or []
    entries = value if isinstance(value, list) else [value]
    if not all(isinstance(entry, str) for entry in entries):
        return None
    return tuple(tool for entry in entries for tool in _TOOL.findall(str(entry)))
