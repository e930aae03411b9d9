from tests.support import DECISIONS, LESSONS, SESSION

FAULTY = """
## money-in-cents (May 2026)

**Rule**: See (→ nothing-here) and `src/gone.py`, fixed in commit 3fa9c1d.

Files changed:

<<<<<<< ours
"""


def test_findings_have_a_file_and_a_line(repo):
    repo.write("src/billing/a.py", "")
    assert repo.data("check") == {"entries": 3, "errors": [], "warnings": [], "notes": []}
    repo.write(LESSONS, FAULTY.replace("\n", "\r\n"))
    found = repo.data("check", code=1)
    assert [(f["file"], f["line"], f["code"]) for f in found["errors"]] == [
        (LESSONS, 2, "duplicate_slug"),
        (LESSONS, 8, "conflict_marker"),
    ]
    assert sorted((f["line"], f["code"]) for f in found["warnings"]) == [
        (2, "dead_path"),
        (2, "missing_why"),
        (4, "commit_hash"),
        (4, "dangling_reference"),
        (6, "change_list"),
    ]
    assert f"{LESSONS}:8: error:" in repo.run("check").stdout


def test_quoted_markers_and_references_are_fine(repo):
    repo.append(SESSION, "\n```\n<<<<<<< a\n(→ no-such-entry)\n>>>>>>> b\n```\n")
    found = repo.data("check")
    assert not [f for f in found["warnings"] if f["file"] == SESSION]


def test_two_reversals_of_one_decision_are_flagged(repo):
    for slug in ("a-b", "c-d"):
        repo.append(DECISIONS, f"\n## {slug} (May 2026)\n\n**Why**: Reverses (→ one-database).\n")
    assert "double_reversal" in [f["code"] for f in repo.data("check")["warnings"]]
