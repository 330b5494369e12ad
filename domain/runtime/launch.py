"""How a host starts a plugin's hook or server: the arguments, the environment, the directory."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from plugbay.domain.components import Hook, Server
from plugbay.domain.errors import PlugbayError
from plugbay.domain.files import path_arguments
from plugbay.domain.json_value import as_list, as_object, as_text
from plugbay.domain.package import Format
from plugbay.domain.store.installs import is_muse

_INHERITED = (
    *("HOME", "PATH", "USER", "LOGNAME", "TMPDIR", "TEMP", "TMP"),
    *("SHELL", "LANG", "LC_ALL", "TERM"),
)
_PLACEHOLDER = re.compile(r"\$\{([A-Za-z_][\w.]*)(?::-([^{}]*))?\}")


@dataclass(frozen=True, slots=True)
class Launch:
    """A process to start, with no shell around it and no variables but these."""

    argv: tuple[str, ...]
    env: Mapping[str, str] = field(repr=False)
    cwd: str


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A server to connect to."""

    url: str
    transport: str  # `http` is streamable HTTP
    headers: Mapping[str, str] = field(repr=False)


@dataclass(frozen=True, slots=True)
class ServerSpec:
    plugin: str
    id: str
    target: Launch | Endpoint

    @property
    def name(self) -> str:
        return f"plugin:{self.plugin}:{self.id}"

    def tool_name(self, tool: str) -> str:
        """The name under which the model, hooks and permission rules know one of its tools."""
        return re.sub(r"[^A-Za-z0-9_]", "_", f"mcp__plugin_{self.plugin}_{self.id}__{tool}")


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The agent's side of a launch."""

    cwd: str
    environ: Mapping[str, str] = field(repr=False)
    session_id: str | None = None


@dataclass(frozen=True, slots=True)
class Site:
    """The plugin's side: where it is installed, and for which host."""

    plugin: str
    host: str
    format: str  # of the manifest that declares its servers
    root: str
    data_dir: str
    options: Mapping[str, str] = field(default_factory=dict)  # the defaults of `userConfig`

    @property
    def locations(self) -> dict[str, str]:
        return {
            **dict.fromkeys(("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"), self.root),
            **dict.fromkeys(("PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"), self.data_dir),
        }

    @property
    def for_claude(self) -> bool:
        return self.host == "claude"


def expanded(text: str, values: Mapping[str, str]) -> str:
    """Fill each `${NAME}` that has a value, in one pass. The rest stay as written."""
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)


def hook_launch(hook: Hook, site: Site, around: Surroundings) -> Launch:
    env = _environment(site, around)
    if site.host == "muse-1.4" and around.session_id:
        env |= dict.fromkeys(("MUSE_SESSION_ID", "MUSE_THREAD_ID"), around.session_id)
    if hook.shell is None:
        argv = _native_argv(hook, site)
    elif hook.args is not None:
        values = _claude_values(site, around)
        argv = tuple(expanded(word, values) for word in (hook.shell, *hook.args))
    else:
        shell = None if site.for_claude else env.get("SHELL")
        argv = (shell or "/bin/sh", "-c", hook.shell)
    return Launch(argv, env, around.cwd)


def server_launch(server: Server, site: Site, around: Surroundings) -> Launch | Endpoint:
    def fill(text: str) -> str:
        return _filled(text, server, site, around)

    if server.url is not None and not server.argv:
        transport = server.transport if server.transport in ("sse", "ws") else "http"
        headers = {name: fill(value) for name, value in server.headers.items()}
        if _reads_environment(site):
            headers |= _secret_headers(server, around)
        return Endpoint(fill(server.url), transport, headers)
    env = _forwarded(server, site, around) | _environment(site, around)
    env |= {name: fill(value) for name, value in server.env.items()}
    if around.session_id:
        env["MUSE_SESSION_ID"] = around.session_id
    if site.format == Format.NATIVE:
        return Launch(_native_argv(server, site), env, around.cwd)
    cwd = _server_directory(server, site)
    directory = posixpath.normpath(posixpath.join(site.root, fill(cwd))) if cwd else around.cwd
    return Launch(tuple(map(fill, server.argv)), env, directory)


def _environment(site: Site, around: Surroundings) -> dict[str, str]:
    names = (*_INHERITED, "PROVENANCE_PROVIDER_SCOPE") if site.host == "muse-1.4" else _INHERITED
    return {
        **{name: around.environ[name] for name in names if name in around.environ},
        **site.locations,
        **({"CLAUDE_PROJECT_DIR": around.cwd} if site.for_claude else {}),
        "MUSE_PLUGIN_ID": site.plugin,
        "MUSE_PLUGIN_ROOT": site.root,
        "MUSE_PLUGIN_DATA_DIR": site.data_dir,
    }


def _native_argv(declared: Hook | Server, site: Site) -> tuple[str, ...]:
    """Only the first path is pointed at the installed copy."""
    argv = list(declared.argv)
    if declared.files:
        argv[path_arguments(argv)[0]] = posixpath.join(site.root, declared.files[0].path)
    return tuple(argv)


def _claude_values(site: Site, around: Surroundings) -> dict[str, str]:
    options = {f"user_config.{key}": value for key, value in site.options.items()}
    return site.locations | options | {"CLAUDE_PROJECT_DIR": around.cwd}


def _reads_environment(site: Site) -> bool:
    """Whether a server's definition may name the user's variables, natively or once deployed."""
    return not is_muse(site.host) and site.format not in (Format.NATIVE, Format.AGENT_PLUGINS)


def _filled(text: str, server: Server, site: Site, around: Surroundings) -> str:
    if site.format == Format.NATIVE:
        return text
    if not _reads_environment(site):
        return expanded(text, site.locations)
    values = {**around.environ, **_claude_values(site, around)}

    def value(found: re.Match[str]) -> str:
        if (known := values.get(found[1], found[2])) is None:
            raise _unset(server, found[1])
        return known

    return _PLACEHOLDER.sub(value, text)


def _forwarded(server: Server, site: Site, around: Surroundings) -> dict[str, str]:
    """Claude Code gives a server its whole environment; Codex, the names in `env_vars`."""
    if site.for_claude:
        return dict(around.environ)
    named = as_list(server.fields.get("env_vars")) if _reads_environment(site) else ()
    return {name: value for name, value in around.environ.items() if name in named}


def _secret_headers(server: Server, around: Surroundings) -> dict[str, str]:
    """Those that Codex's keys take from the environment."""
    headers = {
        header: around.environ[variable]
        for header, variable in as_object(server.fields.get("env_http_headers")).items()
        if isinstance(variable, str) and variable in around.environ
    }
    if variable := as_text(server.fields.get("bearer_token_env_var")):
        if variable not in around.environ:
            raise _unset(server, variable)
        headers["Authorization"] = f"Bearer {around.environ[variable]}"
    return headers


def _server_directory(server: Server, site: Site) -> str | None:
    """Relative to the plugin's root. None stands for the agent's own directory."""
    if site.format == Format.AGENT_PLUGINS:
        return server.cwd or "."
    return None if site.for_claude and site.format == Format.CLAUDE else server.cwd


def _unset(server: Server, name: str) -> PlugbayError:
    is_option = name.startswith("user_config.")
    return PlugbayError(
        "server-variable-unset",
        f"MCP server `{server.id}` needs `{name}`, which has no value",
        hint="Give the option a `default`." if is_option else f"Set {name} in the environment.",
    )
