"""A project's deployment stays in that project, and one scope fires at a time."""

import pytest

from tests.support.deploying import fired, notes_files, offered
from tests.support.packages import write
from tests.support.repositories import Repo, under

SETTINGS = {
    "claude": (".claude/settings.local.json", '{ "env": {"A": "b"} }\n'),
    "codex": (".codex/config.toml", '# team\n[plugins."x@y"]  # off\nenabled = false\n\n[tui]\n'),
}


def git(folder, *arguments):
    return Repo(folder).git(*arguments)


@pytest.fixture
def project(plugbay, host, tmp_path):
    """Makes a repository that holds, installs and approves a version of `notes`."""

    def project(name, files, extra=None):
        root = Repo(tmp_path / name, {"src/a": "", **under("notes", files), **(extra or {})}).root
        plugbay.ok("trust", cwd=root)
        plugbay.ok(
            "plugins", "install", "notes", "--scope", "project", "--host", host.name, cwd=root
        )
        plugbay.ok("plugins", "approve", "notes", cwd=root)
        return root

    return project


@pytest.fixture
def for_user(plugbay, host, tmp_path):
    def for_user(files):
        plugbay.ok("plugins", "install", write(tmp_path / "user", files), "--host", host.name)
        plugbay.ok("plugins", "approve", "notes")
        plugbay.ok("deploy", host.name, "--grant-trust")

    return for_user


def deploy(host, root, *options):
    return host.plugbay("deploy", host.name, "--scope", "project", *options, cwd=root)


def test_each_project_and_the_user_keep_their_own_version(plugbay, host, project, for_user):
    one = project("one [1]", notes_files(word="one"))
    assert deploy(host, one / "src", "--grant-trust").code == 0
    assert offered(host, "notes") == []
    for_user(notes_files(word="user", version="3"))
    two = project("two", notes_files(word="two", version="2"))
    assert deploy(host, two, "--grant-trust").code == 0

    places = (one, one / "src", two, plugbay.cwd)
    assert [fired(host, cwd=each) for each in places] == [["one"], ["one"], ["two"], ["user"]]
    assert git(one, "status", "--porcelain") == ""
    assert deploy(host, one).rows[0][0] == "unchanged"

    plugbay.ok("undeploy", host.name, "--scope", "project", cwd=one)
    assert git(one, "status", "--porcelain", "--ignored") == ""
    assert "plugbay" not in (one / ".git/info/exclude").read_text()
    assert [fired(host, cwd=each) for each in (one, two)] == [["user"], ["two"]]


def test_an_identical_project_deployment_collapses(plugbay, host, project, for_user):
    for_user(notes_files())
    root = project("one", notes_files())
    assert deploy(host, root, "--grant-trust").rows[0][0] == "collapsed"
    assert fired(host, cwd=root) == ["hook"]

    plugbay.ok("undeploy", host.name)
    assert deploy(host, root, "--grant-trust").code == 0
    assert (fired(host, cwd=root), fired(host)) == (["hook"], [])

    plugbay.ok("deploy", host.name, "--grant-trust")
    assert deploy(host, root).rows[0][0] == "collapsed"
    assert fired(host, cwd=root) == ["hook"]


def test_a_hook_rejected_in_the_project_does_not_fire_from_the_user(
    plugbay, host, project, for_user
):
    for_user(notes_files())
    root = project("one", notes_files())
    deploy(host, root, "--grant-trust")
    rejected = plugbay("plugins", "reject", "notes", cwd=root)
    if host.name == "codex":  # it reads no setting of a project that it does not trust
        assert (rejected.code, "still runs the user's" in rejected.err) == (1, True)
        deploy(host, root, "--grant-trust")
    assert (fired(host, cwd=root), fired(host)) == ([], ["hook"])


def test_revoking_a_workspaces_trust_takes_its_plugins_out(plugbay, host, project):
    root = project("one", notes_files())
    deploy(host, root, "--grant-trust")
    plugbay.ok("trust", "--revoke", cwd=root)
    assert fired(host, cwd=root) == []


def test_a_tracked_file_is_edited_only_with_consent(plugbay, host, project):
    name, text = SETTINGS[host.name]
    root = project("one", notes_files(), {name: text})
    refused = deploy(host, root, "--force")
    assert (refused.code, git(root, "status", "--porcelain", "--ignored")) == (1, "")
    assert "--edit-tracked" in refused.err

    assert deploy(host, root, "--edit-tracked", "--grant-trust").code == 0
    assert fired(host, cwd=root) == ["hook"]
    plugbay.ok("undeploy", host.name, "--scope", "project", cwd=root)
    assert git(root, "status", "--porcelain", "--ignored") == ""


def test_nothing_is_written_through_a_link_out_of_the_project(host, project, tmp_path):
    root, outside = project("one", notes_files()), write(tmp_path / "outside", {})
    (root / f".{host.name}").symlink_to(outside)
    assert deploy(host, root).code == 1
    assert not list(outside.iterdir())


def test_a_projects_plugin_never_goes_user_wide(plugbay, host, project):
    root = project("one", notes_files())
    assert plugbay.ok("deploy", host.name, cwd=root).rows == []
    assert "--scope project" in plugbay("deploy", host.name, "notes", cwd=root).err


def test_a_deleted_project_does_not_block_the_users_plugin(plugbay, host, for_user, tmp_path):
    for_user(notes_files())
    root = write(tmp_path / "gone", {})
    plugbay.ok("undeploy", host.name)
    deploy(host, root, "notes")
    root.rename(tmp_path / "moved")
    plugbay.ok("plugins", "remove", "notes")
    assert not root.exists()
    assert "plugbay" not in host.ok("plugin", "marketplace", "list").out


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_codex_must_trust_the_project(host, project):
    root = project("one", notes_files())
    waiting = deploy(host, root)
    assert (waiting.code, offered(host, "notes", cwd=root)) == (2, [])
    assert "does not trust the project" in waiting.out
