"""What reaches the model, and what the client lets through, in a project that has Memtoad."""

import json
import os
import shlex
import shutil

import pytest

from tests.host.drive_host import bash, drive
from tests.support import DECISIONS, SESSION, SMALL_DIARY, SOURCE, Repo

COMMIT = "git add -A && git commit -m Change"
SKILLS = sorted({path.parent.name for path in SOURCE.glob("skills/*/SKILL.md")} - {"memory-tidy"})
STREAM = ["--output-format", "stream-json", "--verbose"]


@pytest.fixture
def install(copier, project):
    def run(**answers):
        for name, text in SMALL_DIARY.items():
            project.write(name, text)
        copier.copy(project.root, **answers)
        project.git("config", "user.name", "Test")
        project.git("config", "user.email", "test@example.com")
        project.commit("Add Memtoad")
        return project

    return run


def engine(project, skill):
    return f'python3 "{project.root}/.claude/skills/{skill}/../../memtoad"'


def save(project, skill, **batch):
    return bash(
        f"echo -E {shlex.quote(json.dumps(batch, indent=1))} | {engine(project, skill)} save"
    )


def errors(result):
    return [
        json.dumps(block["content"]) for block in result.tool_results() if block.get("is_error")
    ]


@pytest.mark.parametrize("mode", ["shared", "hybrid", "private"])
def test_a_commit_is_denied_until_the_committer_has_run(client, install, mode):
    project = install(gitignore_mode=mode)
    project.write("src/app.py", "changed")
    stage = " ".join(project.data("commit-mode")["stage"])
    steps = [
        bash(COMMIT),
        {"name": "Skill", "input": {"skill": "committer"}},
        bash(f"{engine(project, 'committer')} commit-mode"),
        save(project, "committer", note="It's `changed` for $reasons.", open_items=["a {b, c}"]),
        *([bash(f"git add -- {stage}")] if stage else []),
        bash(COMMIT),
    ]
    allow = ["Skill(committer)", "Bash(git add -A)", "Bash(git commit *)"]
    result = drive(client, project.root, "commit", steps, allow=allow, args=STREAM)

    [denial] = errors(result)
    assert "Nothing in the command ran" in denial
    assert project.git("log", "-1", "--format=%s") == "Change"
    assert "for $reasons" in project.read(SESSION)
    started = next(
        row for row in map(json.loads, result.stdout.splitlines()) if row.get("subtype") == "init"
    )
    assert set(SKILLS) <= set(started["slash_commands"])


@pytest.mark.parametrize(
    ("skill", "command"),
    [
        ("bootstrap", "doctor"),
        ("startup", "brief"),
        ("session-historian", "guard test x --applies-to 'src/**' --forbid '\\bx\\('"),
        ("grill-me", 'search "money"'),
        ("context-capture", "status"),
        ("skill-inventory", "inventory --built-in loop"),
        ("tidy", "tidy"),
    ],
)
def test_a_skill_uses_the_engine_without_a_prompt(client, install, skill, command):
    project = install()
    steps = [bash(f"{engine(project, skill)} {command}")]
    if skill in ("bootstrap", "context-capture", "tidy", "session-historian"):
        steps.append(save(project, skill, note="From a skill."))
    result = drive(client, project.root, f"/{skill} words", steps)
    assert result.saw(engine(project, skill))
    assert (len(result.tool_results()), errors(result)) == (len(steps), [])


def test_briefing_recall_and_guards_reach_the_model(client, install):
    project = install()
    lesson = {
        "slug": "app",
        "rule": "Keep `src/app.py` thin.",
        "why": "It once grew to a thousand.",
    }
    project.save(lessons=[lesson])
    target = project / "src/billing/due.py"
    steps = [
        {"name": "Read", "input": {"file_path": str(project / "src/app.py")}},
        {"name": "Write", "input": {"file_path": str(target), "content": "now = utcnow()\n"}},
    ]
    result = drive(client, project.root, "store refund amounts as floats", steps, allow=["Write"])

    first = json.dumps(result.requests[0]["messages"])
    assert "The shop takes orders." in first
    assert "Floats drifted in the refund report." in first
    assert "grew to a thousand" not in first
    assert result.saw("grew to a thousand")
    assert "invoices moved by a day" in errors(result)[0]
    assert not target.exists()


def test_the_reminder_forces_one_turn_and_compaction_is_advised(client, install, tmp_path):
    project = install(checkpoint_reminder=True)
    for name in SMALL_DIARY:
        os.utime(project / name, (1e9, 1e9))
    project.write("src/app.py", "changed")
    result = drive(client, project.root, "hello", home=tmp_path / "home")
    assert result.saw("/context-capture with a summary")
    assert json.loads(result.stdout)["num_turns"] == 2
    result = drive(client, project.root, "/compact", args=["--continue"], home=tmp_path / "home")
    assert result.saw("not yet recorded in diary/")


def test_hooks_run_from_a_subfolder_after_doctor_fix(client, install):
    project = install()
    project.data("doctor", "--fix")
    for folder in ("src", ""):
        result = drive(client, project / folder, "hello")
        assert json.dumps(result.requests[0]["messages"]).count("The shop takes orders.") == 1


def test_the_plugin_validates_sets_up_and_never_doubles_a_hook(
    client, copier_template, project, tmp_path
):
    plugin, home = Repo(tmp_path / "plugin"), tmp_path / "home"
    shutil.copytree(copier_template, plugin.root)
    shutil.copytree(SOURCE / ".claude-plugin", plugin / ".claude-plugin")
    for name in ("README.md", "LICENSE"):
        shutil.copy(SOURCE / name, plugin / name)
    for args in (
        ["validate", "--strict", str(plugin.root)],
        ["validate", "--strict", str(plugin / ".claude-plugin/plugin.json")],
        ["marketplace", "add", str(plugin.root)],
        ["install", "memtoad@memtoad"],
    ):
        result = drive(client, project.root, args=["plugin", *args], home=home)
        assert result.returncode == 0, result.stdout + result.stderr

    outside = Repo(project.root)
    advice = outside.data("doctor", code=1, HOME=str(home))["findings"][0]["message"]
    assert advice.endswith(f"{plugin.root} .")
    project.sh(advice.partition("run: ")[2])
    project.write(DECISIONS, SMALL_DIARY[DECISIONS])
    assert outside.data("doctor", HOME=str(home))["ok"]

    for delivery in ("plugin", "project"):
        project.commit()
        project.copier("update", "-d", f"delivery={delivery}")
        for folder in ("", "src"):
            result = drive(client, project / folder, "hello", home=home)
            said = json.dumps(result.requests[0]["messages"])
            assert said.count("Amounts are stored as integer cents.") == 1, (delivery, folder)
