"""A store of many small plugins."""

from benchmarks import generated
from benchmarks.growth import FLAT, Story, grow
from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    grow(bench, "plugins installed", (10, 100, 1000), _story)


def _story(story: Story) -> None:
    plugins = generated.plugins(story.folder, story.size)
    story.plugbay("check")
    story.plugbay("plugins install", *plugins, note="all")
    story.plugbay("plugins list")
    story.plugbay("plugins list --json")
    for plugin in plugins:
        generated.revise(plugin)
    story.plugbay("plugins outdated")
    story.plugbay("plugins update --all --approve")
    story.plugbay("plugins gc")
    story.plugbay("doctor")
    story.python("check('.')")
    story.python("Store().list()")
    story.python("Store().session().catalog()")
    story.python("Store().session().dispatch('Stop', {})")
    _about_one(story)


def _about_one(story: Story) -> None:
    one = generated.plugin(story.folder / "one")
    for verb in ("install", "inspect", "reject", "approve", "disable", "enable"):
        story.plugbay(f"plugins {verb} one", allowed=FLAT)
    story.hook_test("one", FLAT)
    story.python("Store().inspect('one')", FLAT)
    story.python("Store().approve('one')", FLAT)
    generated.revise(one)
    for verb in ("diff", "update", "rollback", "remove"):
        story.plugbay(f"plugins {verb} one", allowed=FLAT)
