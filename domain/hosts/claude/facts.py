"""What Claude Code knows: its events, handlers, variables and default locations."""

from collections.abc import Mapping

from plugbay.domain.package import EXTRA_LOCATIONS

HOST = "claude"
LABEL = "Claude Code"
VERSION = "2.1.358"

# A bad handler on one of these keeps the whole plugin from loading.
GUARD_EVENTS = ("PreToolUse", "PermissionRequest")
EVENTS = (
    *GUARD_EVENTS,
    *("PostToolUse", "PostToolUseFailure", "PostToolBatch", "PermissionDenied"),
    *("SessionStart", "SessionEnd", "Setup", "UserPromptSubmit", "UserPromptExpansion"),
    *("PreCompact", "PostCompact", "PreModelSwitch", "PostModelSwitch"),
    *("SubagentStart", "SubagentStop", "Stop", "StopFailure", "Interrupt"),
    *("TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation", "ElicitationResult"),
    *("ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded"),
    *("CwdChanged", "FileChanged", "DirectoryAdded", "Notification", "MessageDisplay"),
)

# Each handler type, and the keys that it requires.
HANDLER_TYPES: Mapping[str, tuple[str, ...]] = {
    "command": ("command",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}
REMOTE_TRANSPORTS = ("http", "streamable-http", "sse", "ws")

# Set for hooks, and expanded in servers and in the text of skills.
VARIABLES = ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR")

# By manifest key. Declared `commands` and `agents` replace their default; the rest add to it.
DEFAULT_LOCATIONS: Mapping[str, str] = {
    "skills": "skills",
    "commands": "commands",
    "agents": "agents",
    "hooks": "hooks/hooks.json",
    "mcpServers": ".mcp.json",
    **EXTRA_LOCATIONS,
}

DOCUMENT_BYTES = 1024 * 1024
