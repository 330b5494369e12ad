"""One set of rules per host. A host chooses among a package's manifests and says what it loads."""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from plugbay.domain.errors import PlugbayError

if TYPE_CHECKING:
    from plugbay.domain.assessment import Assessment
    from plugbay.domain.package import Package

DEFAULT_HOST = "muse"
DEPLOY_HOSTS = ("claude", "codex")  # those that `deploy` can give a plugin to

# Each host's name, then the module and attribute that hold its rules.
HOST_RULES = {
    "muse": ("muse", "MUSE_1_3"),
    "muse-1.4": ("muse", "MUSE_1_4"),
    "claude": ("claude", "CLAUDE"),
    "codex": ("codex", "CODEX"),
    "agent-plugins": ("agent_plugins", "AGENT_PLUGINS"),
}


class Host(Protocol):
    @property
    def name(self) -> str: ...

    def assess(self, package: "Package") -> "Assessment":
        """Judge the package as it stands."""


def host_named(name: str) -> Host:
    """Import the rules on first use: a command pays only for the hosts that it asks about."""
    if name not in HOST_RULES:
        raise PlugbayError(
            "unknown-host", f"unknown host `{name}`", hint=f"Use one of: {', '.join(HOST_RULES)}."
        )
    module, attribute = HOST_RULES[name]
    host: Host = getattr(import_module(f"{__name__}.{module}"), attribute)
    return host
