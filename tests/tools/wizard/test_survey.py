from memtoad.project import Project
from memtoad_tools.wizard.survey import Survey, survey


def test_the_mode_follows_the_people_and_components_their_manifests(repo):
    def commit_as(author):
        repo.git("commit", "-q", "--allow-empty", "-m", "Work", f"--author={author}")

    for name in ("web/app/package.json", "api/go.mod", "tests/data/go.mod", "pyproject.toml"):
        repo.write(name, "")
    commit_as("Test <test@home.example>")
    commit_as("dependabot[bot] <bot@example.com>")
    assert survey(Project.at(str(repo.root))) == Survey(1, ["api", "web/app"])
    commit_as("Other <other@example.com>")
    assert survey(Project.at(str(repo.root))).mode == "hybrid"


def test_agents_are_suggested_by_their_files(repo):
    repo.write("GEMINI.md", "Be brief.\n")
    assert survey(Project.at(str(repo.root))).agents == ["claude", "gemini"]
