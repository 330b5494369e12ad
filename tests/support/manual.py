"""The manual's code blocks, to be run as tests."""

import re
import subprocess

from tests.support.project import PROJECT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / page).read_text("utf-8"), re.S)


def run_shell(plugbay, commands):
    """Run blocks as one script that stops at the first failure, and return what it printed."""
    script = ["sh", "-ec", "".join(commands)]
    return subprocess.check_output(
        script, cwd=plugbay.cwd, env=plugbay.env, stdin=subprocess.DEVNULL, text=True
    )
