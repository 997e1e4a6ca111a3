"""The real commands, each in a process of its own."""

import subprocess
import sys

from tests.servers import ROOT, site_environment


def run(*arguments, stdin=subprocess.DEVNULL, **variables):
    return subprocess.run(
        [sys.executable, ROOT / "manage.py", *map(str, arguments)],
        env=site_environment(**variables),
        stdin=stdin,
        capture_output=True,
        text=True,
    )


def done(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout
