"""The plugins that are in force for an agent at this moment."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from plugbay.application.inventory import Inventory
from plugbay.application.runtime.sites import site_of
from plugbay.application.verify import Verified, Verifier
from plugbay.domain.components import Document, Hook, Server
from plugbay.domain.installs import CacheInvalid, UnknownPlugin
from plugbay.domain.launch import Site
from plugbay.domain.reviewable import of_hook, of_server


@dataclass(frozen=True, slots=True)
class ActivePlugin:
    site: Site
    skills: tuple[Document, ...]
    commands: tuple[Document, ...]
    hooks: tuple[Hook, ...]  # only those approved
    servers: tuple[Server, ...]  # only those approved


@dataclass(frozen=True, slots=True)
class Active:
    plugins: tuple[ActivePlugin, ...]  # by id
    problems: tuple[str, ...]  # why an enabled plugin is not among them


@dataclass(frozen=True, slots=True)
class ActivePlugins:
    inventory: Inventory
    verifier: Verifier

    def __call__(self, environ: Mapping[str, str], only: Collection[str] | None = None) -> Active:
        """Each is checked against its digest. One that fails does not take the others down."""
        plugins: list[ActivePlugin] = []
        problems = []
        for plugin in sorted(set(self.inventory.ids() if only is None else only)):
            try:
                install = self.inventory.find(plugin)
                if install.enabled:
                    plugins += _in_force(self.verifier.verify(install), environ)
            except (CacheInvalid, UnknownPlugin) as error:
                problems.append(error.message)
        return Active(tuple(plugins), tuple(problems))


def _in_force(verified: Verified, environ: Mapping[str, str]) -> Iterator[ActivePlugin]:
    assessment, approved = verified.assessment, verified.approved
    when = (assessment.plugin and assessment.plugin.when) or {}
    if verified.contributes and all(environ.get(name) == value for name, value in when.items()):
        loads = assessment.loads
        yield ActivePlugin(
            site_of(verified, assessment),
            loads.skills,
            loads.commands,
            tuple(hook for hook in loads.hooks if of_hook(hook).fingerprint in approved),
            tuple(each for each in loads.servers if of_server(each).fingerprint in approved),
        )
