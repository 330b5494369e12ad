"""The built-in formats."""

from importlib import import_module

from plugbay.application.ports.packages import ManifestFormat, PackageSource
from plugbay.domain.package import MANIFESTS, Format, Plugin


class BuiltIn:
    """Imports its module, and so builds its models, only when a package has its manifest."""

    def __init__(self, format: Format, module: str) -> None:
        self.manifest_path = MANIFESTS[format]
        self._module = f"plugbay.adapters.formats.{module}"

    def read(self, source: PackageSource) -> Plugin:
        plugin: Plugin = import_module(self._module).read(source)
        return plugin


BUILT_IN: tuple[ManifestFormat, ...] = (
    BuiltIn(Format.AGENT_PLUGINS, "agent_plugins"),
    BuiltIn(Format.NATIVE, "native"),
    BuiltIn(Format.CLAUDE, "claude"),
    BuiltIn(Format.CODEX, "codex"),
)
