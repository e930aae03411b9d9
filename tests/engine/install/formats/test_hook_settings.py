import json

from hypothesis import given

from memtoad.config import Config
from memtoad.install.formats import hook_settings
from tests.engine.install.strategies import settings_files
from tests.support import SOURCE

WANTED = hook_settings.project_hooks(Config())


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


def test_the_plugin_registers_every_hook():
    hooks = json.loads((SOURCE / "hooks/hooks.json").read_text())
    assert hooks == {"hooks": hook_settings.plugin_hooks()}
