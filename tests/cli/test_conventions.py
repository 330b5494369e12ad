import pytest

from plugbay import __version__

USAGE_ERRORS = {
    "no command": ([], "missing plugbay command"),
    "no verb": (["plugins"], "missing plugins command"),
    "unknown verb": (["plugins", "frob"], "unsupported plugins command `frob`"),
    "no path": (["plugins", "validate"], "missing plugin package path"),
    "two paths": (["plugins", "validate", "a", "b"], "unexpected argument `b`"),
}


@pytest.mark.parametrize(("arguments", "message"), USAGE_ERRORS.values(), ids=list(USAGE_ERRORS))
def test_usage_errors_exit_2_with_the_message_then_help(plugbay, arguments, message):
    result = plugbay(*arguments)
    assert (result.code, result.out) == (2, "")
    assert result.err.splitlines()[0] == message
    assert "usage: plugbay" in result.err


def test_a_misspelt_command_gets_a_suggestion(plugbay):
    assert "Did you mean `validate`?" in plugbay("plugins", "valdate").err


def test_version(plugbay):
    assert plugbay.ok("--version").out == f"plugbay {__version__}\n"
