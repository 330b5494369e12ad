"""Fetches repositories into temporary, bare ones: each ref once, and only its last commit."""

import re
from contextlib import suppress

from plugbay.adapters.git.export import export
from plugbay.adapters.git.program import GitFailed, GitProgram, GitTimedOut
from plugbay.adapters.store.layout import writing
from plugbay.adapters.store.scratch import Scratch
from plugbay.application.ports.sources import Checkout, FetchFailed
from plugbay.application.ports.store import Observer
from plugbay.domain.sources import Repository

_MAY_BE_COMMIT = re.compile(r"[0-9a-fA-F]{7,40}")
_FULL_COMMIT = re.compile(r"[0-9a-f]{40}")


class GitRepositories:
    def __init__(self, scratch: Scratch, observer: Observer) -> None:
        self._scratch = scratch
        self._observer = observer
        self._git = GitProgram(observer.interactive)
        self._folders: dict[str, str] = {}
        self._commits: dict[tuple[str, str | None], str | GitFailed] = {}
        self._checkouts: dict[Repository, Checkout] = {}

    def checkout(self, repository: Repository) -> Checkout:
        if repository not in self._checkouts:
            try:
                self._checkouts[repository] = self._export(repository, self._commit(repository))
            except GitFailed as failure:
                raise FetchFailed(repository, str(failure)) from None
        return self._checkouts[repository]

    def _export(self, repository: Repository, commit: str) -> Checkout:
        bare, target = self._bare(repository), str(self._scratch.path())
        try:
            named = self._resolve(bare, f"{commit}:{repository.subdir}")
            tree = self._resolve(bare, f"{named}^{{tree}}")
        except GitFailed:
            raise GitFailed(f"it has no folder `{repository.subdir}` at {commit[:12]}") from None
        with writing(target):
            return Checkout(target, commit, export(self._git, bare, tree, target))

    def _commit(self, repository: Repository) -> str:
        """A failure is remembered too, so that many plugins wait for one time-out."""
        key = (repository.url, repository.ref)
        if key not in self._commits:
            try:
                self._commits[key] = self._fetch(repository)
            except GitFailed as failure:
                self._commits[key] = failure
        if isinstance(found := self._commits[key], GitFailed):
            raise found
        return found

    def _fetch(self, repository: Repository) -> str:
        bare, ref = self._bare(repository), repository.ref or "HEAD"
        if _FULL_COMMIT.fullmatch(ref):
            with suppress(GitFailed):
                return self._resolve(bare, f"{ref}^{{commit}}")
        self._observer.progress(f"Fetching {repository}")
        try:
            self._download(repository, 1, ref)
            return self._resolve(bare, "FETCH_HEAD^{commit}")
        except GitFailed as failure:
            if not _MAY_BE_COMMIT.fullmatch(ref) or isinstance(failure, GitTimedOut):
                raise
        # No server gives a commit by a short name, and some give none that a ref does not name.
        self._download(
            repository, 2**31 - 1, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"
        )
        try:
            return self._resolve(bare, f"{ref}^{{commit}}")
        except GitFailed:
            raise GitFailed(f"it has no branch, tag or commit `{ref}`") from None

    def _download(self, repository: Repository, depth: int, *refs: str) -> None:
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", f"--depth={depth}")
        url = repository.private_url or repository.url
        self._git.run(self._bare(repository), "--git-dir=.", "fetch", *options, "--", url, *refs)

    def _resolve(self, bare: str, name: str) -> str:
        return self._git.run(bare, "--git-dir=.", "rev-parse", "--verify", name).decode().strip()

    def _bare(self, repository: Repository) -> str:
        if repository.url not in self._folders:
            folder = self._scratch.path()
            self._git.run(
                str(folder.parent), "init", "--quiet", "--bare", "--template=", str(folder)
            )
            self._folders[repository.url] = str(folder)
        return self._folders[repository.url]
