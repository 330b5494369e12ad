import pytest

from plugbay.domain.sources import (
    Folder,
    InvalidSource,
    Listing,
    Repository,
    install_target,
    marketplace_source,
    repository,
    same_source,
    without_credentials,
)

URL = "https://example.com/team/plugins.git"
ON_DISK = {"here": "/w/here", "a@b": "/w/a@b", "bare.git": "/w/bare.git", "c#1": "/w/c#1"}.get

TARGETS = {
    "here": Folder("here"),
    "a@b": Folder("a@b"),
    "c#1": Folder("c#1"),
    "notes@team": Listing("notes", "team"),
    "./notes@team": Folder("./notes@team"),
    "~notes@team": Folder("~notes@team"),
    "plugins/notes@team": Folder("plugins/notes@team"),
    "plugins/typo": Folder("plugins/typo"),
    URL: Repository(URL),
    f"{URL}#v2": Repository(URL, "v2"),
    "https://me:secret@example.com/a#notes@1.0": Repository("https://example.com/a", "notes@1.0"),
    "git@example.com:team/plugins": Repository("git@example.com:team/plugins"),
    "bare.git#main": Repository("/w/bare.git", "main"),
}


@pytest.mark.parametrize("written", TARGETS)
def test_install_targets(written):
    assert install_target(written, ON_DISK) == TARGETS[written]


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ("here", Folder("/w/here")),
        ("owner/re.po#v1", Repository("https://github.com/owner/re.po.git", "v1")),
        ("owner/repo.git", Repository("https://github.com/owner/repo.git")),
    ],
)
def test_marketplace_sources(written, source):
    assert marketplace_source(written, ON_DISK) == source


REFUSED = {
    "an option as the address": ("--upload-pack=touch x.git", None, ""),
    "an option as the ssh user": ("-oProxyCommand@host:x", None, ""),
    "a remote helper": ("ext::sh -c x.git", None, ""),
    "a missing folder": ("./typo", None, ""),
    "a line break": ("https://example.com/a\nb", None, ""),
    "an option as the ref": (URL, "--upload-pack=x", ""),
    "a refspec": (URL, "main:refs/heads/x", ""),
    "a folder above": (URL, None, "../x"),
    "an absolute folder": (URL, None, "/etc"),
}


@pytest.mark.parametrize("parts", REFUSED.values(), ids=list(REFUSED))
def test_refused_repositories(parts):
    with pytest.raises(InvalidSource):
        repository(*parts)


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("https://me:secret@example.com/a", "https://example.com/a"),
        ("https://secret@example.com/a", "https://example.com/a"),
        ("at 'http://me:se@cret@example.com/a'", "at 'http://example.com/a'"),
        ("ssh://git:secret@example.com/a", "ssh://git@example.com/a"),
        ("ssh://git@example.com/a", "ssh://git@example.com/a"),
        ("https://example.com/@scope/a", "https://example.com/@scope/a"),
        ("https://example.com:8443/@scope/a", "https://example.com:8443/@scope/a"),
    ],
)
def test_credentials_are_removed(text, public):
    assert without_credentials(text) == public


def test_a_repository_never_shows_its_credentials():
    source = repository("https://me:secret@example.com/a")
    assert "secret" not in f"{source} {source!r}"
    assert source.private_url == "https://me:secret@example.com/a"


@pytest.mark.parametrize("password", ["sec/ret", "sec#ret", "sec ret", "sec?ret", "1#sec/ret"])
def test_nor_a_password_that_breaks_its_url(password):
    with pytest.raises(InvalidSource) as refusal:
        install_target(f"https://me:{password}@example.com/a#v1", ON_DISK)
    assert refusal.value.message.startswith("the credentials for `https://example.com/a#v1` hold")


def test_nor_a_token_in_a_query():
    with pytest.raises(InvalidSource) as refusal:
        install_target(f"{URL}?token=secret#v1", ON_DISK)
    assert refusal.value.message == f"`{URL}` is followed by a query"


def test_another_ref_is_the_same_source_and_another_folder_is_not():
    assert same_source(Repository(URL, "v1"), Repository(URL, "v2"))
    assert not same_source(Repository(URL, subdir="a"), Repository(URL, subdir="b"))
    assert not same_source(Listing("a", "one"), Listing("a", "two"))
