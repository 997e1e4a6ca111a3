"""The `ticktable` command's help, hints and flags."""

import re
import subprocess
import sys

import pytest
from django.core.management import get_commands

from config import __version__
from config.cli import COMMANDS
from tests.support.servers import ROOT, site_environment


@pytest.fixture
def ticktable(tmp_path):
    def run(*arguments, **env):
        env = site_environment(TICKTABLE_DATA=str(tmp_path / "usual"), **env)
        command = [sys.executable, ROOT / "manage.py", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    yield run
    assert list(tmp_path.iterdir()) == [], "Asking must write nothing."


@pytest.mark.parametrize("arguments", [[], ["--help"]])
def test_help_lists_our_commands_even_with_a_bad_setting(ticktable, arguments):
    done = ticktable(*arguments, TICKTABLE_PORT="none")
    assert done.returncode == 0
    assert re.findall(r"^  (\w+)  ", done.stdout, re.MULTILINE) == list(COMMANDS)


def test_no_command_of_ours_is_left_out_of_the_help():
    ours = {name for name, app in get_commands().items() if app in ("accounts", "combat")}
    # `serve` migrates, so nobody needs to hear of that one.
    assert ours - {"migrate"} == set(COMMANDS)


def test_the_version_is_ours(ticktable):
    assert ticktable("--version").stdout == f"Ticktable {__version__}\n"


@pytest.mark.parametrize(
    ("typed", "hint"), [("server", "Did you mean serve?"), ("--lan", "as in: ticktable serve --lan")]
)
def test_a_mistyped_command_gets_a_hint(ticktable, typed, hint):
    done = ticktable(typed)
    assert done.returncode == 1
    assert hint in done.stderr


@pytest.mark.parametrize(
    "arguments", [["changepassword", "gil", "--data", "other"], ["--data=other", "changepassword", "gil"]]
)
def test_djangos_commands_take_the_data_flag_too(ticktable, tmp_path, arguments):
    assert f"There is no database in {tmp_path.resolve() / 'other'}." in ticktable(*arguments).stderr


def test_the_settings_page_has_every_variable_and_no_other():
    folders = ("accounts", "combat", "config", "scripts")
    files = [ROOT / "scripts/test", *(file for folder in folders for file in (ROOT / folder).rglob("*.py"))]
    source = "".join(file.read_text("utf-8") for file in files)
    reading = r'\b(?:env(?:\.\w+)?\(|environ\[|environ\.get\(|getenv\()\s*"(\w+)"'
    read = {*re.findall(reading, source), *re.findall(r'"(TICKTABLE_\w+)"', source)}
    listed = re.findall(r"^\| `([A-Z_]+)`", (ROOT / "docs/hosting.md").read_text("utf-8"), re.MULTILINE)
    assert read - {"CI"} == set(listed)
