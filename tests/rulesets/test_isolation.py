"""What import-linter can't see: names in strings, templates, scripts and styles."""

import re

import pytest

from combat.rulesets.registry import WEB_RULESETS
from tests.support.servers import ROOT

SOURCES = [
    path.relative_to(ROOT)
    for folder in ("accounts", "combat", "config", "static", "templates")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".py", ".html", ".txt", ".js", ".css")
]


def matching(paths, pattern):
    return [each.as_posix() for each in paths if re.search(pattern, (ROOT / each).read_text("utf-8"), re.I)]


def belongs_to(name, path):
    return name in (*path.parts, path.stem)


@pytest.mark.parametrize("name", WEB_RULESETS)
def test_outside_the_rulesets_only_the_registry_names_one(name):
    shared = [path for path in SOURCES if not any(belongs_to(each, path) for each in WEB_RULESETS)]
    assert matching(shared, name) == ["combat/rulesets/registry.py"]


@pytest.mark.parametrize("name", WEB_RULESETS)
def test_no_ruleset_uses_the_modules_or_templates_of_another(name):
    others = [path for path in SOURCES if not belongs_to(name, path)]
    assert matching(others, rf"\.{name}\b|\b{name}[./]\w") == ["combat/rulesets/registry.py"]
