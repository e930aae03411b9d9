import pytest

from memtoad.errors import MemtoadError
from memtoad_tools.native.mapping import Hub, parse_mapping


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "it is empty"),
        ("{\n,}", "line 2 is not JSON"),
        ("[]", "the top level has to be an object"),
        ("{}", "hubs is missing"),
        ('{"hubs": {}}', "hubs is empty"),
        ('{"hubs": {}, "hubs": {}}', "'hubs' is given twice"),
        ('{"hubs": {"hub-a": {"slugs": [" "]}}}', "hubs.hub-a.slugs is empty"),
        ('{"hubs": {"hub-a": {"slugs": 1}}}', "hubs.hub-a.slugs has to be a list of strings"),
        ('{"hubs": {"hub-a": {"slugs": "a", "hook": 1}}}', "hubs.hub-a.hook has to be a string"),
        ('{"hubs": {"hub-a": {"slugs": "a"}, " hub-a": {"slugs": "b"}}}', "two hubs share"),
    ],
)
def test_a_bad_mapping_is_refused_with_its_cause_and_an_example(text, cause):
    with pytest.raises(MemtoadError, match=rf"m\.json: {cause}.*Write it like"):
        parse_mapping(text.encode(), "m.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_letter_case_white_space_and_nulls_do_not_matter(encoding):
    text = '{"Hubs": {"hub-a": {"Slugs ": " a ", "title": " A ", "hook": null}}}\r\n'
    assert parse_mapping(text.encode(encoding), "m.json").hubs == [Hub("hub-a.md", "A", "", ["a"])]
