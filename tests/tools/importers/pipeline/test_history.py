"""Labelling the records that no longer apply."""

import pytest

from tests.tools.importers.driver import nygard


def write(repo, *records):
    for number, (title, status) in enumerate(records, 1):
        repo.write(f"docs/adr/{number:04}-x.md", nygard(number, title, status))


def standing(repo):
    return {e["slug"]: e["superseded_by"] or e["status"] for e in repo.data("list")}


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        (["Superseded by [2. Beta](0002-x.md)", "Accepted"], ["beta", "active"]),
        (
            ["Accepted", "Accepted", "Supersedes ADR-1, ADR-2 and ADR-77"],
            ["gamma", "gamma", "active"],
        ),
        (["Superseded by ADR-99", "Rejected"], ["retired", "retired"]),
        (["Superseded by ADR-2", "Superseded by ADR-1"], ["beta", "active"]),
        (["Accepted", "Proposed\n\nSupersedes ADR-1"], ["active", "active"]),
    ],
)
def test_supersession_and_other_endings_become_history_once(repo, statuses, expected):
    slugs = ["alpha", "beta", "gamma"][: len(statuses)]
    write(repo, *zip(slugs, statuses, strict=True))
    repo.data("import", "adr")
    found = standing(repo)
    assert [found[slug] for slug in slugs] == expected
    assert repo.outcomes("adr") == {"already_there": len(slugs)}
    assert repo.run("check").returncode == 0


@pytest.mark.parametrize("same_clone", [True, False])
def test_a_later_record_supersedes_one_that_was_imported_before(repo, same_clone):
    write(repo, ("Alpha", "Accepted"))
    repo.data("import", "adr")
    if not same_clone:
        (repo / ".git/memtoad/imported.json").unlink()
    write(repo, ("Alpha", "Superseded by ADR-2"), ("Alpha", "Accepted"))
    assert [record["name"] for record in repo.data("import", "adr")["added"]] == ["alpha-2"]
    assert standing(repo)["alpha"] == "alpha-2"


def test_a_record_that_was_folded_away_does_not_come_back(repo):
    write(repo, ("Alpha", "Superseded by ADR-2"), ("Beta", "Accepted"))
    repo.data("import", "adr")
    repo.save(fold=[{"slug": "alpha", "into": "beta"}])
    assert repo.outcomes("adr") == {"already_there": 2}
