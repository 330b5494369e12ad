"""Approving and rejecting, and the scopes that decisions belong to."""

import pytest

from tests.support.packages import native_files, skill, write
from tests.support.store import GUARD, copy_of, error_of, inspected, installed, statuses

SERVER = "plugin:demo:mcp_server:guard"
SERVERS = [{"id": "guard", "command": ["serve"]}]


def test_selecting_and_deciding(plugbay):
    installed(plugbay, mcpServers=SERVERS)
    assert error_of(plugbay, "approve", "demo:guard")["code"] == "runtime-capability-ambiguous"
    assert set(statuses(plugbay).values()) == {"review_needed"}
    assert plugbay.ok("plugins", "approve", "demo").rows == [
        ["approve", GUARD],
        ["approve", SERVER],
    ]
    rejected = plugbay.ok("plugins", "reject", SERVER, "--json").json
    definition = inspected(plugbay)["runtime_capabilities"][1]["candidate"]["definition_hash"]
    assert rejected == {
        "decision": "reject",
        "runtime_capabilities": [
            {"stable_id": SERVER, "trusted_definition_hash": definition, "enabled": False}
        ],
    }
    assert statuses(plugbay) == {GUARD: "trusted_enabled", SERVER: "trusted_disabled"}


def test_an_unknown_kind_has_no_envelope(plugbay):
    result = plugbay("plugins", "approve", "demo:skill:greet", "--json")
    assert (result.code, result.out) == (1, "")
    assert result.err == (
        "unknown runtime capability kind `skill`; expected one of `hook`, `reminder`, "
        "`mcp_server`, `agent_definition`, `invocation_preapproval`\n"
    )


def test_nothing_to_review(plugbay):
    installed(plugbay, hooks=[])
    expected = "nothing to review: plugin `demo` has no runtime capabilities\n"
    assert plugbay.ok("plugins", "approve", "demo").out == expected


def test_approving_one_plugin_approves_no_other(plugbay):
    installed(plugbay, "demo-two")
    installed(plugbay, approved=True)
    assert list(statuses(plugbay, "demo-two").values()) == ["review_needed"]


def test_agents_go_by_ordinal(plugbay):
    write(plugbay.cwd / "demo", {"agents/helper.md": skill("helper")})
    installed(plugbay, hooks=[])
    approved = plugbay.ok("plugins", "approve", "demo:agent_definition:0")
    assert approved.rows == [["approve", "demo/helper (ordinal 0)"]]
    assert plugbay.ok("plugins", "inspect", "demo").out.endswith(
        "runtime-capability\tagent_definition\tdemo/helper\tordinal=0\tstatus=trusted_enabled\n"
    )


def test_a_blocking_reminder_needs_its_own_consent(plugbay):
    reminder = {"id": "nag", "path": "skills/greet/SKILL.md", "decision": {}, "blocking": True}
    installed(plugbay, approved=True, hooks=[], reminders=[reminder])
    assert list(statuses(plugbay).values()) == ["blocked"]
    assert error_of(plugbay, "approve", "demo")["code"] == "runtime-capability-not-reviewable"
    plugbay.ok("plugins", "approve", "demo", "--allow-blocking")
    assert list(statuses(plugbay).values()) == ["trusted_enabled"]


@pytest.mark.parametrize(
    "change",
    [
        lambda root: write(root, {"hooks/helper.sh": "changed"}),
        lambda root: (root / "hooks/helper.sh").chmod(0o755),
    ],
    ids=["a helper file", "an executable bit"],
)
def test_a_decision_is_bound_to_bytes_and_modes(plugbay, change):
    write(plugbay.cwd / "demo", {"hooks/helper.sh": "original"})
    root = installed(plugbay, approved=True)
    before = copy_of(plugbay)
    change(root)
    assert statuses(plugbay) == {GUARD: "trusted_enabled"}
    plugbay.ok("plugins", "update", "demo")
    (row,) = inspected(plugbay)["runtime_capabilities"]
    assert (row["status"], row["diagnostic"]["code"]) == ("modified", "modified_definition_hash")
    assert copy_of(plugbay) != before


def test_rejecting_an_edited_copy_withdraws_what_it_names(plugbay):
    installed(plugbay, approved=True, mcpServers=SERVERS)
    write(copy_of(plugbay), {"hooks/guard.sh": "edited"})
    error = error_of(plugbay, "reject", "demo:hook:guard")
    assert (error["code"], error["cause"].split()[-1]) == ("plugin-cache-invalid", GUARD)
    plugbay.ok("plugins", "update", "demo", "--force")
    assert statuses(plugbay) == {GUARD: "trusted_disabled", SERVER: "trusted_enabled"}


def test_a_terminal_is_shown_exactly_what_may_run(plugbay):
    hook = {"id": "guard", "event": "Stop", "command": ["sh", "-c", "true\x1b[2K; false"]}
    installed(plugbay, hooks=[hook])
    shown = plugbay.on_terminal("plugins", "approve", "demo").out
    assert "on Stop: sh -c 'true\\x1b[2K; false'" in shown
    assert plugbay.ok("plugins", "approve", "demo").err == ""


@pytest.fixture
def project(plugbay):
    return write(plugbay.cwd / "project", {".git/HEAD": "", "docs/index": ""})


def test_project_scope_needs_trust(plugbay, project):
    write(project / "demo", native_files())
    install = ("plugins", "install", project / "demo", "--scope", "project")
    blocked = "project-local plugin source is blocked because the workspace is untrusted\n"
    assert plugbay(*install, cwd=project).err == blocked
    assert plugbay.ok("trust", project / "docs").rows == [["trusted", str(project)]]
    assert "\ttrust=project-trusted\t" in plugbay.ok(*install, cwd=project / "docs").out
    assert plugbay.ok("plugins", "list").out == "no plugins\n"

    plugbay.ok("trust", "--revoke", cwd=project)
    assert inspected(plugbay, cwd=project)["active"] is False
    for verb in ("approve", "update"):
        assert error_of(plugbay, verb, "demo", cwd=project)["code"] == "workspace-untrusted"


def test_a_folder_outside_the_project_is_installed_for_the_user(plugbay, project):
    outside = write(plugbay.cwd / "project-two", native_files())
    plugbay.ok("trust", project)
    done = plugbay.ok("plugins", "install", outside, "--scope", "project", cwd=project)
    assert "\ttrust=user-local\t" in done.out
    assert "outside this project" in done.out


def test_a_project_and_the_user_each_have_their_own_install(plugbay, project):
    installed(plugbay, approved=True)
    user_data = write(plugbay.store / "plugins/data/demo", {"log": ""})
    write(project / "demo", native_files())
    plugbay.ok("trust", project)
    plugbay.ok("plugins", "install", "demo", "--scope", "project", cwd=project)

    assert statuses(plugbay, cwd=project) == {GUARD: "review_needed"}
    assert statuses(plugbay, "demo", "--scope", "user", cwd=project) == {GUARD: "trusted_enabled"}
    entries = plugbay.ok("plugins", "list", "--json", cwd=project).json["plugins"]
    assert [(entry["record"]["trust"], entry["active"]) for entry in entries] == [
        ("project-trusted", True),
        ("user-local", False),
    ]
    plugbay.ok("plugins", "remove", "demo", "--delete-data", cwd=project)
    assert user_data.exists()
    assert statuses(plugbay, cwd=project) == {GUARD: "trusted_enabled"}
