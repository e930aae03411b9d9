from hypothesis import strategies as st

from tests.engine.strategies import user_text


@st.composite
def users_files(draw):
    top = draw(st.sampled_from(["", "# Title\n\n", "\ufeff---\na: b\n---\n"]))
    return (top + draw(user_text) + "\n").replace("\n", draw(st.sampled_from(["\n", "\r\n"])))
