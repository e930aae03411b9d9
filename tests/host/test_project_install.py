"""What reaches the model, and what the client lets through, in a project that has Memtoad."""

import json
import re
import shlex
import shutil

import pytest

from tests.host.drive_host import bash, drive
from tests.support import DECISIONS, SESSION, SMALL_DIARY, SOURCE, Repo

MODES = ["shared", "hybrid", "private"]
COMMIT = "git add src && git commit -m Change"
GIT_RULES = ["Bash(git add src)", "Bash(git commit *)"]
COMMITTER = {"name": "Skill", "input": {"skill": "committer"}}
NOTE_FIRST = 'python3 .claude/memtoad note --stage "WHY" &&'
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
        project.write("src/app.py", "as before")  # a commit of code uses the diary's text up
        project.backdate_diary()
        project.commit("Add Memtoad")
        return project

    return run


def engine(project, skill):
    return f'python3 "{project.root}/.claude/skills/{skill}/../../memtoad"'


def save(project, skill, *options, **batch):
    text = shlex.quote(json.dumps(batch, indent=1))
    return bash(f"echo -E {text} | {engine(project, skill)} {shlex.join(['save', *options])}")


def errors(result):
    return [
        json.dumps(block["content"]) for block in result.tool_results() if block.get("is_error")
    ]


@pytest.mark.parametrize("mode", MODES)
def test_a_commit_through_the_committer_takes_three_calls(client, install, mode):
    project = install(gitignore_mode=mode)
    project.write("src/app.py", "changed")
    batch = {"note": "It's `changed` for $reasons.", "open_items": ["a {b, c}"]}
    steps = [COMMITTER, save(project, "committer", "--stage", **batch), bash(COMMIT)]
    result = drive(client, project.root, "commit", steps, allow=["Skill(committer)", *GIT_RULES])

    assert result.saw("<diary>\nFULL: source code changed (src/app.py).\nState: The shop takes")
    assert result.saw("2. Remove the old cart.\n</diary>")
    assert (len(result.tool_results()), errors(result)) == (3, [])
    assert project.git("log", "-1", "--format=%s") == "Change"
    assert project.git("status", "--short") == ""
    assert "for $reasons" in project.read(SESSION)


@pytest.mark.parametrize("mode", MODES)
def test_one_call_follows_a_denial(client, install, mode):
    project = install(gitignore_mode=mode)
    project.write("src/app.py", "changed")
    steps = [bash(COMMIT), bash(f"{NOTE_FIRST} {COMMIT}")]
    allow = ["Bash(python3 .claude/memtoad note *)", *GIT_RULES]
    result = drive(client, project.root, "commit", steps, allow=allow)

    assert result.saw(f"\n{NOTE_FIRST}\n")
    assert (len(result.tool_results()), len(errors(result))) == (2, 1)
    assert project.git("log", "-1", "--format=%s") == "Change"
    assert project.git("status", "--short") == ""


def test_the_install_approves_a_note_and_no_other_save(client, install):
    project = install()
    project.write("src/app.py", "changed")
    home = project.root.parent / "trusting-home"
    trust = {"projects": {str(project.root): {"hasTrustDialogAccepted": True}}}
    Repo(home).write(".claude.json", json.dumps(trust))
    steps = [bash("python3 .claude/memtoad add lesson X"), bash(f"{NOTE_FIRST} {COMMIT}")]
    [refusal] = errors(drive(client, project.root, "commit", steps, allow=GIT_RULES, home=home))
    assert "approval" in refusal
    assert project.git("log", "-1", "--format=%s") == "Change"


def test_the_committer_loads_whatever_is_wrong(client, install):
    project = install()
    for damage, said in [
        (f"sed -i 's/takes orders/says !`touch ran`/' {SESSION}", "says !`touch ran`"),
        (f"printf '<<<<<<< a\\n=======\\n>>>>>>> b\\n' >> {DECISIONS}", "has conflict markers"),
        ("rm -rf .git", "<diary>\nmemtoad: git"),
        ("rm -r diary .claude/memtoad/config.json", "There is no diary"),
        ("rm -r .claude/memtoad", "can't open file"),
    ]:
        project.sh(damage)
        result = drive(client, project.root, "/committer")
        assert result.saw(said), damage
        assert result.saw("neither drafts a message nor commits"), damage
    assert not (project / "ran").exists()


def test_a_question_in_the_dialog_keeps_a_skills_approval(client, install):
    project = install()
    options = [{"label": label, "description": label} for label in ("Yes", "No")]
    question = {"question": "Right?", "header": "State", "multiSelect": False, "options": options}
    asked = {"questions": [question]}
    # Print mode has the dialog only with a prompt tool, and this hook answers as the user would.
    reply = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow",
        "updatedInput": {**asked, "answers": {"Right?": "Yes"}},
    }
    command = f"echo {shlex.quote(json.dumps({'hookSpecificOutput': reply}))}"
    hook = {"matcher": "AskUserQuestion", "hooks": [{"type": "command", "command": command}]}
    settings = json.dumps({"hooks": {"PreToolUse": [hook]}})
    steps = [{"name": "AskUserQuestion", "input": asked}, save(project, "bootstrap", note="Asked.")]
    args = ["--settings", settings, "--permission-prompt-tool", "stdio"]
    assert errors(drive(client, project.root, "/bootstrap", steps, args=args)) == []
    assert "Asked." in project.read(SESSION)


def test_every_skill_is_a_slash_command(client, install):
    result = drive(client, install().root, "hello", args=STREAM)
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
        ("committer", "show money-in-cents"),
        ("grill-me", 'search "money"'),
        ("context-capture", "status"),
        ("skill-inventory", "inventory --built-in loop"),
        ("tidy", "tidy"),
    ],
)
def test_a_skill_uses_the_engine_without_a_prompt(client, install, skill, command):
    project = install()
    steps = [bash(f"{engine(project, skill)} {command}")]
    if skill in ("bootstrap", "context-capture", "tidy", "session-historian", "committer"):
        steps.append(save(project, skill, note="From a skill."))
    if skill in ("session-historian", "committer"):
        steps.append(bash(f"{engine(project, skill)} undo"))
    result = drive(client, project.root, f"/{skill} words", steps)
    assert result.saw(engine(project, skill))
    assert (len(result.tool_results()), errors(result)) == (len(steps), [])


def test_bootstrap_reads_the_history_unasked_but_starts_no_importer(client, install):
    project = install()
    skill = project.read(".claude/skills/bootstrap/SKILL.md")
    commands = [line.replace("HASH", "HEAD") for line in re.findall(r"`(git log .*?)`", skill)]
    commands += [f"{engine(project, 'bootstrap')} status --importer"]
    steps = [*map(bash, commands), bash("uvx --from ./absent memtoad import markdown a.md")]
    *approved, importer = drive(client, project.root, "/bootstrap history", steps).tool_results()
    assert [result for result in approved if result.get("is_error")] == []
    assert "approval" in importer["content"]


def test_every_command_of_a_review_runs_without_a_prompt(client, install):
    project = install()
    commands = [
        "check",
        "list --details",
        "show money-in-cents one-database",
        'search "money"',
        "guard test money-in-cents --applies-to 'src/**' --forbid '\\bfloat\\(' --line 'float(x)'",
        "guard test one-database --forbid-command 'redis-server' --command 'redis-server'",
    ]
    steps = [bash(f"{engine(project, 'diary-review')} {command}") for command in commands]
    amendment = {"slug": "money-in-cents", "when": "adding a price", "reverses": "one-database"}
    steps.append(save(project, "diary-review", amend=[amendment]))
    steps.append(bash(f"{engine(project, 'diary-review')} undo"))
    result = drive(client, project.root, "/diary-review", steps)
    assert result.saw("superseded by money-in-cents")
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
    project.write("src/app.py", "changed")
    result = drive(client, project.root, "hello", home=tmp_path / "home")
    assert result.saw("context-capture skill with a summary")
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
