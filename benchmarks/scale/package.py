"""One package that is large in one way: in entries, in declarations, or in a file's size."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import generated
from benchmarks.growth import Story, grow
from benchmarks.harness import Bench


def run(bench: Bench) -> None:
    grow(bench, "entries in a package", (410, 4096), partial(_story, _with_entries))
    grow(bench, "declarations in a package", (819, 8192), partial(_story, _with_declarations))
    grow(bench, "MB in one file", (50, 500), partial(_story, _with_file))


def _with_entries(plugin: Path, count: int) -> None:
    """Half are skills, at two entries each, and half are commands."""
    missing = count - len(list(plugin.rglob("*")))
    for number in range(missing // 4):
        generated.skill(plugin, f"skill-{number}")
    for number in range(missing - missing // 4 * 2):
        generated.command(plugin, f"command-{number}")


def _with_declarations(plugin: Path, count: int) -> None:
    """Hooks and servers, beside the skill and the command that every plugin has."""
    generated.hooks(plugin, count // 2)
    generated.servers(plugin, count - count // 2 - 2)


def _with_file(plugin: Path, megabytes: int) -> None:
    block = random.Random(0).randbytes(1_000_000)
    with (plugin / "model.bin").open("wb") as file:
        file.writelines(block for _ in range(megabytes))


def _story(enlarge: Callable[[Path, int], None], story: Story) -> None:
    plugin = generated.plugin(story.folder / "big")
    enlarge(plugin, story.size)
    story.plugbay("check")
    story.plugbay("convert big --to codex", "--out=converted")
    for verb in ("validate", "install", "inspect", "approve"):
        story.plugbay(f"plugins {verb} big")
    story.python("validate('big')")
    story.hook_test("big")
    story.plugbay("plugins list")
    story.python("Store().session().dispatch('Stop', {})")
    generated.revise(plugin)
    for command in ("outdated", "diff big", "update big", "rollback big"):
        story.plugbay(f"plugins {command}")
    story.prepare("plugbay plugins approve big")
    story.plugbay("deploy codex", "--grant-trust")
    story.plugbay("deploy codex", note="nothing to do")
    story.plugbay("doctor --codex")
    story.plugbay("plugins remove big")
    story.prepare("git init")
    story.plugbay("add big --no-sync")
    story.plugbay("lock --check")
