"""Hooks and servers that load, and then cannot start."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Protocol

from plugbay.domain.assessment import Assessment
from plugbay.domain.checks import shell
from plugbay.domain.checks.shell import Run, Script
from plugbay.domain.checks.traits import Traits
from plugbay.domain.codes import Code
from plugbay.domain.components import Hook, Server
from plugbay.domain.diagnostics import Diagnostic, Origin
from plugbay.domain.files import Entry, Kind
from plugbay.domain.package import MANIFESTS, Format

# The name, and whether braces surround it and a fallback follows.
_VARIABLE = re.compile(r"\$(\{)?((?:[A-Z]+_)?PLUGIN_(?:ROOT|DATA(?:_DIR)?))\b(:?[-=+])?")
_ROOT_IT = 'Start the path with "${CLAUDE_PLUGIN_ROOT}/"; for a server in Codex, set "cwd": ".".'
_INSTALLED_LATER = re.compile(r"(?:^|/)(?:node_modules|\.?venv)/")


class Files(Protocol):
    def entry(self, path: str) -> Entry: ...

    def first_line(self, path: str) -> bytes:
        """As it is on disk, with its line end. Empty if the file cannot be read."""


def launch_findings(assessment: Assessment, traits: Traits, files: Files) -> Iterator[Diagnostic]:
    plugin = assessment.plugin
    format = plugin.format if plugin else traits.format
    fetches_binaries = plugin is not None and "binaries" in plugin.fields

    def judge(scripts: Iterable[Script], origin: Origin) -> Iterator[Diagnostic]:
        for script in scripts:
            if not (fetches_binaries and script.path.startswith("bin/")):
                yield from _script_findings(script, origin, traits, files)

    for hook in assessment.loads.hooks:
        origin = hook.origin.at("command")
        yield from _hook_variables(hook, origin, traits)
        yield from judge(_hook_scripts(hook, traits), origin)
    for server in (server for server in assessment.loads.servers if server.argv):
        if unexpanded := list(_server_variables(server, format, traits)):
            yield unexpanded[0]
        elif _starts_in_root(server, format, traits):
            yield from judge(shell.scripts_in_argv(server.argv, in_root=True), server.origin)
        elif not server.cwd or traits.format == Format.CLAUDE:
            yield from judge(_server_files(server), server.origin)


def _server_files(server: Server) -> Iterable[Script]:
    """Its scripts, and other arguments that are spelled as relative paths to files."""
    scripts = {script.path: script for script in shell.scripts_in_argv(server.argv)}
    if not any(map(shell.ROOT_VARIABLE.fullmatch, server.argv)):  # as in `--directory <root>`
        for path in (word.removeprefix("./") for word in server.argv[1:] if "/" in word):
            scripts.setdefault(path, Script(path, Run.BY_INTERPRETER, rooted=False))
    return scripts.values()


def _hook_scripts(hook: Hook, traits: Traits) -> Iterable[Script]:
    if hook.argv:
        return shell.scripts_in_argv(hook.argv, in_root=bool(hook.files))
    if not hook.shell or hook.fields.get("shell") == "powershell":
        return ()
    if hook.args is not None and traits.format == Format.CLAUDE:
        return shell.scripts_in_argv([hook.shell, *hook.args])
    return shell.scripts_in_line(hook.shell)


def _starts_in_root(server: Server, format: str, traits: Traits) -> bool:
    if format == Format.NATIVE:
        return bool(server.files)
    root = (server.cwd or "").rstrip("/") in (".", "${PLUGIN_ROOT}")
    if format == Format.AGENT_PLUGINS:
        return root or server.cwd is None
    return root and traits.format == Format.CODEX


def _script_findings(
    script: Script, origin: Origin, traits: Traits, files: Files
) -> Iterator[Diagnostic]:
    path, entry = script.path, files.entry(script.path)
    if not script.rooted:
        if entry.kind is Kind.FILE:
            message = f"`{path}` is in the plugin, but is looked for in the user's project"
            yield Diagnostic.warning(Code.RELATIVE_PATH, message, origin, _ROOT_IT)
    elif entry.kind is Kind.MISSING and not _INSTALLED_LATER.search(path):
        hint = "Correct the path, or commit the file."
        yield Diagnostic.error(Code.MISSING_SCRIPT, f"`{path}` does not exist", origin, hint)
    elif entry.linked and traits.drops_links:
        message = f"`{path}` is behind a symlink, which {traits.label} leaves out of its copy"
        yield Diagnostic.error(Code.MISSING_SCRIPT, message, origin, "Use a copy, not a link.")
    elif entry.kind is Kind.FILE and script.run is not Run.BY_INTERPRETER:
        if script.run is Run.DIRECTLY and not entry.executable:
            message = f"`{path}` is run directly, but is not executable"
            hint = "Run `chmod +x` on it and commit the mode, or start it through an interpreter."
            yield Diagnostic.error(Code.SCRIPT_NOT_EXECUTABLE, message, origin, hint)
        line = files.first_line(path)
        if line.startswith(b"#!") and line.endswith(b"\r\n"):
            message = f"the `#!` line of `{path}` ends with CRLF"
            hint = "Save it with LF line ends, and keep them with `eol=lf` in .gitattributes."
            yield Diagnostic.error(Code.CRLF_SHEBANG, message, Origin(entry.path), hint)


def _hook_variables(hook: Hook, origin: Origin, traits: Traits) -> Iterator[Diagnostic]:
    line = " ".join(hook.argv or (hook.shell or "", *(hook.args or ())))
    in_shell = not hook.argv or _is_shell(hook.argv)
    if name := _unset(line, traits.hook_variables if in_shell else ()):
        message = f"{traits.label} does not set `{name}` for hooks"
        hint = "Use ${CLAUDE_PLUGIN_ROOT} or ${CLAUDE_PLUGIN_DATA}, which every host sets."
        if not in_shell:
            message, hint = f"no shell expands `{name}` in an argv", "Write a relative path."
        yield Diagnostic.error(Code.UNEXPANDED_VARIABLE, message, origin, hint)
    elif hook.shell and hook.args is None and (name := shell.unquoted_root(hook.shell)):
        message = f"`{name}` is not quoted, so the hook fails where the path has a space"
        hint = f'Put the path in double quotes: "${{{name}}}/...".'
        yield Diagnostic.warning(Code.UNQUOTED_VARIABLE, message, origin, hint)


def _unset(line: str, known: Collection[str]) -> str | None:
    """A variable that is empty in a shell, unless the line shows that it expects as much."""
    uses = _VARIABLE.findall(line)
    if re.search(r"PLUGIN_\w+=|-[nz] ", line) or any(fallback for _, _, fallback in uses):
        return None
    return next((name for _, name, _ in uses if name not in known), None)


def _server_variables(server: Server, format: str, traits: Traits) -> Iterator[Diagnostic]:
    known = traits.server_variables.get(
        format, () if format in MANIFESTS else traits.hook_variables
    )
    in_shell = _is_shell(server.argv)
    exported = traits.hook_variables if format == Format.NATIVE else known
    values: dict[tuple[str | int, ...], str] = {
        ("command",): server.argv[0],
        **{("args", index): word for index, word in enumerate(server.argv[1:])},
        **{("env", key): value for key, value in server.env.items()},
        ("cwd",): server.cwd or "",
    }
    for steps, text in values.items():
        if in_shell and steps[0] == "args" and " " in text:
            name = _unset(text, exported)
        else:
            name = _left_as_written(text, known, fills_defaults=traits.format == Format.CLAUDE)
        if name:
            message = f"{traits.label} leaves `{name}` unexpanded in the MCP server `{server.id}`"
            hint = 'Write a `./` path, with "cwd": "." in a server file of Codex\'s own.'
            if known or format == Format.NATIVE:
                hint = f"Write ${{{known[0]}}}." if known else "Write a relative path."
            origin = server.origin.at(*steps)
            yield Diagnostic.error(Code.UNEXPANDED_VARIABLE, message, origin, hint)


def _left_as_written(text: str, known: Collection[str], *, fills_defaults: bool) -> str | None:
    for brace, name, fallback in _VARIABLE.findall(text):
        if not (brace and (fills_defaults if fallback else name in known)):
            return str(name)
    return None


def _is_shell(argv: tuple[str, ...]) -> bool:
    return argv[0].rpartition("/")[2] in shell.SHELLS
