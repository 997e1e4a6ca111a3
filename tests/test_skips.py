"""A skipped test fails under CI."""

import subprocess
import sys

import pytest

from tests.support.servers import ROOT, site_environment


@pytest.mark.parametrize(
    "source", ["def test_it(): pytest.skip('no tool')", "pytest.skip('no tool', allow_module_level=True)"]
)
def test_a_skip_fails_only_in_ci(tmp_path, source):
    (tmp_path / "test_it.py").write_text(f"import pytest\n{source}\n")
    (tmp_path / "test_other.py").write_text("def test_other(): pass\n")

    def status(ci):
        command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", f"--rootdir={tmp_path}", tmp_path]
        env = site_environment(CI=ci, DJANGO_SETTINGS_MODULE="tests.settings")
        return subprocess.run(command, cwd=ROOT, env=env, capture_output=True).returncode

    assert status("") == 0
    assert status("true") != 0
