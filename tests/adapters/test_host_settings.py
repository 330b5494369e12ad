"""Adding to a user's settings and taking it away again gives the same bytes."""

import json
import tomllib

import pytest

from plugbay.adapters.hosts.json_edit import rewritten
from plugbay.adapters.hosts.toml_edit import set_switches
from plugbay.domain.errors import PlugbayError

JSON_TEXTS = [
    "{}\n",
    '{"a":1,"on":{"x":false}}',
    '\ufeff{\r\n\t"on" : { "x": true } ,\r\n\t"b": [1,\r\n2.50], "c": "}\\u00e9"\r\n}\r\n',
    '{\n    "on": {}\n}\n\n',
]
TOML_TEXTS = [
    "# only a comment\n",
    'model = "m"',
    "\ufeff# é\r\n[tui]\r\nx = 1  # why\r\n\r\n",
    '[plugins."x@y"]\nenabled = false\n\n# about tui\n[tui]\n',
    '[plugins."x@y"]\nenabled = false\n[tui]\n[plugins."z@y"]\nenabled = true\n# end\n',
    '[plugins]\n"x@y" = { enabled = true }\n',
    'plugins."x@y".enabled = true\nmodel = "m"\n',
]


@pytest.mark.parametrize("text", JSON_TEXTS)
def test_json(text):
    before = json.loads(text.removeprefix("\ufeff"))
    wanted = {"new": {"k": [1]}} | before | {"on": before.get("on", {}) | {"ours": True}}
    changed = rewritten(text, wanted)
    assert json.loads(changed.removeprefix("\ufeff")) == wanted
    assert rewritten(changed, before) == text


@pytest.mark.parametrize("text", TOML_TEXTS)
def test_toml(tmp_path, text):
    path, ids = tmp_path / "config.toml", ("a@plugbay", "b.c@plugbay")
    path.write_bytes(text.encode())
    for enabled in (True, False):
        set_switches(str(path), dict.fromkeys(ids, enabled))
        plugins = tomllib.loads(path.read_text("utf-8-sig"))["plugins"]
        assert [plugins[id] for id in ids] == [{"enabled": enabled}] * 2
    for id in ids:
        set_switches(str(path), {id: None})
    assert path.read_bytes().decode() == text


def test_a_switch_that_the_user_annotated_leaves_its_comments(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text('x = 1\n[plugins."a@plugbay"] # one\n# two\nenabled = true # three\n[tui]\n')
    set_switches(str(path), {"a@plugbay": None})
    assert path.read_text() == "x = 1\n# one\n# two\n# three\n[tui]\n"


def test_toml_that_cannot_take_a_table_is_left_alone(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text("plugins = {}")
    with pytest.raises(PlugbayError, match="left as it is"):
        set_switches(str(path), {"a@plugbay": True})
    assert path.read_text() == "plugins = {}"
