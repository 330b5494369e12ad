"""`check`, for all hosts, against the validators and linters that authors run today."""

from benchmarks.harness import Bench, Work, compare

VERDICTS = (0, 1)  # public plugins have faults


def run(bench: Bench) -> None:
    home, plugins = bench.home(), bench.marketplace_plugins

    def validate_each() -> None:
        for plugin in plugins:
            home.run("claude", "plugin", "validate", plugin, exits=VERDICTS)

    def tool(name: str, *argv: str, whole_corpus: bool = False) -> Work:
        folder = bench.corpus if whole_corpus else bench.marketplace
        return Work(name, lambda: home.run(*argv, cwd=folder, exits=VERDICTS))

    check = tool(f"`check`, {len(plugins)} plugins", "plugbay", "check")
    compare(check, Work("`claude plugin validate` loop", validate_each), target=1 / 30, runs=3)
    compare(check, tool("`skillsaw lint`", "skillsaw", "lint"), target=1 / 10, runs=5)
    compare(
        tool("`check`, all public plugins", "plugbay", "check", whole_corpus=True),
        tool("`agnix`", "agnix", ".", whole_corpus=True),
        target=1.0,
    )
