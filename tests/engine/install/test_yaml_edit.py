import random

import pytest
import yaml

from memtoad.install.yaml_edit import with_block, without_emptied_keys

KEYS = ("pre-commit", "commands")
BLOCK = "ours:\n  run: x\n"
VALUES = [{}, {"jobs": [{"run": "a\nb\n"}]}, {"commands": {"a": {"run": "b"}}, "parallel": True}]


@pytest.mark.parametrize("seed", range(60))
def test_an_edit_adds_one_value_and_can_be_taken_back(seed):
    pick = random.Random(seed).choice
    value = pick(VALUES)
    config = {
        "colors": False,
        "pre-push": {"commands": {"a": 1}},
        **({"pre-commit": value} if value else {}),
    }
    text = yaml.dump(config, indent=pick([2, 4]), explicit_start=pick([True, False]))
    text = pick(["", "\ufeff", "# Ours\n\n"]) + pick([text, text.rstrip()])
    text = text.replace("\n", pick(["\n", "\r\n"]))
    edited = with_block(text, KEYS, BLOCK)
    commands = {**value.get("commands", {}), "ours": {"run": "x"}}
    assert yaml.safe_load(edited) == {**config, "pre-commit": {**value, "commands": commands}}
    kept = [line for line in edited.splitlines(True) if line.strip() not in ("ours:", "run: x")]
    assert without_emptied_keys("".join(kept)) == text


@pytest.mark.parametrize(
    "text",
    [
        "{pre-commit: {}}\n",
        "pre-commit: {commands: {}}\n",
        "pre-commit: &shared\n  parallel: true\n",
        "pre-commit:\n  <<: *shared\n",
        '"pre-commit":\n  parallel: true\n',
        "pre-commit:\n  commands:\n    ours:\n      run: y\n",
        "pre-commit:\n  - a\n",
        "a: 1\n---\nb: 2\n",
    ],
)
def test_anything_but_plain_block_style_is_refused(text):
    assert with_block(text, KEYS, BLOCK) is None


def test_an_added_key_stays_once_the_user_has_put_something_below_it():
    text = with_block("", KEYS, "theirs:\n  run: x\n")
    assert without_emptied_keys(text) == text
