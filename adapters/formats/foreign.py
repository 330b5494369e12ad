"""What the Claude and Codex manifests have in common."""

from dataclasses import replace

from plugbay.adapters.formats import readers
from plugbay.adapters.formats.readers import Metadata, Shape
from plugbay.application.ports.packages import PackageSource
from plugbay.domain.package import Format, Plugin

_NATIVE_KEYS = ("schemaVersion", "compat", "capabilities")


class Author(Shape):
    name: str | None = None
    email: str | None = None
    url: str | None = None


class Published(Metadata):
    author: Author | None = None
    homepage: str | None = None
    repository: str | None = None
    license: str | None = None
    keywords: list[str] | None = None


def read_manifest(source: PackageSource, format: Format, path: str) -> Plugin:
    plugin = readers.read_manifest(source, format, path, Published)
    if not any(key in plugin.fields for key in _NATIVE_KEYS):
        return plugin
    from plugbay.adapters.formats import native

    return replace(plugin, as_native=native.read(source, path))
