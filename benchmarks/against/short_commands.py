"""Commands whose time is mostly start-up."""

from functools import partial

from benchmarks.harness import Bench, Work, compare

COMPLETING = {"_PLUGBAY_COMPLETE": "bash_complete", "COMP_WORDS": "plugbay pl", "COMP_CWORD": "1"}


def run(bench: Bench) -> None:
    home, plugin = bench.home(), bench.marketplace / "plugins" / "backend-development"
    peer = Work(
        "`claude plugin validate`", lambda: home.run("claude", "plugin", "validate", plugin)
    )
    validate = Work(
        "`plugins validate`", lambda: home.run("plugbay", "plugins", "validate", plugin)
    )
    compare(validate, peer, target=1.0)
    compare(Work("`--help`", lambda: home.run("plugbay", "--help")), peer, target=0.5)
    compare(Work("`--version`", lambda: home.run("plugbay", "--version")), peer, target=0.5)
    compare(Work("completion", lambda: home.run("plugbay", env=COMPLETING)), peer, target=0.5)
    skill = min((plugin / "skills").iterdir())
    for command, *more in (
        ("skills validate", skill),
        ("init", "fresh"),
        ("explain", "unsafe-path"),
        ("schema", "native"),
        ("trust",),
    ):
        run = partial(home.run, "plugbay", *command.split(), *more)
        compare(Work(f"`{command}`", run, home.reset), peer, target=None, runs=5)
