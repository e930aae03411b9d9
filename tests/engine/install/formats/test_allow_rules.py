import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.cli import COMMANDS, parser_for
from memtoad.config import Config
from memtoad.errors import MemtoadError
from memtoad.install.formats.allow_rules import READ_COMMANDS, wanted_rules, with_rules

WANTED = wanted_rules(Config(allow_reads=True))
THEIRS = ["Bash(make *)", "Bash(python3 .claude/memtoad show *)", "Bash(memtoad-diary show *)"]
RULES = st.lists(st.sampled_from(THEIRS), min_size=1, unique=True)
PERMISSIONS = st.dictionaries(st.sampled_from(["allow", "deny"]), RULES, min_size=1)


@st.composite
def settings_files(draw):
    settings = draw(st.fixed_dictionaries({"a": st.none()}, optional={"permissions": PERMISSIONS}))
    text = json.dumps(settings, indent=draw(st.sampled_from([None, 2, "\t"])))
    text = text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
    return draw(st.sampled_from(["", "\ufeff"])) + text


def allowed(text):
    return json.loads(text.removeprefix("\ufeff")).get("permissions", {}).get("allow", [])


@given(settings_files())
def test_missing_rules_follow_the_users_own(text):
    theirs = allowed(text)
    missing = [rule for rule in WANTED if rule not in theirs]
    assert allowed(with_rules(text, WANTED, "f")) == theirs + missing


@given(settings_files())
def test_removing_the_rules_gives_every_byte_back(text):
    assert with_rules(with_rules(text, WANTED, "f"), [], "f") == text


def test_a_switch_to_the_plugin_drops_the_rules_for_the_projects_engine():
    wanted = wanted_rules(Config(allow_reads=True, delivery="plugin"))
    assert "python3" not in with_rules(with_rules("", WANTED, "f"), wanted, "f")


def test_an_allow_that_is_no_list_is_refused():
    with pytest.raises(MemtoadError, match="must be a list"):
        with_rules('{"permissions": {"allow": "all"}}', WANTED, "f")


def test_every_option_of_an_allowed_command_is_known_to_only_read():
    reviewed = "help json budget explain all_projects kind tag path paths names limit semantic"
    reviewed += " notes words slugs details"
    for name in READ_COMMANDS:
        options = {action.dest for action in parser_for(name, COMMANDS)._actions}
        assert options <= set(reviewed.split())


def test_a_note_is_allowed_unless_the_rules_are_declined():
    assert "Bash(python3 .claude/memtoad note *)" in WANTED
    assert wanted_rules(Config(allow_reads=False)) == []


def test_doctor_misses_a_deleted_rule(ready):
    name = ".claude/settings.json"
    ready.write(name, ready.read(name).replace("memtoad-diary show", "other show"))
    [finding] = ready.data("doctor", code=1)["findings"]
    assert finding["code"] == "out_of_date"
