"""The example adapter, and a plugin in its format."""

from tests.support.packages import skill
from tests.support.project import PROJECT

EXAMPLE = PROJECT / "examples" / "plugbay-cursor"
CURSOR_PLUGIN = {
    ".cursor-plugin/plugin.json": {"name": "notes", "version": "1.0.0", "logo": "logo.svg"},
    "skills/jot/SKILL.md": skill("jot"),
    "commands/recall.md": "Recall $ARGUMENTS.",
    "rules/style.mdc": "Be brief.",
    "hooks/hooks.json": {
        "version": 1,
        "hooks": {
            "preToolUse": [{"command": "./hooks/guard.sh", "matcher": "Shell"}],
            "afterFileEdit": [{"command": "true"}],
        },
    },
    "hooks/guard.sh": '#!/bin/sh\ntouch "$HOME/guard ran"\nexit 2\n',
    "mcp.json": {"index": {"command": "sh", "args": ["${CURSOR_PLUGIN_ROOT}/hooks/guard.sh"]}},
}
