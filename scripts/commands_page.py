"""Prints docs/commands.md, from the commands' own help."""

import inspect
from collections.abc import Iterator

import click

from plugbay.cli.root import plugbay

_SHARED_OPTIONS = ("--json", "--verbose")
_INTRODUCTION = """\
# Commands

<!-- Written by `make docs`. Edit the commands' help instead. -->

Every command takes `--json` for one JSON document, `-v` to log its steps to stderr, and `-h`.
Piped output is TAB-separated. Hints, colour and progress appear only on a terminal, and `NO_COLOR`
turns colour off. The exit code is 0 for success, 1 for failure and 2 for a usage error, unless a
command's page says otherwise.

| Variable | Meaning |
|---|---|
| `PLUGBAY_HOME` | The store. Default: the user's data directory |
| `PLUGBAY_HOST` | The default for `--host` in `plugins validate` and `plugins install` |
| `CLAUDE_CONFIG_DIR`, `CODEX_HOME` | Where each agent keeps its settings |
"""


def leaves(context: click.Context) -> Iterator[click.Context]:
    group = context.command
    if not isinstance(group, click.Group):
        yield context
        return
    for name in group.list_commands(context):
        if command := group.get_command(context, name):
            yield from leaves(click.Context(command, context, name))


def section(context: click.Context) -> str:
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    records = (
        option.get_help_record(context)
        for option in command.params
        if isinstance(option, click.Option) and option.opts[-1] not in _SHARED_OPTIONS
    )
    rows = [f"| `{_cell(flags)}` | {_cell(text)} |\n" for flags, text in filter(None, records)]
    table = "".join(["| Option | Meaning |\n|---|---|\n", *rows, "\n"]) if rows else ""
    example = getattr(command, "example", "")
    return (
        f"\n## {context.command_path.removeprefix('plugbay ')}\n\n`{usage}`\n\n"
        f"{inspect.cleandoc(command.help or '')}\n\n{table}```\n{example}\n```\n"
    )


def page() -> str:
    root = click.Context(plugbay, info_name="plugbay")
    return _INTRODUCTION + "".join(map(section, leaves(root)))


def _cell(text: str) -> str:
    return text.replace("|", r"\|")


if __name__ == "__main__":
    print(page(), end="")
