"""A team's lock, as the real agents see it."""

import shutil

import pytest

from tests.support.deploying import ping, with_server
from tests.support.manual import blocks, run_shell
from tests.support.packages import write
from tests.support.project import PROJECT, copy_of
from tests.support.repositories import Repo, under
from tests.support.teams import MANIFEST, both_files, clone, pins, plugin_files, project_text

EVERYTHING = ("sync", "--frozen", "--approve", "--grant-trust")


def greeter(version):
    """Its hook tells the model which version it is."""
    return plugin_files("notes", version, f"echo hook of notes {version}", "UserPromptSubmit")


def heard(host, **where):
    """The versions whose hooks fire in a turn."""
    host.model.requests.clear()
    host.turn(**where)
    return [v for v in ("1.0.0", "2.0.0", "3.0.0") if host.model.saw(f"hook of notes {v}")]


def skills(claude, codex, **where):
    listed = (claude.initialize(**where)["commands"], codex.skills(**where)["skills"])
    return [sorted(s["name"] for s in each if s["name"].endswith(":greet")) for each in listed]


@pytest.fixture
def upstream(tmp_path):
    repo = Repo(tmp_path / "upstream")
    for number in (1, 2, 3):
        repo.commit(greeter(f"{number}.0.0"))
        repo.git("tag", f"v{number}")
    return repo


def test_a_clone_gets_skills_a_hook_and_a_server_in_both_hosts(
    plugbay, claude, codex, model, upstream, tmp_path
):
    text = project_text(tools={"path": "tools"}, notes={"git": upstream.url, "ref": "v1"})
    origin = Repo(
        plugbay.cwd, under("tools", with_server(plugin_files("tools"))) | {MANIFEST: text}
    )
    plugbay.ok("lock")
    origin.commit()

    shutil.rmtree(plugbay.store)
    plugbay.cwd = clone(origin, tmp_path / "a clone")
    plugbay.ok("trust")
    assert plugbay("sync", "--frozen", "--approve").code == 2
    plugbay.ok(*EVERYTHING)

    assert skills(claude, codex) == [["notes:greet", "tools:greet"]] * 2
    for host in (claude, codex):
        assert heard(host) == ["1.0.0"]
        ping(host, "tools")
        assert model.saw("pong")
    assert origin.git("-C", str(plugbay.cwd), "status", "--porcelain") == ""

    for program in (tmp_path / "host-bin").iterdir():  # with nothing to do, none is started
        program.unlink()
        write(program.parent, {program.name: "#!/bin/sh\nexit 1\n"})
    assert plugbay.ok(*EVERYTHING).rows == [["synced", "plugins=2", "changed=0"]]


def test_two_projects_and_the_user_each_keep_their_version(
    plugbay, claude, codex, upstream, tmp_path
):
    plugbay.ok("plugins", "install", f"{upstream.url}#v3", "--host", "claude", "--host", "codex")
    plugbay.ok("plugins", "approve", "notes")
    plugbay.ok("deploy", "claude")
    plugbay.ok("deploy", "codex", "--grant-trust")
    expected = {plugbay.cwd: ["3.0.0"]}
    for number, start in ((1, "."), (2, "src")):
        text = project_text(notes={"git": upstream.url, "ref": f"v{number}"})
        root = Repo(tmp_path / f"project {number}", {MANIFEST: text, "src/a": ""}).root
        for command in (["lock"], ["trust"], EVERYTHING):
            plugbay.ok(*command, cwd=root / start)
        assert plugbay.ok("sync", cwd=root).out == plugbay.ok("sync", cwd=root / "src").out
        expected[root / start] = [f"{number}.0.0"]

    for host in (claude, codex):
        assert {folder: heard(host, cwd=folder) for folder in expected} == expected


def test_a_removed_plugin_stays_gone(plugbay, claude, codex, upstream):
    project = Repo(plugbay.cwd, under("guard", plugin_files("guard")))
    plugbay.ok("trust")
    plugbay.ok("add", "guard", f"{upstream.url}#v1", "--approve", "--grant-trust")
    assert skills(claude, codex) == [["guard:greet", "notes:greet"]] * 2

    plugbay.ok("remove", "notes")
    plugbay.ok("sync")
    assert list(pins(project.root)) == ["guard"]
    assert plugbay("plugins", "inspect", "notes").code == 1
    assert list(plugbay.store.rglob("notes*")) == []
    assert skills(claude, codex) == [["guard:greet"]] * 2
    assert heard(claude) == heard(codex) == []

    write(project.root, {MANIFEST: project_text(["claude"], guard={"path": "guard"})})
    plugbay.ok("sync")
    assert skills(claude, codex) == [["guard:greet"], []]


def test_an_add_that_fails_in_one_host_is_undone_in_the_other(plugbay, claude, codex, upstream):
    project = Repo(plugbay.cwd)
    write(codex.home, {"config.toml": "not = = toml"})
    plugbay.ok("trust")
    assert plugbay("add", upstream.url, "--approve").code == 1
    assert both_files(project.root) == [False, False]
    assert plugbay("plugins", "inspect", "notes").code == 1
    assert heard(claude) == []


def test_the_manuals_quickstart_runs(plugbay, claude, codex):
    Repo(plugbay.cwd)
    copy_of(PROJECT / "examples/careful-git", plugbay.cwd / "plugins/careful-git")
    write(plugbay.home, {".gitconfig": "[user]\nname = Test\nemail = test@example.com\n"})
    shown = run_shell(plugbay, blocks("docs/teams.md", "sh"))
    assert "+digest = " in shown
    assert "careful-git:safe-history" in claude.init()["skills"]
    assert (
        "careful-git:safe-history" not in claude.init(cwd=plugbay.cwd.parent / "teammate")["skills"]
    )


def test_a_session_in_a_subfolder_does_not_hinder_an_upgrade(plugbay, claude, upstream):
    def ask_for(ref):
        text = project_text(["claude"], notes={"git": upstream.url, "ref": ref})
        write(plugbay.cwd, {MANIFEST: text})
        plugbay.ok("lock")

    root = Repo(plugbay.cwd, {"src/a": ""}).root
    plugbay.ok("trust")
    ask_for("v1")
    plugbay.ok(*EVERYTHING)
    assert heard(claude, cwd=root / "src") == ["1.0.0"]

    ask_for("v2")
    plugbay.ok("sync")
    plugbay.ok("plugins", "approve", "notes")
    plugbay.ok("doctor")
    assert heard(claude, cwd=root / "src") == ["2.0.0"]


@pytest.mark.parametrize("kind", ["worktree", "nested"])
def test_a_project_leaves_the_main_checkout_alone(plugbay, claude, codex, upstream, tmp_path, kind):
    main = Repo(plugbay.cwd, {"src/a": ""})
    root = main.root / "src"
    if kind == "worktree":
        main.git("worktree", "add", str(root := tmp_path / "linked"))
    write(root, {MANIFEST: project_text(notes={"git": upstream.url, "ref": "v2"})})
    for command in (["lock"], ["trust"], EVERYTHING, ["doctor", "--codex"]):
        plugbay.ok(*command, cwd=root)
    assert not (main.root / ".claude").exists()
    assert plugbay.ok("sync", cwd=root).rows == [["synced", "plugins=1", "changed=0"]]
    for host in (claude, codex):
        assert (heard(host, cwd=root), heard(host)) == (["2.0.0"], [])

    plugbay.ok("add", f"{upstream.url}#v1", "--no-sync")
    plugbay.ok("trust")
    plugbay.ok(*EVERYTHING)
    settings = (main.root / ".claude/settings.local.json").read_text()
    for host in (claude, codex) if kind == "worktree" else (claude,):  # Codex adds nested ones up
        assert (heard(host, cwd=root), heard(host)) == (["2.0.0"], ["1.0.0"])
    plugbay.ok("remove", "notes", cwd=root)
    plugbay.ok("add", f"{upstream.url}#v3", "--approve", "--grant-trust", cwd=root)
    assert (main.root / ".claude/settings.local.json").read_text() == settings
    plugbay.ok("doctor", cwd=root)


def test_the_main_checkouts_broken_settings_hold_up_no_withdrawal(
    plugbay, claude, upstream, tmp_path
):
    main = Repo(plugbay.cwd, {"a": ""})
    main.git("worktree", "add", str(root := tmp_path / "linked"))
    plugbay.ok("trust", cwd=root)
    plugbay.ok("add", f"{upstream.url}#v1", "--approve", cwd=root)
    write(main.root, {".claude/settings.local.json": "{"})
    plugbay.ok("plugins", "disable", "notes", cwd=root)
    assert (main.root / ".claude/settings.local.json").read_text() == "{"
    assert heard(claude, cwd=root) == []


def test_a_copied_project_does_not_go_on_running_the_originals_plugins(
    plugbay, claude, codex, upstream, tmp_path
):
    original = Repo(plugbay.cwd).root
    plugbay.ok("trust")
    plugbay.ok("add", f"{upstream.url}#v1", "--approve", "--grant-trust")
    copy = shutil.copytree(original, tmp_path / "copy")
    plugbay.ok("trust", cwd=copy)
    plugbay.ok("add", f"{upstream.url}#v2", "--approve", "--grant-trust", cwd=copy)
    for host in (claude, codex):
        assert (heard(host, cwd=copy), heard(host)) == (["2.0.0"], ["1.0.0"])
    plugbay.ok("remove", "notes", cwd=copy)
    assert heard(claude, cwd=copy) == heard(codex, cwd=copy) == []
