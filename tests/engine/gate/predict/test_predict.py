"""The gate's verdicts. The extra cases are also run for real, so git itself says what is right."""

import json
import os
import shutil
from pathlib import Path

import pytest

from memtoad.gate.bracket import may_commit
from memtoad.gate.predict import predict_commits
from tests.engine.gate.agent import CODE, NOTE, runs
from tests.support import DIARY, Repo

CASES = json.loads((Path(__file__).parent.parent / "cases.json").read_text(encoding="utf-8"))
FORMS = json.loads((Path(__file__).parent.parent / "forms.json").read_text(encoding="utf-8"))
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
    (CODE, "grep -q nothing README.md && git commit -am x"),
    (CODE, "ls nothing && git commit -am x"),
    (CODE, "rm nothing && git commit -am x"),
    (CODE, "cd nothing && git commit -am x"),
    (CODE, "set -e; cat nothing; git commit -am x"),
    (CODE, "set -o pipefail; false | tail -1 && git commit -am x"),
    (CODE, "set -n; git commit -am x"),
    (CODE, "git diff --exit-code && git commit -am x"),
    (CODE, "git log nothing && git commit -am x"),
    (CODE, "git checkout -b main && git commit -am x"),
    (CODE, "git() { :; }; git commit -am x"),
    (CODE, "exec true; git commit -am x"),
    (CODE, "command -v git commit -am x"),
    (CODE, "git commit -am ''"),
    (CODE, "git commit -am"),
    (CODE, "git commit -am x src"),
    (CODE, "git commit -m x src nothing"),
    (CODE, "git commit -aF nothing"),
    (CODE, "git commit -am x -F README.md"),
    (CODE, "git commit -am x --author nobody"),
    (CODE, "git commit -am x --date nonsense"),
    (CODE, "git commit -am x > nothing/log"),
    (CODE, 'git add "" src && git commit -m x'),
    (CODE, "git rm src/app.py && git commit -m x"),
    (CODE, "while false; do git commit -am x; done"),
    (CODE, "case a in b) git commit -am x;; esac"),
    (CODE, "X=$(false) && git commit -am x"),
    (CODE, "echo ${NOTHING:?}; git commit -am x"),
    (CODE, "set -u; echo $NOTHING; git commit -am x"),
    (CODE, "git commit -am x; git reset -q HEAD~"),
    (CODE, "git commit -am x && git commit --amend -m y"),
    (CODE, "git commit -am x && git push"),
    (CODE, "git commit -am 'a password reset' && git pull --rebase"),
    (f"{CODE}; {DOCS}", "F=src; bash -c 'git add README.md $F; git commit -m x'"),
    (f"{CODE}; {DOCS}", "F=README.md; F=src true; git add $F; git commit -m x"),
    (f"{CODE}; {DOCS}", "F=src; read F <<< README.md; git add $F; git commit -m x"),
    (f"{CODE}; {DOCS}", "F=src; printf -v F README.md; git add $F; git commit -m x"),
    (f"{CODE}; {DOCS}", "cd src & git add README.md; git commit -m x"),
    (f"{CODE}; {DOCS}; git show HEAD:src/app.py > ../app.py", "cp ../app.py src; git commit -am x"),
    (
        f"{CODE}; {DOCS}; git show HEAD:src/app.py > ../app.py",
        "cp -tsrc ../app.py; git commit -am x",
    ),
    (f"{CODE}; {DOCS}; ln -s shop/src ../link", "sed -i '$d' ../link/app.py; git commit -am x"),
    (
        f"{DOCS}; touch new.py",
        "python3 -c 'import os; os.remove(\"new.py\")'; git add .; git commit -m x",
    ),
    (f"{DOCS}; touch new.py", "echo new.py >> .git/info/exclude; git add .; git commit -m x"),
    (f"{DOCS}; touch new.py", "rm -f *.py && git add . && git commit -m x"),
    (f"{DOCS}; touch new.py", "rm -f {new,old}.py && git add . && git commit -m x"),
    (f"{DOCS}; ln -s README.md link", "rm -f link && git add . && git commit -m x"),
    (f"{DOCS}; touch new.py; git add .", "rm -f new.py && git commit -am x"),
    (f"{DOCS}; touch new.py; git add .", "git rm -qf new.py && git commit -am x"),
    (STAGED, "echo why | tee -a diary/session_context.md && git commit -am x"),
    (STAGED, "sed -n 'w diary/session_context.md' README.md; git commit -am x"),
    (STAGED, "GIT_INDEX_FILE=../index git commit -m x README.md"),
    (f"{STAGED}; {NOTE}", "cat <<E\n$(git add diary)\nE\ngit commit -m x"),
    (f"{STAGED}; {NOTE}", "echo ${X:-$(git add diary)}; git commit -m x"),
    (f"{STAGED}; {NOTE}", "trap 'git add diary' DEBUG; git commit -m x"),
    (f"{STAGED}; {NOTE}", "echo 'git add diary' | sh; git commit -m x"),
    (STAGED, "git worktree add -q ../wt && cd ../wt && git commit --allow-empty -m x"),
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


def every_file(repo):
    return {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}


def verdict(repo, command, cwd=""):
    """Return `deny` or `allow`. No prediction may write in the repository."""
    before = every_file(repo)
    commits = predict_commits(command, str(repo / cwd), str(repo.root))
    assert every_file(repo) == before
    return "deny" if any(commit.miss for commit in commits) else "allow"


def verdict_from_running(repo, command):
    old = repo.git("rev-parse", "HEAD")
    repo.call(["bash", "-c", command])
    return verdict_on_commits(repo, old)


def verdict_on_commits(repo, old):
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


def outcome(repo, command):
    """Return `deny`, or else run the command and return `report` or `allow`."""
    if hook_verdict(repo, command) == "deny":
        return "deny"
    return "report" if "no diary update" in runs(repo, command) else "allow"


@pytest.mark.parametrize(("setup", "command"), CHECKED_BY_GIT)
def test_a_command_is_denied_or_reported_only_if_git_commits_bare_code(prepared, setup, command):
    said = outcome(prepared("shared", [setup]), command)
    truth = verdict_from_running(prepared("shared", [setup]), command)
    assert (said == "allow") == (truth == "allow"), said


@pytest.mark.parametrize(
    "form", [form for form in FORMS if form["expect"] == "allow"], ids=lambda form: form["name"]
)
def test_a_form_within_the_rule_is_not_denied(prepared, form):
    assert hook_verdict(prepared(form["mode"], form["setup"]), form["command"]) == "allow"


def test_most_bare_forms_are_denied_and_the_rest_reported(prepared):
    outcomes = {}
    for form in FORMS:
        if form["expect"] == "deny":
            repo = prepared(form["mode"], form["setup"])
            old = repo.git("rev-parse", "HEAD")
            outcomes[form["name"]] = outcome(repo, form["command"])
            if outcomes[form["name"]] == "allow":  # one form races for the index's lock
                assert verdict_on_commits(repo, old) == "allow", form["name"]
    assert list(outcomes.values()).count("deny") >= len(outcomes) * 2 / 3


@pytest.mark.parametrize(
    "command",
    [
        "python3 -m pytest -q 2>&1 | tail -3 && git commit -am x",
        "uv run pytest src && npm test && make check && ./run_tests.sh && git commit -am x",
        "git status --short && git commit -am x && git push",
        'cd "$(git rev-parse --show-toplevel)" && git commit -qam x',
        "git add -A; git diff --cached --quiet && exit 0; git commit -m x",
        "git add README.md; git commit -m a --allow-empty; git commit -am b",
    ],
)
def test_an_everyday_command_is_denied_beforehand(prepared, command):
    assert verdict(prepared("shared", [CODE]), command) == "deny"


@pytest.mark.parametrize(
    "command",
    [
        "git -C ../wt stash list; git -C ../wt commit -am x",
        "cd ..; cd wt; eval 'git commit -am x'",
        "pushd ../wt && git commit -am x",
        'W=../wt; for _ in 1; do git -C "$W" commit -am x; done',
        f"git worktree add -qb b '../a b' && cd '../a b' && {CODE} && git commit -am x",
        f"git clone -q . ../copy && cd ../copy && {CODE} && git commit -am x",
    ],
)
def test_a_commit_in_another_folder_is_reported(prepared, command):
    repo = prepared("shared", ["git worktree add -q ../wt", f"cd ../wt; {CODE}"])
    assert outcome(repo, command) == "report"


def test_a_commit_whose_input_may_be_missing_is_not_denied(prepared):
    assert verdict(prepared("shared", [CODE]), "git commit -am x < missing") == "allow"


@pytest.mark.parametrize("script", ["a=$a$a; " * 40, "a=$a$a; " * 15 + "echo x$a; " * 100])
def test_a_command_that_expands_without_end_gives_no_verdict(prepared, script):
    assert verdict(prepared("shared", [CODE]), f"a=x; {script} git commit -am x") == "allow"


@pytest.mark.parametrize("mode", ["shared", "hybrid"])
@pytest.mark.parametrize(
    "update",
    [
        'memtoad note --stage "why"',
        "python3 .claude/memtoad note --stage why",
        "python3 /a/.claude/memtoad -C . note why --stage",
        "memtoad-diary save --stage <<'EOF' && git add -A",
        "echo {} | uv run memtoad save --stage && git add -A",
    ],
)
def test_the_retry_after_a_denial_passes_and_shows_its_lines(prepared, mode, update):
    repo = prepared(mode, ["mkdir -p src/billing; echo 'x = 1' > src/billing/a.py; git add src"])
    command = f"{update} && git commit -m x"
    [commit] = predict_commits(command, str(repo.root))
    added = [list(patch.added.values()) for patch in commit.patches]
    assert (commit.miss, added) == (None, [["x = 1"]])


@pytest.mark.parametrize("mode", ["shared", "hybrid"])
@pytest.mark.parametrize(("change", "expected"), [("true", "allow"), (STAGED, "deny")])
def test_an_amend_is_judged_by_what_it_brings_in(prepared, mode, change, expected):
    other = f"git switch -qc other; {DOCS}; git commit -qam b; git switch -q main"
    repo = prepared(mode, [CODE, "git commit -qam a", other, change])
    assert outcome(repo, "git commit --amend -m words") == expected


def test_an_amend_shares_its_own_commits_update_whatever_other_branches_did(prepared):
    other = f"git switch -qc other; {DOCS}; git commit -qam b; git switch -q main"
    repo = prepared("hybrid", [CODE, NOTE, "sleep 0.02; git commit -qam a", other, STAGED])
    assert outcome(repo, "git commit --amend --no-edit") == "allow"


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
        ("python3 .claude/memtoad note 'memtoad check' && git commit -m b", "allow"),
    ],
)
def test_after_an_ignored_update_is_used_up(prepared, mode, command, expected):
    repo = prepared(mode, [CODE, NOTE])
    runs(repo, "git commit -qam a; touch b.py; git add b.py")
    assert verdict(repo, command) == expected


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
        'git commit -am "$FROM_ELSEWHERE"',
        'git commit -am "$(cat ../message)"',
        "git commit -aF - < ../message",
        "cat ../message | git commit -aF -",
        "git commit -aF - <<EOF\n$FROM_ELSEWHERE\nEOF",
        "MEMTOAD_SKIP=1 bash -c 'git commit -am x'",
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


@pytest.mark.parametrize("mode", ["shared", "hybrid"])
@pytest.mark.parametrize(
    "setup",
    [
        "cp ../spy .git/hooks/post-index-change",
        "git config core.fsmonitor ../spy",
        "git config hook.a.event post-index-change; git config hook.a.command ../spy",
        "git config filter.a.clean ../spy; echo '*.py filter=a' > .gitattributes",
        "git config filter.a.process ../spy; echo '*.py filter=a' > .gitattributes",
    ],
)
def test_nothing_of_the_users_is_run(prepared, mode, setup):
    spy = "printf '#!/bin/sh\\ntouch ../ran\\n' > ../spy; chmod +x ../spy"
    repo = prepared(mode, [CODE, NOTE, spy, setup])
    predict_commits("git add src && git commit -m x", str(repo.root))
    assert not (repo / "../ran").exists()


@pytest.mark.parametrize("setting", ["filter.a.clean", "filter.a.process", "core.fsmonitor"])
def test_nor_is_it_for_a_commit_of_what_is_staged(prepared, setting):
    spy = "printf '#!/bin/sh\\ntouch ../ran\\n' > ../spy; chmod +x ../spy"
    guarded = "mkdir -p src/billing; echo 'x = 1' > src/billing/a.py; git add src"
    setup = f"git config {setting} ../spy; echo '*.py filter=a' > .gitattributes"
    repo = prepared("hybrid", [guarded, spy, setup])
    assert verdict(repo, "git commit -m x") == "deny"
    assert not (repo / "../ran").exists()


def test_a_commit_of_what_is_staged_takes_two_calls_of_git(prepared, monkeypatch, tmp_path):
    repo = prepared("shared", [STAGED])
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    assert verdict(repo, "git commit -m x") == "deny"
    assert len((tmp_path / "trace").read_text().splitlines()) == 2


@pytest.mark.parametrize("conflicted", ["shop/b.py", "elsewhere.py"])
@pytest.mark.parametrize("diary", ["diary/lessons_learned.md", "shop/diary/lessons_learned.md"])
def test_a_commit_that_a_conflict_stops_gives_no_verdict(tmp_path, diary, conflicted):
    outer = Repo.create(tmp_path, {diary: "# L\n", "shop/a.py": "", conflicted: ""})
    outer.sh(f"echo a > {conflicted}; git stash -q; echo b > {conflicted}; git commit -qam b")
    outer.sh("echo x > shop/a.py; git add shop")
    assert verdict(outer, "git commit -m x", "shop") == "deny"
    outer.sh("git stash pop || true")
    assert verdict(outer, "git commit -m x", "shop") == "allow"


def test_the_environment_is_left_as_it_was(prepared):
    repo = prepared("shared", [CODE])
    environment = dict(os.environ)
    assert verdict(repo, "git commit -am x") == "deny"
    assert os.environ == environment
