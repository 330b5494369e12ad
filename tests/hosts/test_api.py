import os

from plugbay import Store
from tests.support.packages import native_files, write


def test_a_plugin_is_deployed_and_taken_back_from_python(plugbay, claude, monkeypatch):
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in plugbay.env.items():
        monkeypatch.setenv(name, value)
    store = Store(cwd=plugbay.cwd)
    store.install(write(plugbay.home / "demo", native_files()), host="claude")

    assert [result.action for result in store.deploy("claude")] == ["deployed"]
    assert "demo:greet" in claude.init()["skills"]
    assert [result.action for result in store.undeploy("claude", "demo")] == ["undeployed"]
    assert "demo:greet" not in claude.init()["skills"]
