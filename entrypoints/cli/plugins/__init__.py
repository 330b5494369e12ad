"""`plugbay plugins`: Muse's grammar, and the verbs that Plugbay adds to it."""

import click

from plugbay.cli.framework import Group, Listed

COMMANDS = {
    "validate": Listed("plugins.validate:validate", "Check a package without running it."),
}


@click.group("plugins", cls=Group, listed=COMMANDS, example="plugbay plugins install ./my-plugin")
def plugins() -> None:
    """Validate, install, review and update plugins."""
