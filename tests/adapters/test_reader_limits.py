"""Packages that once cost minutes or gigabytes. Each is now a fault that names its limit."""

import json

import pytest

from plugbay.container.packages import validate
from plugbay.domain import limits
from tests.support.packages import CLAUDE, hooks_file, skill, write


def handlers(*entries, **group):
    return json.dumps({"hooks": {"Stop": [{"hooks": entries, **group}]}}, separators=(",", ":"))


TOO_MANY_VALUES = f"more than {limits.PACKAGE_VALUES} values"
CASES = {
    "empty handlers": ({"hooks/hooks.json": handlers(*[{}] * 200_000)}, TOO_MANY_VALUES),
    "a large group shared by its handlers": (
        {"hooks/hooks.json": handlers({}, description="x" * 5000)},
        f"at most {limits.HOOK_GROUP_BYTES} bytes",
    ),
    "one folder named again and again": (
        {CLAUDE: {"name": "a", "skills": ["./skills"] * 2000}}
        | {f"skills/s{n}/SKILL.md": skill(f"s{n}") for n in range(60)},
        TOO_MANY_VALUES,
    ),
    "front matter in every file": (
        {f"commands/c{n}.md": f"---\na: [{'x,' * 1900}]\n---\n" for n in range(60)},
        TOO_MANY_VALUES,
    ),
    "large files": (
        {f"commands/c{n}.md": "x" * limits.PARSED_FILE_BYTES for n in range(33)},
        f"exceeds {limits.PARSED_PACKAGE_BYTES} bytes",
    ),
    "a number that is infinite": (
        {"hooks/hooks.json": json.dumps(hooks_file("Stop", "x", timeout=7)).replace("7", "1e999")},
        "number out of range",
    ),
    "a lone surrogate": ({CLAUDE: '{"name": "a\\ud800"}'}, "not valid JSON"),
}


@pytest.mark.parametrize(("files", "words"), CASES.values(), ids=list(CASES))
def test_refused(tmp_path, files, words):
    report = validate()(str(write(tmp_path, {CLAUDE: {"name": "a"}} | files)))
    assert not report.valid
    assert words in report.diagnostics[0].message
