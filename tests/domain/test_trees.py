from contextlib import nullcontext

import pytest

from plugbay.domain.store.changes import capability_changes, file_changes, patch
from plugbay.domain.store.trees import MUSE_RULES, OPEN_RULES, Link, Tree, TreeFile, TreeRefused

SCRIPT = TreeFile("run.sh", False, 2, "a" * 64)


def tree(*files, empty=()):
    return Tree(files, empty, "the same for all")


def test_the_digest_covers_paths_bytes_modes_and_empty_folders():
    trees = [
        tree(),
        tree(SCRIPT),
        tree(SCRIPT._replace(path="other.sh")),
        tree(SCRIPT._replace(sha256="b" * 64)),
        tree(SCRIPT._replace(executable=True)),
        tree(SCRIPT, empty=("skills",)),
    ]
    assert len({each.digest for each in trees}) == len(trees)


@pytest.mark.parametrize(
    ("levels", "count", "size", "refusal"),
    [
        (16, 4096, 2**31, None),
        (17, 1, 0, "deeper than 16"),
        (1, 4097, 0, "more than 4096"),
        (1, 1, 2**31 + 1, "larger than 2048 MiB"),
    ],
)
def test_muse_limits(levels, count, size, refusal):
    with pytest.raises(TreeRefused, match=refusal) if refusal else nullcontext():
        MUSE_RULES.check_entry("/".join("d" * levels), count, size)


@pytest.mark.parametrize("link", Link)
@pytest.mark.parametrize("rules", [MUSE_RULES, OPEN_RULES], ids=["muse", "others"])
def test_only_an_inner_link_passes_and_not_for_muse(rules, link):
    passes = rules is OPEN_RULES and link is Link.INSIDE
    with nullcontext() if passes else pytest.raises(TreeRefused, match="`docs/link`"):
        rules.check_link("docs/link", link)


def test_capability_changes():
    old, new = {"a": "1", "b": "1", "c": "1"}, {"b": "1", "c": "2", "d": "1"}
    assert capability_changes(old, new) == (("removed", "a"), ("changed", "c"), ("added", "d"))


EDITED = SCRIPT._replace(sha256="b" * 64)
HEADERS = ["--- a/run.sh", "+++ b/run.sh", "@@ -1 +1 @@"]
PATCHES = {
    "mode alone": (
        SCRIPT._replace(executable=True),
        b"a\n",
        ["old mode 100644", "new mode 100755"],
    ),
    "text": (EDITED, b"b\n", [*HEADERS, "-a", "+b"]),
    "a CR stays in its line": (EDITED, b"b\rc\n", [*HEADERS, "-a", "+b\rc"]),
    "last line": (EDITED, b"a", [*HEADERS, "-a", "+a", "\\ No newline at end of file"]),
    "binary": (EDITED, b"\0", ["Binary files a/run.sh and b/run.sh differ"]),
    "large": (EDITED, None, ["Files a/run.sh and b/run.sh differ, and are too large to show"]),
}


@pytest.mark.parametrize(("new", "content", "lines"), PATCHES.values(), ids=list(PATCHES))
def test_patch(new, content, lines):
    (change,) = file_changes(tree(SCRIPT), tree(new))
    assert list(patch(change, b"a\n", content)) == ["diff --git a/run.sh b/run.sh", *lines]
