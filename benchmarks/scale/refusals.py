"""How soon an input just past each limit is refused, under a memory cap."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import generated
from benchmarks.harness import Bench, Work
from plugbay.domain import limits

CAPPED = 'ulimit -v 524288; exec plugbay "$@" 2>&1'
SECONDS = 1.0
INSTALL, CATALOG = "plugins install . --host=claude", ".claude-plugin/marketplace.json"
Excess = Callable[[Path, int], object]  # puts that much into a plugin's folder


def _file(path: str) -> Excess:
    def write(root: Path, size: int) -> None:
        generated.write(root / path, "")
        os.truncate(root / path, size)

    return write


def _text(path: str, text: Callable[[int], object]) -> Excess:
    return lambda root, count: generated.write(root / path, text(count))


def _front_matter(line: Callable[[int], str]) -> Excess:
    return _text("commands/a.md", lambda count: f"---\na: {line(count)}\n---\n")


def _entries(folder: str) -> Excess:
    def write(root: Path, count: int) -> None:
        for number in range(count):
            generated.write(root / folder / str(number), "")

    return write


def _folders(root: Path, depth: int) -> None:
    generated.write(root.joinpath(*["d"] * depth, "file"), "")


def _large_commands(root: Path, size: int) -> None:
    for number in range(size // limits.MIB + 1):
        generated.write(root / f"commands/{number}.md", "x" * limits.MIB)


def _catalog(count: int) -> str:
    entries = [{"name": f"p{number}", "source": "./"} for number in range(count)]
    return json.dumps({"name": "shop", "owner": {"name": "Bench"}, "plugins": entries})


CASES: dict[str, tuple[str, Excess]] = {
    "PARSED_FILE_BYTES": ("check", _file(".mcp.json")),
    "PARSED_PACKAGE_BYTES": ("check", _large_commands),
    "SCANNED_ENTRIES": ("check", _entries("commands")),
    "PACKAGE_VALUES": ("check", _text(".mcp.json", lambda count: [0] * count)),
    "JSON_MARKS": ("check", _text(CATALOG, lambda count: [0] * count)),
    "FRONT_MATTER_BYTES": ("check", _front_matter(lambda count: "x" * count)),
    "FRONT_MATTER_DEPTH": ("check", _front_matter(lambda count: "[" * count + "]" * count)),
    "FRONT_MATTER_VALUES": ("check", _front_matter(lambda count: str([0] * count))),
    "CATALOG_BYTES": ("check", _file(CATALOG)),
    "CATALOG_ENTRIES": ("check", _text(CATALOG, _catalog)),
    "MANIFEST_BYTES": (
        "plugins validate .",
        _text(".claude-plugin/plugin.json", lambda size: {"name": "a", "description": "x" * size}),
    ),
    "SKILL_BYTES": (
        "skills validate skills/a",
        _text("skills/a/SKILL.md", lambda size: "x" * size),
    ),
    "DECLARATIONS": ("plugins validate .", generated.hooks),
    "PACKAGE_ENTRIES": ("plugins install .", _entries("commands")),
    "PACKAGE_DEPTH": ("plugins install .", _folders),
    "TREE_ENTRIES": (INSTALL, _entries("data")),
    "TREE_DEPTH": (INSTALL, _folders),
    "TREE_BYTES": (INSTALL, _file("model.bin")),
    "PROJECT_FILE_BYTES": ("lock", _file("plugbay.toml")),
    "TOML_KEY_PARTS": ("lock", _text("plugbay.toml", lambda count: "a." * count + "a = 1")),
    "BACKLOG_BYTES": ("hygiene", _file(".muster/backlog.md")),
}


def run(bench: Bench) -> None:
    print("\n| Past the limit | Command | ms | Peak MB | Target |\n|---|---|--:|--:|---|")
    for name, (command, exceed) in CASES.items():
        home, root, limit = bench.home(), bench.folder() / "big", getattr(limits, name)
        exceed(generated.plugin(root), limit + 1)
        argv = ("sh", "-c", CAPPED, "sh", *command.split())
        refuse = partial(home.run, *argv, cwd=root, exits=(0, 1, 2))
        said = refuse()
        if str(limit) not in said and f"{limit // limits.MIB} MiB" not in said:
            raise SystemExit(f"`{command}` did not name {name}:\n{said[-2000:]}")
        seconds = Work(name, refuse).seconds()
        print(
            f"| `{name}` | `{command}` | {seconds * 1000:.0f} | {home.peak_bytes / 1e6:.0f} "
            f"| {SECONDS:.0f} s {'met' if seconds <= SECONDS else 'MISSED'} |",
            flush=True,
        )
