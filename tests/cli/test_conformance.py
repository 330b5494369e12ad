import json
import os
from datetime import UTC, datetime, timedelta

import pytest
import zstandard

from tests.support.packages import write

DAY = "2026/03/01"
NAME = "rollout-2026-03-01T09-00-00-c1.jsonl"
LIVE = f"sessions/{DAY}/{NAME}"


def profile(model):
    return f'name = "linter"\nmodel = "{model}"\nmodel_reasoning_effort = "low"\n'


def rollout(model="small", cwd="/srv/shop", source=None):
    """A fork: the parent's record and its turn on `big` come before the child's own turn."""
    spawn = {"thread_spawn": {"depth": 1, "agent_nickname": "Ada", "agent_role": "linter"}}
    child = {
        "cwd": str(cwd),
        "thread_source": "subagent",
        "subagent_history_start_ordinal": 3,
        "source": {"subagent": source or spawn},
    }
    records = [
        ("session_meta", child),
        ("session_meta", {"source": "cli", "thread_source": "user"}),
        ("turn_context", {"model": "big", "effort": "high"}),
        ("turn_context", {"model": model, "effort": "low"}),
    ]
    lines = ({"ordinal": n, "type": t, "payload": p} for n, (t, p) in enumerate(records))
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


@pytest.fixture
def home(plugbay):
    return write(plugbay.home / ".codex", {"agents/team/any-name.toml": profile("small")})


def verdicts(result):
    return [row["verdict"] for row in result.json["rows"]]


def test_a_fork_is_judged_on_its_own_turns(plugbay, home):
    write(home, {LIVE: rollout()})
    none = dict.fromkeys(("mismatch", "generic", "noPin", "idle", "prePinMismatch"), 0)
    assert plugbay.ok("codex-conformance", DAY).json == {
        "day": DAY,
        "rows": [
            {
                "file": NAME,
                "path": str(home / LIVE),
                "kind": "subagent",
                "role": "linter",
                "nickname": "Ada",
                "depth": 1,
                "observed": [{"model": "small", "effort": "low", "turns": 1}],
                "expected": {"model": "small", "effort": "low"},
                "verdict": "MATCH",
            }
        ],
        "tally": {"subagents": 1, "match": 1} | none,
        "pins": 1,
    }


FORMS = {
    "archived": {f"archived_sessions/{NAME}": rollout()},
    "compressed": {f"{LIVE}.zst": zstandard.compress(rollout())},
    "plain beside compressed": {LIVE: rollout(), f"{LIVE}.zst": zstandard.compress(rollout("x"))},
    "half-written last line": {LIVE: rollout() + b'{"type":"turn_context","payload":{"mod'},
    "BOM and CRLF": {LIVE: b"\xef\xbb\xbf" + rollout().replace(b"\n", b"\r\n\r\n")},
    "a very long line": {LIVE: rollout().replace(b"\n", b"\n" + b"x" * 9_000_000 + b"\n", 1)},
    "beside junk": {LIVE: rollout(), f"sessions/{DAY}/a.jsonl.zst": b"\xff\0 junk"},
    "beside another day": {
        LIVE: rollout(),
        "archived_sessions/rollout-2026-03-02T0.jsonl": rollout(),
    },
    "profile from Windows": {
        LIVE: rollout(),
        "agents/team/any-name.toml": "\ufeff" + profile("small").replace("\n", "\r\n"),
        "agents/broken.toml": "name = ",
    },
    "role declared in config.toml": {
        LIVE: rollout("tiny"),
        "config.toml": '[agents.linter]\nconfig_file = "roles/a.toml"\n',
        "roles/a.toml": 'model = "tiny"',
    },
}


@pytest.mark.parametrize("files", FORMS.values(), ids=list(FORMS))
def test_every_form_of_a_record_reads_alike(plugbay, home, files):
    write(home, files)
    assert verdicts(plugbay.ok("codex-conformance", DAY)) == ["MATCH"]


def test_an_internal_thread_is_no_spawn(plugbay, home):
    write(home, {LIVE: rollout(source="review")})
    result = plugbay.ok("codex-conformance", DAY)
    assert (verdicts(result), result.json["tally"]["subagents"]) == ([None], 0)


def test_only_a_mismatch_older_than_the_pins_can_be_excused(plugbay, home):
    write(home, {LIVE: rollout("big")})
    assert plugbay("codex-conformance", DAY, "--current-pins-only").code == 2

    os.utime(home / LIVE, (0, 0))
    assert plugbay("codex-conformance", DAY).code == 2
    excused = plugbay.ok("codex-conformance", DAY, "--current-pins-only").json
    assert excused["rows"][0]["pinsNewerThanRollout"]
    assert (excused["tally"]["mismatch"], excused["tally"]["prePinMismatch"]) == (1, 1)


def test_the_project_of_the_thread_pins_before_the_user(plugbay, home, tmp_path):
    shop = write(tmp_path / "shop", {".codex/agents/linter.toml": profile("big")})
    write(home, {LIVE: rollout("big", shop), f"sessions/{DAY}/z.jsonl": rollout("big", "/gone")})
    assert verdicts(plugbay("codex-conformance", DAY)) == ["MATCH", "MISMATCH"]
    assert verdicts(plugbay.ok("codex-conformance", DAY, "--cwd", shop)) == ["MATCH"]


@pytest.mark.parametrize("hours", [-12, 14])
def test_days_end_with_the_local_today(plugbay, tmp_path, hours):
    today = f"{datetime.now(UTC) + timedelta(hours=hours):%Y/%m/%d}"
    elsewhere = write(tmp_path / "codex", {f"sessions/{today}/{NAME}": rollout()})
    env = {"TZ": f"XXX{-hours}", "CODEX_HOME": str(elsewhere)}
    report = plugbay.ok("codex-conformance", "--days", 2, env=env).json
    assert (len(report["days"]), report["days"][-1]) == (2, today)
    assert [(row["day"], row["verdict"]) for row in report["rows"]] == [(today, "NO-PIN")]


def test_a_terminal_gets_a_table_in_which_records_stay_text(plugbay, home):
    write(home, {LIVE: rollout("[red]\x1b]0;big")})
    shown = plugbay.on_terminal("codex-conformance", DAY)
    assert shown.code == 2
    assert "[red]]0;big/low x1" in shown.out
    assert "1 MISMATCH" in shown.out


@pytest.mark.parametrize("arguments", [["2026/02/30"], ["--days", "0"], [DAY, "--days", "2"]])
def test_a_usage_error_does_not_look_like_a_mismatch(plugbay, arguments):
    result = plugbay("codex-conformance", *arguments)
    assert (result.code, result.out) == (1, "")
