"""Git for a command that was told to stay off the network."""

from plugbay.application.ports.sources import Checkout
from plugbay.domain.errors import PlugbayError
from plugbay.domain.sources import Repository


class OfflineGit:
    def checkout(self, repository: Repository) -> Checkout:
        raise PlugbayError(
            "plugin-source-unavailable",
            f"it is not in the store, and `--offline` forbids fetching {repository}",
            hint="Run the command once without `--offline`.",
        )
