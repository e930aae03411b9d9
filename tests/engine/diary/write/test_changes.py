import pytest

from tests.engine.diary.saving import saved


def statements_about(result, name):
    return {entry.statement for entry in result.diary.entries if name in entry.tags}


def test_an_entity_has_one_status():
    first = saved(entities=[{"name": "Acme Shop", "status": "rollout"}])
    result = saved(first.texts, entities=[{"name": "Acme Shop", "status": "live"}])
    assert statements_about(result, "Acme Shop") == {"live"}


@pytest.mark.parametrize("said", [{"status": "live"}, {"facts": ["live"]}])
def test_two_entities_may_say_the_same(said):
    result = saved(entities=[{"name": "acme", **said}, {"name": "beta", **said}])
    assert statements_about(result, "acme") == statements_about(result, "beta") == {"live"}


def test_facts_and_statuses_need_no_why():
    result = saved(entities=[{"name": "acme", "status": "live", "facts": ["Pays monthly."]}])
    assert result.report.published()["warnings"] == []


@pytest.mark.parametrize(
    ("fields", "branch"), [({}, "main"), ({"date": "2027-01-05"}, ""), ({"branch": "fix"}, "fix")]
)
def test_only_a_note_without_a_date_is_from_the_current_branch(fields, branch):
    assert saved(notes=[{"text": "a", **fields}]).diary.session.notes[0].branch == branch
