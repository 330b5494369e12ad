"""From a verified install to what a launch needs."""

from plugbay.application.verify import Verified
from plugbay.domain.assessment import Assessment
from plugbay.domain.json_value import as_object, canonical
from plugbay.domain.launch import Site
from plugbay.domain.package import Format


def site_of(verified: Verified, assessment: Assessment) -> Site:
    plugin = assessment.plugin  # Claude Code also takes a package with no manifest
    declared = as_object(plugin.fields.get("userConfig")) if plugin else {}
    defaults = {key: as_object(option).get("default") for key, option in declared.items()}
    return Site(
        plugin=verified.install.id,
        host=assessment.host,
        format=plugin.format if plugin else Format.CLAUDE,
        root=verified.copy.root,
        data_dir=verified.data_dir,
        options={
            key: value if isinstance(value, str) else canonical(value)
            for key, value in defaults.items()
            if value is not None
        },
    )
