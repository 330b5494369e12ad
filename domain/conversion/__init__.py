"""A package in another format, for its author to publish. The result holds no absolute path."""

from dataclasses import replace

from plugbay.domain.conversion import to_native, to_standard
from plugbay.domain.conversion.draft import Conversion, Draft, without_manifests
from plugbay.domain.deploy.deployments import Outcome
from plugbay.domain.hosts import host_named
from plugbay.domain.package import MANIFESTS, Format, Package, Plugin
from plugbay.domain.review.reviewable import ReviewKind
from plugbay.domain.translation.selection import select
from plugbay.domain.translation.targets import CLAUDE, CODEX, TARGETS
from plugbay.domain.translation.translation import Contents, translate

# The host whose rules say what a package of each format provides.
READERS = {
    Format.NATIVE: "muse-1.4",
    Format.CLAUDE: "claude",
    Format.CODEX: "codex",
    Format.AGENT_PLUGINS: "agent-plugins",
}


def convert(package: Package, contents: Contents, format: Format) -> Conversion:
    if target := TARGETS.get(format):
        selection = select(package, target)
        translation = translate(selection, contents)
        if target is CODEX:  # commands became skills, and Codex would only ignore the originals
            for command in selection.loads.commands:
                translation.kept.pop(command.file.path, None)
        widened = (
            each.allows for each in selection.reviewables if each.kind is ReviewKind.WIDENING
        )
        return Conversion(translation, tuple(translation.outcomes), tuple(widened))
    own = package.plugin(format)
    if own and not own.stray:
        draft = _as_written(package, own, contents, READERS[format])
    else:
        # Claude Code can express the most, so what it would be given is the starting point.
        writer = to_native if format is Format.NATIVE else to_standard
        draft = writer.draft(select(package, CLAUDE), contents)
    return Conversion(draft, tuple(draft.outcomes), tuple(draft.widened))


def _as_written(package: Package, own: Plugin, contents: Contents, reader: str) -> Draft:
    """The author has already said what the plugin is in this format."""
    kept = without_manifests(package, contents.paths) | {MANIFESTS[own.format]: own.manifest.path}
    rows = host_named(reader).assess(replace(package, plugins=(own,))).declarations
    outcomes = [
        Outcome(row.kind, row.local_id, row.local_id if row.supported else None, reason=row.reason)
        for row in rows
    ]
    return Draft(kept=kept, outcomes=outcomes)
