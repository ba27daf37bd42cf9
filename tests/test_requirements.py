"""pyproject.toml and requirements.txt, against what the source imports and what those packages need in turn."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.kxsite.sites import ROOT

PACKAGES = {"kxsite", "rdfsearch", "mediaretrieval"}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LINES = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
PINS = {canonicalize_name(name): version for name, version in (line.split("==") for line in LINES)}
# torch chooses these for the platform.
UNPINNED = ("nvidia", "cuda", "triton")


def imported_modules():
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_whatever_the_source_imports_is_declared():
    extras = [line for extra, lines in PROJECT["optional-dependencies"].items() if extra != "dev" for line in lines]
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"] + extras}
    providers = packages_distributions()
    outside = set(imported_modules()) - PACKAGES - sys.stdlib_module_names
    assert "django" in outside
    assert [module for module in outside if declared.isdisjoint(map(canonicalize_name, providers[module]))] == []


def test_the_pins_are_sorted_complete_and_within_every_bound():
    assert sorted(LINES, key=lambda line: line.partition("==")[0].upper()) == LINES
    waiting, seen = list(map(Requirement, PROJECT["dependencies"])), set()
    while waiting:
        needed = waiting.pop()
        name = canonicalize_name(needed.name)
        if needed in seen or name.startswith(UNPINNED):
            continue
        seen.add(needed)
        # What only some platforms or Python versions need cannot be in one list for all.
        if name in PINS or needed.marker is None:
            assert name in PINS and PINS[name] in needed.specifier, needed
            for further in map(Requirement, requires(name) or []):
                if not further.marker or any(further.marker.evaluate({"extra": x}) for x in ("", *needed.extras)):
                    waiting.append(further)
