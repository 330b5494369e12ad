"""`plugbay skills`."""

import click

from plugbay.application.validate_skill import InvalidSkill
from plugbay.cli import output
from plugbay.cli.framework import Group, Required
from plugbay.container import packages
from plugbay.domain.skills import skill_id
from plugbay.render import skill as render

EXAMPLE = "plugbay skills validate ./my-plugin/skills/review"


@click.group("skills", cls=Group, example=EXAMPLE)
def skills() -> None:
    """Validate a skill on its own."""


@skills.command("validate", usage="<path> [--json]", example=EXAMPLE)
@click.argument(
    "path", cls=Required, missing="missing skill package path", type=click.Path(readable=False)
)
def validate(path: str, as_json: bool) -> int:
    """Check a directory that holds a SKILL.md."""
    try:
        report = packages.validate_skill()(path)
    except InvalidSkill as error:
        output.failure(error, as_json=as_json, details={"path": path})
        return 1
    if as_json:
        output.document(render.skill_json(report))
        return 0
    for line in render.warning_lines(report):
        output.note(line)
    output.row("valid", skill_id(report.skill))
    return 0
