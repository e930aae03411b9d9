"""Generators of awkward text, shared by the property tests."""

from hypothesis import strategies as st

_PIECES = [
    *[
        "\n",
        "\n",
        "\n\n",
        " ",
        "  ",
        "    ",
        "\t",
        "\\",
        "word",
        "other",
        "é→",
        "`",
        "(",
        ")",
        "\u2028",
    ],
    *["## a-slug (May 2026)", "# ", "### ", "---", "***", "===", "- ", "1. ", "> "],
    *["```", "```py", "````", "~~~", "<!--", "-->", "<!-- memtoad:uninitialized -->"],
    *["<!-- memstore:digests:start -->", "<!-- memstore:digests:end -->", "_No notes yet._"],
    *["<<<<<<< ours", "=======", ">>>>>>> theirs", "## Open Items", "**Last Updated**: x"],
    *[
        "**Why**: ",
        "**Rule:** ",
        "**Forbid**: `x`",
        "**Tags**: a",
        "Why: ",
        ". ",
        "- **2026-01-02**: ",
    ],
]
markdown_text = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=14).map("".join)
user_text = markdown_text.map(str.strip).filter(bool)
file_text = st.lists(
    st.sampled_from([*_PIECES, "\r\n", "\r", "\ufeff", "\n## ", "\n## Most Recent Sessions\n"]),
    max_size=40,
).map("".join)
