import os
from contextlib import closing
from pathlib import Path

import pytest

from plugbay.adapters.store.layout import Layout
from plugbay.adapters.store.scratch import Scratch
from plugbay.adapters.store.trees import FolderTrees
from plugbay.domain.store.trees import OPEN_RULES, TreeRefused
from tests.support.packages import write
from tests.support.store import contents


@pytest.fixture
def root(tmp_path):
    write(tmp_path, {"secret": "secret", "elsewhere/file": "text"})
    return write(tmp_path / "package", {"a/file": "text", "run": "#!/bin/sh\n", ".git/config": "x"})


@pytest.fixture
def trees(root):
    layout = Layout(root / "home")
    with closing(Scratch(layout)) as scratch:
        yield FolderTrees(layout, scratch)


def test_a_copy_has_the_bytes_and_modes_and_nothing_of_version_control(trees, root):
    copy = trees.stage(str(root), OPEN_RULES, {"new/file": b"added"})
    assert [(file.path, file.executable) for file in copy.tree.files] == [
        ("a/file", False),
        ("new/file", False),
        ("run", True),
    ]
    assert os.access(f"{copy.root}/run", os.X_OK)
    assert trees.digest(copy.root, OPEN_RULES, {}) == copy.tree


def test_a_store_inside_the_package_is_left_out(trees, root):
    first, second = (trees.stage(str(root), OPEN_RULES, {}) for _ in range(2))
    assert first.tree.files == second.tree.files


def test_trees_that_collide_in_muses_digest_differ_in_ours(trees, tmp_path):
    one = write(tmp_path / "one", {"a": "X", "b": "Y"})
    two = write(tmp_path / "two", {"a": b"X\xffb\x00Y"})
    first, second = (trees.digest(str(each), OPEN_RULES, {}) for each in (one, two))
    assert first.package_sha256 == second.package_sha256
    assert first.digest != second.digest


def test_an_inner_link_is_copied_as_its_target(trees, root):
    (root / "b").symlink_to("a")
    (root / "again").symlink_to(root / "run")
    copy = Path(trees.stage(str(root), OPEN_RULES, {}).root)
    assert not any(path.is_symlink() for path in copy.rglob("*"))
    assert (contents(copy)["b/file"], contents(copy)["again"]) == (b"text", b"#!/bin/sh\n")


@pytest.mark.parametrize(
    ("target", "problem"),
    [
        ("../../secret", "leaves the package"),
        ("../.git/config", "leaves the package"),
        ("nothing", "points at nothing"),
        ("link", "loops"),
        ("..", "loops"),
    ],
)
def test_other_links_are_refused_by_name(trees, root, target, problem):
    (root / "a/link").symlink_to(target)
    with pytest.raises(TreeRefused, match=f"`a/link` {problem}"):
        trees.stage(str(root), OPEN_RULES, {})


def replaced(path, make):
    path.rename(path.parent.parent / "moved")
    make(path)


CHANGES = {
    "becomes a link": lambda root: replaced(
        root / "a/file", lambda p: p.symlink_to("../../secret")
    ),
    "becomes a FIFO": lambda root: replaced(root / "a/file", os.mkfifo),
    "its folder becomes a link": lambda root: replaced(
        root / "a", lambda p: p.symlink_to("../elsewhere")
    ),
    "grows": lambda root: (root / "a/file").write_text("more text"),
    "vanishes": lambda root: (root / "a/file").unlink(),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=list(CHANGES))
def test_a_file_that_changes_between_the_scan_and_the_copy(root, tmp_path, change):
    class Meddling(Scratch):
        def path(self):
            change(root)
            return super().path()

    layout = Layout(tmp_path / "home")
    with closing(Meddling(layout)) as scratch, pytest.raises(TreeRefused, match="`a/file` changed"):
        FolderTrees(layout, scratch).stage(str(root), OPEN_RULES, {})
