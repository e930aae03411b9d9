import pytest
from hypothesis import given

from memtoad.install import git_rules
from tests.engine.install.strategies import users_files

RULES = "# Memtoad [mode: shared]\n# Nothing is ignored in shared mode.\n# End Memtoad\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a\n# Memtoad\ndiary/\nCLAUDE.md\nb\n", f"a\n{RULES}b\n"),
        ("# Memtoad\n# diary/ is fully tracked (shared mode)\n", RULES),
        ("# memtoad: my notes\ndiary/session_context.md\n", f"# memtoad: my notes\n{RULES}"),
        (
            "# Memtoad [mode: hybrid]\nX.md\ndiary/session_context.md\n# End Memtoad\n",
            f"{RULES}X.md\n",
        ),
        ("# My diary\ndiary/\n", f"# My diary\ndiary/\n\n{RULES}"),
        ("# Mine\nCLAUDE.md\n", f"# Mine\nCLAUDE.md\n\n{RULES}"),
    ],
)
def test_old_ignore_rules_are_adopted(old, new):
    assert git_rules.with_rules(old, RULES) == new


@given(users_files())
def test_adding_twice_is_adding_once(text):
    added = git_rules.with_rules(text, RULES)
    assert git_rules.with_rules(added, RULES) == added


@given(users_files())
def test_removing_gives_the_file_back(text):
    assert git_rules.without_rules(git_rules.with_rules(text, RULES)) == text


def test_a_rule_with_a_name_of_the_users_choice_is_written_once():
    rules = git_rules.section(["/answers.yml"])
    added = git_rules.with_rules("", rules)
    assert git_rules.with_rules(added, rules) == added
