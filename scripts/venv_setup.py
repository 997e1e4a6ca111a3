"""Makes `.venv` with the locked dependencies. Uses the standard library alone, and parses on old Pythons."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")


def _succeeds(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def _recent_python() -> str:
    for name in [sys.executable, *(f"python3.{minor}" for minor in range(11, 16))]:
        if _succeeds(name, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"):
            return name
    sys.exit("Ticktable needs Python 3.11 or later: https://www.python.org/downloads/")


def prepare(lock_name: str) -> None:
    """Install a lock file's packages, unless this very file was installed already."""
    lock = ROOT / "scripts" / lock_name
    stamp = VENV / (lock_name + ".installed")
    digest = hashlib.sha256(lock.read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    if not _succeeds(str(PYTHON), "-m", "pip", "--version"):
        shutil.rmtree(VENV, ignore_errors=True)
        if subprocess.run([_recent_python(), "-m", "venv", str(VENV)]).returncode:
            sys.exit("Could not make .venv. On Debian and Ubuntu: sudo apt install python3-venv")
    print("Installing Ticktable's dependencies into .venv. This happens once.", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    if subprocess.run([*pip, "-r", str(lock)]).returncode:
        sys.exit("The dependencies did not install. Check the network, and run this again.")
    stamp.write_text(digest)
