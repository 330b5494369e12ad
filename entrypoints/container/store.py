"""The store's services, wired for one command."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime

from dependency_injector import containers, providers

from plugbay.adapters.catalogs.registry import CATALOG_FORMATS
from plugbay.adapters.git.repositories import GitRepositories
from plugbay.adapters.paths import LocalPaths
from plugbay.adapters.projects import project_at
from plugbay.adapters.store.copies import CopyFolders
from plugbay.adapters.store.database import Database
from plugbay.adapters.store.layout import Layout
from plugbay.adapters.store.records import SqliteRecords
from plugbay.adapters.store.scratch import Scratch
from plugbay.adapters.store.snapshots import SnapshotFolders
from plugbay.adapters.store.trees import FolderTrees
from plugbay.application.ports.store import Observer, Reconciler
from plugbay.application.store.collect import Collector
from plugbay.application.store.fetch import Fetcher
from plugbay.application.store.install import Installer
from plugbay.application.store.install_sources import InstallSources
from plugbay.application.store.inventory import Inventory
from plugbay.application.store.lifecycle import Lifecycle
from plugbay.application.store.marketplaces import Marketplaces
from plugbay.application.store.prepare import Preparer
from plugbay.application.store.review import Reviewer
from plugbay.application.store.shelves import Shelves
from plugbay.application.store.trust import Workspaces
from plugbay.application.store.update import Differ, UpdatePlanner, Updater
from plugbay.application.store.verify import Verifier
from plugbay.container.inventory import AnyPath
from plugbay.container.packages import package_reader
from plugbay.domain.store.scopes import InstallKey, Scope


class _Unobserved:
    interactive = False

    def progress(self, text: str) -> None: ...

    def notice(self, text: str) -> None: ...


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def _reconciler(store: "StoreServices") -> Reconciler:
    """Most commands touch no deployment, and then import nothing of deploying."""

    def reconcile(changed: Sequence[InstallKey]) -> None:
        if any(store.records().deployments(key.plugin) for key in changed):
            from plugbay.container.deploy import deploy_services

            deploy_services(store).reconciler()(changed)

    return reconcile


class StoreServices(containers.DeclarativeContainer):
    __self__: providers.Self["StoreServices"] = providers.Self()
    layout = providers.Dependency(Layout)
    project = providers.Dependency(Scope)
    database = providers.Dependency(Database)
    scratch = providers.Dependency(Scratch)
    observer: providers.Provider[Observer] = providers.Dependency()

    clock = providers.Object(_now)
    reader = providers.Singleton(package_reader)
    records = providers.Singleton(SqliteRecords, database)
    copies = providers.Singleton(CopyFolders, layout, scratch)
    trees = providers.Singleton(FolderTrees, layout, scratch)
    snapshots = providers.Singleton(SnapshotFolders, database, scratch)
    paths = providers.Singleton(LocalPaths)
    git = providers.Singleton(GitRepositories, scratch, observer)
    reconciler: providers.Provider[Reconciler] = providers.Singleton(_reconciler, __self__)

    inventory = providers.Singleton(Inventory, records, copies, project)
    verifier = providers.Singleton(Verifier, inventory, records, copies, trees, reader)
    workspaces = providers.Singleton(Workspaces, records, reconciler)
    collector = providers.Singleton(Collector, records, copies, snapshots)
    preparer = providers.Singleton(Preparer, reader, trees)
    shelves = providers.Singleton(Shelves, providers.Object(CATALOG_FORMATS), reader, paths, git)
    marketplaces = providers.Singleton(
        Marketplaces, records, snapshots, shelves, preparer, trees, paths, clock
    )
    fetcher = providers.Singleton(Fetcher, preparer, marketplaces, snapshots, shelves, paths, git)
    installer = providers.Singleton(Installer, inventory, records, copies, reconciler, clock)
    install_sources = providers.Singleton(InstallSources, fetcher, workspaces, paths)
    planner = providers.Singleton(UpdatePlanner, inventory, verifier, fetcher, records, copies)
    updater = providers.Singleton(Updater, installer, marketplaces)
    differ = providers.Singleton(Differ, copies)
    reviewer = providers.Singleton(Reviewer, inventory, verifier, records, reconciler, clock)
    lifecycle = providers.Singleton(
        Lifecycle, inventory, records, copies, collector, reconciler, clock
    )


@contextmanager
def open_store(
    home: AnyPath | None = None,
    cwd: AnyPath = ".",
    observer: Observer | None = None,
    read_only: bool = False,
) -> Iterator[StoreServices]:
    """Staged copies and fetched repositories last until the block ends."""
    layout = Layout.at(home)
    with closing(Database(layout, read_only)) as database, closing(Scratch(layout)) as scratch:
        yield StoreServices(
            layout=layout,
            project=project_at(cwd),
            database=database,
            scratch=scratch,
            observer=observer or _Unobserved(),
        )
