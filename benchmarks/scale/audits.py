"""A day of many Codex threads, and a backlog of as many claimed items."""

import json

from benchmarks import generated
from benchmarks.growth import Story, grow
from benchmarks.harness import Bench

DAY = "2026/03/01"
ITEM = "- [ ] Tidy up {{id: item-{0}}} {{claimed: bot@2026-03-01T09:00:00Z}}\n"


def run(bench: Bench) -> None:
    grow(bench, "threads and backlog items", (1000, 10_000), _story)


def _story(story: Story) -> None:
    codex, rollout = story.home.path / ".codex", _rollout(str(story.folder))
    generated.write(codex / "agents/scout.toml", 'name = "scout"\nmodel = "small"\n')
    for number in range(story.size):
        generated.write(codex / "sessions" / DAY / f"rollout-{number}.jsonl", rollout)
    story.plugbay("codex-conformance", DAY)
    backlog = "".join(map(ITEM.format, range(story.size)))
    generated.write(story.folder / ".muster/backlog.md", backlog)
    story.plugbay("hygiene")
    story.plugbay("hygiene --reap")


def _rollout(cwd: str) -> str:
    spawned = {"subagent": {"thread_spawn": {"agent_role": "scout"}}}
    turn = [("turn_context", {"model": "small"}), ("response_item", {"text": generated.PROSE})]
    records = [("session_meta", {"cwd": cwd, "source": spawned}), *turn * 5]
    return "".join(json.dumps({"type": kind, "payload": body}) + "\n" for kind, body in records)
