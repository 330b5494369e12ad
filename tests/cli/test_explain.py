from pathlib import Path

from plugbay.domain.codes import Code

MANUAL_PAGE = Path(__file__).parents[2] / "docs" / "codes.md"


def test_every_code_is_explained(plugbay):
    assert {row[0] for row in plugbay.ok("explain").rows} == set(Code)


def test_the_manual_is_current(plugbay):
    page = plugbay.ok("explain", "--markdown").out
    assert MANUAL_PAGE.read_text() == page, "run `make docs`"


def test_one_code(plugbay):
    explained = plugbay.ok("explain", "unquoted-variable", "--json").json
    assert set(explained) == {"code", "what", "why", "bad", "good"}
    assert f"Good:\n    {explained['good']}\n" in plugbay.ok("explain", "unquoted-variable").out


def test_a_misspelt_code(plugbay):
    result = plugbay("explain", "missing-scrip")
    assert result.code == 1
    assert "Did you mean `missing-script`?" in result.err
