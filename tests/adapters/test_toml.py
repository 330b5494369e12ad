import pytest

from plugbay.adapters.toml import parse_toml
from plugbay.domain.limits import TOML_KEY_PARTS

LONGEST = ".".join("a" * TOML_KEY_PARTS)
TOO_LONG = f"{LONGEST} . 'b'"


@pytest.mark.parametrize("text", ["%s = 1", "[%s]", "a = {%s = 1}", 'b = """#""""\n%s = 1'])
def test_a_key_has_a_limit(text):
    assert parse_toml(text % LONGEST)
    with pytest.raises(ValueError, match=f"more than {TOML_KEY_PARTS} parts"):
        parse_toml(text % TOO_LONG)


@pytest.mark.parametrize("text", ['a = "\\"%s"', 'a = """\n%s"""', "a = '''\n%s '''", "a = 1 # %s"])
def test_text_is_no_key(text):
    assert list(parse_toml(text % TOO_LONG)) == ["a"]
