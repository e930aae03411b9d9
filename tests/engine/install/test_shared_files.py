import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.config import Config
from memtoad.install import block, git_rules, registration
from tests.engine.strategies import user_text

FRAGMENT = "## Project Memory\n<!-- memtoad:version:4 -->\n\nOur line.\n\n<!-- memtoad:end -->\n"
RULES = "# Memtoad [mode: shared]\n# Nothing is ignored in shared mode.\n# End Memtoad\n"
OLD = ["- An old link", "Old workflow:", "1. Old step"]


@pytest.fixture
def old_lines(monkeypatch):
    """Stand-ins for the original's wording, which is recognised only by fingerprint."""
    monkeypatch.setattr(block, "_OLD_LINES", frozenset(map(block.fingerprint, OLD)))


@pytest.mark.usefixtures("old_lines")
@pytest.mark.parametrize(
    "marker", ["", "<!-- memtoad:version:2 -->\n", "<!-- memtoad:version:3 -->\n"]
)
def test_an_old_block_is_refreshed_in_place_and_the_users_text_stays(marker):
    text = (
        f"# T\n\nIntro.\n\n## Project Memory\n{marker}{OLD[0]}\n- My link\n\n{OLD[1]}\n{OLD[2]}\n"
        "\nMy rule.\n\n## Next\n\n1. Old step\n"
    )
    refreshed = block.with_block(text.replace("\n", "\r\n"), FRAGMENT, "f").replace("\r\n", "\n")
    above, _, below = refreshed.partition(block.END)
    assert above.startswith("# T\n\nIntro.\n\n" + FRAGMENT.partition(block.END)[0])
    assert below == "\n\n- My link\n\nMy rule.\n\n## Next\n\n1. Old step\n"


def test_a_users_own_section_of_that_name_is_not_a_block():
    text = "## Project Memory\n\nAsk the team.\n"
    assert block.with_block(text, FRAGMENT, "f").endswith(f"{block.END}\n\n{text}")


def test_a_renamed_heading_and_added_lines_need_no_change():
    text = block.with_block("# T\n", FRAGMENT, "f").replace("Project Memory", "Diary")
    text = text.replace("Our line.\n", "Our line.\nMine.\n")
    assert block.with_block(text, FRAGMENT, "f") == text


@given(user_text, st.sampled_from(["", "# Title\n\n", "\ufeff---\na: b\n---\n"]), st.booleans())
def test_adding_is_idempotent_and_removing_gives_the_file_back(text, top, crlf):
    text = (top + text + "\n").replace("\n", "\r\n" if crlf else "\n")
    added = block.with_block(text, FRAGMENT, "f")
    assert block.with_block(added, FRAGMENT, "f") == added
    assert block.without_block(added, "f") == text
    added = git_rules.with_rules(text, RULES)
    assert git_rules.with_rules(added, RULES) == added
    assert git_rules.without_rules(added) == text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a\n# Memtoad\ndiary/\nCLAUDE.md\nb\n", f"a\n{RULES}b\n"),
        ("# Memtoad\n# diary/ is fully tracked (shared mode)\n", RULES),
        ("# memtoad: my notes\ndiary/session_context.md\n", f"# memtoad: my notes\n{RULES}"),
        (
            "# Memtoad [mode: hybrid]\nX.md\ndiary/session_context.md\n# End Memtoad\n",
            f"{RULES}X.md\n",
        ),
        ("# My diary\ndiary/\n", f"# My diary\ndiary/\n\n{RULES}"),
        ("# Mine\nCLAUDE.md\n", f"# Mine\nCLAUDE.md\n\n{RULES}"),
    ],
)
def test_old_ignore_rules_are_adopted(old, new):
    assert git_rules.with_rules(old, RULES) == new


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('é"{]\\,', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=5,
)
GROUPS = st.lists(st.just({"hooks": [{"type": "command", "command": "x"}]}), min_size=1, max_size=2)
EVENTS = st.dictionaries(st.sampled_from(["PreToolUse", "Other"]), GROUPS, min_size=1)


@given(
    st.fixed_dictionaries({"a": VALUES}, optional={"hooks": EVENTS, "z": VALUES}),
    st.sampled_from([None, 2, 4, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_settings_keep_every_other_byte(settings, indent, newline):
    text = json.dumps(settings, indent=indent, ensure_ascii=False).replace("\n", newline)
    wanted = registration.project_hooks(Config())
    added = registration.with_hooks(text, wanted, "f")
    for event, groups in wanted.items():
        assert (
            json.loads(added)["hooks"][event] == settings.get("hooks", {}).get(event, []) + groups
        )
    assert registration.with_hooks(added, wanted, "f") == added
    assert registration.with_hooks(added, {}, "f") == text
    assert registration.without_server(registration.with_server(text, "f"), "f") == text


def test_a_rule_inside_a_fence_does_not_end_front_matter():
    text = "---\nIntro\n\n```yaml\n---\na: 1\n```\n"
    assert block.with_block(text, FRAGMENT, "f").endswith(text)
