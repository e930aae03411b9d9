import json
import re

import pytest

from memtoad.errors import MemtoadError
from memtoad.gate import rule
from memtoad.hosts import table
from memtoad.install import doctor, uninstall
from memtoad.install.plan import plan_install, write_install
from memtoad.project import CONFIG, Project
from tests.support import SOURCE

pytestmark = pytest.mark.usefixtures("shared_engines")
ALL = list(table.NAMES)
COMMITTER = ".agents/skills/committer/SKILL.md"


def at(repo):
    return Project.at(str(repo.root))


def choose(repo, agents, **answers):
    """Change answers as an update would, and return what the user is told."""
    repo.write(CONFIG, json.dumps(json.loads(repo.read(CONFIG)) | answers | {"agents": agents}))
    plan = plan_install(at(repo))
    write_install(plan)
    return "\n".join(plan.notices)


def hosts_files(repo):
    signs = (".agents", ".codex", ".gemini", ".opencode", "AGENTS.md", "GEMINI.md")
    return {name: data for name, data in repo.snapshot().items() if name.startswith(signs)}


def errors(repo):
    return [found.message for found in doctor.examine(at(repo)) if found.level == "error"]


def test_the_questionnaire_knows_every_host():
    text = (SOURCE / "copier.yml").read_text(encoding="utf-8")
    assert [host for host in table.every() if f"'{host.name}': '{host.title}'" not in text] == []


def test_doctor_passes_with_every_agent(ready):
    choose(ready, ALL)
    assert errors(ready) == []


def test_doctor_notices_a_lost_hook_file(ready):
    choose(ready, ALL)
    (ready / ".opencode/plugins/memtoad.js").unlink()
    assert "memtoad.js" in "".join(errors(ready))


def test_the_hosts_files_do_not_count_as_code(ready):
    choose(ready, ALL)
    assert rule.code_in(at(ready), dict.fromkeys([*hosts_files(ready), "a.py"], "A")) == ["a.py"]


def test_uninstall_gives_back_the_hosts_files(ready):
    ready.write(".gemini/settings.json", '\ufeff{\r\n\t"theme": "dark"\r\n}')
    before = hosts_files(ready)
    choose(ready, ALL)
    uninstall.write_removal(uninstall.plan_removal(at(ready)))
    assert hosts_files(ready) == before


def test_a_teammate_can_drop_agents_that_another_clone_added(ready):
    choose(ready, ALL)
    (ready / at(ready).clone_path("originals.json")).unlink()
    choose(ready, ["claude"])
    assert (hosts_files(ready), (ready / ".agents").exists()) == ({}, False)


@pytest.mark.parametrize(("agent", "registered"), [("copilot", True), ("codex", False)])
def test_claude_codes_settings_name_the_hooks_only_for_a_host_that_runs_them(
    ready, agent, registered
):
    choose(ready, [agent])
    assert ("memtoad/hook.sh" in ready.read(".claude/settings.json")) == registered


def test_settings_with_comments_are_refused_with_a_way_out(ready):
    ready.write(".gemini/settings.json", "{\n  // dark\n}\n")
    with pytest.raises(MemtoadError, match=r"settings\.json:2: .*leave gemini out"):
        choose(ready, ["gemini"])


def test_the_user_is_told_of_an_approval(ready):
    assert "/hooks" in choose(ready, ["codex"])


def test_the_plugin_is_said_not_to_reach_other_hosts(ready):
    assert "Codex gets the block, but no hooks" in choose(ready, ALL, delivery="plugin")


def test_private_mode_hides_the_hosts_files(ready):
    choose(ready, ALL, gitignore_mode="private", leave_no_trace=True)
    assert hosts_files(ready)
    assert ready.git("ls-files", "--others", "--exclude-standard", *hosts_files(ready)) == ""


def test_private_mode_leaves_a_tracked_hook_file_alone(ready):
    ready.write(".codex/hooks.json", "{}\n")
    ready.git("add", ".codex")
    notices = choose(ready, ["codex"], gitignore_mode="private")
    assert (ready.read(".codex/hooks.json"), "hooks.json is tracked" in notices) == ("{}\n", True)


def test_opencode_keeps_reading_the_users_claude_md(ready):
    choose(ready, ["claude", "opencode"])
    assert not (ready / "AGENTS.md").exists()


def test_a_new_agents_md_points_to_the_users_claude_md(ready):
    choose(ready, ["codex", "opencode"])
    assert "(CLAUDE.md)" in ready.read("AGENTS.md")


def test_copies_hold_nothing_that_only_claude_code_fills_in(ready):
    choose(ready, ["codex"])
    texts = b"".join(data for name, data in hosts_files(ready).items() if "SKILL" in name).decode()
    assert "python3 .claude/memtoad save" in texts
    assert re.findall(r"CLAUDE_SKILL_DIR|\$ARGUMENTS|!`|Outside Claude Code", texts) == []


def test_a_teams_edit_to_a_skill_reaches_its_copy(ready):
    choose(ready, ["codex"])
    ready.append(".claude/skills/committer/SKILL.md", "\nName the ticket.\n")
    doctor.mend(at(ready))
    assert "Name the ticket." in ready.read(COMMITTER)


@pytest.mark.parametrize("later", [["codex"], ["claude"]])
def test_an_edited_copy_stays(ready, later):
    choose(ready, ["codex"])
    ready.append(COMMITTER, "\nName the ticket.\n")
    choose(ready, later)
    assert "Name the ticket." in ready.read(COMMITTER)


def test_only_codex_has_the_users_skills_hidden_from_it(ready):
    def hidden():
        return sorted(path.parts[-3] for path in ready.root.glob(".agents/**/openai.yaml"))

    choose(ready, ["codex", "gemini"])
    as_copied = ready.read(".agents/skills/tidy/SKILL.md")
    ready.append(".agents/skills/tidy/SKILL.md", "\nAsk first.\n")
    (ready / ".agents/skills/list/SKILL.md").unlink()
    choose(ready, ["codex", "gemini"])
    assert hidden() == ["diary-review", "list", "tidy"]
    assert (ready / ".agents/skills/list/SKILL.md").exists()
    ready.write(".agents/skills/tidy/SKILL.md", as_copied)
    choose(ready, ["gemini"])
    assert hidden() == []
    choose(ready, ["codex"])
    choose(ready, ["claude"])
    assert not (ready / ".agents").exists()


def test_a_skills_folder_that_is_linked_to_ours_needs_no_copies(ready):
    (ready / ".agents").mkdir()
    (ready / ".agents/skills").symlink_to("../.claude/skills")
    assert ".agents" not in choose(ready, ["codex"])
    assert "memtoad:copy" not in ready.read(COMMITTER)


def test_private_mode_knows_each_hosts_ignore_rules_again(ready):
    choose(ready, ALL, gitignore_mode="private")
    assert plan_install(at(ready)).changes() == {}
    ready.data("uninstall")
    assert not re.search("agents|codex|gemini|opencode", ready.read(".git/info/exclude"), re.I)
    assert not (ready / ".gitignore").exists()
