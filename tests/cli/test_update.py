"""`outdated`, `diff`, `update`, `rollback` and `gc`."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.packages import CLAUDE, hooks_file, native_files, write
from tests.support.store import (
    GUARD,
    contents,
    copy_of,
    error_of,
    inspected,
    installed,
    statuses,
)


@pytest.fixture
def changed(plugbay):
    """An approved plugin, whose source has moved on under the same version."""
    return write(installed(plugbay, approved=True), native_files(script="\texit 2"))


def script(plugbay):
    return (copy_of(plugbay) / "hooks/guard.sh").read_text().split()[-1]


def test_outdated_and_diff_change_nothing(plugbay, changed):
    installed(plugbay, "current")
    write(
        changed,
        native_files(script="\texit 2", skills=[], mcpServers=[{"id": "api", "command": ["a"]}]),
    )
    before = contents(plugbay.store)
    summary = ["outdated", "demo", "1.0.0", "1.0.0", "files=2 capabilities=3 lapsing=1"]
    assert plugbay.ok("plugins", "outdated").rows == [summary]
    assert plugbay.ok("plugins", "diff", "demo").rows[:5] == [
        summary,
        ["capability", "changed", "hook:guard"],
        ["capability", "added", "mcp_server:api"],
        ["capability", "removed", "skill:greet"],
        ["approval-lapses", GUARD],
    ]
    assert plugbay.ok("plugins", "outdated", "--json").json["up_to_date"] == ["current"]
    assert contents(plugbay.store) == before


def test_the_diff_is_a_patch_that_git_applies(plugbay, tmp_path):
    long = "".join(f"{number}\n" for number in range(5000))
    write(plugbay.cwd / "demo", {"middle": long, "end": long})
    changed = write(installed(plugbay), native_files(script="\texit 2"))
    write(changed, {"middle": long.replace("\n2500\n", "\nchanged\n"), "end": f"{long}more"})
    write(changed, {"new.sh": "#!/bin/sh", "empty": "", "new and long": long})
    (changed / "skills/greet/SKILL.md").chmod(0o755)
    old = shutil.copytree(copy_of(plugbay), tmp_path / "old")
    patch = plugbay.ok("plugins", "diff", "demo").out
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=old, env=plugbay.env, check=True)
    assert contents(old) == contents(changed)
    assert (old / "skills/greet/SKILL.md").stat().st_mode & 0o100


def test_a_diff_hides_nothing_and_cannot_act_on_the_terminal(plugbay, changed):
    write(changed, {"note": "a\x1b[2Kb\u202ec\rd\n"})
    assert "+a\\x1b[2Kb\\u202ec\\rd\n" in plugbay.ok("plugins", "diff", "demo").out


def test_a_script_is_told_which_approvals_lapsed(plugbay, changed):
    old = copy_of(plugbay)
    digest = inspected(plugbay)["record"]["manifest_sha256"]
    updated = plugbay.ok("plugins", "update", "demo")
    assert updated.rows[0] == ["updated", "demo", digest, "trust=user-local", f"previous={digest}"]
    assert f"approval lapsed: {GUARD}" in updated.err
    assert (script(plugbay), old.exists()) == ("2", True)


def test_an_update_that_changes_nothing_keeps_decisions(plugbay):
    installed(plugbay, approved=True)
    updated = plugbay.ok("plugins", "update", "demo", "--json").json
    assert (updated["changed"], updated["lapsed_approvals"]) == (False, [])
    assert statuses(plugbay) == {GUARD: "trusted_enabled"}


def test_updating_everything_renews_approvals_and_grants_no_first_one(plugbay, changed):
    installed(plugbay, "still")
    rows = plugbay.ok("plugins", "update", "--all", "--approve").rows
    assert [row[:2] for row in rows if row[0] != "warning"] == [
        ["updated", "demo"],
        ["approve", GUARD],
        ["up-to-date", "still"],
    ]


def test_approving_an_update_leaves_a_rejection_standing(plugbay):
    servers = [{"id": "api", "command": ["serve"]}]
    root = installed(plugbay, approved=True, mcpServers=servers)
    plugbay.ok("plugins", "reject", "demo:api")
    write(root, {"README": "new"})
    updated = plugbay.ok("plugins", "update", "demo", "--approve", "--json").json
    assert (updated["approved"], updated["lapsed_approvals"]) == ([GUARD], [])
    assert list(statuses(plugbay).values()) == ["trusted_enabled", "trusted_disabled"]


def test_a_hook_whose_id_follows_its_command_is_not_reported_as_lapsed_once_approved(plugbay):
    root = write(plugbay.cwd / "demo", {CLAUDE: {"name": "demo"}})
    write(root, {"hooks/hooks.json": hooks_file("PreToolUse", "true")})
    plugbay.ok("plugins", "install", root)
    plugbay.ok("plugins", "approve", "demo")
    write(root, {"hooks/hooks.json": hooks_file("PreToolUse", "false")})
    updated = plugbay.ok("plugins", "update", "demo", "--approve")
    assert list(statuses(plugbay).values()) == ["trusted_enabled"]
    assert "plugins approve" not in updated.err


@pytest.mark.parametrize(
    ("typed", "code", "runs", "status"),
    [
        ("y\n", 0, "2", "trusted_enabled"),
        ("n\ny\n", 0, "2", "modified"),
        ("\n\n", 1, "0", "trusted_enabled"),
    ],
    ids=["approve", "update only", "decline"],
)
@pytest.mark.parametrize("verb", ["update", "install"])
def test_a_terminal_sees_the_diff_before_anything_switches(
    plugbay, changed, verb, typed, code, runs, status
):
    result = plugbay.on_terminal("plugins", verb, "demo", typed=typed, env={"NO_COLOR": "1"})
    assert result.out.index("\n+\texit 2\n") < result.out.index("Approve this and update?")
    assert (result.code, script(plugbay), statuses(plugbay)) == (code, runs, {GUARD: status})


def test_a_terminal_is_not_asked_about_an_install_that_will_be_refused(plugbay, changed):
    shutil.copytree(changed, plugbay.cwd / "fork")
    refused = plugbay.on_terminal("plugins", "install", "fork")
    assert (refused.code, "Approve this" in refused.out) == (1, False)
    plugbay.on_terminal("plugins", "install", "fork", "--scope", "user", typed="y\n")
    assert (script(plugbay), statuses(plugbay)) == ("2", {GUARD: "trusted_enabled"})


def test_an_unreachable_source_is_never_up_to_date(plugbay, changed):
    shutil.rmtree(installed(plugbay, "gone"))
    outdated = plugbay("plugins", "outdated")
    assert (outdated.code, outdated.rows[-1]) == (1, ["unknown", "gone", "could not check"])
    everything = plugbay("plugins", "update", "--all", "--json")
    first, second = everything.json["results"]
    assert (everything.code, first["changed"]) == (1, True)
    assert second["error"]["code"] == "plugin-source-unavailable"
    assert "could not check" in everything.err
    assert inspected(plugbay, "gone")["active"]


@pytest.mark.parametrize(
    ("files", "message"),
    [(native_files("renamed"), "now declares name `renamed`"), (native_files(event="X"), "`X`")],
)
def test_a_failed_update_keeps_the_old_record(plugbay, changed, files, message):
    write(changed, files)
    before = contents(plugbay.store)
    assert message in error_of(plugbay, "update", "demo")["message"]
    assert contents(plugbay.store) == before


def test_rollback_brings_back_bytes_and_decisions_without_the_source(plugbay, changed):
    assert error_of(plugbay, "rollback", "demo")["code"] == "plugin-rollback-unavailable"
    for words in (["update"], ["reject"], ["update"]):
        plugbay.ok("plugins", *words, "demo")
    shutil.rmtree(changed)
    plugbay.ok("plugins", "rollback", "demo")
    assert (script(plugbay), statuses(plugbay)) == ("0", {GUARD: "trusted_enabled"})
    plugbay.ok("plugins", "rollback", "demo")
    assert (script(plugbay), statuses(plugbay)) == ("2", {GUARD: "trusted_disabled"})


def test_rollback_refuses_an_edited_copy(plugbay, changed):
    old = copy_of(plugbay)
    plugbay.ok("plugins", "update", "demo")
    write(old, {"hooks/guard.sh": "edited"})
    assert "`hooks/guard.sh`" in error_of(plugbay, "rollback", "demo")["cause"]


def test_gc_keeps_the_current_and_the_previous_copy(plugbay):
    root, copies = installed(plugbay), [copy_of(plugbay)]
    for text in ("second", "third"):
        write(root, {"README": text})
        plugbay.ok("plugins", "update", "demo")
        copies.append(copy_of(plugbay))
    assert plugbay.ok("plugins", "gc", "--dry-run").rows[0][:2] == ["would-remove", str(copies[0])]
    assert copies[0].exists()
    assert plugbay.ok("plugins", "gc", "--json").json["freed_bytes"] > 0
    assert [copy.exists() for copy in copies] == [False, True, True]


@pytest.mark.parametrize("source_changed", [True, False])
def test_edits_stop_an_update_and_force_moves_them_aside(plugbay, source_changed):
    root = installed(plugbay)
    write(root, {"README": "new"} if source_changed else {})
    write(copy_of(plugbay), {"hooks/guard.sh": "my edit", "notes": "my notes"})
    for verb in ("update", "install"):
        assert "`hooks/guard.sh` (changed)" in error_of(plugbay, verb, "demo")["cause"]
    (aside,) = plugbay.ok("plugins", "update", "demo", "--force", "--json").json["set_aside"]
    assert inspected(plugbay)["valid"]
    plugbay.ok("plugins", "remove", "demo")
    plugbay.ok("plugins", "gc")
    kept = contents(Path(aside))
    assert (kept["hooks/guard.sh"], kept["notes"]) == (b"my edit", b"my notes")


def test_rollback_after_a_forced_update_gives_the_old_version_unedited(plugbay, changed):
    old, original = copy_of(plugbay), contents(copy_of(plugbay))
    write(old, {"skills/greet/SKILL.md": "my edit", "notes": "my notes"})
    (old / "hooks/guard.sh").chmod(0o644)
    plugbay.ok("plugins", "update", "demo", "--force")
    plugbay.ok("plugins", "rollback", "demo")
    assert (contents(copy_of(plugbay)), statuses(plugbay)) == (original, {GUARD: "trusted_enabled"})


def test_rollback_says_when_an_edit_destroyed_the_only_original(plugbay, changed):
    write(copy_of(plugbay), {"hooks/guard.sh": "my edit"})
    plugbay.ok("plugins", "update", "demo", "--force")
    assert "whose original the store lacks" in error_of(plugbay, "rollback", "demo")["cause"]
    assert script(plugbay) == "2"


def test_update_restores_a_copy_that_vanished(plugbay):
    installed(plugbay, approved=True)
    shutil.rmtree(plugbay.store / "plugins/cache")
    plugbay.ok("plugins", "update", "demo")
    assert statuses(plugbay) == {GUARD: "trusted_enabled"}
