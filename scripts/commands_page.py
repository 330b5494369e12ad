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
Piped rows are TAB-separated; `doctor` and `codex-conformance` pipe JSON. Colour and progress appear
only on a terminal, and `NO_COLOR` turns colour off. `plugbay -C DIR` runs in another folder.

| Exit code | Meaning |
|---|---|
| 0 | Success |
| 1 | Failure. Also a usage error of {usage_is_1} |
| 2 | A usage error of any other command; else what the command's section says |
| 130, 141 | Ctrl-C; a closed pipe |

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
    commands = list(leaves(root))
    names = (each.info_name for each in commands if getattr(each.command, "usage_exit", 0) == 1)
    introduction = _INTRODUCTION.format(usage_is_1=", ".join(f"`{name}`" for name in names))
    return introduction + "".join(map(section, commands))


def _cell(text: str) -> str:
    return text.replace("|", r"\|")


if __name__ == "__main__":
    print(page(), end="")
