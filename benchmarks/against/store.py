"""Installing a whole marketplace, and listing it."""

import json

from benchmarks.harness import Bench, Work, compare


def run(bench: Bench) -> None:
    ours, codex, claude = bench.home(), bench.home(), bench.home()
    names = [plugin.name for plugin in bench.marketplace_plugins]
    catalog = json.loads((bench.marketplace / ".claude-plugin/marketplace.json").read_text())
    targets = [f"{name}@{catalog['name']}" for name in names]

    def prepare_ours() -> None:
        ours.reset()
        ours.run("plugbay", "plugins", "marketplace", "add", catalog["name"], bench.marketplace)

    def prepare_codex() -> None:
        codex.reset()
        codex.run("codex", "plugin", "marketplace", "add", bench.marketplace)

    compare(
        Work(
            f"`plugins install`, {len(names)} plugins",
            lambda: ours.run("plugbay", "plugins", "install", "--host=claude", *targets),
            prepare_ours,
        ),
        Work(
            "a `codex plugin add` loop",
            lambda: [codex.run("codex", "plugin", "add", target) for target in targets],
            prepare_codex,
        ),
        target=0.5,
        runs=5,
    )
    claude.run("claude", "plugin", "marketplace", "add", bench.marketplace)
    for target in targets:  # Claude Code refuses the manifest of one
        claude.run("claude", "plugin", "install", target, exits=(0, 1))
    compare(
        Work(
            f"`plugins list --json`, {len(names)} installed",
            lambda: ours.run("plugbay", "plugins", "list", "--json"),
        ),
        Work(
            "`claude plugin list --json`", lambda: claude.run("claude", "plugin", "list", "--json")
        ),
        target=1.0,
    )
