"""The part of reading a manifest that every format shares."""

from collections.abc import Mapping

from pydantic import Field

from plugbay.adapters.formats.readers.shapes import (
    Shape,
    fit,
    json_file,
    repeated_keys,
    wrong_shape,
)
from plugbay.application.ports.packages import PackageSource
from plugbay.domain.diagnostics import Origin
from plugbay.domain.json_value import as_object, as_text
from plugbay.domain.package import Plugin


class Metadata(Shape):
    name: str | None = Field(None, description="The plugin's id.")
    version: str | None = Field(None, description="A label. It is never parsed or compared.")
    description: str | None = Field(None, description="What the plugin is for.")
    display_name: str | None = Field(None, description="The name shown to people.")


def read_manifest(
    source: PackageSource, format: str, path: str, model: type[Metadata] = Metadata
) -> Plugin:
    """A plugin with its metadata, fields and faults. Its components are the format's to add."""
    entry, origin = source.entry(path), Origin(path)
    fields, faults = json_file(source, path)
    if not isinstance(fields, Mapping):
        faults = faults or (wrong_shape(origin, "an object"),)
        return Plugin(format, entry, faults=faults, parsed=False)
    metadata, faults = fit(model, fields, origin)
    interface_name = as_text(as_object(fields.get("interface")).get("displayName"))
    return Plugin(
        format,
        entry,
        name=metadata.name,
        version=metadata.version,
        description=metadata.description,
        display_name=metadata.display_name or interface_name,
        repeated=repeated_keys(source, path),
        fields=fields,
        faults=faults,
    )
