import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.guards.guard import CommandGuard
from memtoad.guards.replay import is_denied
from tests.engine.gate.agent import before, verdict
from tests.support import LESSONS

LESSON = """
## use-docker (May 2026)

**Rule**: Generate the client in Docker.

**Why**: A local generator rewrote every file.

**Forbid command**: `make client`
"""


def denies(pattern, command):
    return is_denied(CommandGuard("use-docker", [], pattern), command)


@pytest.mark.parametrize(
    "command",
    [
        "make  'client' V=1 2>&1 | tail",
        "A=1 env -u B C=2 /usr/bin/make client",
        "sudo -u ci time timeout -k 1 5m make client",
        "uv run --with jinja2 make client",
        "bash -euo pipefail -c 'cd web && make client'",
        "sh <<EOF\nmake client\nEOF",
        'eval "make client"',
        '(cd web; echo "$(make client)")',
        "out=`make client`",
        "for x in a b; do make client; done",
        "while ! make client; do sleep 1; done",
        "if true; then :; else make client & fi",
        "f() { make client; f; }; f",
        "make client  # use-docker-later",
        "echo use-docker; make client",
    ],
)
def test_a_command_that_would_run_is_denied(command):
    assert denies("make client", command)


@pytest.mark.parametrize("pattern", ["make client", ".*make client", "--upgrade", ".*--upgrade"])
@pytest.mark.parametrize(
    "command",
    [
        "echo make client --upgrade",
        "sudo grep -r -e make client --upgrade",
        "git commit -am 'No make client --upgrade'",
        "git -C web commit --message='make client --upgrade'",
        "gh pr create --body 'make client --upgrade'",
        "cat > notes <<EOF\nmake client --upgrade\nEOF",
        "ls # make client --upgrade",
        "python3 .claude/memtoad add lesson x --forbid-command 'make client --upgrade'",
        "bash -c 'echo make client --upgrade'",
        "f() { make client --upgrade; }",
        "make client --upgrade '",
        "make client --upgrade  # use-docker: the image is broken",
    ],
)
def test_a_mention_an_exception_or_broken_shell_passes(pattern, command):
    assert not denies(pattern, command)


@pytest.mark.parametrize(
    ("pattern", "denied", "allowed"),
    [
        ("make client", "make client", "make client-docs"),
        ("^make client$", "time make client > log", "make client V=1"),
        ("uv lock --upgrade", "uv lock --upgrade", "uv lock --upgrade-package a"),
        (r"--upgrade\b", "uv lock --upgrade", "tool 'try --upgrade'"),
        (r"make a|\s--force", "git push --force", "git push --force-with-lease"),
        ("pip install", "python -m pip install a", "uv pip install a"),
        ("python3? manage.py flush", "python manage.py flush", "cat manage.py flush"),
        ("git push .*--force", "git -C web push origin --force", "git push"),
        ("git commit .*--no-verify", "git commit -m a --no-verify", "git commit -m --no-verify"),
        ("(?i)psql .*drop table", "psql -c 'DROP TABLE a'", "psql -c 'select 1'"),
        ("sed -i", "sed -i s/a/b/ f", "sed -n p f"),
        ("pytest", "pytest -q", "command -v pytest"),
    ],
)
def test_a_pattern_means_what_it_seems_to(pattern, denied, allowed):
    assert (denies(pattern, denied), denies(pattern, allowed)) == (True, False)


@given(st.lists(st.sampled_from("sudo|bash|-c|git|-m|eval|'|\"|$(|)|;|\n|A=1|uv|run".split("|"))))
def test_no_command_without_the_words_is_denied(words):
    assert not denies("make client|--upgrade", " ".join(words))


def test_the_hook_quotes_the_rule_the_reason_and_the_way_out(repo):
    repo.append(LESSONS, LESSON)
    denial = before(repo, "make client").denial
    quotes = ["`make client`", "client in Docker", "rewrote every file", "# use-docker"]
    assert [quote for quote in quotes if quote not in denial] == []


def test_a_retired_entry_guards_nothing(repo):
    repo.append(LESSONS, LESSON)
    assert verdict(repo, "make client") == "deny"
    repo.data("retire", "use-docker")
    assert verdict(repo, "make client") == "allow"


def test_a_broken_pattern_is_reported(repo):
    repo.append(LESSONS, LESSON.replace("`make client`", "`a)(b`"))
    assert "Forbid command pattern of use-docker is not a valid" in before(repo, "ls").notice


def test_check_warns_of_a_broken_pattern(repo):
    repo.append(LESSONS, LESSON.replace("`make client`", "`(`"))
    assert "Forbid command pattern of use-docker" in repo.run("check").stdout
