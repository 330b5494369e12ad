"""Deploys every public plugin that is valid for Claude Code to Codex, and counts what arrives."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.harness import CORPUS_ARCHIVE, Bench
from tests.support.command import Plugbay
from tests.support.hosts import Codex
from tests.support.models import MockModel
from tests.support.sweep import deploy_all, expected, listed_by_codex, valid_for_claude


def run(bench: Bench) -> None:
    rows = valid_for_claude(CORPUS_ARCHIVE.parents[1])
    homes: list[dict[str, str]] = [{}]  # plugins that share an id go in separate homes
    for path in rows:
        name = json.loads((bench.corpus / path / ".claude-plugin/plugin.json").read_text())["name"]
        if all(name in home for home in homes):
            homes.append({})
        next(home for home in homes if name not in home)[name] = path
    arrived: Counter[str] = Counter()
    for home in homes:
        plugbay = Plugbay(bench.folder())
        with MockModel() as model:
            codex = Codex(plugbay, model)
            loaded = deploy_all(plugbay, codex, [bench.corpus / path for path in home.values()])
            arrived += listed_by_codex(codex, loaded)
    for family, count in expected(rows.values()).items():
        print(f"{family}: Codex lists {arrived[family]} of the {count} that Claude Code loads")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(Bench(Path(scratch)))
