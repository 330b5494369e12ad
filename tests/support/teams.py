"""Projects that pin plugins."""

import tomllib

from tests.support.packages import CLAUDE, hooks_file, skill

MANIFEST, LOCK = "plugbay.toml", "plugbay.lock"


def plugin_files(name, version="1.0.0", script="exit 0", event="PreToolUse"):
    """A Claude plugin with the skill `greet`, and a hook that runs `script`."""
    return {
        CLAUDE: {"name": name, "version": version, "description": "For tests."},
        "skills/greet/SKILL.md": skill("greet"),
        "hooks/hooks.json": hooks_file(event, '"${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"'),
        "hooks/run.sh": f"#!/bin/sh\n{script}\n",
    }


def project_text(hosts=("claude", "codex"), marketplaces=None, **plugins):
    lines = [f"hosts = {list(hosts)}", "", "[plugins]"]
    for name, source in plugins.items():
        lines.append(f"{name} = {{ {', '.join(f'{k} = {v!r}' for k, v in source.items())} }}")
    if marketplaces:
        lines += ["", "[marketplaces]", *(f"{k} = {v!r}" for k, v in marketplaces.items())]
    return "\n".join(lines) + "\n"


def catalog_files(**sources):
    entries = [{"name": name, "source": source} for name, source in sources.items()]
    catalog = {"name": "market", "owner": {"name": "Tests"}, "plugins": entries}
    return {".claude-plugin/marketplace.json": catalog}


def pins(root):
    return tomllib.loads((root / LOCK).read_text())["plugins"]


def both_files(root):
    return [(root / name).exists() and (root / name).read_bytes() for name in (MANIFEST, LOCK)]


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def clone(repo, target, *options):
    repo.git("clone", *options, repo.url, str(target))
    return target
