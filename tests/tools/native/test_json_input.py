import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import MemtoadError
from memtoad_tools.native.mapping import parse_mapping
from memtoad_tools.native.scope import parse_scope
from tests.tools.native.samples import (
    JSON,
)


@given(JSON.map(lambda value: json.dumps(value).encode()) | st.binary())
def test_any_mapping_or_scope_file_is_read_or_refused(data):
    with suppress(MemtoadError):
        assert all(hub.slugs for hub in parse_mapping(data, "m.json").hubs)
    with suppress(MemtoadError):
        assert parse_scope(data, "s.json", "lab").machine == "lab"
