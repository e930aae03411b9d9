"""The answer `agents`, through real Copier."""

import pytest

THEIRS = {
    "AGENTS.md": "# Shop\n\nOur rules.\n",
    ".codex/hooks.json": '{\r\n\t"hooks": {"Stop": [{"hooks": [{"command": "say"}]}]}\r\n}',
    ".agents/skills/tidy/SKILL.md": "---\nname: tidy\n---\nSweep the floor.\n",
}


def test_a_dropped_agent_leaves_the_users_files_as_they_were(template, project):
    for name, text in THEIRS.items():
        project.write(name, text)
    project.commit()
    project.copier("copy", template.root, ".", "-d", "agents=claude,codex")
    assert "memtoad/hook.sh" in project.read(".codex/hooks.json")
    project.commit()
    project.copier("update", "-d", "agents=[claude]")
    left = project.snapshot()
    left = {name: left[name].decode() for name in left if name.startswith(("AG", ".ag", ".codex"))}
    assert left == THEIRS


@pytest.mark.parametrize(
    ("given", "said"), [("codx", 'no agent called "codx"'), ("[]", "No agent")]
)
def test_a_wrong_answer_is_refused_before_anything_is_written(copier, project, capfd, given, said):
    before = project.snapshot()
    with pytest.raises(Exception, match="non-zero"):
        copier.copy(project.root, agents=given)
    assert (said in capfd.readouterr().err, project.snapshot()) == (True, before)
