import re

import pytest

from tests.support import SOURCE

SKILLS = sorted(SOURCE.glob("skills/*/SKILL.md"))


@pytest.mark.parametrize("skill", SKILLS, ids=lambda path: path.parent.name)
def test_a_skill_relies_on_no_other_skills_file(skill):
    """The project may have kept a skill of its own under that name."""
    assert re.findall(r"SKILL_DIR\}/\.\./[\w-]+", skill.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize("skill", SKILLS, ids=lambda path: path.parent.name)
def test_the_session_waits_for_a_forked_skill(skill):
    text = skill.read_text(encoding="utf-8")
    assert ("\ncontext: fork\n" in text) == ("\nbackground: false\n" in text)
