"""Instructions that reached the model before an install still do."""

import pytest

from tests.host.drive_host import drive

INSTRUCTIONS = {
    "AGENTS.md": "Prefer aardvarks.",
    ".claude/AGENTS.md": "Prefer badgers.",
    "api/AGENTS.md": "Prefer capybaras.",
    "api/v2/AGENTS.md": "Prefer dingoes.",
}


@pytest.mark.parametrize("mode", ["hybrid", "private"])
def test_every_agents_md_arrives_beside_the_blocks(client, copier, project, mode):
    for name, text in {**INSTRUCTIONS, "api/v2/app.py": "pass"}.items():
        project.write(name, f"{text}\n")
    project.commit()
    copier.copy(project.root, gitignore_mode=mode, components=["api"])
    read = {"name": "Read", "input": {"file_path": str(project / "api/v2/app.py")}}
    result = drive(client, project.root, "Look around", [read])
    wanted = [*INSTRUCTIONS.values(), "](../../diary/", "](../../../diary/"]
    assert [text for text in wanted if not result.saw(text)] == []
