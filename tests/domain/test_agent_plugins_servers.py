import pytest

from plugbay.domain.hosts.standard import server_violation
from tests.support.values import server


def local(command="serve", **facts):
    return server(argv=(command,), keys={"type": "stdio"}, transport="stdio", **facts)


def remote(url, **facts):
    found = server(argv=(), transport="sse", url=url, **facts)
    found.fields.clear()
    found.fields.update(type="sse", url=url)
    return found


CASES = {
    "bare program": (local(), None),
    "bundled program with a space": (local("./my bin/serve"), None),
    "shell line": (local("node serve.js"), "`command`"),
    "program outside": (local("../serve"), "`command`"),
    "cwd in the data folder": (local(cwd="${PLUGIN_DATA}/a/.."), None),
    "cwd that climbs out": (local(cwd="${PLUGIN_ROOT}/.."), "`cwd`"),
    "plain cwd": (local(cwd="data"), "`cwd`"),
    "reserved variable": (local(env={"PLUGIN_ROOT": "x"}), "`env`"),
    "no type": (server(), "`type`"),
    "https": (remote("https://example.com/mcp"), None),
    "http on loopback": (remote("http://[::1]:80/mcp"), None),
    "http elsewhere": (remote("http://example.com"), "plain HTTP"),
    "user information": (remote("https://me@example.com"), "user information"),
    "header twice": (remote("https://example.com", headers={"A": "", "a": ""}), "case"),
    "header with a newline": (remote("https://example.com", headers={"A": "x\ny"}), "legal"),
}


@pytest.mark.parametrize(("definition", "words"), CASES.values(), ids=list(CASES))
def test_server_violation(definition, words):
    violation = server_violation(definition)
    assert words in violation if words else violation is None
