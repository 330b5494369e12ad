"""A skill's report in Muse's shape."""

import posixpath

from plugbay.application.validate_skill import SkillReport
from plugbay.domain import skills
from plugbay.render.report import Shown, diagnostic_json, diagnostic_line


def warning_lines(report: SkillReport) -> list[str]:
    return [diagnostic_line(found, _path(report)) for found in skills.skill_warnings(report.skill)]


def skill_json(report: SkillReport) -> Shown:
    skill, keys = report.skill, set(report.skill.metadata)
    return {
        "valid": True,
        "id": skills.skill_id(skill),
        "source_path": report.source_path,
        "files": [
            {"relative_path": file.path, "sha256": f"sha256:{digest}", "bytes": file.size}
            for file, digest in report.files
        ],
        "diagnostics": [diagnostic_json(d, _path(report)) for d in skills.skill_warnings(skill)],
        "compatibility": {
            "profile": "agent-skills-common-subset",
            "result": "compatible",
            "known_fields": sorted(keys & skills.KNOWN_FIELDS),
            "unknown_fields": sorted(keys - skills.KNOWN_FIELDS - skills.UNSUPPORTED_FIELDS),
            "unsupported_fields": sorted(keys & skills.UNSUPPORTED_FIELDS),
            "allowed_tools": list(skills.allowed_tools(skill) or ()),
        },
    }


def _path(report: SkillReport) -> str:
    return posixpath.join(report.source_path, report.skill.file.path)
