"""Asks git remotes whether commits are still in the history of their refs."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from tempfile import TemporaryDirectory

from plugbay.adapters.git.program import GitFailed, GitProgram
from plugbay.domain import limits
from plugbay.domain.doctor.pins import Commit, Reach


class GitRemotes:
    def reach(self, commits: Collection[Commit]) -> Mapping[Commit, Reach]:
        """Each ref is asked about once, and all at the same time."""
        if not commits:
            return {}
        from concurrent.futures import ThreadPoolExecutor

        by_ref: dict[tuple[str, str], list[Commit]] = {}
        for commit in commits:
            by_ref.setdefault((commit.url, commit.ref), []).append(commit)
        with ThreadPoolExecutor(limits.REMOTES_AT_ONCE) as pool:
            return {k: v for answer in pool.map(_reach, by_ref.values()) for k, v in answer.items()}


def _reach(commits: Sequence[Commit]) -> dict[Commit, Reach]:
    try:
        history = _history(commits[0].url, commits[0].ref, {each.id for each in commits})
    except GitFailed:
        return dict.fromkeys(commits, Reach.UNKNOWN)
    lost = Reach.REWRITTEN if history else Reach.REF_GONE
    return {each: Reach.REACHABLE if each.id in history else lost for each in commits}


def _history(url: str, ref: str, wanted: set[str]) -> set[str]:
    """Empty if the ref is gone. Nothing is fetched while it still names the wanted commit."""
    with TemporaryDirectory() as folder:
        run = partial(GitProgram().run, folder, seconds=limits.REMOTE_SECONDS)
        run("init", "--quiet", "--bare", "--template=")
        git = partial(run, "--git-dir=.")
        listed = git("ls-remote", "--", url, ref, f"{ref}^{{}}").decode(errors="replace")
        names = {f"{prefix}{ref}" for prefix in ("", "refs/", "refs/heads/", "refs/tags/")}
        rows = (line.removesuffix("^{}").split("\t") for line in listed.splitlines())
        tips = {id for id, name in rows if name in names}
        if not tips or wanted <= tips:
            return tips
        git("fetch", "--quiet", "--no-tags", "--filter=tree:0", "--", url, ref)
        return set(git("rev-list", "FETCH_HEAD").decode().split())
