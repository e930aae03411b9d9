"""What the project's build tools would put into a package.

This reads their settings and never runs them, since a build runs the project's code.
"""

from __future__ import annotations

import contextlib
import fnmatch
import json
import os
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from memtoad import exclude
from memtoad.findings import Finding, Level
from memtoad.install import git_rules, peek
from memtoad.project import CONFIG, ENGINE, Project
from memtoad.text.lines import BOM

NPM_IGNORE = ".npmignore"
MANIFEST = "MANIFEST.in"
_PYPROJECT = "pyproject.toml"
_HATCH_CURE = 'In pyproject.toml, add "/{}" to `exclude` of [tool.hatch.build.targets.sdist]'
# These outrank every exclusion.
_FORCES = re.compile(r"tool\.poetry\.include(?:\.path)?|tool\.hatch\..*\.artifacts")
# The folders that setuptools' automatic discovery passes over.
_NO_PACKAGES = """
    benchmark benchmarks bin build changelog ci debian dist doc docs documentation env example
    examples exercise exercises fabfile htmlcov manpages news newsfragments python requirements
    scripts site_scons tasks test tests tools unit_test unit_tests util utils venv
    """.split()
_LISTS_PACKAGES = re.compile(r"tool\.setuptools\.(?:packages|py-modules|package-dir)\b")
_LISTS_PACKAGES_IN_SETUP = re.compile(
    r"^[^#\n]*\b(?:packages|py_modules|package_dir|ext_modules)['\"]?\s*[=:]", re.M
)
_TOML_TABLE = re.compile(r"""\[\[?([\w.\- "']+)\]\]?\s*(?:#.*)?""")
_TOML_KEY = re.compile(r"""([\w.\-/ "']+)=(.*)""")
# Memtoad's own block is no secret.
_BLOCK_ALONE = re.compile(r"## Project Memory.*memtoad:end -->\s*", re.S)
_STRING = re.compile(r"""["']([^"'\n]+)["']""")


def private_files(project: Project) -> list[str]:
    """Return the files in the work tree whose text the mode keeps private. Some may not exist."""
    config = project.config
    names = [] if config.is_traceless else list(project.ignored_diary_files)
    if config.gitignore_mode == "private":
        for folder in ("", *config.components):
            both = [posixpath.join(folder, name) for name in ("CLAUDE.md", "CLAUDE.local.md")]
            names += [name for name in both if not project.tracks(name)]
    return names


def findings(project: Project) -> Iterator[Finding]:
    """Find what would be published although the installer has done what it safely can."""
    for name in private_files(project):
        if os.path.exists(project.path(name)):
            level: Level = "warning" if _BLOCK_ALONE.fullmatch(peek(project, name)) else "error"
            for tool, cure in _packers(project, name):
                message = f"{tool} would publish {name}, which is private. {cure}."
                yield Finding(level, "published", message)
    settings = _pyproject(project)
    if _backend(settings) == "hatchling" and _hatchling_takes(project, settings, CONFIG):
        message = f"hatchling would publish {ENGINE}/. {_HATCH_CURE.format(ENGINE)}."
        yield Finding("warning", "published", message)


def guarding_lines(project: Project, name: str) -> Iterator[tuple[str, str]]:
    """Yield each file of rules that keeps a private file out of a package, with the line."""
    if _npm_package(project) is not None:
        if name in project.diary:
            yield f"{project.diary.folder}/{NPM_IGNORE}", f"/{posixpath.basename(name)}"
        else:
            yield _npm_rule_file(project), f"/{exclude.literal(name)}"
    if _backend(_pyproject(project)) == "hatchling":
        yield ".gitignore", f"/{exclude.literal(name)}"
    if in_manifest(git_rules.without_rules(peek(project, MANIFEST)), name):
        yield MANIFEST, f"exclude {name}"


def setuptools_discovers(project: Project, folder: str) -> bool:
    """Say whether setuptools would take a folder for a package, as it does in a flat layout."""
    top = folder.partition("/")[0]
    if not top.isidentifier() or top.startswith("_") or top in _NO_PACKAGES:
        return False
    settings = _pyproject(project)
    setup = peek(project, "setup.py") + "\n" + peek(project, "setup.cfg")
    is_built = os.path.exists(project.path("setup.py")) or "[metadata]" in setup
    is_built |= "project.name" in settings or "build-system.build-backend" in settings
    if not is_built or _backend(settings) != "setuptools" or os.path.isdir(project.path("src")):
        return False
    return not (any(map(_LISTS_PACKAGES.match, settings)) or _LISTS_PACKAGES_IN_SETUP.search(setup))


def in_manifest(text: str, name: str) -> bool:
    """Say whether a MANIFEST.in takes a file. The last line that matches decides."""
    taken = False
    for line in text.removeprefix(BOM).replace("\\\n", " ").splitlines():
        command, *patterns = line.partition("#")[0].split() or [""]
        if command in ("graft", "prune"):
            patterns = [f"{folder}/**" for folder in patterns]
        elif command.startswith("global-"):
            patterns = [f"**/{pattern}" for pattern in patterns]
        elif command.startswith("recursive-"):
            patterns = [f"{patterns[0]}/**/{pattern}" for pattern in patterns[1:]]
        if any(_matches(pattern, name) for pattern in patterns):
            taken = command.endswith(("include", "graft"))
    return taken


def _packers(project: Project, name: str) -> Iterator[tuple[str, str]]:
    """Yield each tool that would pack an ignored file, and how to stop it."""
    if name not in project.diary and (cure := _npm_cure(project, name)):  # it has a .npmignore
        yield "npm", cure
    if in_manifest(peek(project, MANIFEST), name):
        yield "setuptools", f"Add `exclude {name}` at the end of {MANIFEST}"
    settings = _pyproject(project)
    backend = _backend(settings)
    if backend == "hatchling" and _hatchling_takes(project, settings, name):
        yield backend, _HATCH_CURE.format(name)
    flit = "tool.flit.sdist"
    if lists(settings, f"{flit}.include", name) and not lists(settings, f"{flit}.exclude", name):
        yield "flit", f'In {_PYPROJECT}, add "{name}" to `exclude` of [{flit}]'
    for key in filter(_FORCES.fullmatch, settings):
        if lists(settings, key, name, at_any_depth=key.endswith("artifacts")):
            yield backend, f"In {_PYPROJECT}, narrow {key} so that it leaves that file out"


def _npm_package(project: Project) -> dict[str, Any] | None:
    """Return the package's settings, unless there is none that could be published."""
    package = None
    with contextlib.suppress(ValueError):
        package = json.loads(peek(project, "package.json").removeprefix(BOM))
    return package if isinstance(package, dict) and not package.get("private") else None


def _npm_rule_file(project: Project) -> str:
    return NPM_IGNORE if os.path.exists(project.path(NPM_IGNORE)) else ".gitignore"


def _npm_cure(project: Project, name: str) -> str:
    package = _npm_package(project)
    if package is None:
        return ""
    if isinstance(package.get("files"), list):
        taken = _last_match([str(pattern) for pattern in package["files"]], name)
        return f'Add "!{name}" at the end of `files` in package.json' if taken else ""
    file = _npm_rule_file(project)
    return "" if _is_listed(project, file, name) else f"Add `/{name}` to {file}"


def _hatchling_takes(project: Project, settings: dict[str, str], name: str) -> bool:
    """It reads the root's .gitignore, and not the clone's exclude file."""
    sdist = ("tool.hatch.build", "tool.hatch.build.targets.sdist")
    if any(lists(settings, f"{table}.exclude", name, at_any_depth=True) for table in sdist):
        return False
    keys = [f"{table}.{key}" for table in sdist for key in ("include", "only-include", "packages")]
    keys = [key for key in keys if key in settings]
    if keys and not any(lists(settings, key, name, at_any_depth=True) for key in keys):
        return False
    ignores_git = any("true" in settings.get(f"{table}.ignore-vcs", "") for table in sdist)
    return ignores_git or not _is_listed(project, ".gitignore", name)


def _is_listed(project: Project, ignore_file: str, name: str) -> bool:
    return _last_match(peek(project, ignore_file).split(), name, at_any_depth=True)


def lists(settings: dict[str, str], key: str, name: str, *, at_any_depth: bool = False) -> bool:
    """Say whether the patterns under a key of `toml_values` cover a file."""
    return _last_match(_STRING.findall(settings.get(key, "")), name, at_any_depth=at_any_depth)


def _last_match(patterns: list[str], name: str, *, at_any_depth: bool = False) -> bool:
    """Say whether a list covers a file or a folder above it. A `!` pattern takes that back."""
    covered = False
    for pattern in patterns:
        path = pattern.removeprefix("!")
        if at_any_depth and "/" not in path.rstrip("/"):
            path = f"**/{path}"
        if _matches(f"{path}/**", name):
            covered = not pattern.startswith("!")
    return covered


def _matches(pattern: str, name: str) -> bool:
    """Match a glob from the project's root, in which only `**` crosses folders."""
    parts = name.split("/")
    reached = {0}  # how many of the name's parts the pattern may have used up
    for step in pattern.split("/"):
        if step == "**" and reached:
            reached = set(range(min(reached), len(parts) + 1))
        elif step not in ("", "."):
            reached = {n + 1 for n in reached if fnmatch.filter(parts[n : n + 1], step)}
    return len(parts) in reached


def _backend(settings: dict[str, str]) -> str:
    """Return the package that builds the project. Installers fall back on setuptools."""
    named = re.search(r"\w+", settings.get("build-system.build-backend", ""))
    return named[0] if named else "setuptools"


def _pyproject(project: Project) -> dict[str, str]:
    return toml_values(peek(project, _PYPROJECT))


def toml_values(text: str) -> dict[str, str]:
    """Map each dotted key and table to the text of its value. Python 3.9 has no TOML parser."""
    settings = {"": ""}
    table = key = ""
    open_lists = 0
    for line in text.removeprefix(BOM).splitlines():
        value = line.strip()
        if value.startswith("#"):
            continue
        if not open_lists and (header := _TOML_TABLE.fullmatch(value)):
            table = key = re.sub(r"""["' ]""", "", header[1])
            value = ""
        elif not open_lists and (pair := _TOML_KEY.fullmatch(value)):
            key = re.sub(r"""["' ]""", "", f"{table}.{pair[1]}").lstrip(".")
            value = pair[2]
        settings[key] = f"{settings.get(key, '')}{value}\n"
        bare = re.sub(r""""[^"]*"|'[^']*'|#.*""", "", value)
        open_lists = max(0, open_lists + bare.count("[") - bare.count("]"))
    return settings
