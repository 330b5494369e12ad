"""Where a plugin or a marketplace comes from, and how people write that."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from plugbay.domain.codes import Code
from plugbay.domain.errors import PlugbayError
from plugbay.domain.files import contained

_URL = re.compile(r"(?:ssh|git|file|https?)://|\w[\w.-]*@[\w.-]+:", re.IGNORECASE)
_SHORTHAND = re.compile(r"[A-Za-z0-9_][\w-]*/[\w.-]+", re.ASCII)
# After a colon that starts no port comes a password, even one with characters that a URL forbids.
_USER_INFO = re.compile(
    r"\b([A-Za-z][A-Za-z0-9+.-]{0,15}://)([^/\s]*|[^/\s:@\[]+:(?!\d*/).{0,256}?)@"
)
_REF = re.compile(r"(?![-+])[^\x00-\x20\x7f~^:?*\[\\]+")


@dataclass(frozen=True, slots=True)
class Folder:
    path: str

    def __str__(self) -> str:
        return self.path


@dataclass(frozen=True, slots=True)
class Repository:
    """Build it with `repository`, which checks each part and keeps credentials out of `url`."""

    url: str
    ref: str | None = None  # a branch, tag or commit; None is the default branch
    subdir: str = ""
    # The address as typed, credentials and all. It lasts for one command and is never stored.
    private_url: str | None = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        """What its folder would be called in a clone."""
        return (self.subdir or self.url.rstrip("/").removesuffix(".git")).rpartition("/")[2]

    def __str__(self) -> str:
        return f"{self.url}#{self.ref}" if self.ref else self.url


@dataclass(frozen=True, slots=True)
class Listing:
    """An entry of a marketplace."""

    name: str
    marketplace: str

    def __str__(self) -> str:
        return f"{self.name}@{self.marketplace}"


PluginSource: TypeAlias = Folder | Repository | Listing
Existing: TypeAlias = Callable[[str], str | None]  # the absolute path, if anything is there


class InvalidSource(PlugbayError):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(Code.INVALID_PLUGIN_PACKAGE, without_credentials(message), hint=hint)


class SourceUnreadable(PlugbayError):
    """A folder that should hold a package or a catalog does not."""

    def __init__(self, path: str, problem: str, hint: str) -> None:
        message = f"failed to read plugin store `{path}`: {problem}"
        super().__init__("plugin-store-read-failed", message, hint=hint, verbatim=True)


class SourceUnavailable(PlugbayError):
    """Nobody can say whether an installed plugin is up to date."""

    def __init__(
        self, message: str, hint: str | None, cause: str | None = None, verbatim: bool = False
    ) -> None:
        super().__init__(
            "plugin-source-unavailable", message, cause=cause, hint=hint, verbatim=verbatim
        )


def without_credentials(text: str) -> str:
    """The text with the secret part of every URL removed. An ssh user name is no secret."""

    def public(found: re.Match[str]) -> str:
        scheme, user = found[1], found[2].partition(":")[0]
        return f"{scheme}{user}@" if scheme.lower() == "ssh://" else scheme

    return _USER_INFO.sub(public, text)


def is_git_address(written: str) -> bool:
    return _URL.match(written) is not None or written.partition("#")[0].endswith(".git")


def is_shorthand(written: str) -> bool:
    return _SHORTHAND.fullmatch(written.partition("#")[0]) is not None


def repository(url: str, ref: str | None = None, subdir: str = "") -> Repository:
    """`url` is a git address, an absolute path or `owner/repo`."""
    if is_shorthand(url):
        url = f"https://github.com/{url.removesuffix('.git')}.git"
    if url.lower().startswith("http") and "?" in url:
        raise InvalidSource(  # the query is not shown, as it may hold a token
            f"`{without_credentials(url).partition('?')[0]}` is followed by a query",
            "Leave out all from the `?`. For a token, use a git credential helper.",
        )
    if not (_URL.match(url) or url.startswith("/")) or not url.isprintable():
        raise InvalidSource(
            f"`{url}` is neither an existing path nor a git address",
            "Use a path, `owner/repo`, or an https, ssh, git or file URL.",
        )
    if ref is not None and not (_REF.fullmatch(ref) and ref.isprintable()):
        raise InvalidSource(f"`{ref}` is not a git ref", "Name a branch, a tag or a commit.")
    folder = contained(subdir)
    if folder is None or not folder.isprintable():
        raise InvalidSource(
            f"`{subdir}` is not a folder inside the repository", "Use a relative path without `..`."
        )
    public = without_credentials(url)
    return Repository(public, ref, folder, private_url=None if public == url else url)


def parse_repository(written: str, subdir: str = "") -> Repository:
    """Read `address` or `address#ref`."""
    if (user := _USER_INFO.match(written)) and set(user[2]) & set("/#? "):
        raise InvalidSource(
            f"the credentials for `{written}` hold `/`, `#`, `?` or a space",
            "Percent-encode them, or use a git credential helper.",
        )
    url, _, ref = written.partition("#")
    return repository(url, ref or None, subdir)


def install_target(written: str, existing: Existing, subdir: str = "") -> PluginSource:
    """What an argument of `plugins install` names. A mistyped folder never becomes a URL."""
    if found := _on_disk(written, existing, subdir):
        return Folder(written) if isinstance(found, Folder) else found
    if is_git_address(written):
        return parse_repository(written, subdir)
    if "@" in written and not written.startswith((".", "~")) and not set(written) & set("/\\"):
        name, _, marketplace = written.rpartition("@")
        return Listing(name, marketplace)
    return Folder(written)


def marketplace_source(written: str, existing: Existing) -> Folder | Repository:
    return _on_disk(written, existing) or parse_repository(written)


def _on_disk(written: str, existing: Existing, subdir: str = "") -> Folder | Repository | None:
    """An existing path is a folder, unless its name says that it is a bare repository."""
    address, _, ref = written.partition("#")
    if address.endswith(".git") and (path := existing(address)):
        return repository(path, ref or None, subdir)
    path = existing(written)
    return Folder(path) if path else None


def same_source(one: PluginSource, other: PluginSource) -> bool:
    """Another ref of a repository is the same source: installing it moves the plugin there."""
    if isinstance(one, Repository) and isinstance(other, Repository):
        return (one.url, one.subdir) == (other.url, other.subdir)
    return one == other
