"""The offer to import, after an install."""

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from memtoad_tools.wizard.importing import offer_imports
from memtoad_tools.wizard.summary import Summary


@pytest.mark.parametrize(("keys", "wanted"), [("y\r", True), ("\r", False)])
def test_memory_is_imported_on_a_yes_and_otherwise_named(repo, keys, wanted):
    repo.write(".claude/rules/web.md", "Export widgets by name.\n")
    summary = Summary(str(repo.root), True, False, "", None, {}, {}, {}, [], [])
    summary.answers["gitignore_mode"] = "shared"
    summary.stores = [{"kind": "markdown", "path": str(repo / ".claude/rules")}]
    with create_pipe_input() as pipe, create_app_session(pipe, DummyOutput()):
        pipe.send_text(keys)
        offer_imports(summary)
    assert ("Export widgets" in (repo / "diary/lessons_learned.md").read_text()) is wanted
    assert ("`memtoad import markdown .claude/rules`" in summary.text()) is not wanted
