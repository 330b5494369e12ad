import pytest

from tests.support.packages import skill, write

FAILURES = {
    "SKILL.md frontmatter must include description": {"SKILL.md": "---\nname: a\n---\n"},
    "SKILL.md must start with YAML frontmatter": {"SKILL.md": "# Hello"},
    "SKILL.md frontmatter must end with ---": {"SKILL.md": "---\nname: a\n"},
    "install path is unsafe: Forecast Helper": {"SKILL.md": skill("Forecast Helper")},
    "SKILL.md exceeds 262144 byte limit": {"SKILL.md": skill("a") + "x" * 262144},
    "skill package must contain SKILL.md": {},
}


@pytest.mark.parametrize(("message", "files"), FAILURES.items(), ids=list(FAILURES))
def test_a_failure_is_a_bare_message(plugbay, message, files):
    write(plugbay.cwd, files)
    result = plugbay("skills", "validate", ".", "--json")
    error = result.json["error"]
    assert (result.code, result.err) == (1, f"{message}\n")
    assert (error["code"], error["details"]) == ("invalid-skill-package", {"path": "."})


def test_broken_yaml_is_located(plugbay):
    write(plugbay.cwd, {"SKILL.md": "---\nname: a\n- stray\n---\n"})
    assert plugbay("skills", "validate", ".").err.endswith("(line 3)\n")


def test_fields_that_do_nothing_draw_a_warning(plugbay):
    extra = "when_to_use: always\nallowed-tools: Read Bash(git add:*)\ncolour: red\n"
    write(plugbay.cwd, {"forecast/SKILL.md": skill("forecast", extra)})
    result = plugbay.ok("skills", "validate", "./forecast")
    start = "diagnostic=unsupported-skill-field severity=warning path=./forecast/SKILL.md message="
    assert result.out == "valid\tforecast\n"
    assert result.err.splitlines() == [
        f"{start}`allowed-tools` is recorded as advisory metadata but is not enforced "
        "and grants no tool permissions",
        f"{start}Claude field `when_to_use` is not implemented by Muse Code "
        "and is treated as metadata",
    ]
    fields = plugbay.ok("skills", "validate", "forecast", "--json").json["compatibility"]
    assert fields["allowed_tools"] == ["Read", "Bash(git add:*)"]
    assert (fields["unknown_fields"], fields["unsupported_fields"]) == (["colour"], ["when_to_use"])


def test_the_default_id_comes_from_the_folder(plugbay):
    write(plugbay.cwd, {"My  Notes/SKILL.md": "\ufeff---\r\ndescription: Use: daily\r\n---\r\n"})
    assert plugbay.ok("skills", "validate", "My  Notes").out == "valid\tmy-notes\n"
