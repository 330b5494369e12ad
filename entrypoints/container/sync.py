"""Syncing, wired over a project's services and those that deploy."""

from dependency_injector import containers, providers

from plugbay.application.teams.edit import Editor
from plugbay.application.teams.entries import Entries
from plugbay.application.teams.pending import PendingReviews
from plugbay.application.teams.plan import SyncPlanner
from plugbay.application.teams.rollout import Rollout
from plugbay.application.teams.sync import Syncer
from plugbay.container.deploy import deploy_services
from plugbay.container.store import StoreServices
from plugbay.container.teams import team_services


class SyncServices(containers.DeclarativeContainer):
    store = providers.DependenciesContainer()
    team = providers.DependenciesContainer()
    deploy = providers.DependenciesContainer()
    frozen = providers.Dependency(bool)
    offline = providers.Dependency(bool)

    planner = providers.Singleton(SyncPlanner, team.resolver, store.inventory, frozen, offline)
    pending = providers.Singleton(PendingReviews, store.project, store.records, store.verifier)
    rollout = providers.Singleton(
        Rollout, store.project, store.records, deploy.deployer, deploy.hosts
    )
    syncer = providers.Singleton(
        Syncer,
        store.project,
        team.files,
        store.records,
        store.workspaces,
        team.surveyor,
        planner,
        pending,
        store.installer,
        store.reviewer,
        store.collector,
        rollout,
    )
    entries = providers.Singleton(
        Entries, store.paths, team.checkouts, store.marketplaces, team.resolver
    )
    editor = providers.Singleton(Editor, team.files, entries, team.surveyor, team.locker, syncer)


def sync_services(
    store: StoreServices, frozen: bool = False, offline: bool = False
) -> SyncServices:
    team, deploy = team_services(store, offline), deploy_services(store)
    return SyncServices(store=store, team=team, deploy=deploy, frozen=frozen, offline=offline)
