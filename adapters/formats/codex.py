"""Codex's format. A declared path replaces the default."""

from dataclasses import replace

from plugbay.adapters.formats import foreign, readers
from plugbay.adapters.formats.readers import declared
from plugbay.adapters.formats.readers.extras import keyed_extras, listed_extras
from plugbay.application.ports.packages import PackageSource
from plugbay.domain.components import Components
from plugbay.domain.package import MANIFESTS, Format, Plugin

_LISTED_FAMILIES = ("tools", "agents", "outputStyles", "settings", "developerPrompts")


def read(source: PackageSource, path: str = MANIFESTS[Format.CODEX]) -> Plugin:
    plugin = foreign.read_manifest(source, Format.CODEX, path)
    defaults = readers.defaults(source)
    hooks = declared(source, plugin, "hooks", readers.hooks_at, readers.hooks_in)
    servers = declared(source, plugin, "mcpServers", readers.servers_at, readers.servers_in)
    components = Components(
        skills=declared(source, plugin, "skills", readers.skills_at) or defaults.skills,
        commands=declared(source, plugin, "commands", readers.markdown_at) or defaults.commands,
        hooks=hooks or defaults.hooks,
        servers=servers or defaults.servers,
        extras=(
            *keyed_extras(source, plugin.fields, plugin.origin, ["apps"]),
            *listed_extras(source, plugin.fields, plugin.origin, _LISTED_FAMILIES),
        ),
    )
    return replace(plugin, components=components)
