"""The table of hosts."""

import pytest

from memtoad.hosts import table
from memtoad.hosts.messages import Payload
from tests.engine.hosts.calls import call


@pytest.mark.parametrize("name", table.NAMES)
def test_an_adapter_bears_its_name(name):
    assert table.load(name).name == name


@pytest.mark.parametrize("name", table.NAMES)
def test_an_adapter_passes_over_an_empty_payload(name):
    assert table.load(name).read_event(Payload(None)) is None


def test_a_host_that_only_a_later_version_knows_gets_silence(repo):
    assert call(repo, "SessionStart")
    assert call(repo, "SessionStart", "another") == {}
