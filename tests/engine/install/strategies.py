import json

from hypothesis import strategies as st

from tests.engine.strategies import user_text

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('é"{]\\,', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=5,
)
GROUPS = st.lists(st.just({"hooks": [{"type": "command", "command": "x"}]}), min_size=1, max_size=2)
EVENTS = st.dictionaries(st.sampled_from(["PreToolUse", "Other"]), GROUPS, min_size=1)


@st.composite
def settings_files(draw):
    settings = draw(st.fixed_dictionaries({"a": VALUES}, optional={"hooks": EVENTS, "z": VALUES}))
    text = json.dumps(
        settings, indent=draw(st.sampled_from([None, 2, 4, "\t"])), ensure_ascii=False
    )
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@st.composite
def users_files(draw):
    top = draw(st.sampled_from(["", "# Title\n\n", "\ufeff---\na: b\n---\n"]))
    return (top + draw(user_text) + "\n").replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
