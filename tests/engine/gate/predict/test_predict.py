"""The gate's verdicts. The extra cases are also run for real, so git itself says what is right."""

import json
import shutil
from pathlib import Path

import pytest

from memtoad.gate.may_commit import may_commit
from memtoad.gate.predict import predict_commits
from tests.engine.gate.agent import CODE, NOTE
from tests.support import DIARY, Repo

CASES = json.loads((Path(__file__).parent.parent / "cases.json").read_text(encoding="utf-8"))
STAGED = f"{CODE}; git add src"
DOCS = "echo more >> README.md"
CHECKED_BY_GIT = [
    (CODE, "git add -u && git commit -m x"),
    (CODE, "git stage . && git commit -qsm x"),
    (CODE, "git commit --all --message=x"),
    (CODE, "git commit --al --mess x"),
    (CODE, "git commit -m x -- src"),
    (CODE, "git add src/{app,app}.py && git commit -mx"),
    (CODE, "F=src/app.py; git add $F && git commit -m x"),
    (CODE, 'for f in src/*.py; do git add "$f"; done; git commit -m x'),
    (CODE, 'save() { git add -A; git commit -m "$1"; }; save x'),
    (CODE, "(cd src && git add .) && git commit -m x"),
    (CODE, "{ git add -A; git commit -m x; } 2>&1 | tail -3"),
    (CODE, "git diff --quiet || git commit -am x"),
    (CODE, "git add -A; git diff --cached --quiet && exit 0; git commit -m x"),
    (CODE, "git checkout -b topic && git commit -am x"),
    (CODE, "git switch -c topic && git add . && git commit -m x"),
    (CODE, "python3 -c pass && git commit -am x"),
    (CODE, "rm -rf build && git add -A && git commit -m x"),
    (CODE, "echo x > /dev/null && git commit -am x"),
    (CODE, 'cd "$(git rev-parse --show-toplevel)" && git commit -am x'),
    (CODE, "pushd src; git add .; popd; git commit -m x"),
    (CODE, "out=$(git commit -am x)"),
    (CODE, "eval 'git commit -am x'"),
    (CODE, "bash <<'EOF'\ngit add -A\ngit commit -m x\nEOF"),
    (CODE, "sh -ec \"git add -A && git commit -m 'x y'\""),
    (CODE, "git commit -am $'it\\'s\\nfine'"),
    (CODE, "printf x | git commit -a -F -"),
    (CODE, 'if [ -n "$(git status --porcelain)" ]; then git add -A; git commit -m x; fi'),
    (CODE, "case x in x) git commit -am x;; esac"),
    (CODE, "git -c alias.c=commit c -am x"),
    (CODE, "git --git-dir=.git --work-tree=. commit -am x"),
    (CODE, "git checkout -q -b topic main && git commit -am x"),
    (CODE, "[[ -f nothing ]] && git commit -am x"),
    (CODE, "[[ -f src/app.py ]] && git commit -am x"),
    (CODE, "[ 1 -eq 2 ] && git commit -am x"),
    (f"{CODE}; {DOCS}", "git show HEAD:src/app.py > src/app.py && git commit -am x"),
    (CODE, "git add -n . && git commit -m x"),
    (CODE, "false && git commit -am x"),
    (CODE, "true || git commit -am x"),
    (CODE, "exit 0; git commit -am x"),
    (CODE, "set -e; false; git commit -am x"),
    (CODE, "test -f nothing && git commit -am x"),
    (CODE, "git add nothing && git commit -am x"),
    (CODE, "later() { git commit -am x; }"),
    (CODE, "timeout 5 echo git commit -am x"),
    (CODE, "git commit -a --short"),
    (f"{CODE}; git config alias.ac '!git add -A && git commit -m'", "git ac x"),
    (f"{CODE}; git config alias.ca 'commit -a'; git config alias.z ca", "git z -m x"),
    (f"{CODE}; {NOTE}; git config alias.ac '!git add -A && git commit -m'", "cd src; git ac x"),
    (STAGED, "command env -u X A=1 nice -n 5 git commit -m x"),
    (STAGED, "time git -c core.editor=true commit -m x"),
    (STAGED, "git -C src -C .. commit -m x"),
    (STAGED, "\\git commit -m x"),
    (STAGED, "git commit -m 'diary update' -m --dry-run"),
    (STAGED, "git commit --only --allow-empty -m x"),
    (f"{STAGED}; git branch other", "git checkout other && git commit -m x"),
    (f"{STAGED}; {DOCS}", "git restore --staged src && git add README.md && git commit -m x"),
    (f"{STAGED}; {DOCS}", "git reset HEAD src/app.py && git add README.md && git commit -m x"),
    (f"{STAGED}; {DOCS}", "git commit -m a README.md && git commit -m b"),
    (f"{STAGED}; {DOCS}", "git stash -q && echo y >> README.md && git commit -am x"),
    (f"{STAGED}; {DOCS}; git show HEAD:src/app.py > src/app.py", "git commit -am x"),
    (f"{STAGED}; {NOTE}; git add diary", "git commit -m x src/app.py"),
    (f"{STAGED}; {NOTE}; git add diary", "git reset -q diary && git commit -m x"),
    (f"{STAGED}; {NOTE}", "git commit -m x && git add diary && git commit --amend --no-edit"),
    (f"{STAGED}; {NOTE}", "git commit -m x && git commit -am y"),
    (f"{STAGED}; {NOTE}", "echo x > new.md; git add new.md diary; git commit -m x"),
    (f"{STAGED}; {NOTE}", "echo diary | xargs git add; git commit -m x"),
    (f"{STAGED}; {NOTE}", "git add $(git diff --name-only) && git commit -m x"),
    (f"{STAGED}; echo '{NOTE}; git add diary' > ../s.sh", "sh ../s.sh && git commit -m x"),
    (f"{STAGED}", "git rm -q diary/lessons_learned.md && git commit -m x"),
    (f"{CODE}; {NOTE}", "git add diary && git commit -m a && git commit -am b"),
    (f"{CODE}; {NOTE}", "git -C src add .. && git commit -m x"),
    (f"{CODE}; {NOTE}", "cd src && git commit -am x"),
    (f"{CODE}; {DOCS}", "git checkout -- src && git commit -am x"),
    (f"{CODE}; {DOCS}", "git restore src/app.py && git commit -am x"),
    (f"{CODE}; {DOCS}", "git add '*.md' && git commit -m x"),
    (f"{DOCS}; touch new.py", "git commit -am x"),
    (f"{DOCS}; touch new.py", "rm new.py && git add -A && git commit -m x"),
    (f"{DOCS}; touch new.py", "git clean -fq && git add -A && git commit -m x"),
    (f"{DOCS}; touch new.py", "echo new.py >> .gitignore && git add -A && git commit -m x"),
    (f"{DOCS}; touch new.py; git add -N new.py; git add README.md", "git commit -m x"),
    (DOCS, "git rm -q src/app.py && git add -A && git commit -m x"),
    (DOCS, "git mv src/app.py src/main.py && git commit -am x"),
    (DOCS, "git mv README.md GUIDE.md && git commit -am x"),
    (DOCS, "git mv README.md guide.txt && git commit -m x"),
    (f"{CODE}; git commit -qam one; {DOCS}", "git reset --soft HEAD~ && git commit -am x"),
    (f"{CODE}; git commit -qam one; {DOCS}", "git reset -q HEAD^ && git commit -m x README.md"),
]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """Make a repository in some mode and run lines in it. Copying one is quicker than git."""
    originals = {}

    def prepare(mode, setup):
        if mode not in originals:
            originals[mode] = Repo.with_diary(tmp_path_factory.mktemp(mode), mode)
        root = tmp_path_factory.mktemp("work") / "shop"
        repo = Repo(shutil.copytree(originals[mode].root, root))
        repo.git("update-index", "--refresh")
        for line in setup:
            repo.call(["bash", "-c", line])
        return repo

    return prepare


def predict_misses(command, cwd):
    return [commit.miss for commit in predict_commits(command, cwd) if commit.miss]


def every_file(repo):
    return {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}


def verdict(repo, command, cwd=""):
    """Return `deny` or `allow`. No prediction may write in the repository."""
    before = every_file(repo)
    misses = predict_misses(command, str(repo / cwd), str(repo.root))
    assert every_file(repo) == before
    return "deny" if misses else "allow"


def verdict_from_running(repo, command):
    old = repo.git("rev-parse", "HEAD")
    repo.call(["bash", "-c", command])
    for commit in repo.git("rev-list", f"{old}..HEAD").split():
        changed = repo.git("diff-tree", "-r", "--no-commit-id", "--name-status", commit)
        rows = [line.split("\t") for line in changed.splitlines()]
        has_code = any(not name.endswith((".md", ".gitignore")) for _, name in rows)
        if has_code and not any(name in DIARY and status != "D" for status, name in rows):
            return "deny"
    return "allow"


def hook_verdict(repo, command, cwd=""):
    """The hook asks the predictor only about a command that may commit."""
    return verdict(repo, command, cwd) if may_commit(command) else "allow"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_known_cases(prepared, case):
    repo = prepared(case["mode"], case["setup"])
    assert case["expect"] in ("either", hook_verdict(repo, case["command"], case.get("cwd", "")))


@pytest.mark.parametrize(("setup", "command"), CHECKED_BY_GIT)
def test_verdict_matches_what_git_commits(prepared, setup, command):
    repo = prepared("shared", [setup])
    assert hook_verdict(repo, command) == verdict_from_running(repo, command)


@pytest.mark.parametrize("mode", ["hybrid", "private"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git commit -am a", "allow"),
        ("git commit -am a && git add -A && git commit -m b", "deny"),
    ],
)
def test_an_ignored_update_serves_one_commit(prepared, mode, command, expected):
    assert verdict(prepared(mode, [CODE, "touch b.py", NOTE]), command) == expected


@pytest.mark.parametrize("mode", ["hybrid", "private"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git commit -m b", "deny"),
        ("git commit --amend -m b", "allow"),
        ("git reset --soft HEAD~ && git commit -m b", "allow"),
        ("python3 .claude/memtoad note 'memtoad check' && git commit -m b", "allow"),
        ("python3 .claude/memtoad check && git commit -m b", "deny"),
    ],
)
def test_after_an_ignored_update_is_used_up(prepared, mode, command, expected):
    setup = [CODE, NOTE, "sleep 0.02; git commit -qam a", "touch b.py; git add b.py"]
    assert verdict(prepared(mode, setup), command) == expected


@pytest.mark.parametrize(
    ("changed", "command", "expected"),
    [
        ("src/app.py", "git commit -am x", "allow"),
        ("shop/a.py", "git commit -am x", "deny"),
        ("shop/a.py", "cd .. && git commit -am x", "deny"),
    ],
)
def test_a_project_in_a_subfolder_is_gated_for_its_own_files(tmp_path, changed, command, expected):
    outer = Repo.create(tmp_path, {"shop/diary/lessons_learned.md": "# L\n", "shop/a.py": ""})
    outer.write(changed, "x")
    assert verdict(Repo(tmp_path / "shop"), command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "git add -A && MEMTOAD_SKIP=1 git commit -m x",
        "git commit -am 'Typo [skip diary]'",
        "git commit -aF ../message",
        'M="[skip diary]"; git commit -am "$M"',
    ],
)
def test_a_waiver_holds_however_it_arrives(prepared, command):
    repo = prepared("shared", [CODE, "echo '[skip diary]' > ../message"])
    assert verdict(repo, command) == "allow"


def test_a_waiver_holds_for_an_amend(prepared):
    repo = prepared("shared", [CODE, "git commit -qam '[skip diary]'"])
    assert verdict(repo, "git commit --amend --no-edit") == "allow"


def test_a_locked_index_gives_no_verdict(prepared):
    repo = prepared("shared", [CODE, "touch .git/index.lock"])
    assert verdict(repo, "git commit -am x") == "allow"


def test_nothing_of_the_users_is_run(prepared):
    repo = prepared("shared", [CODE])
    repo.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch ran\n").chmod(0o755)
    command = "git -c core.fsmonitor='touch ran' add -A && git commit -m \"$(touch ran)\""
    assert verdict(repo, command) == "deny"
    assert not (repo / "ran").exists()
