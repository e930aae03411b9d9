import re

import pytest

from memtoad.diary.write.batch import parse_batch, schema, validate
from memtoad.diary.write.changes import EntryDraft, ShortValues
from memtoad.errors import MemtoadError
from tests.engine.diary.saving import KEY, refusal


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (b"", "not valid JSON"),
        (b"[" * 100_000, "nested too deeply|not valid JSON"),
        (b'{"note": "caf\xe9"}', "not UTF-8"),
        (b'{"note": "a", "note": "b"}', "same field twice"),
    ],
    ids=["empty", "endless", "latin-1", "repeated field"],
)
def test_bad_json_is_explained(data, problem):
    with pytest.raises(MemtoadError, match=problem):
        parse_batch(data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_is_read_as_any_shell_pipes_it(encoding):
    assert parse_batch('{"note": "café"}'.encode(encoding)) == {"note": "café"}


@pytest.mark.parametrize(
    ("batch", "problem"),
    [
        ([], "The batch must be an object"),
        ({"note": 1}, "note must be text"),
        ({"note": " "}, "note must be text that is not empty"),
        ({"note": "\ud800"}, "note holds a NUL or a broken character"),
        ({"colour": "red"}, "The batch has an unknown field 'colour'"),
        ({"lessons": [{}]}, "lessons[0] needs the field 'rule'"),
        ({"notes": [{"text": "a", "date": "01/02/2026"}]}, "notes[0].date is not a clear date"),
        ({"lessons": [{"rule": "a", "forbid": "("}]}, "lessons[0].forbid is not a valid regular"),
        ({"lessons": [{"rule": "a", "tags": ["b\n"]}]}, "lessons[0].tags[0] must be a single line"),
        ({"lessons": [{"rule": "a", "slug": "a b"}]}, "lessons[0].slug must be a slug"),
        ({"lessons": [{"rule": "a", "slug": "a→b"}]}, "lessons[0].slug must be a slug"),
        ({"decisions": [{"text": "a", "replace": True}]}, "decisions[0] needs the slug"),
    ],
)
def test_a_malformed_batch_is_refused_with_its_place(batch, problem):
    with pytest.raises(MemtoadError, match=re.escape(problem)) as caught:
        validate(batch)
    assert caught.value.code == "invalid_batch"


def test_a_text_may_take_64_kb_and_no_more():
    validate({"note": "x" * 65_536})
    assert refusal(note="x" * 65_537).code == "too_large"


@pytest.mark.parametrize("options", [{}, {"allow_secrets": False}])
def test_a_secret_is_refused(options):
    assert refusal(note=f"Use {KEY}", **options).code == "secret"


@pytest.mark.parametrize("batch", [{"note": KEY}, {KEY: "a"}])
def test_a_refusal_does_not_repeat_the_secret(batch):
    assert KEY not in refusal(**batch).message


@pytest.mark.parametrize("name", ["decisions", "lessons"])
def test_each_field_of_an_entry_reaches_its_draft(name):
    fields = schema()["properties"][name]["items"]["properties"]
    assert set(fields) - {"rule", "date"} <= {*EntryDraft._fields, *ShortValues._fields}
