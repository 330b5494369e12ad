"""Looks at a store the way a user would."""

from pathlib import Path

from tests.support.packages import native_files, write

GUARD = "plugin:demo:hook:guard"


def installed(plugbay, name="demo", *, approved=False, **changes):
    """Install a native plugin with one skill and the hook `guard`, and give its source folder."""
    root = write(plugbay.cwd / name, native_files(name, **changes))
    plugbay.ok("plugins", "install", root)
    if approved:
        plugbay.ok("plugins", "approve", name)
    return root


def inspected(plugbay, name="demo", *options, **where):
    return plugbay.ok("plugins", "inspect", name, "--json", *options, **where).json


def statuses(plugbay, name="demo", *options, **where):
    rows = inspected(plugbay, name, *options, **where)["runtime_capabilities"]
    return {row["candidate"]["stable_id"]: row["status"] for row in rows}


def copy_of(plugbay, name="demo", *options, **where):
    return Path(inspected(plugbay, name, *options, **where)["record"]["cache_path"])


def error_of(plugbay, *arguments, **where):
    result = plugbay("plugins", *arguments, "--json", **where)
    assert result.code == 1, result
    return result.json["error"]


def contents(root):
    """Every path under a folder, with the bytes of the files."""
    return {str(p.relative_to(root)): p.is_file() and p.read_bytes() for p in root.rglob("*")}
