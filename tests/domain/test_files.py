import pytest

from plugbay.domain.files import contained, path_arguments

PATHS = {
    "a/b": "a/b",
    "./a//b/": "a/b",
    "./": "",
    "a..b": "a..b",
    "a\\b": "a\\b",
    "a/../b": None,
    "/etc/passwd": None,
    "C:/x": None,
    "\\\\server\\x": None,
    "a\0b": None,
}


@pytest.mark.parametrize(("written", "plain"), PATHS.items())
def test_contained(written, plain):
    assert contained(written) == plain


ARGVS = {
    "a bare file name": (["sh", "run.sh"], []),
    "a relative path": (["sh", "hooks/run.sh", "data/x"], [1, 2]),
    "an option": (["tool", "--config=a/b"], []),
    "a dot starts only the program": ([".run", "."], [0]),
    "an absolute program": (["/bin/sh"], [0]),
    "a URL and a scoped package": (["npx", "@scope/name", "https://example.com/a"], []),
}


@pytest.mark.parametrize(("argv", "positions"), ARGVS.values(), ids=list(ARGVS))
def test_path_arguments(argv, positions):
    assert path_arguments(argv) == positions
