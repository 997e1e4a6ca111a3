"""Runs `manage.py` as a user would."""

import subprocess
import sys

from tests.support.servers import ROOT, site_environment


def run_command(*arguments, **variables):
    """Run a command in its own process, with no terminal, and return what it printed."""
    result = subprocess.run(
        [sys.executable, ROOT / "manage.py", *map(str, arguments)],
        env=site_environment(**variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout
