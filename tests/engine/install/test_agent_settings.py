import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.cli import COMMANDS, parser_for
from memtoad.config import Config
from memtoad.errors import MemtoadError
from memtoad.install import agent_settings
from memtoad.install.agent_settings import READ_COMMANDS, wanted_allow_rules, with_allow_rules
from tests.engine.install.strategies import settings_files
from tests.support import SOURCE

WANTED = agent_settings.project_hooks(Config())
WANTED_RULES = wanted_allow_rules(Config(allow_reads=True))
THEIRS = ["Bash(make *)", "Bash(python3 .claude/memtoad show *)", "Bash(memtoad-diary show *)"]
RULES = st.lists(st.sampled_from(THEIRS), min_size=1, unique=True)
PERMISSIONS = st.dictionaries(st.sampled_from(["allow", "deny"]), RULES, min_size=1)


@given(settings_files())
def test_our_hooks_follow_the_users_own(text):
    theirs = json.loads(text).get("hooks", {})
    hooks = json.loads(agent_settings.with_hooks(text, WANTED, "f"))["hooks"]
    assert hooks == theirs | {event: theirs.get(event, []) + WANTED[event] for event in WANTED}


@given(settings_files())
def test_registering_twice_is_registering_once(text):
    added = agent_settings.with_hooks(text, WANTED, "f")
    assert agent_settings.with_hooks(added, WANTED, "f") == added


@given(settings_files())
def test_removing_the_hooks_gives_every_byte_back(text):
    assert agent_settings.with_hooks(agent_settings.with_hooks(text, WANTED, "f"), {}, "f") == text


def test_the_plugin_registers_every_hook():
    hooks = json.loads((SOURCE / "hooks/hooks.json").read_text())
    assert hooks == {"hooks": agent_settings.plugin_hooks()}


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
    missing = [rule for rule in WANTED_RULES if rule not in theirs]
    assert allowed(with_allow_rules(text, WANTED_RULES, "f")) == theirs + missing


@given(settings_files())
def test_removing_the_rules_gives_every_byte_back(text):
    assert with_allow_rules(with_allow_rules(text, WANTED_RULES, "f"), [], "f") == text


def test_a_switch_to_the_plugin_drops_the_rules_for_the_projects_engine():
    wanted = wanted_allow_rules(Config(allow_reads=True, delivery="plugin"))
    assert "python3" not in with_allow_rules(with_allow_rules("", WANTED_RULES, "f"), wanted, "f")


def test_an_allow_that_is_no_list_is_refused():
    with pytest.raises(MemtoadError, match="must be a list"):
        with_allow_rules('{"permissions": {"allow": "all"}}', WANTED_RULES, "f")


def test_every_option_of_an_allowed_command_is_known_to_only_read():
    reviewed = "help json budget explain all_projects kind tag path paths names limit semantic"
    reviewed += " notes words slugs details importer"
    for name in READ_COMMANDS:
        options = {action.dest for action in parser_for(name, COMMANDS)._actions}
        assert options <= set(reviewed.split())


def test_doctor_misses_a_deleted_rule(ready):
    name = ".claude/settings.json"
    ready.write(name, ready.read(name).replace("memtoad-diary show", "other show"))
    [finding] = ready.data("doctor", code=1)["findings"]
    assert finding["code"] == "out_of_date"


@given(settings_files())
def test_removing_the_server_gives_every_byte_back(text):
    assert agent_settings.without_server(agent_settings.with_server(text, "f"), "f") == text


def test_a_note_is_allowed_unless_the_rules_are_declined():
    assert "Bash(python3 .claude/memtoad note *)" in WANTED_RULES
    assert wanted_allow_rules(Config(allow_reads=False)) == []
