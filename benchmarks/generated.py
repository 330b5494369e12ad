"""Plugins and catalogs of any size, in Claude Code's format."""

import json
from pathlib import Path

TOOL_CALL = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
PROSE = "Read the change, then say what it does and what it could break.\n" * 30


def write(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def skill(plugin: Path, name: str) -> None:
    text = f"---\nname: {name}\ndescription: Use when asked about {name}.\n---\n{PROSE}"
    write(plugin / "skills" / name / "SKILL.md", text)


def command(plugin: Path, name: str) -> None:
    write(plugin / "commands" / f"{name}.md", f"---\ndescription: Start {name}.\n---\n{PROSE}")


def hooks(plugin: Path, count: int) -> None:
    """Each is for a tool of its own, and only the first is for `TOOL_CALL`."""
    tools = ["Bash", *(f"Tool{number}" for number in range(1, count))]
    groups = [
        {"matcher": tool, "hooks": [{"type": "command", "command": f"true {tool}"}]}
        for tool in tools
    ]
    write(plugin / "hooks/hooks.json", {"hooks": {"PostToolUse": groups}})


def servers(plugin: Path, count: int) -> None:
    named = {f"s{number}": {"command": "true", "args": [str(number)]} for number in range(count)}
    write(plugin / ".mcp.json", {"mcpServers": named})


def plugin(root: Path) -> Path:
    """A small plugin, named as its folder: a skill, a command and a hook."""
    manifest = {"name": root.name, "version": "1.0.0", "description": "A generated plugin."}
    write(root / ".claude-plugin/plugin.json", manifest | {"author": {"name": "Bench"}})
    skill(root, f"{root.name}-review")
    command(root, f"{root.name}-start")
    hooks(root, 1)
    return root


def plugins(root: Path, count: int) -> list[Path]:
    return [plugin(root / f"p{number}") for number in range(count)]


def revise(root: Path) -> None:
    """Make a new version."""
    with (root / "commands" / f"{root.name}-start.md").open("a") as file:
        file.write("Then stop.\n")


def marketplace(root: Path, count: int) -> None:
    entries = [
        {"name": each.name, "source": f"./plugins/{each.name}", "description": "Generated."}
        for each in plugins(root / "plugins", count)
    ]
    catalog = {"name": "shop", "owner": {"name": "Bench"}, "plugins": entries}
    write(root / ".claude-plugin/marketplace.json", catalog)


def fixture(path: Path) -> None:
    write(path, {"event": "PostToolUse", "stdin": TOOL_CALL})
