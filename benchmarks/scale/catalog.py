"""A marketplace that lists many small plugins."""

from benchmarks import generated
from benchmarks.growth import FLAT, Story, grow
from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    grow(bench, "catalog entries", (500, 5000), _story)


def _story(story: Story) -> None:
    generated.marketplace(story.folder, story.size)
    story.plugbay("check")
    story.plugbay("plugins marketplace add shop", ".")
    story.plugbay("plugins marketplace list")
    story.plugbay("plugins list --available")
    story.python("Store().available()")
    story.plugbay("plugins install p0@shop", allowed=FLAT)
    generated.revise(story.folder / "plugins/p0")
    story.plugbay("plugins marketplace update shop")
    story.plugbay("plugins outdated")
    story.plugbay("plugins update p0", allowed=FLAT)
    story.plugbay("plugins remove p0", allowed=FLAT)
    story.plugbay("plugins marketplace remove shop")
