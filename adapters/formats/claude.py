"""Claude Code's format. Declared skills, hooks and servers add to the defaults."""

from collections.abc import Iterator
from dataclasses import replace

from plugbay.adapters.formats import foreign, readers
from plugbay.adapters.formats.readers import declared
from plugbay.adapters.formats.readers.extras import keyed_extras
from plugbay.application.ports.packages import PackageSource
from plugbay.domain.components import Components, Extra
from plugbay.domain.json_value import as_object, as_text
from plugbay.domain.package import Format, Plugin

_EXTRA_KEYS = (
    "lspServers",
    "outputStyles",
    "workflows",
    "themes",
    "monitors",
    "settings",
    "userConfig",
    "channels",
    "binaries",
)
_DEPENDENCY_KEYS = ("dependencies", "requiredPlugins")


def read(source: PackageSource) -> Plugin:
    plugin = foreign.read_manifest(source, Format.CLAUDE)
    defaults = readers.defaults(source)
    commands = declared(source, plugin, "commands", readers.markdown_at)
    agents = declared(source, plugin, "agents", readers.markdown_at)
    hooks = declared(source, plugin, "hooks", readers.hooks_at, readers.hooks_in)
    servers = declared(source, plugin, "mcpServers", readers.servers_at, readers.servers_in)
    components = Components(
        skills=declared(source, plugin, "skills", readers.skills_at) + defaults.skills,
        commands=commands if "commands" in plugin.fields else defaults.commands,
        agents=agents if "agents" in plugin.fields else defaults.agents,
        hooks=hooks + defaults.hooks,
        servers=servers + defaults.servers,
        extras=(
            *keyed_extras(source, plugin, _EXTRA_KEYS),
            *_dependencies(plugin),
            *defaults.extras,
        ),
    )
    return replace(plugin, components=components)


def _dependencies(plugin: Plugin) -> Iterator[Extra]:
    for key in _DEPENDENCY_KEYS:
        value, origin = plugin.fields.get(key), plugin.origin.at(key)
        if isinstance(value, list):
            for index, entry in enumerate(value):
                name = as_text(entry) or as_text(as_object(entry).get("name")) or str(index)
                yield Extra(key, name, origin.at(index), entry)
        elif value:
            yield Extra(key, as_text(value) or key, origin, value)
