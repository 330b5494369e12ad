import os
import shutil
import subprocess

import psutil
import pytest

from tests.support.packages import native_files, write

STALE = b" {claimed: bot-2@2020-03-01T09:00:00Z}"
BACKLOG = (
    b"\xef\xbb\xbf# Caf\xe9  list \r\n\r\n- [ ] Tidy  logs {id: tidy}%s\r\n"
    b"- [ ] Later {claimed: bot-3@2999-01-01T00:00:00Z}\n- [x] Done {claimed: b@2020-01-01}"
)


@pytest.fixture
def backlog(plugbay):
    return write(plugbay.cwd / ".muster", {"backlog.md": BACKLOG % STALE}) / "backlog.md"


@pytest.fixture
def provider(plugbay):
    """A live process that calls itself `codex`, at work in a worktree."""
    folder = write(plugbay.cwd / ".worktrees" / "task", {})
    with subprocess.Popen(["codex", "600"], executable="sleep", cwd=folder) as process:
        yield process
        process.kill()


def zombie(report, pid):
    return next((each for each in report["zombies"] if each["pid"] == pid), None)


def git(folder, *arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def test_an_empty_folder_has_nothing_to_report_even_without_git(plugbay):
    report = plugbay.ok("hygiene", "--json", env={"PATH": ""}).json
    assert (report["ok"], report["worktrees"]["count"]) == (True, 0)
    assert report["claims"]["releases"] == []


def test_a_stale_claim_is_reported_and_left(plugbay, backlog):
    claims = plugbay.ok("hygiene", "--json").json["claims"]
    assert [(c["id"], c["line"], c["runner"]) for c in claims["releases"]] == [("tidy", 3, "bot-2")]
    assert "content" not in claims
    assert "STALE tidy bot-2" in plugbay.ok("hygiene").out
    assert backlog.read_bytes() == BACKLOG % STALE


def test_reaping_keeps_every_other_byte_and_the_mode(plugbay, backlog):
    backlog.chmod(0o640)
    assert "RELEASED tidy bot-2" in plugbay.ok("hygiene", "--reap").out
    assert backlog.read_bytes() == BACKLOG % b""
    assert backlog.stat().st_mode & 0o777 == 0o640
    assert os.listdir(backlog.parent) == ["backlog.md"]


def test_the_claim_threshold_can_be_raised(plugbay, backlog):
    plugbay.ok("hygiene", "--reap", "--claim-stale-min", "1e99")
    assert backlog.read_bytes() == BACKLOG % STALE


UNUSABLE = {
    "symlink": lambda path, target: path.symlink_to(target),
    "regular file": lambda path, _: os.mkfifo(path),
    "16 MiB": lambda path, _: path.write_bytes(b"\n" * (16 * 2**20 + 1)),
}


@pytest.mark.parametrize(("cause", "make"), UNUSABLE.items(), ids=list(UNUSABLE))
def test_an_unusable_backlog_is_refused(plugbay, backlog, cause, make):
    make(plugbay.cwd / "other.md", backlog)
    result = plugbay("hygiene", "--reap", "--backlog", "other.md")
    assert result.code == 1
    assert cause in result.err
    assert backlog.read_bytes() == BACKLOG % STALE


@pytest.mark.parametrize("value", ["-1", "nan", "soon"])
def test_a_threshold_must_be_a_number_from_zero_up(plugbay, value):
    result = plugbay("hygiene", f"--zombie-stale-min={value}")
    assert result.code == 1
    assert "--zombie-stale-min" in result.err.splitlines()[0]


def test_an_old_provider_is_listed_and_never_signalled(plugbay, provider):
    assert zombie(plugbay.ok("hygiene", "--json").json, provider.pid) is None

    report = plugbay.ok("hygiene", "--json", "--reap", "--zombie-stale-min", "0").json
    found = zombie(report, provider.pid)
    assert (found["command"], found["reasons"]) == ("codex 600", ["stale-start"])
    assert (found["cwdMatchesMusterWorktree"], found["reapable"]) == (True, False)
    assert provider.pid in [each["pid"] for each in report["reapedProcesses"]["skipped"]]
    assert provider.poll() is None


def test_a_receipt_only_annotates(plugbay, provider):
    arguments = ("hygiene", "--json", "--reap", "--zombie-stale-min", "0")
    identity = zombie(plugbay.ok(*arguments).json, provider.pid)["startIdentity"]
    receipts = {"a.json": {"pid": provider.pid, "startIdentity": identity}, "b.json": "{"}
    write(plugbay.home / ".muster" / "dispatch-receipts", receipts)

    report = plugbay.ok(*arguments).json
    assert zombie(report, provider.pid)["receiptIdentityMatch"]
    assert report["provenance"] == {"receipts": 1, "rejectedReceipts": 1}
    assert provider.poll() is None


def test_a_provider_whose_parent_died_is_an_orphan(plugbay, tmp_path):
    (tmp_path / "claude").symlink_to(shutil.which("sleep"))
    script = "./claude 600 >/dev/null 2>&1 & echo $!"
    orphan = psutil.Process(int(subprocess.check_output(script, shell=True, cwd=tmp_path)))
    try:
        if orphan.ppid() != 1:
            pytest.skip("a subreaper adopts orphans here")
        report = plugbay.ok("hygiene", "--json", "--reap").json
        assert zombie(report, orphan.pid)["reasons"] == ["orphaned-parent"]
        assert orphan.status() != psutil.STATUS_ZOMBIE
    finally:
        orphan.kill()


def test_worktrees_are_counted_and_never_pruned(plugbay, tmp_path):
    git(plugbay.cwd, "init")
    git(plugbay.cwd, "commit", "--allow-empty", "-m", "first")
    for name in ("kept", "gone é"):
        git(plugbay.cwd, "worktree", "add", "--detach", tmp_path / name)
    shutil.rmtree(tmp_path / "gone é")

    for threshold, offered in ((2, True), (3, False)):
        report = plugbay.ok("hygiene", "--json", "--reap", "--worktree-threshold", threshold).json
        found = report["worktrees"]
        assert (found["count"], found["sweepOffered"]) == (3, offered)
        assert found["candidates"] == [str(tmp_path / "gone é")]


def test_what_gc_would_free_is_reported_and_kept(plugbay):
    for version in range(3):
        plugbay.ok("plugins", "install", write(plugbay.cwd, native_files(script=f": {version}")))
    reported = plugbay.ok("hygiene", "--json", "--reap").json["gc"]
    collected = plugbay.ok("plugins", "gc", "--json").json
    assert reported["candidates"] == collected["removed"]
    assert reported["bytes"] == collected["freed_bytes"] > 0


def test_a_damaged_store_does_not_end_the_report(plugbay):
    write(plugbay.store, {"plugins/store.db": "junk" * 100})
    assert "store.db" in plugbay.ok("hygiene", "--json").json["gc"]["problem"]
