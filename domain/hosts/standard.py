"""What the Agent Plugins 1.0.0 standard requires of a manifest and of its MCP servers."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

from plugbay.domain.components import Fault, Flaw, Server, Source
from plugbay.domain.files import contained
from plugbay.domain.json_value import as_object
from plugbay.domain.package import Plugin

SCHEMA_PREFIX = "https://agent-plugins.org/schemas/"
PLUGIN_SCHEMA = f"{SCHEMA_PREFIX}1.0.0/plugin.schema.json"
MCP_SCHEMA = f"{SCHEMA_PREFIX}1.0.0/mcp.schema.json"
CODEX_EXTENSION = "com.openai"

_TYPED_FIELDS = (
    "version",
    "description",
    "author",
    "homepage",
    "repository",
    "license",
    "keywords",
)
MANIFEST_FIELDS = ("$schema", "name", *_TYPED_FIELDS, "extensions")

_NAME = re.compile(r"(?!.*(?:--|\.\.))[a-z0-9](?:[a-z0-9.-]{0,62}[a-z0-9])?")
_REMOTE_KEYS = ("type", "url", "headers")
_SERVER_KEYS = {
    "stdio": ("type", "command", "args", "env", "cwd"),
    "streamable-http": _REMOTE_KEYS,
    "sse": _REMOTE_KEYS,
}
_CWD = re.compile(r"\./(.*)|\$\{PLUGIN_(?:ROOT|DATA)\}(?:/(.*))?", re.DOTALL)
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_HEADER_VALUE = re.compile(r"[^\x00-\x08\x0a-\x1f\x7f]*")


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def manifest_violations(plugin: Plugin) -> Iterator[Fault]:
    """What rejects a package, apart from its `$schema` and the grammar of its name."""

    def violation(message: str, *steps: str) -> Fault:
        return Fault(Flaw.SHAPE, message, plugin.origin.at(*steps))

    if not plugin.name:
        yield violation("`name` must be a non-empty string", "name")
    yield from (each for each in plugin.faults if each.key_under(plugin.origin) in _TYPED_FIELDS)
    for key in _TYPED_FIELDS:
        if plugin.fields.get(key, "") is None:
            yield violation(f"`{key}` must not be null", key)
    for key in as_object(plugin.fields.get("author")):
        if key not in ("name", "email", "url"):
            yield violation(f"`author` must not have the key `{key}`", "author", key)
    for key, value in as_object(plugin.fields.get("extensions")).items():
        if not isinstance(value, Mapping):
            yield violation(f"`extensions.{key}` must be an object", "extensions", key)


def mcp_file_violation(source: Source[Server]) -> str | None:
    """Why all of `mcp.json` is switched off."""
    content = as_object(source.content)
    if source.faults:
        return source.faults[0].message
    if content.get("$schema") != MCP_SCHEMA:
        return f"`$schema` must be {MCP_SCHEMA}"
    if set(content) != {"$schema", "mcpServers"}:
        return "its keys must be exactly `$schema` and `mcpServers`"
    return None


def server_violation(server: Server) -> str | None:
    """Why one server is skipped."""
    if server.faults:
        return server.faults[0].message
    if "type" not in server.fields or server.transport not in _SERVER_KEYS:
        return f"`type` must be one of {', '.join(_SERVER_KEYS)}"
    for key in server.fields:
        if key not in _SERVER_KEYS[server.transport]:
            return f"a {server.transport} server cannot have `{key}`"
    if server.transport == "stdio":
        return _local_violation(server)
    return _url_violation(server.url or "") or _header_violation(server.headers)


def _local_violation(server: Server) -> str | None:
    if not server.argv:
        return "`command` must be a non-empty string"
    command = server.argv[0]
    is_bundled = command.startswith("./") and contained(command)
    if not is_bundled and re.search(r"[\s/\\]|\$\{", command):
        return "`command` must be one bare program name, or a `./` path inside the plugin"
    if server.cwd is not None and not _is_legal_cwd(server.cwd):
        return "`cwd` must stay under `./`, `${PLUGIN_ROOT}` or `${PLUGIN_DATA}`"
    if server.env.keys() & {"PLUGIN_ROOT", "PLUGIN_DATA"}:
        return "`env` must not set PLUGIN_ROOT or PLUGIN_DATA"
    return None


def _is_legal_cwd(cwd: str) -> bool:
    found = _CWD.fullmatch(cwd)
    if not found:
        return False
    return contained(posixpath.normpath(f"./{found[1] or found[2] or ''}")) is not None


def _url_violation(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "`url` is malformed"
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return "`url` must be an absolute HTTP or HTTPS address"
    if "@" in parts.netloc or "#" in url:
        return "`url` must have no user information or fragment"
    if parts.scheme == "http" and not _is_loopback(parts.hostname):
        return "`url` may use plain HTTP only for a loopback host"
    return None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _header_violation(headers: Mapping[str, str]) -> str | None:
    for name, value in headers.items():
        if not (_HEADER_NAME.fullmatch(name) and _HEADER_VALUE.fullmatch(value)):
            return f"the header `{name}` is not a legal HTTP field"
    if len({name.lower() for name in headers}) < len(headers):
        return "two header names differ only in case"
    return None
