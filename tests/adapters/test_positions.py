import pytest

from plugbay.adapters.directory import DirectorySource
from plugbay.adapters.positions import Positions
from plugbay.domain.diagnostics import Origin
from tests.support.packages import write

FILES = {
    "a.json": '\ufeff{\r\n  "é": "}, \\"b\\": [",\r\n  "b": [1, {"c": null}]\r\n}',
    "cut.json": '{"a": 1, "b": [',
    "s.md": "---\nname: s\ndescription: d\n---\nmodel: body\n",
}
CASES = {
    "a key": (Origin("a.json", ("b",)), (3, 3)),
    "inside an array": (Origin("a.json", ("b", 1, "c")), (3, 13)),
    "an absent key is its parent": (Origin("a.json", ("b", 1, "x")), (3, 12)),
    "a malformed file": (Origin("cut.json", ("b", 0)), (1, 10)),
    "front matter": (Origin("s.md", ("description",)), (3, 1)),
    "the body is not searched": (Origin("s.md", ("model",)), (1, 1)),
    "no file": (Origin(), (None, None)),
}


@pytest.mark.parametrize(("origin", "expected"), CASES.values(), ids=list(CASES))
def test_position(tmp_path, origin, expected):
    assert Positions(DirectorySource(write(tmp_path, FILES)))(origin)[:2] == expected
