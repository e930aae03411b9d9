from hypothesis import given

from memtoad.install.formats import mcp_settings
from tests.engine.install.strategies import settings_files


@given(settings_files())
def test_removing_the_server_gives_every_byte_back(text):
    assert mcp_settings.without_server(mcp_settings.with_server(text, "f"), "f") == text
