"""What Codex knows: its events, handlers, variables, default locations and limits."""

from collections.abc import Mapping

HOST = "codex"
LABEL = "Codex"
VERSION = "0.177.4"

EVENTS = (
    *("PreToolUse", "PermissionRequest", "PostToolUse", "PreCompact", "PostCompact"),
    *("SessionStart", "SessionEnd", "UserPromptSubmit", "SubagentStart", "SubagentStop"),
    *("Stop", "Interrupt"),
)
EVENTS_WITHOUT_MATCHER = ("UserPromptSubmit", "Stop", "Interrupt")

# Each handler type that runs, and the keys that it requires. `mcp_tool` does not on SessionEnd.
HANDLER_TYPES: Mapping[str, tuple[str, ...]] = {
    "command": ("command",),
    "mcp_tool": ("server", "tool"),
}
SKIPPED_HANDLER_TYPES = ("prompt", "agent")  # any other type voids its file
COMMAND_OPTIONS = ("commandWindows", "timeout", "async", "statusMessage", "additionalContextLimit")

HOOK_VARIABLES = ("PLUGIN_ROOT", "PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA")

# A server with a key of the other kind is dropped. Nothing in `.mcp.json` is expanded.
LOCAL_SERVER_KEYS = ("command", "args", "env", "env_vars", "cwd")
REMOTE_SERVER_KEYS = ("url", "http_headers", "env_http_headers", "bearer_token_env_var", "oauth")

# By manifest key. A declared path replaces its default.
DEFAULT_LOCATIONS: Mapping[str, str] = {
    "skills": "skills",
    "commands": "commands",
    "hooks": "hooks/hooks.json",
    "mcpServers": ".mcp.json",
}

COMMAND_PREFIX = "source-command-"  # of the skill that a command becomes
COMMAND_SKILL_BYTES = 4000
SKILL_NAME_LENGTH = 64
QUALIFIED_NAME_LENGTH = 129  # of `<plugin>:<skill>`
SKILL_DEPTH = 6  # folders between `skills` and a SKILL.md
