"""The codes about skills, commands, agents, hooks and servers."""

from plugbay.domain.codes import Code
from plugbay.domain.explanations.explanation import Explanation

EXPLAINED = {
    Code.INVALID_CAPABILITY_ID: Explanation(
        "A capability's id is missing or malformed.",
        "Ids appear in approvals and commands: at most 80 of a-z, 0-9, `.`, `_` and `-`.",
        '{"id": "Run Tests"}',
        '{"id": "run-tests"}',
    ),
    Code.DUPLICATE_CAPABILITY_ID: Explanation(
        "Two capabilities have the same id.",
        "An approval or a command must name exactly one.",
        '"skills": [{"id": "lint", ...}, {"id": "lint", ...}]',
        '"skills": [{"id": "lint", ...}, {"id": "format", ...}]',
    ),
    Code.MISSING_CAPABILITY_PATH: Explanation(
        "A declared path does not exist, or is the wrong kind of thing.",
        "Paths start at the plugin's root, not at the folder of its manifest.",
        '{"hooks": "./hooks.json"}  (the file is .claude-plugin/hooks.json)',
        '{"hooks": "./.claude-plugin/hooks.json"}',
    ),
    Code.UNSAFE_PATH: Explanation(
        "A path is absolute, or could leave the plugin.",
        "Hosts run a copy of the plugin's folder, in which nothing outside it exists.",
        '{"skills": "./../shared/skills"}',
        '{"skills": "./skills"}',
    ),
    Code.MISSING_CAPABILITY_COMMAND: Explanation(
        "A hook or a server has nothing to run.",
        "Muse refuses the package.",
        '{"id": "guard", "event": "Stop", "command": []}',
        '{"id": "guard", "event": "Stop", "command": ["sh", "hooks/guard.sh"]}',
    ),
    Code.UNSUPPORTED_HOOK_EVENT: Explanation(
        "This version of the host has no such event.",
        "Claude Code and Codex never run its hooks, and Muse refuses the package. Names are "
        "case-sensitive.",
        '{"hooks": {"preToolUse": [...]}}',
        '{"hooks": {"PreToolUse": [...]}}',
    ),
    Code.DUPLICATE_HOOK_SOURCE: Explanation(
        "Two native hooks run the same script.",
        "Muse wants one source file for each hook.",
        '["sh", "hooks/log.sh"], ["sh", "hooks/log.sh"]',
        '["sh", "hooks/log-start.sh"], ["sh", "hooks/log-stop.sh"]',
    ),
    Code.UNSUPPORTED_CAPABILITY: Explanation(
        "Muse recognises the declaration, but does not run it.",
        "It is an error if nothing else is left. A rejected MCP server also blocks the install.",
        '{"command": "serve", "env": {"MODE": "fast"}}',
        '{"command": "serve", "args": ["--mode", "fast"]}',
    ),
    Code.HONORED_DECLARATION: Explanation(
        "Muse acts on a Claude Code setting in a command's front matter.",
        "It changes who may invoke the command, or what needs review. There is nothing to fix"
        " if you meant it.",
        "disable-model-invocation: true  (on a command that the model should use)",
        "disable-model-invocation: true  (on a command for people only)",
    ),
    Code.UNSUPPORTED_SKILL_FIELD: Explanation(
        "Muse keeps a front matter key as metadata, and does not act on it.",
        "The skill behaves differently than in Claude Code.",
        "when_to_use: Before a release.",
        "description: Writes release notes. Use it before a release.",
    ),
    Code.AGENT_COMPONENT_INVALID: Explanation(
        "`skills/` or `mcp.json` as a whole breaks the Agent Plugins standard.",
        "That kind of component is switched off; the other still loads.",
        '{"mcpServers": {}}',
        '{"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json", "mcpServers": {}}',
    ),
    Code.AGENT_SKILL_SKIPPED: Explanation(
        "A skill breaks the Agent Skills format.",
        "Clients skip it. It needs a description, and a name that equals its folder's.",
        "skills/review/SKILL.md: name: Code Review",
        "skills/review/SKILL.md: name: review",
    ),
    Code.AGENT_MCP_SERVER_SKIPPED: Explanation(
        "A server in `mcp.json` breaks the Agent Plugins standard.",
        "Clients skip it. It needs a `type`, and only the keys of that type.",
        '{"command": "node server.js"}',
        '{"type": "stdio", "command": "node", "args": ["server.js"]}',
    ),
    Code.COMPONENT_DROPPED: Explanation(
        "The host installs the plugin without this component, and says nothing.",
        "Codex, for one, loads no agents and only short commands without arguments. `plugbay "
        "deploy` translates what a host would drop.",
        "commands/fix.md: Fix issue $ARGUMENTS.",
        "skills/fix/SKILL.md: Fix the issue that the user names.",
    ),
    Code.INVALID_FRONT_MATTER: Explanation(
        "Claude Code cannot read a document's front matter, or one of its values.",
        "The document loads without its settings, restrictions on tools included.",
        'description: "Fast" reviews',
        "description: '\"Fast\" reviews'",
    ),
    Code.INVALID_HOOK: Explanation(
        "A hook, or the file that holds it, is malformed for this host.",
        "Claude Code skips the hook, or the plugin if it is on PreToolUse or "
        "PermissionRequest. Codex drops the whole file.",
        '{"Stop": [{"type": "command", "command": "make lint"}]}',
        '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}',
    ),
    Code.INVALID_MCP_SERVER: Explanation(
        "An MCP server, or the file that holds it, is malformed for this host.",
        "The host drops it, and its tools never appear.",
        '{"url": "https://example.com/mcp"}',
        '{"type": "http", "url": "https://example.com/mcp"}',
    ),
}
