import json

from hypothesis import given
from hypothesis import strategies as st

from memtoad.config import Config
from memtoad.install.formats import hook_settings, mcp_settings
from tests.support import SOURCE

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('é"{]\\,', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=5,
)
GROUPS = st.lists(st.just({"hooks": [{"type": "command", "command": "x"}]}), min_size=1, max_size=2)
EVENTS = st.dictionaries(st.sampled_from(["PreToolUse", "Other"]), GROUPS, min_size=1)
WANTED = hook_settings.project_hooks(Config())


@st.composite
def settings_files(draw):
    settings = draw(st.fixed_dictionaries({"a": VALUES}, optional={"hooks": EVENTS, "z": VALUES}))
    text = json.dumps(
        settings, indent=draw(st.sampled_from([None, 2, 4, "\t"])), ensure_ascii=False
    )
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@given(settings_files())
def test_our_hooks_follow_the_users_own(text):
    theirs = json.loads(text).get("hooks", {})
    hooks = json.loads(hook_settings.with_hooks(text, WANTED, "f"))["hooks"]
    assert hooks == theirs | {event: theirs.get(event, []) + WANTED[event] for event in WANTED}


@given(settings_files())
def test_registering_twice_is_registering_once(text):
    added = hook_settings.with_hooks(text, WANTED, "f")
    assert hook_settings.with_hooks(added, WANTED, "f") == added


@given(settings_files())
def test_removing_the_hooks_gives_every_byte_back(text):
    assert hook_settings.with_hooks(hook_settings.with_hooks(text, WANTED, "f"), {}, "f") == text


@given(settings_files())
def test_removing_the_server_gives_every_byte_back(text):
    assert mcp_settings.without_server(mcp_settings.with_server(text, "f"), "f") == text


def test_the_plugin_registers_every_hook():
    hooks = json.loads((SOURCE / "hooks/hooks.json").read_text())
    assert hooks == {"hooks": hook_settings.plugin_hooks()}
