import json

import pytest

from memtoad.install.plan import plan_install
from memtoad.install.uninstall import plan_removal
from memtoad.project import CONFIG, Project

SETTINGS = ".claude/settings.json"


def test_an_update_leaves_a_crlf_clone_clean(clone):
    clone.sh("git config core.autocrlf true && git rm -rq --cached . && git reset -q --hard")
    assert "\r\n" in clone.read("CLAUDE.md")
    clone.copier("update")
    assert clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("attribute", ["linguist-generated", "linguist-vendored"])
@pytest.mark.parametrize("name", ["memtoad/hook.sh", "memtoad/engine.zip", "skills/tidy/SKILL.md"])
def test_nothing_that_runs_is_folded_away_in_a_review(origin, attribute, name):
    assert not origin.git("check-attr", attribute, f".claude/{name}").endswith(": set")


def planned(repo, location, **answers):
    config = json.loads(repo.read(CONFIG)) | {"delivery": "plugin"} | answers
    repo.write(CONFIG, json.dumps(config))
    plan = plan_install(Project.at(str(repo.root)), source=location)
    return json.loads(plan.edits.read(SETTINGS)), " ".join(plan.notices)


def test_a_repository_on_github_is_named_as_the_host_names_it(clone):
    settings, _ = planned(clone, "gh:team/memtoad")
    source = {"source": "github", "repo": "team/memtoad"}
    assert settings["extraKnownMarketplaces"] == {"memtoad": {"source": source}}


def test_a_local_path_invites_nobody_and_says_so(clone):
    settings, notices = planned(clone, "/home/me/memtoad")
    assert "enabledPlugins" not in settings
    assert "not invited" in notices


def test_private_mode_invites_nobody(clone):
    settings, _ = planned(clone, "gh:team/memtoad", gitignore_mode="private")
    assert "enabledPlugins" not in settings


def test_an_invitation_of_the_users_own_outlasts_project_delivery(clone):
    theirs, _ = planned(clone, "gh:team/memtoad")
    clone.write(SETTINGS, json.dumps(theirs))
    settings, _ = planned(clone, "gh:team/memtoad", delivery="project")
    assert settings["enabledPlugins"] == {"memtoad@memtoad": True}


def test_a_teammates_uninstall_takes_the_invitation_out(clone):
    settings, _ = planned(clone, "gh:team/memtoad")
    clone.write(SETTINGS, json.dumps(settings))
    removal = plan_removal(Project.at(str(clone.root)))
    assert json.loads(removal.edits.read(SETTINGS)) == {"model": "x"}
