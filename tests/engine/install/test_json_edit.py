import json

import pytest

from memtoad.errors import MemtoadError
from memtoad.install import json_edit


def test_the_objects_above_a_new_value_are_created():
    text = json_edit.set_default('{"a": {"x": 0}}', ["a", "b", "c"], 1, "f")
    assert json.loads(text) == {"a": {"x": 0, "b": {"c": 1}}}


def test_a_value_that_is_there_stays():
    assert json_edit.set_default('{"a": null}', ["a"], 1, "f") == '{"a": null}'


def test_a_removal_takes_only_the_containers_that_it_empties():
    assert json_edit.remove('{"a": {"x": [], "b": [1]}}', ["a", "b", 0]) == '{"a": {"x": []}}'


@pytest.mark.parametrize(
    ("text", "said"),
    [('{"a": []}', '"a" must be an object'), ('{"a": {"b": null}}', '"a.b" must be a list')],
)
def test_a_container_of_the_wrong_kind_is_named(text, said):
    with pytest.raises(MemtoadError, match=said):
        json_edit.extend(text, ["a", "b"], [1], "f")
