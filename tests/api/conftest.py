import pytest

from plugbay import Store
from tests.support.packages import write


@pytest.fixture
def store(plugbay):
    """The store of the `plugbay` fixture, from Python."""
    return Store(plugbay.store, cwd=plugbay.cwd)


@pytest.fixture
def install(store, tmp_path):
    def run(files, name="demo", *, approve=True, **options):
        plugin = store.install(write(tmp_path / "sources" / name, files), **options)
        if approve:
            store.approve(plugin.id)
        return plugin

    return run
