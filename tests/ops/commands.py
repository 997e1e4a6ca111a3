import subprocess
import sys

from tests.support.servers import ROOT, site_environment


def done(*arguments, **variables):
    """What a real command printed, in a process of its own and with no terminal."""
    result = subprocess.run(
        [sys.executable, ROOT / "manage.py", *map(str, arguments)],
        env=site_environment(**variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout
