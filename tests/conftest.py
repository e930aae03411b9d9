import importlib.util
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Repo

settings.register_profile(
    "quick",
    max_examples=int(os.environ.get("MEMTOAD_TEST_EXAMPLES", "150")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _session_environment(tmp_path_factory):
    """Keep the developer's git settings and home away from every test and fixture."""
    home = tmp_path_factory.mktemp("session-home")
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    with pytest.MonkeyPatch.context() as patch:
        for name, folder in (("UV_CACHE_DIR", "uv"), ("HF_HOME", "huggingface")):  # downloads
            patch.setenv(name, os.environ.get(name, os.path.join(caches, folder)))
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "CLAUDE_", "XDG_")) and name != "GIT_SSL_CAINFO":
                patch.delenv(name)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each process compiles anew
        patch.setenv("GIT_EDITOR", "true")
        patch.setenv("HOME", str(home))
        patch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
        yield


@pytest.fixture(scope="session", autouse=True)
def _compile_each_template_once():
    """Copier compiles the same Jinja texts hundreds of times a run, which is half of its time."""
    with pytest.MonkeyPatch.context() as patch:
        if importlib.util.find_spec("jinja2"):  # the engine is also tested without libraries
            from jinja2 import Environment

            compile_anew, compiled = Environment.compile, {}

            def compile_once(environment, source, *args, **options):
                environment.preprocess(source)  # with which Copier resets its `yield` tag
                key = (source, args, tuple(options.items()), environment.keep_trailing_newline)
                if key not in compiled:
                    compiled[key] = compile_anew(environment, source, *args, **options)
                return compiled[key]

            patch.setattr(Environment, "compile", compile_once)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(folder / ".gitconfig"))
    return folder


@pytest.fixture
def shared_engines(home, tmp_path_factory):
    """Unpack and compile each engine once in a session, for tests that are not about the cache."""
    engines = tmp_path_factory.getbasetemp() / "engines"
    engines.mkdir(exist_ok=True)
    (home / ".cache/memtoad").mkdir(parents=True)
    (home / ".cache/memtoad/engines").symlink_to(engines)


@pytest.fixture
def repo(tmp_path_factory):
    """A repository with the small diary, in shared mode."""
    return Repo.with_diary(tmp_path_factory.mktemp("work") / "shop")
