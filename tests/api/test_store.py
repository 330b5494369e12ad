import pickle

import pytest

from plugbay import PlugbayError, Store, check, validate
from tests.support.packages import CLAUDE, NATIVE, native_files, skill, write


def statuses(store):
    return [review.status for review in store.reviews("demo")]


def test_validate_reports_and_does_not_raise(tmp_path):
    report = validate(write(tmp_path, native_files()))
    assert (report.valid, report.plugin.id, report.diagnostics) == (True, "demo", ())

    report = validate(write(tmp_path, {NATIVE: "{"}))
    assert (report.valid, report.plugin, len(report.diagnostics)) == (False, None, 1)


def test_check_takes_one_path_or_several_and_fails_for_the_hosts_named(tmp_path):
    folders = [write(tmp_path / name, native_files(name)) for name in ("a", "b")]
    assert [plugin.id for plugin in check(folders).plugins] == ["a", "b"]
    assert [plugin.id for plugin in check(tmp_path, exclude="a").plugins] == ["b"]
    assert (check(tmp_path).ok, check(tmp_path, "codex").ok) == (True, False)


def test_a_plugin_goes_through_its_life(store, install, tmp_path):
    first = install(native_files(), approve=False)
    assert (store.list(), store.diff("demo"), statuses(store)) == ((first,), "", ["review_needed"])
    assert store.approve("demo") == ("plugin:demo:hook:guard",)

    write(tmp_path / "sources" / "demo", native_files(script="exit 1"))
    assert "+exit 1\n" in store.diff("demo")
    assert store.update("demo").tree_digest != first.tree_digest
    assert statuses(store) == ["modified"]
    assert (store.rollback("demo"), statuses(store)) == (first, ["trusted_enabled"])

    write(tmp_path / "sources" / "demo", native_files(script="exit 3"))
    store.update("demo", approve=True)
    assert statuses(store) == ["trusted_enabled"]
    assert store.gc() > 0

    assert (store.disable("demo").active, store.enable("demo").active) == (False, True)
    store.remove("demo")
    assert store.list() == ()


def test_the_command_line_sees_the_same_store(plugbay, store, install):
    plugin = install(native_files())
    shown = plugbay.ok("plugins", "inspect", "demo", "--json").json
    assert shown["record"]["cache_path"] == plugin.path

    plugbay.ok("plugins", "reject", "demo")
    assert statuses(store) == ["trusted_disabled"]


def test_a_project_install_needs_trust(plugbay, store):
    folder = write(plugbay.cwd / "demo", native_files())
    with pytest.raises(PlugbayError, match="untrusted"):
        store.install(folder, scope="project")

    store.trust()
    assert store.install(folder, scope="project").scope == "project"
    store.trust(revoke=True)
    assert (store.inspect("demo").active, store.session().skills) == (False, ())


def test_installing_from_a_marketplace(store, tmp_path):
    def stock(*names):
        entries = [{"name": name, "source": f"./{name}"} for name in names]
        catalog = {"name": "m", "owner": {"name": "Tests"}, "plugins": entries}
        for name in names:
            write(tmp_path / "m" / name, {CLAUDE: {"name": name}, "skills/s/SKILL.md": skill("s")})
        return write(tmp_path / "m", {".claude-plugin/marketplace.json": catalog})

    store.add_marketplace("team", stock("a"))
    stock("a", "b")
    assert store.available() == ("a@team",)
    store.update_marketplace("team")
    plugin = store.install("b@team")
    store.remove_marketplace("team")
    assert (store.available(), store.list()) == ((), (plugin,))


FAILURES = {
    "unknown-plugin": lambda store, _: store.update("absent"),
    "unknown-scope": lambda store, _: store.list(scope="global"),
    "unknown-host": lambda store, folder: store.install(folder, host="emacs"),
    "missing-manifest": lambda store, folder: store.install(folder / "hooks"),
}


@pytest.mark.parametrize(("code", "act"), FAILURES.items(), ids=list(FAILURES))
def test_a_failure_is_an_error_with_a_code(store, tmp_path, code, act):
    with pytest.raises(PlugbayError) as raised:
        act(store, write(tmp_path / "demo", native_files()))
    assert raised.value.code == code


def test_an_error_can_cross_between_processes(tmp_path):
    with pytest.raises(PlugbayError) as raised:
        Store(tmp_path).install(tmp_path / "nothing")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy), vars(copy)) == (
        raised.type,
        str(raised.value),
        vars(raised.value),
    )
