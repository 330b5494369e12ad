import os

import pytest

from plugbay.adapters.directory import DirectorySource
from plugbay.application.ports.packages import Unreadable
from plugbay.domain.limits import PARSED_FILE_BYTES
from tests.support.packages import write


@pytest.fixture
def source(tmp_path):
    write(tmp_path, {"secret": "outside"})
    files = {"a/run": "#!/bin/sh", "b/x": "", "wide": "é".encode("utf-16"), ".git/HEAD": ""}
    root = write(tmp_path / "plugin", files | {"big": b" " * (PARSED_FILE_BYTES + 1)})
    links = {
        "in": "a",
        "out": "..",
        "gone": "nowhere",
        "self": "self",
        "a/b": "../b",
        "b/a": "../a",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    return DirectorySource(str(root))


ENTRIES = {
    "./a//run": ("file", False),
    "in/run": ("file", True),
    "a/run/x": ("missing", False),
    "out/secret": ("outside", True),
    "../secret": ("outside", False),
    "gone": ("missing", True),
    "self": ("missing", True),
    "a/b/a": ("missing", True),
    "pipe": ("special", False),
}


@pytest.mark.parametrize(("path", "expected"), ENTRIES.items())
def test_entry(source, path, expected):
    entry = source.entry(path)
    assert (entry.kind, entry.linked) == expected


UNREADABLE = {"out/secret": "outside", "pipe": "regular", "wide": "UTF-8", "big": "limit"}


@pytest.mark.parametrize(("path", "cause"), UNREADABLE.items())
def test_text_names_the_cause(source, path, cause):
    with pytest.raises(Unreadable, match=cause):
        source.text(path)


def test_children_leave_out_version_control(source):
    assert ".git" not in [entry.name for entry in source.children("")]
