"""`plugbay plugins`: Muse's grammar, and the verbs that Plugbay adds to it."""

import click

from plugbay.cli.framework import Group, Listed

COMMANDS = {
    "validate": Listed("plugins.validate:validate", "Check a package without running it."),
    "install": Listed("plugins.install:install", "Install a frozen copy of a plugin."),
    "list": Listed("plugins.listing:list_plugins", "List the installed plugins."),
    "inspect": Listed("plugins.inspect:inspect", "Show a plugin and what awaits review."),
    "approve": Listed("plugins.review:approve", "Allow what a plugin would run."),
    "reject": Listed("plugins.review:reject", "Keep it from running."),
    "hook": Listed("plugins.trials:hook", "Run one hook against a fixture."),
    "mcp": Listed("plugins.trials:mcp", "Start one MCP server and list its tools."),
    "enable": Listed("plugins.lifecycle:enable", "Switch a plugin back on."),
    "disable": Listed("plugins.lifecycle:disable", "Switch a plugin off."),
    "outdated": Listed("plugins.update:outdated", "List the plugins whose source has changed."),
    "diff": Listed("plugins.update:diff", "Show what an update would change."),
    "update": Listed("plugins.update:update", "Fetch a plugin afresh from its source."),
    "rollback": Listed("plugins.lifecycle:rollback", "Undo the last update."),
    "remove": Listed("plugins.lifecycle:remove", "Remove a plugin."),
    "gc": Listed("plugins.lifecycle:gc", "Delete the copies that nothing needs."),
    "marketplace": Listed("plugins.marketplace:marketplace", "Name catalogs to install from."),
}


@click.group("plugins", cls=Group, listed=COMMANDS, example="plugbay plugins install ./my-plugin")
def plugins() -> None:
    """Validate, install, review and update plugins."""
